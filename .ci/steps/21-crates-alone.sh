#!/usr/bin/env bash
# Each library with its default features, since a workspace build turns `study` on for all.
set -euo pipefail

for crate in latkex-arith latkex latkex-estimate latkex-rustls latkex-openssl; do
    cargo test -p "$crate"
done
