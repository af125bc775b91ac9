#!/usr/bin/env bash
# Usage: .ci/long/fuzz.sh [SECONDS [TARGET...]]
# Fuzzes each target in turn, by default all of them for five minutes each.
# An input that fails is saved under fuzz/artifacts/TARGET/; keep it as an ordinary test.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo fuzz --version >/dev/null 2>&1 || cargo install cargo-fuzz --locked
seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(cargo fuzz list)

# The parsers are safe Rust, so a sanitizer would only slow them and demand a nightly compiler.
# Debug assertions check the kernels' bounds, and catch overflow.
# An input is a short list of edits, so it may have its full length from the start.
for target in "${targets[@]}"; do
    cargo fuzz run --sanitizer none --debug-assertions --release --codegen-units 16 "$target" -- \
        -max_total_time="$seconds" -len_control=0 -max_len=512 -timeout=60 \
        -malloc_limit_mb=256 -print_final_stats=1
done
