#!/usr/bin/env bash
# The NEON kernels on emulated Arm: lints, unit tests, the vectors, and that no branch or division
# depends on a secret.
set -euo pipefail
source interop/portable/lib.sh
need_arm

target=aarch64-unknown-linux-gnu
# The emulator faults on any instruction that its model lacks. A Cortex-A53 has no dot products.
cpus=(neoverse-n1 cortex-a53)
emulate=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
program=$OUT/$target/release/portable

# The unit tests repeat with each extension masked off, which is the only way to go without AES.
kernels() {
    local arith=(-q --target "$target" -p latkex-arith --features study)
    OUT=$OUT/kernels
    old_cargo clippy "${arith[@]}" --all-targets -- -D warnings
    for cpu in "${cpus[@]}"; do
        # The samplers and wide rings that are skipped have no Arm code of their own.
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="${emulate[*]} -cpu $cpu" \
            old_cargo test "${arith[@]}" --lib -- --skip gaussian:: --skip wide::
    done
}

# path CPU ARGUMENT...: a hash of the address of every block of code that `portable secrets` runs.
path() {
    "${emulate[@]}" -cpu "$1" -d exec,nochain -D /dev/stdout "$program" secrets "${@:2}" | cut -d/ -f2 | sha256sum
}

# same_path CPU SCHEME [leak]
same_path() {
    local first second
    first=$(path "$1" "$2" 2 "${@:3}") && second=$(path "$1" "$2" 3 "${@:3}") || exit
    [[ $first == "$second" ]]
}

# schemes CPU
schemes() {
    local run=("${emulate[@]}" -cpu "$1" "$program") scheme
    [[ $("${run[@]}" backend) == neon ]] || { echo "$1 does not get the NEON kernels" >&2 && exit 1; }
    check_vectors "${run[@]}"
    if same_path "$1" ml-kem-768 leak; then
        echo "missed the planted branch" >&2 && exit 1
    fi
    for scheme in ml-kem-{512,768,1024} frodokem-640-{aes,shake}; do
        same_path "$1" "$scheme" || { echo "$scheme branches on a secret on $1" >&2 && exit 1; }
    done
    echo "ok $1"
}

kernels &
beside=$!
# Starting from the workspace's lock file gives the same versions.
cp Cargo.lock interop/portable/
old_cargo build -q --release --target "$target" --manifest-path interop/portable/Cargo.toml
# Also exempt here: more of the runtime, JSON's numbers, and the lengths of PEM's lines and blocks.
OBJDUMP=aarch64-linux-gnu-objdump bash checks/divisions.sh "$program" \
    '^<compiler_builtins::' '^<core::(cell::once|num::flt2dec)::' '^<serde_json::' \
    '^<alloc::vec::Vec<T,A>::extend_trusted>' '^<base64ct::.*::last_block_start>'
wait $beside

schemes "${cpus[0]}" &
beside=$!
schemes "${cpus[1]}"
wait $beside
