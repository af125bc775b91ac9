#!/usr/bin/env bash
# The README's test command, then the same on the slower back ends.
set -euo pipefail

cargo test --workspace
LATKEX_BACKEND=portable cargo test --workspace
LATKEX_BACKEND=avx2 cargo test --workspace --test schemes
