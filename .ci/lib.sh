# shellcheck shell=bash
# What the CI steps share: installing the outside programs that they need.

TOOLS=${LATKEX_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/latkex-ci}

# need_apt PACKAGE...: installs the Debian packages that are missing.
need_apt() {
    local package missing=() sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *" installed" ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    # Two steps may get here at once.
    mkdir -p "$TOOLS"
    flock "$TOOLS/apt.lock" "${sudo[@]}" apt-get update -qq >&2 || true
    flock "$TOOLS/apt.lock" "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 \
        install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_conda NAME SPEC...: installs conda-forge packages under a prefix, and prints the prefix.
need_conda() {
    local prefix=$TOOLS/$1
    shift
    if [[ $(cat "$prefix/.specs" 2>/dev/null) != "$*" ]]; then
        rm -rf "$prefix"
        micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return
        echo "$*" >"$prefix/.specs"
    fi
    echo "$prefix"
}

# need_npm NAME@VERSION: installs an npm package, and prints the node_modules folder that holds it.
need_npm() {
    local modules=$TOOLS/$1/node_modules
    [[ -d $modules/${1%@*} ]] || npm install --silent --no-audit --no-fund --prefix "$TOOLS/$1" "$1" >&2 || return
    echo "$modules"
}

openssl35() {
    need_conda openssl35 'openssl=3.5'
}

# need_cargo CRATE VERSION [FLAG...]: builds a tool that neither Debian nor conda-forge has, and
# prints its folder.
need_cargo() {
    local root=$TOOLS/$1-$2
    # Such a tool runs for seconds, so optimising it would cost more than it saves.
    [[ -x $root/bin/$1 ]] ||
        CARGO_PROFILE_DEV_DEBUG=false cargo install -q --locked --debug --root "$root" "$1@$2" "${@:3}" >&2 || return
    echo "$root/bin"
}
