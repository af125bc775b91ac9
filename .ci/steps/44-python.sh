#!/usr/bin/env bash
# The Python package: every way to install it, its types, and its tests on an old and a new Python.
set -euo pipefail
source .ci/lib.sh

root=$PWD source=$PWD/bindings/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/bindings} LATKEX=$root/target/release/latkex
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
export PYTEST_ADDOPTS="-q -p no:cacheprovider" MYPY_CACHE_DIR=$work/mypy

"$(need_conda python-new 'python=3.13')/bin/python" -m venv "$work/new"
"$(need_conda python-old 'python=3.9')/bin/python" -m venv "$work/old"
PATH=$work/new/bin:$PATH
interop/readme/block.sh Python python >"$work/readme.py"
interop/readme/block.sh Python sh | bash -eu
pip install "./bindings/python[test]" maturin mypy pandas-stubs

cd "$source"
cargo fmt --check
# With this, the unit tests link without libpython.
export PYO3_BUILD_EXTENSION_MODULE=1
cargo clippy -q --locked --all-targets -- -D warnings
cargo test -q --locked --lib
mypy --strict python examples race "$work/readme.py"
pytest

cd "$work"
python -m mypy.stubtest latkex
[[ latkex\ $(python -c 'import latkex; print(latkex.__version__)') == $("$LATKEX" --version) ]]

# One wheel serves the oldest Python too, where there is no compiler and no network.
maturin build -q --release --locked -m "$source/Cargo.toml" -o dist
alone=(unshare --map-root-user --net env -i "PATH=$work/old/bin")
"${alone[@]}" pip install -q dist/latkex-*-cp39-abi3-*.whl
"${alone[@]}" python readme.py
old/bin/pip install pytest
old/bin/pytest "$source"/tests/test_{docs,exchanges,hpke,kem,threads}.py

# These only have to build and run, so they are not optimised.
maturin sdist -m "$source/Cargo.toml" -o dist >/dev/null
for origin in dist/latkex-*.tar.gz "git+file://$root#subdirectory=bindings/python"; do
    pip uninstall -y latkex
    MATURIN_PEP517_ARGS="--profile dev" pip install --no-cache-dir "$origin"
    python readme.py
done
