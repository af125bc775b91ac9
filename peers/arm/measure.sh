#!/usr/bin/env bash
# Prints the table of docs/arm.md. usage: peers/arm/measure.sh MODELLER
#
# `MODELLER --model CORE,CORE PROGRAM ARGUMENT...` must run an aarch64 program and print, for each
# stretch between two calls of `arm_cost_mark`, a line such as
# {"instructions": 9, "cycles": {"neoverse-n1": 4, "neoverse-v2": 2}}. docs/arm.md has the method.
set -euo pipefail
modeller=$(command -v "${1:?usage: peers/arm/measure.sh MODELLER}") || { echo "cannot run $1" >&2 && exit 1; }
modeller=$(realpath "$modeller")
cd "$(dirname "$0")/../.."
source interop/portable/lib.sh
need_arm
need_apt cmake g++-aarch64-linux-gnu jq libclang-dev llvm-19

export AWS_LC_SYS_NO_JITTER_ENTROPY=1
export BINDGEN_EXTRA_CLANG_ARGS_aarch64_unknown_linux_gnu=-I/usr/aarch64-linux-gnu/include
old_cargo build -q --release --target aarch64-unknown-linux-gnu --manifest-path peers/arm/Cargo.toml

# steps LIBRARY SCHEME ROUNDS: for each core, the median cycles of each of the three steps.
steps() {
    "$modeller" --model neoverse-n1,neoverse-v2 "$OUT/aarch64-unknown-linux-gnu/release/latkex-arm-cost" "$@" |
        jq -sc 'map([.cycles["neoverse-n1", "neoverse-v2"]]) | transpose
            | map([range(3) as $step | [.[range($step; length; 3)]] | sort | .[length / 2 | floor]])'
}

# row SCHEME LIBRARY STEPS [OUR_STEPS]
row() {
    jq -nr --arg scheme "$1" --arg library "$2" --argjson steps "$3" --argjson ours "${4:-null}" '
        def hundredths: "\(. / 100 | floor).\(. % 100 + 100 | tostring | .[1:])";
        ["`\($scheme)`", $library, (range(2) as $core | $steps[$core]
            | (map(. / 1000 | round | tostring) | join(" / ")),
              if $ours then add / ($ours[$core] | add) * 100 | round | hundredths else "" end)]
        | "| \(join(" | ")) |"'
}

# race SCHEME ROUNDS [PEER]
race() {
    local ours theirs
    ours=$(steps latkex "$1" "$2")
    row "$1" latkex "$ours"
    if (($# > 2)); then
        theirs=$(steps "$3" "$1" "$2")
        row "$1" "\`$3\`" "$theirs" "$ours"
    fi
}

echo "| Scheme | Library | Neoverse N1 | Over latkex | Neoverse V2 | Over latkex |"
echo "| --- | --- | ---: | ---: | ---: | ---: |"
# The median leaves out the seeding of a generator, which would show in so short a step.
race ml-kem-768 3 aws-lc-rs
race efrodokem-640-aes 1 oqs
race efrodokem-640-shake 1 oqs
race frodo16-recommended 1
