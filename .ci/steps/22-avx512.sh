#!/usr/bin/env bash
# No emulator runs AVX-512, so it is tested only on a CPU that has it. There it is the default, and
# has been through all of the tests; this makes sure of that, and covers the back end that it hides.
set -euo pipefail

[[ $(uname -m) != x86_64 ]] || cc -Wall -Wextra -Werror -fsyntax-only peers/without-avx512.c

for flag in avx512f avx512bw avx512vl avx512_vbmi2 avx512_vnni vaes; do
    if ! grep -qw "$flag" /proc/cpuinfo; then
        cat >&2 <<END
########################################################################
WARNING: THE AVX-512 BACK END WAS NOT TESTED. This CPU lacks $flag.
Do not release a change to the kernels on this run alone.
########################################################################
END
        exit 0
    fi
done

# The build that the tests ran.
cargo test --workspace --no-run
for set in ml-kem-768 frodokem-976-aes frodokem-976-shake newhope; do
    env -u LATKEX_BACKEND target/debug/latkex kat "$LATKEX_VECTORS/$set.jsonl" | grep 'passed (avx512)$'
done
LATKEX_BACKEND=avx2-vaes cargo test --workspace --test schemes digests
