#!/usr/bin/env bash
# Installs the last commit as a user would, outside the checkout, and runs what was installed.
# Arguments: git or archives; both by default. Run it from the repository root.
set -euo pipefail

repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone -q "$repository" source
# The builds share what they have in common. They see nothing of the checkout's own.
export CARGO_TARGET_DIR=$scratch/target

# runs ROOT: the installed program compares a standard scheme and a study one.
runs() {
    "$1/bin/latkex" compare ml-kem-768 newhope --rounds 3 --json >report
    [[ $(grep -c '"disagreements": 0' report) == 2 ]]
}

check_git() {
    cargo install -q --git "file://$scratch/source" latkex-cli --root from-git
    runs from-git
}

# The archives name each other by version, so patches stand in for the registry.
check_archives() {
    local archive folder patches=()
    (cd source && cargo package -q --workspace --no-verify)
    mkdir unpacked
    for archive in target/package/*.crate; do
        tar -xzf "$archive" -C unpacked
        folder=$(basename "$archive" .crate)
        [[ $folder == latkex-cli-* ]] ||
            patches+=(--config "patch.crates-io.${folder%-*}.path='$scratch/unpacked/$folder'")
    done
    cargo install -q "${patches[@]}" --path unpacked/latkex-cli-* --root from-archives
    runs from-archives
}

(($#)) || set -- git archives
for check in "$@"; do
    "check_$check"
    echo "ok $check"
done
