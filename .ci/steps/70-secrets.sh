#!/usr/bin/env bash
# The optimised code: no branch, address or division depends on a secret, and no secret stays in
# freed memory. SECURITY.md has the method.
set -euo pipefail
source .ci/lib.sh
need_apt valgrind libclang-dev pkg-config binutils

cd checks
cargo fmt --check
cargo clippy --release --all-targets -- -D warnings

taint() {
    valgrind --quiet --leak-check=no --num-callers=30 --suppressions=libraries.supp "$@"
}

# runs_graviola BACKEND SCHEME: one of that library's known branches is seen, and let through.
runs_graviola() {
    [[ $(LATKEX_BACKEND=$1 taint --show-error-list=yes "$program" "$2" 2>&1) == *used_suppression*graviola* ]]
}

program=target/release/taint
# As our programs are built, and as a small one might build the library.
for profile in 3/1 s/16; do
    echo "opt-level/codegen-units $profile"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=${profile%/*} CARGO_PROFILE_RELEASE_CODEGEN_UNITS=${profile#*/} \
        cargo build --release --bin taint
    for fault in branch index leftover; do
        report=$(taint "$program" "planted-$fault" 2>/dev/null || true)
        [[ $report == *"faulty: [\"planted-$fault\"]" ]] || { echo "missed the planted $fault" && exit 1; }
    done
    for curve in x25519 p256 mlkem1024-p384; do
        if ! runs_graviola avx2 $curve || runs_graviola portable $curve; then
            echo "$curve did not take the library that it should" >&2
            exit 1
        fi
    done
    LATKEX_BACKEND=portable taint "$program" &
    portable=$!
    LATKEX_BACKEND=avx2 taint "$program" | grep '^avx2: '
    wait "$portable"
    bash divisions.sh "$program"
done
