#!/usr/bin/env bash
# The documentation builds cleanly, and its items are the ones on record.
# A line that would leave the record breaks a promise.
# With RECORD=1, new items are added to it.
set -euo pipefail
export LC_ALL=C
record=.ci/public-api.txt

rm -rf target/doc
RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --all-features --no-deps

current=$(cd target/doc && find latkex latkex_estimate latkex_rustls -name '*.*.html' -print0 |
    xargs -0 python3 ../../.ci/signatures.py | sort -u)

if comm -23 "$record" <(echo "$current") | grep .; then
    echo "the items above are promised, and have changed or gone" >&2
    exit 1
fi
[[ -z ${RECORD:-} ]] || echo "$current" >"$record"
if comm -13 "$record" <(echo "$current") | grep .; then
    echo "the items above are new; if they are meant to be public for good, run: RECORD=1 .ci/run promises" >&2
    exit 1
fi
