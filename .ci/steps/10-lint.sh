#!/usr/bin/env bash
# Formatting and lints.
set -euo pipefail
source .ci/lib.sh
need_apt shellcheck

cargo fmt --all --check
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
cargo clippy --locked -p latkex --no-default-features -- -D warnings

python=$(need_conda python-lint ruff mypy)/bin
git ls-files -z '*.py' | xargs -0 "$python/ruff" check --no-cache
git ls-files -z '*.py' | xargs -0 "$python/mypy" --strict --cache-dir=/dev/null
