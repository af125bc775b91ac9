# shellcheck shell=bash
# What the checks on other machines share. They all use the oldest Rust that the crates promise.
source .ci/lib.sh

MSRV=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
RUST=$(need_conda "rust${MSRV/./}" "rust=$MSRV" "rust-std-aarch64-unknown-linux-gnu=$MSRV" \
    "rust-std-wasm32-unknown-unknown=$MSRV" "rust-src=$MSRV")
OUT=$PWD/target/portable
mkdir -p "$OUT"

# old_cargo ARGUMENT...: cargo and rustc of that version.
old_cargo() {
    PATH=$RUST/bin:$PATH RUSTC=$RUST/bin/rustc CARGO_TARGET_DIR=$OUT "$RUST/bin/cargo" "$@"
}

# old_cargo_with_std CRATES ARGUMENT...: the same, for a target that has no ready standard library.
old_cargo_with_std() {
    RUSTC_BOOTSTRAP=1 old_cargo "-Zbuild-std=$1" "${@:2}"
}

# need_arm: installs what builds and runs programs for 64-bit Arm.
need_arm() {
    need_apt qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
}

# Frodo is slow under an emulator, so each of its sets gives one vector unless ALL_VECTORS is set.
vectors() {
    local file
    for file in "$LATKEX_VECTORS"/{,hybrids/}*.jsonl; do
        if [[ ${file##*/} == *frodo*.jsonl && -z ${ALL_VECTORS:-} ]]; then
            tail -n1 "$file"
        else
            cat "$file"
        fi
    done
}

# check_vectors COMMAND...: `COMMAND kat` passes the vectors, and fails one that was altered.
check_vectors() {
    if [[ -z ${LATKEX_VECTORS:-} ]]; then
        echo "skipped the vectors: LATKEX_VECTORS is not set"
        return
    fi
    local chosen=$OUT/vectors.$BASHPID.jsonl
    vectors >"$chosen"
    "$@" kat "$chosen"
    rm "$chosen"
    local said
    if said=$("$@" kat <(grep -m1 decaps "$LATKEX_VECTORS/x-wing.jsonl" |
        sed -E 's/("ss":")[0-9a-f]{8}/\100000000/') 2>&1) || [[ $said != *mismatch* ]]; then
        echo "an altered vector was not noticed: $said" >&2
        return 1
    fi
}
