#!/usr/bin/env bash
# The optimised code: no branch, address or division depends on a secret, no secret stays in freed
# memory, and each step keeps to its stack and heap. SECURITY.md has the method.
set -euo pipefail
source .ci/lib.sh
need_apt valgrind libclang-dev pkg-config binutils

cd checks
cargo fmt --check
cargo clippy --release --all-targets -- -D warnings

taint() {
    valgrind --quiet --leak-check=no --num-callers=30 --suppressions=libraries.supp "$@"
}

cargo run --release --bin memory

program=target/release/taint
for level in 3 s; do
    echo "opt-level $level"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=$level cargo build --release --bin taint
    for fault in branch index leftover; do
        report=$(taint "$program" "planted-$fault" 2>/dev/null || true)
        [[ $report == *"faulty: [\"planted-$fault\"]" ]] || { echo "missed the planted $fault" && exit 1; }
    done
    LATKEX_BACKEND=portable taint "$program" &
    portable=$!
    LATKEX_BACKEND=avx2 taint "$program" | grep '^avx2: '
    wait "$portable"
    bash divisions.sh "$program"
done
