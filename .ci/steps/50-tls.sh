#!/usr/bin/env bash
# The TLS groups against OpenSSL 3.0 and 3.5, Go, Chromium, nginx and curl, and under load.
set -euo pipefail
source .ci/lib.sh

need_apt chromium curl nginx openssl
OPENSSL35=$(openssl35)/bin/openssl

modules=$(mktemp -d)
trap 'rm -rf "$modules"' EXIT
PROVIDER_DIR=$modules/standard
STUDY_PROVIDER_DIR=$modules/study
# With --workspace, the feature rebuilds only the provider. The last build restores the usual one.
cargo build --quiet --release --workspace --features latkex-openssl/study
install -D -t "$STUDY_PROVIDER_DIR" target/release/liblatkex_openssl.so
cargo build --quiet --release --workspace
install -D -t "$PROVIDER_DIR" target/release/liblatkex_openssl.so

export LATKEX=$PWD/target/release/latkex OPENSSL35 PROVIDER_DIR STUDY_PROVIDER_DIR
go -C interop/tls test -count=1 -parallel 4 "$@"

# For the log: a ratio from a shared machine is too noisy to fail on.
"$LATKEX" tls bench --groups X25519,X25519MLKEM768,frodo640aes --certificates ecdsa
