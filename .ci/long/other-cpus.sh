#!/usr/bin/env bash
# The schemes give the same bytes on 64-bit Arm, and on PowerPC, which is 32-bit and big-endian.
set -euo pipefail
cd "$(dirname "$0")/../.."
export LATKEX_VECTORS=${LATKEX_VECTORS:-$PWD/../shared/vectors} CARGO_INCREMENTAL=0
source interop/portable/lib.sh

need_arm
need_apt gcc-powerpc-linux-gnu libc6-dev-powerpc-cross
export CARGO_TARGET_POWERPC_UNKNOWN_LINUX_GNU_LINKER=powerpc-linux-gnu-gcc

# Starting from the workspace's lock file gives the same versions.
cp Cargo.lock interop/portable/
build=(build -q --manifest-path interop/portable/Cargo.toml)

old_cargo_with_std std "${build[@]}" --target powerpc-unknown-linux-gnu
old_cargo "${build[@]}" --target aarch64-unknown-linux-gnu

# check_cpu CPU EMULATOR
check_cpu() {
    local run=("$2" -L "/usr/$1-linux-gnu" "$OUT/$1-unknown-linux-gnu/debug/portable")
    check_vectors "${run[@]}"
    "${run[@]}" digests >"$OUT/$1.digests"
}

check_cpu powerpc qemu-ppc
check_cpu aarch64 qemu-aarch64
diff "$OUT/powerpc.digests" "$OUT/aarch64.digests"
echo "ok powerpc and aarch64 agree on $(wc -l <"$OUT/aarch64.digests") schemes"
