#!/usr/bin/env bash
# Crosses ML-KEM keys and ciphertexts with OpenSSL 3.5 or later. Arguments: latkex, openssl.
set -euo pipefail

latkex=$(realpath "$1")
openssl=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# cross FORM: each side reads the files `key` and `pub`, and encapsulates for the other.
cross() {
    local der=()
    [[ $1 == PEM ]] || der=(--der)
    "$latkex" pubkey key "${der[@]}" | cmp - pub
    "$openssl" pkey -in key -inform "$1" -pubout -outform "$1" | cmp - pub

    "$openssl" pkeyutl -encap -pubin -inkey pub -keyform "$1" -out ct -secret sent
    "$latkex" decap key --ct ct --secret received
    cmp sent received

    "$latkex" encap pub --ct ct --secret sent
    "$openssl" pkeyutl -decap -inkey key -keyform "$1" -in ct -secret received
    cmp sent received
}

# refused CAUSE: latkex does not take the file `key`, and says why.
refused() {
    if "$latkex" inspect key 2>said; then
        echo "latkex took a key that it should refuse as: $1" >&2
        return 1
    fi
    grep -q "$1" said || { cat said >&2 && return 1; }
}

"$openssl" genpkey -algorithm ed25519 -out issuer
for scheme in ML-KEM-512 ML-KEM-768 ML-KEM-1024; do
    "$latkex" keygen $scheme --force --out key --pub pub 2>/dev/null
    cross PEM
    "$latkex" keygen $scheme --force --out key --pub pub --der 2>/dev/null
    cross DER

    for private in seed-priv seed-only priv-only bare-seed bare-priv oqskeypair; do
        for form in PEM DER; do
            "$openssl" genpkey -algorithm $scheme -provparam ml-kem.output_formats=$private \
                -outform $form -out key -outpubkey pub
            cross $form
        done
    done
    for form in PEM DER; do
        "$openssl" x509 -new -subj /CN=example -force_pubkey pub -key issuer -outform $form 2>/dev/null |
            "$latkex" pubkey - --der | cmp - pub
    done
    echo "ok $scheme: our keys, and OpenSSL's in six forms, cross both ways; certificates are read"
done

for form in PEM DER; do
    "$openssl" genpkey -algorithm ML-KEM-768 |
        "$openssl" pkcs8 -topk8 -passout pass:example -outform $form -out key
    refused encrypted
done
"$openssl" genpkey -algorithm ML-DSA-65 -out key
refused ML-DSA
"$openssl" genpkey -algorithm X25519 -out key
refused X25519
"$openssl" req -x509 -newkey ed25519 -noenc -keyout /dev/null -subj /CN=example -out key 2>/dev/null
refused "certificate for an Ed25519 key"
echo "ok: encrypted keys and other algorithms are refused by name"
