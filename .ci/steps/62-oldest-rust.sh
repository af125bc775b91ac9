#!/usr/bin/env bash
# The whole workspace compiles with the Rust version that Cargo.toml promises.
set -euo pipefail
source interop/portable/lib.sh

OUT=$OUT/check
[[ $("$RUST/bin/rustc" --version) == "rustc $MSRV."* ]]
old_cargo check -q --workspace --config profile.dev.opt-level=0 --config profile.dev.incremental=false
echo "ok Rust $MSRV"
