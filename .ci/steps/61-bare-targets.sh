#!/usr/bin/env bash
# The library builds without an operating system: for a Cortex-M4, and for WebAssembly.
set -euo pipefail
source interop/portable/lib.sh

OUT=$OUT/bare
build=(build -q -p latkex --no-default-features --features "study,hazmat,hpke"
    --config profile.dev.opt-level=0 --config profile.dev.incremental=false)

old_cargo_with_std core,alloc "${build[@]}" --target thumbv7em-none-eabi
echo "ok thumbv7em-none-eabi"
old_cargo "${build[@]}" --target wasm32-unknown-unknown
echo "ok wasm32-unknown-unknown"
