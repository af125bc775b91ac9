#!/usr/bin/env bash
# The Debian packages: built, checked by lintian, and put through an operator's first days.
set -euo pipefail
source .ci/lib.sh

need_apt curl dpkg-dev iproute2 lintian nginx openssl procps xz-utils
PATH=$(need_cargo cargo-deb 3.8.0 --no-default-features --config profile.dev.opt-level=0):$PATH

next=$(mktemp -d)
trap 'rm -rf "$next"' EXIT
packaging/build-debs.sh --fast --deb-revision 2 --output "$next/"
rm -rf target/debian
packaging/build-debs.sh --fast
lintian --allow-root --fail-on error target/debian/*.deb

sudo=()
((EUID == 0)) || sudo=(sudo)
"${sudo[@]}" interop/tls/packages.sh "$next"
