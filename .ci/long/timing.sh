#!/usr/bin/env bash
# The statistical timing test, on the back ends that Valgrind cannot run. The argument is the seconds
# for each of its 22 tests. An idle machine shows smaller leaks.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/lib.sh
need_apt valgrind libclang-dev pkg-config

cd checks
cargo build --release --bin timing
untested=()
for backend in avx512 avx2-vaes; do
    if [[ $(LATKEX_BACKEND=$backend target/release/timing backend) == "$backend" ]]; then
        LATKEX_BACKEND=$backend target/release/timing "${1:-20}"
    else
        untested+=("$backend")
    fi
done
if ((${#untested[@]})); then
    echo "NOT TESTED, since this CPU cannot run them: ${untested[*]}" >&2
    exit 1
fi
