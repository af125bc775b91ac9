# shellcheck shell=bash

# await WHAT COMMAND...: the limit is generous, since the machine may be busy.
await() {
    local what=$1 start=$SECONDS
    shift
    until "$@"; do
        if ((SECONDS - start > 60)); then
            echo "never happened: $what" >&2
            exit 1
        fi
        sleep 0.1
    done
    echo "$what: $((SECONDS - start)) s"
}

# need_promtool FOLDER: prints its path there. It is only unpacked, since installing Debian's
# package would start a server.
need_promtool() {
    local folder=$1/promtool
    if [[ ! -x $folder/usr/bin/promtool ]]; then
        mkdir -p "$folder"
        (
            cd "$folder" || exit
            apt-get -qq download prometheus || { flock "$1/apt.lock" apt-get -qq update && apt-get -qq download prometheus; }
            dpkg-deb --fsys-tarfile prometheus_*.deb | tar -x ./usr/bin/promtool && rm prometheus_*.deb
        ) >&2 || return
    fi
    echo "$folder/usr/bin/promtool"
}
