#!/usr/bin/env bash
# The program that was built for this CPU also runs on one without AVX2 or AES-NI.
set -euo pipefail
source interop/portable/lib.sh

if [[ $(uname -m) != x86_64 ]]; then
    echo "skipped: this is not an x86-64 machine"
    exit
fi
need_apt qemu-user
latkex=${LATKEX:-target/release/latkex}

# The emulator faults on any instruction that its model lacks. The second model has AVX2 alone.
for cpu in core2duo max,-aes,-vaes; do
    report=$(qemu-x86_64 -cpu $cpu "$latkex" compare ml-kem-768 frodokem-640-aes --rounds 1 --json)
    grep -q '"backend": "portable"' <<<"$report"
done
check_vectors qemu-x86_64 -cpu core2duo "$latkex"
echo "ok x86-64 without AVX2 or AES-NI"
