#!/usr/bin/env bash
# Builds the packages latkex and latkex-openssl into target/debian. It needs cargo-deb and dpkg-dev.
# Arguments go to cargo-deb, such as --maintainer 'Name <address>' or --deb-revision 2.
set -euo pipefail
cd "$(dirname "$0")/.."
if ! command -v cargo-deb >/dev/null; then
    echo "cargo-deb is missing; install it with: cargo install --locked cargo-deb" >&2
    exit 1
fi
# The manifests name the generated files by this path.
export CARGO_TARGET_DIR=$PWD/target
cargo build --release --workspace

latkex=target/release/latkex assets=target/release/package-assets
rm -rf "$assets"
mkdir -p "$assets"
"$latkex" man --out "$assets/man"
gzip -9n "$assets"/man/*
for shell in bash fish zsh; do
    "$latkex" completions "$shell" >"$assets/completions.$shell"
done
sed 's|/usr/local/bin/|/usr/bin/|' packaging/latkex-agree@.service >"$assets/latkex-agree@.service"

modules=$assets/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)/ossl-modules
install -D --strip -t "$modules" target/release/liblatkex_openssl.so
ln -s liblatkex_openssl.so "$modules/latkex.so"

cat >"$assets/copyright" <<END
Format: https://www.debian.org/doc/packaging-manuals/copyright-format/1.0/
Upstream-Name: latkex
Comment: The binaries also hold the Rust crates that Cargo.lock names, each under its own licence.

Files: *
Copyright: The latkex contributors
License: MIT or Apache-2.0

License: Apache-2.0
 See /usr/share/common-licenses/Apache-2.0.

License: MIT
$(sed 's/^$/./; s/^/ /' LICENSE-MIT)
END

version=$("$latkex" --version)
for package in latkex latkex-openssl; do
    cat >"$assets/$package.changelog" <<END
$package (${version##* }-1) unstable; urgency=medium

  * Built from the source tree, whose history lists the changes.

 -- The latkex project <latkex@packages.invalid>  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END
done

cargo deb --no-build -p latkex-cli "$@"
cargo deb --no-build -p latkex-openssl "$@"
