#!/usr/bin/env bash
# Fails if a function in the given program divides, unless it is one that sees no secret.
# Further arguments are patterns for more of those. For an Arm program,
# set OBJDUMP to a disassembler that reads it.
set -euo pipefail

exempt=(
    # The runtime and its backtraces, and the compiler's wide division itself.
    'std::' addr2line gimli rustc_demangle '^<__u?(div|mod)'
    # Lengths of slices and ranges.
    '^<+core::(slice|iter)::'
    # The window size of a scalar's digits.
    'curve25519_dalek.*as_radix_2w'
    # A place in ML-DSA's public matrix.
    'libcrux_ml_dsa.*matrix_flat'
    # The schemes and samplers that the catalog marks as variable time, and their floating point.
    'study::(bliss|zzdsd)' 'gaussian::(ziggurat|bernoulli|density)' '^<libm::'
    "${@:2}"
)

listing=$(mktemp)
trap 'rm "$listing"' EXIT
"${OBJDUMP:-objdump}" --disassemble --demangle --no-show-raw-insn "$1" >"$listing"
dividers=$(awk '
    /^[0-9a-f]+ </ { sub(/^[0-9a-f]+ /, ""); name = $0 }
    $2 ~ /^(v?i?|[suf])div/ || /(call|bl[ \t]).*<__u?(div|mod)/ { print name }' "$listing" | sort -u)

# Valgrind never runs the AVX-512 kernels, so this search must not miss them.
if grep -q 'file format elf64-x86-64' "$listing"; then
    grep -q vpcompressw "$listing" || { echo "the program has no AVX-512 kernels" >&2 && exit 1; }
fi
# The Ziggurat does divide, so finding nothing there would mean that the search is broken.
grep -q 'gaussian::ziggurat' <<<"$dividers" || { echo "the search missed a known division" >&2 && exit 1; }
if grep -vE "$(IFS='|' && echo "${exempt[*]}")" <<<"$dividers"; then
    echo "the functions above divide" >&2
    exit 1
fi
echo "no division outside the exempt functions"
