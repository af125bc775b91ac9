#!/usr/bin/env bash
# The tests of each library with its default features,
# since a workspace build turns `study` on for all.
set -euo pipefail
cd "$(dirname "$0")/../.."

for crate in latkex-arith latkex latkex-estimate; do
    cargo test -p "$crate"
done
# These run few exchanges, so optimising their copy of `latkex` would cost more than it saves.
for crate in latkex-rustls latkex-openssl; do
    cargo test -p "$crate" --config profile.dev.package.latkex.opt-level=0
done
