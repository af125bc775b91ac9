#!/usr/bin/env bash
# The README's lines for installing, files, Rust and TLS. The steps for Python, C and WireGuard run theirs.
set -euo pipefail
source .ci/lib.sh
need_apt curl

root=$PWD block=$PWD/interop/readme/block.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$block" "Encrypt a file" sh >"$work/files.sh"
grep '^cargo install' "$work/files.sh" | CARGO_INSTALL_ROOT=$work bash -eu
PATH=$work/bin:$PATH

{
    echo "trap 'kill \$!' EXIT"
    "$block" TLS sh
} >"$work/tls.sh"
no_proxy=127.0.0.1 bash -eu "$work/tls.sh" | tee "$work/tls.log"
# The server's page names the group, and so does the probe.
(($(grep -c p384_frodo976aes "$work/tls.log") >= 2))

cd "$work"
echo "meet at noon" >notes.txt
[[ $(grep -v '^cargo install' files.sh | bash -eu) == "meet at noon" ]]

cargo new -q --vcs none newcomer
cd newcomer
cp "$root/Cargo.lock" .
"$block" Rust rust >src/main.rs
"$block" Rust sh | CLONE=$root bash -eu
CARGO_TARGET_DIR=$root/target/bindings CARGO_PROFILE_DEV_DEBUG=false cargo run -q
