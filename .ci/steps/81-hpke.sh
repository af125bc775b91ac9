#!/usr/bin/env bash
# HPKE crosses with Go's crypto/hpke and the hpke crate.
set -euo pipefail

if gofmt -d interop/hpke | grep .; then
    exit 1
fi
go -C interop/hpke vet

cd peers
cargo run --release --bin hpke check
