#!/usr/bin/env bash
# Formatting and lints.
set -euo pipefail
source .ci/lib.sh
need_apt shellcheck

cargo fmt --all --check
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
cargo clippy --locked -p latkex --no-default-features -- -D warnings

# These have no lock file of their own. With the workspace's lock file and profile, they reuse its work.
profile=(--config profile.dev.opt-level=2 --config profile.dev.debug=false
    --config 'profile.dev.package."*".debug-assertions=false' --config 'profile.dev.package."*".overflow-checks=false')
for package in fuzz interop/keys interop/portable; do
    cp Cargo.lock "$package"
    cargo fmt --check --manifest-path "$package/Cargo.toml"
    cargo clippy --manifest-path "$package/Cargo.toml" --target-dir target "${profile[@]}" -- -D warnings
done

if gofmt -d interop/tls | grep .; then
    exit 1
fi
go -C interop/tls vet

modules=$(need_npm oxlint@1.99.0)
git ls-files -z '*.js' | xargs -0 "$modules/.bin/oxlint" --deny-warnings

python=$(need_conda python-lint ruff mypy)/bin
git ls-files -z '*.py' '*.pyi' | xargs -0 "$python/ruff" check --no-cache
"$python/ruff" format --check --no-cache bindings/python
# The package's types are checked in its own step, where it is installed.
git ls-files -z '*.py' :!bindings/python | xargs -0 "$python/mypy" --strict --cache-dir=/dev/null
