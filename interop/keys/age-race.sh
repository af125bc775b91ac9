#!/usr/bin/env bash
# Times latkex and age in turns on one file. Arguments: latkex, age, and the size in MiB.
set -euo pipefail

latkex=$(realpath "$1")
age=$(realpath "$2")
mebibytes=${3:-512}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$latkex" keygen x-wing --out - 2>/dev/null | "$latkex" convert - --to age --out identity
"$latkex" pubkey identity | "$latkex" convert - --to age --out recipient
head -c "${mebibytes}M" /dev/urandom >plain
"$latkex" encrypt -R recipient -o sealed plain
"$latkex" encrypt -R recipient -a -o armoured plain
sync plain

# speed COMMAND...: prints MiB/s.
speed() {
    rm -f out
    local start=${EPOCHREALTIME/[.,]/}
    "$@" >/dev/null
    echo $((mebibytes * 1000000 / (${EPOCHREALTIME/[.,]/} - start)))
}

# With `flush` set, age's file must reach the disk too, as ours always does.
run_age() {
    "$age" "$@"
    [[ ! ${flush:-} ]] || sync out
}

# race NAME VERB ARG...: prints the median of five runs of each.
race() {
    local ours theirs
    for _ in 1 2 3 4 5; do
        speed "$latkex" "$2" "${@:3}" >&3
        speed run_age "--$2" "${@:3}" >&4
    done 3>ours 4>theirs
    ours=$(sort -n ours | sed -n 3p) theirs=$(sort -n theirs | sed -n 3p)
    echo "| $1 | $ours | $theirs | $(awk "BEGIN { printf \"%.2f\", $ours / $theirs }") |"
}

echo "| MiB/s | latkex | age | Ratio |"
echo "| --- | ---: | ---: | ---: |"
race 'Encrypt, discarding the output' encrypt -R recipient plain
race 'Decrypt, discarding the output' decrypt -i identity sealed
race 'Encrypt to a file' encrypt -R recipient -o out plain
race 'Decrypt to a file' decrypt -i identity -o out sealed
flush=1 race 'Encrypt to a file, both flushed' encrypt -R recipient -o out plain
flush=1 race 'Decrypt to a file, both flushed' decrypt -i identity -o out sealed
race 'Encrypt to armour, discarding the output' encrypt -R recipient -a plain
race 'Decrypt armour, discarding the output' decrypt -i identity armoured
