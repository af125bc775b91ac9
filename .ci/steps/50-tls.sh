#!/usr/bin/env bash
# The TLS groups against OpenSSL 3.0 and 3.5, Go, Chromium, nginx, Apache, haproxy and curl; under
# load, and under Valgrind.
set -euo pipefail
source .ci/lib.sh

need_apt apache2-bin chromium curl haproxy libssl-dev nginx openssl valgrind
OPENSSL35=$(openssl35)/bin/openssl

modules=$(mktemp -d)
trap 'rm -rf "$modules"' EXIT
PROVIDER=$modules/standard/latkex.so
STUDY_PROVIDER=$modules/study/latkex.so
# With --workspace, the feature rebuilds only the provider. The last build restores the usual one.
cargo build --quiet --release --workspace --features latkex-openssl/study
install -D target/release/liblatkex_openssl.so "$STUDY_PROVIDER"
cargo build --quiet --release --workspace
install -D target/release/liblatkex_openssl.so "$PROVIDER"

export LATKEX=$PWD/target/release/latkex OPENSSL35 PROVIDER STUDY_PROVIDER
go -C interop/tls test -count=1 -parallel 4 "$@"

# For the log: a ratio from a shared machine is too noisy to fail on.
"$LATKEX" tls bench --groups X25519,X25519MLKEM768,p384_frodo976aes --certificates ecdsa
