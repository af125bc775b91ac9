#!/usr/bin/env bash
# The C library: its header is current, and what is installed serves programs outside the checkout.
set -euo pipefail
source .ci/lib.sh
need_apt binutils g++ make pkg-config valgrind

root=$PWD source=$PWD/bindings/c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/bindings}

cd "$source"
cargo fmt --check
cargo clippy -q --locked --all-targets -- -D warnings
cargo test -q --locked
cargo run -q --locked --example header | diff include/latkex.h - ||
    { echo "latkex.h is stale: run make -C bindings/c header" >&2 && exit 1; }

# The README's lines, with a home of our own. Cargo keeps the real one.
cd "$work"
ln -s "$root/bindings" .
"$root/interop/readme/block.sh" C c >hello.c
"$root/interop/readme/block.sh" C sh >readme.sh
export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
HOME=$work bash -eu readme.sh

prefix=$work/.local
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
read -ra flags <<<"$(pkg-config --cflags --libs latkex)"
strict=(-Wall -Wextra -Wpedantic -Wconversion -Werror -g)
[[ $(readelf -d hello) == *"[liblatkex.so.0]"* ]]
[[ $(pkg-config --modversion latkex) == $(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml") ]]

# Each library exports the header's functions, and nothing else.
declared=$(cc -E -P "$prefix/include/latkex.h" | grep -o '\blatkex_[a-z_]*(' | tr -d '(' | sort)
diff <(echo "$declared") <(nm -Dj --defined-only "$prefix/lib/liblatkex.so" | sort)
diff <(echo "$declared") <(nm -gj --defined-only "$prefix/lib/liblatkex.a" | grep -v -e '^$' -e ':$' | sort)

cc -std=c99 "${strict[@]}" hello.c "${flags[@]}" -o hello
c++ -x c++ -std=c++11 "${strict[@]}" "$source/examples/example.c" "${flags[@]}" -o example++
./example++
for program in "$source"/examples/example.c "$source"/tests/{keys,mistakes}.c; do
    cc -std=c99 "${strict[@]}" -pthread "$program" "${flags[@]}" -o plain
    cc -std=c99 "${strict[@]}" -pthread "$program" "${flags[@]}" -o sanitized \
        -fsanitize=address,undefined -fno-sanitize-recover=all
    ./sanitized
    valgrind -q --error-exitcode=1 --leak-check=full --show-leak-kinds=all --errors-for-leak-kinds=all ./plain
done
read -ra static <<<"$(pkg-config --static --cflags --libs latkex)"
cc -std=c99 "${strict[@]}" -static -Wl,--fatal-warnings,--wrap=free "$source/tests/wiping.c" "${static[@]}" -o wiping
./wiping

# Packagers stage it, under a path that needs quoting. It goes again without a trace.
places=("DESTDIR=$work/stage" "PREFIX=/opt/it's here")
make -s -C "$source" install "${places[@]}" CARGO=false
eval "libdir=$(PKG_CONFIG_PATH="stage/opt/it's here/lib/pkgconfig" pkg-config --libs-only-L latkex)"
[[ ${libdir:?} == "-L/opt/it's here/lib" ]]
make -s -C "$source" uninstall "${places[@]}"
[[ -z $(find stage ! -type d) ]]
