#!/usr/bin/env bash
# Flips every bit of a FrodoKEM ciphertext in turn, on each back end. The argument is a list of name
# prefixes. The default, all six sets, makes 2.3 million decapsulations.
set -euo pipefail
cd "$(dirname "$0")/../.."

for backend in portable avx2 avx2-vaes avx512; do
    LATKEX_BACKEND=$backend LATKEX_EVERY_BIT=${1:-frodokem} \
        cargo test --workspace --test schemes frodokem_rejects
done
