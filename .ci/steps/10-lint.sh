#!/usr/bin/env bash
# Formatting, lints and documentation.
set -euo pipefail
source .ci/lib.sh
need_apt shellcheck

cargo fmt --all --check
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
cargo clippy --locked -p latkex --no-default-features -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --all-features --no-deps
