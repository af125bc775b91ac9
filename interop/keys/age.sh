#!/usr/bin/env bash
# Crosses encrypted files with age 1.3. Arguments: the folder of latkex and its plugin, and age's.
set -euo pipefail

ours=$(realpath "$1")
theirs=$(realpath "$2")
latkex=$ours/latkex
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# cross: each side encrypts to the file `recipient`, and the other decrypts with `identity`.
cross() {
    local size armor
    for size in 0 65536 200000; do
        head -c $size /dev/urandom >plain
        for armor in '' -a; do
            "$latkex" encrypt $armor -R recipient plain | age -d -i identity | cmp - plain
            age $armor -r "$(cat recipient)" plain | "$latkex" decrypt -i identity | cmp - plain
        done
    done
}

# keys SCHEME: makes a key, and writes it as age does.
keys() {
    "$latkex" keygen "$1" --force --out key --pub pub 2>/dev/null
    "$latkex" convert key --to age >identity
    "$latkex" convert pub --to age >recipient
}

# refused CAUSE COMMAND...
refused() {
    if "${@:2}" >/dev/null 2>said || ! grep -q "$1" said; then
        echo "${2##*/} did not fail with '$1': $(cat said)" >&2
        return 1
    fi
}

age() { PATH=$plugins "$theirs/age" "$@"; }

plugins=/nonexistent
keys x-wing
"$theirs/age-keygen" -y identity | cmp - recipient
cross
"$theirs/age-keygen" -pq 2>/dev/null >identity
"$theirs/age-keygen" -y identity >recipient
cross
echo "ok x-wing: our keys and age's cross both ways, with no plugin"

plugins=$ours
mv recipient native.pub
mv identity native.key
for scheme in ml-kem-{512,768,1024} mlkem768-p256 mlkem1024-p384 frodo{976,1344}{aes,shake}-p384; do
    keys "$scheme"
    cross
    echo "ok $scheme: crosses both ways through the plugin"
done

age -R native.pub -e -i identity -o both.age plain
for key in key native.key; do
    "$latkex" decrypt -i $key both.age | cmp - plain
done
"$latkex" encrypt -r native.pub -r pub -o both.age plain
age -d -i identity both.age | cmp - plain
keys frodo1344shake-p384
refused 'no identity matched' age -d -i identity both.age

classical=$("$theirs/age-keygen" 2>/dev/null | "$theirs/age-keygen" -y)
refused 'post-quantum' age -r "$classical" -r "$(cat recipient)" plain
refused classical "$latkex" encrypt -r "$classical" -r pub plain
age -r "$classical" -o classical.age plain
refused 'for a key of X25519' "$latkex" decrypt -i key classical.age
echo "ok: post-quantum recipients mix with each other, and not with a classical one"

# GNU time gives the peak memory in KiB.
head -c 2G /dev/zero | command time -f %M -o encrypting "$latkex" encrypt -r pub |
    command time -f %M -o decrypting "$latkex" decrypt -i key | cmp - <(head -c 2G /dev/zero)
echo "peak memory for 2 GiB: $(cat encrypting) KiB to encrypt, $(cat decrypting) KiB to decrypt"
(($(cat encrypting) < 32 * 1024 && $(cat decrypting) < 32 * 1024))
