#!/usr/bin/env bash
# Endless input is refused at its limit, and the whole catalog runs, within 64 MiB of memory.
set -euo pipefail

latkex=$(realpath "${LATKEX:-target/release/latkex}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

capped() (
    ulimit -d $((64 * 1024))
    exec timeout 60 "$latkex" "$@"
)

# refused LIMIT ARG...: the command exits with 1, and names the limit.
refused() {
    local limit=$1 status=0
    shift
    capped "$@" 2>error >/dev/null || status=$?
    if ((status != 1)) || ! grep -q "limit.* $limit" error; then
        echo "latkex $*: exit $status, and no refusal at $limit: $(cat error)" >&2
        exit 1
    fi
    cat error
}

"$latkex" keygen ml-kem-768 --out kem.key --pub kem.pub
"$latkex" keygen fsxy-x-wing --out own.key --pub own.pub
truncate -s 8G huge

for endless in /dev/zero huge -; do
    refused '4 MiB' kat "$endless"
    refused '4 MiB' kat --respond "$endless"
    refused '4 MiB' agree run "$endless"
    refused '1 MiB' inspect "$endless"
    refused '1 MiB' pubkey "$endless"
    refused '1 MiB' encap "$endless" --ct message.ct
    refused '1 MiB' decap kem.key --ct "$endless"
    refused '1 MiB' agree listen 127.0.0.1:0 --key own.key --peer "$endless"
    refused '1 MiB' convert "$endless" --to raw --scheme ml-kem-768
    refused '1 MiB' encrypt -r "$endless" kem.pub
    refused '16 MiB' encrypt -R "$endless" kem.pub
    refused '1 MiB' decrypt -i "$endless" kem.pub
done </dev/zero

refused '16 MiB' decrypt -i kem.key <(echo age-encryption.org/v1 | cat - /dev/zero)
refused '4 MiB' decrypt -i kem.key <(echo '-----BEGIN AGE ENCRYPTED FILE-----' | cat - /dev/zero)

capped compare --all --rounds 2 >/dev/null
