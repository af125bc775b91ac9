#!/usr/bin/env bash
# Our keys and ciphertexts against those of other libraries, and each step's stack and heap.
set -euo pipefail
source .ci/lib.sh
need_apt cmake libclang-dev

cd peers
cargo fmt --check
cargo clippy --release --all-targets -- -D warnings
cargo test --release --test differential
cargo run --release --bin memory
