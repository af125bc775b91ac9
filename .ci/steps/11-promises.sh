#!/usr/bin/env bash
# The documentation builds cleanly, and no public item of the release has changed or gone.
set -euo pipefail
source .ci/lib.sh

released=467d394
crates=(latkex latkex-estimate latkex-rustls)

RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --all-features --no-deps

need_apt libssl-dev pkg-config
PATH=$(need_cargo cargo-public-api 0.52.0):$PATH

work=$PWD/target/promises
rm -rf "$work"
mkdir -p "$work/released"
git archive "$released" | tar -x -m -C "$work/released"

# JSON output is unstable. Unlocking it for rustdoc alone keeps the builds of the dependencies.
printf '#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec rustdoc "$@"\n' >"$work/rustdoc"
chmod +x "$work/rustdoc"

# describe SOURCE NAME: writes the API of each crate in SOURCE to the folder NAME.
describe() {
    RUSTDOC=$work/rustdoc RUSTDOCFLAGS="-Z unstable-options --output-format json" \
        cargo doc -q --manifest-path "$1/Cargo.toml" --target-dir target/api --no-deps --all-features \
        --config profile.dev.opt-level=0 "${crates[@]/#/-p}"
    mkdir "$work/$2"
    mv target/api/doc/latkex*.json "$work/$2"
}

# keeps_promises NAME
keeps_promises() {
    local crate
    for crate in "${crates[@]//-/_}"; do
        cargo public-api --omit blanket-impls diff --deny removed --deny changed \
            "$work/before/$crate.json" "$work/$1/$crate.json" >"$work/$crate.diff" || return
    done
}

describe "$work/released" before
describe . now
keeps_promises now

# A planted break, which is only a changed type, must be caught.
sed -i 's/pub const MAX_FRAME_BYTES: usize = \(.*\);/pub const MAX_FRAME_BYTES: u32 = \1;/
    s/> MAX_FRAME_BYTES/& as usize/' "$work/released/crates/latkex/src/ake/agree/frame.rs"
describe "$work/released" planted
if keeps_promises planted 2>/dev/null || ! grep -q '^+.*MAX_FRAME_BYTES: u32' "$work/latkex.diff"; then
    echo "missed the planted break" >&2
    exit 1
fi
