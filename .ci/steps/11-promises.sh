#!/usr/bin/env bash
# The documentation builds cleanly, and no public item of the release has changed or gone.
set -euo pipefail
source .ci/lib.sh
export LC_ALL=C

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

# describe SOURCE NAME: lists the public items of the crates in SOURCE, less what promises nothing:
# a trait that a type lacks, private fields, and bounds on private traits.
describe() {
    local crate
    RUSTDOC=$work/rustdoc RUSTDOCFLAGS="-Z unstable-options --output-format json" \
        cargo doc -q --manifest-path "$1/Cargo.toml" --target-dir target/api --no-deps --all-features \
        --config profile.dev.opt-level=0 "${crates[@]/#/-p}"
    for crate in "${crates[@]//-/_}"; do
        cargo public-api --omit blanket-impls --rustdoc-json "target/api/doc/$crate.json" |
            # Another crate's types are named by the private module that defines them.
            if [[ $crate == latkex ]]; then cat; else sed -E 's/latkex::([a-z_]+::)+([A-Z])/latkex::\2/g'; fi
    done | sed -E '/^impl.* !core::/d; s/\((_, )*_\)$//; s/ where <<. as Named>.*//' | sort -u >"$work/$2"
}

# broken NAME: the released items that NAME lacks.
broken() {
    comm -23 "$work/before" "$work/$1"
}

describe "$work/released" before
describe . now
if broken now | grep .; then
    echo "the items above are promised, and have changed or gone" >&2
    exit 1
fi

# A planted break, which is only a changed type, must be caught.
sed -i 's/pub const MAX_FRAME_BYTES: usize = \(.*\);/pub const MAX_FRAME_BYTES: u32 = \1;/
    s/> MAX_FRAME_BYTES/& as usize/' "$work/released/crates/latkex/src/ake/agree/frame.rs"
describe "$work/released" planted
if [[ $(broken planted) != *"MAX_FRAME_BYTES: usize" ]]; then
    echo "missed the planted break" >&2
    exit 1
fi
