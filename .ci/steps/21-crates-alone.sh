#!/usr/bin/env bash
# Each library and its tests compile with its default features, since a workspace build turns `study`
# on for all. Running them again takes a second optimised build, and is left to .ci/long.
set -euo pipefail

for crate in latkex-arith latkex latkex-estimate latkex-rustls latkex-openssl; do
    cargo clippy --locked -p "$crate" --all-targets -- -D warnings
done
