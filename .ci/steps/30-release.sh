#!/usr/bin/env bash
# The README's first command, and the release build that the later steps use.
set -euo pipefail

cargo build --locked --release --workspace
cargo run --release -- compare
target/release/latkex compare --all
