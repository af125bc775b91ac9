#!/usr/bin/env bash
# Fails if a function in the given program divides, unless it is one that sees no secret.
set -euo pipefail

exempt=(
    # The runtime and its backtraces, and the compiler's wide division itself.
    'std::' addr2line gimli rustc_demangle '^<__u?(div|mod)'
    # Lengths of slices and ranges.
    '^<+core::(slice|iter)::'
    # The window size of a scalar's digits.
    'curve25519_dalek.*as_radix_2w'
    # The schemes and samplers that the catalog marks as variable time, and their floating point.
    'study::(bliss|zzdsd)' 'gaussian::(ziggurat|bernoulli|density)' '^<libm::'
)

dividers=$(objdump --disassemble --demangle --no-show-raw-insn "$1" | awk '
    /^[0-9a-f]+ </ { sub(/^[0-9a-f]+ /, ""); name = $0 }
    $2 ~ /^v?i?div/ || /call.*<__u?(div|mod)/ { print name }' | sort -u)

# BLISS does divide, so finding nothing there would mean that the search is broken.
grep -q 'study::bliss' <<<"$dividers"
if grep -vE "$(IFS='|' && echo "${exempt[*]}")" <<<"$dividers"; then
    echo "the functions above divide" >&2
    exit 1
fi
echo "no division outside the exempt functions"
