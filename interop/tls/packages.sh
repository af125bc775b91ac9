#!/usr/bin/env bash
# Installs target/debian/*.deb, upgrades to the packages in the folder $1 under a busy nginx, and
# removes them. It needs root, and changes only its own overlay of the system, on its own network.
set -euo pipefail
if [[ $1 != --inside ]]; then
    scratch=$(mktemp -d)
    trap 'rmdir "$scratch"' EXIT
    # When the first process of the new PID namespace ends, so does nginx.
    unshare --mount --net --pid --fork --kill-child --mount-proc "$0" --inside "$1" "$scratch"
    exit
fi
next=$2 scratch=$3 manual=$PWD/docs/tls.md
mount -t tmpfs scratch "$scratch"
for folder in etc usr var; do
    mkdir -p "$scratch/$folder/"{upper,work}
    mount -t overlay -o "lowerdir=/$folder,upperdir=$scratch/$folder/upper,workdir=$scratch/$folder/work" overlay "/$folder"
done
mount -t tmpfs run /run
ip link set lo up
export PATH=/usr/sbin:/usr/bin:/sbin:/bin no_proxy='*' DEBIAN_FRONTEND=noninteractive
unset OPENSSL_CONF OPENSSL_MODULES LATKEX_PROVIDER
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

# recipe TEXT: the manual's first code block that holds it.
recipe() {
    awk -v text="$1" '/^```/ { if (inside && index(block, text)) { printf "%s", block; exit } inside = !inside; block = ""; next }
        { block = block $0 "\n" }' "$manual"
}

fails() {
    if "$@" &>/dev/null; then
        echo "this should have failed: $*" >&2
        return 1
    fi
}

# What TLS programs can see of the system.
state() {
    cat /etc/ssl/openssl.cnf
    openssl list -providers
    openssl ciphers -s
}

fetch() {
    [[ $(cd /etc/nginx && sh -c "$(recipe 'curl --')" 2>/dev/null) == 0xfe2a ]]
}

before=$(state)
(cd /etc/nginx && sh -ec "$(recipe 'openssl req')" 2>/dev/null)
printf 'events {}\nhttp {\n%s\n}\n' "$(recipe ssl_ecdh_curve)" >/etc/nginx/nginx.conf

echo "-- installing changes nothing"
sh -ec "$(recipe 'apt-get install' | head -n 1)" >/dev/null
[[ $(state) == "$before" ]]
fails nginx -t
fails latkex-openssl status
openssl list -kem-algorithms -provider latkex | grep -F 'p384_frodo976aes @ latkex' >/dev/null
age-plugin-latkex --help >/dev/null
grep -q '^ExecStart=/usr/bin/latkex ' /lib/systemd/system/latkex-agree@.service
dpkg -L latkex >"$scratch/files"
for file in man1/latkex-tls-probe.1.gz completions/latkex latkex.fish _latkex; do
    grep -q "/$file\$" "$scratch/files"
done

echo "-- a broken config is not turned on"
cp /etc/ssl/latkex/openssl.cnf "$scratch/sound.cnf"
sed -i s/frodo976aes/frodo967aes/ /etc/ssl/latkex/openssl.cnf
fails latkex-openssl enable
[[ $(state) == "$before" ]]
cp "$scratch/sound.cnf" /etc/ssl/latkex/openssl.cnf

echo "-- one step turns it on"
sh -ec "$(recipe 'apt-get install' | tail -n 1)"
latkex-openssl enable >/dev/null
[[ $(grep -c latkex /etc/ssl/openssl.cnf) == 1 ]]
latkex-openssl status
env -i /usr/sbin/nginx -t -q
openssl list -providers -provider legacy >/dev/null
nginx
fetch
latkex tls probe 127.0.0.1:8443 --require pq-only

echo "-- an upgrade fails no handshake, and keeps an edited config"
echo '# edited' >>/etc/ssl/latkex/openssl.cnf
workers=$(pgrep nginx)
dpkg -i "$next"/*.deb >/dev/null &
upgrade=$! handshakes=0
while kill -0 "$upgrade" 2>/dev/null && ((handshakes < 5000)); do
    fetch
    ((++handshakes))
done
wait "$upgrade"
echo "$handshakes handshakes during the upgrade"
((handshakes > 0))
[[ $(dpkg-query -W -f '${Version}' latkex-openssl) == *-2 && $(pgrep nginx) == "$workers" ]]
grep -q 'liblatkex_openssl.so.*(deleted)' "/proc/${workers%%$'\n'*}/maps"
grep -q '# edited' /etc/ssl/latkex/openssl.cnf
fetch
latkex-openssl status

echo "-- an upgrade of OpenSSL that replaces its config leaves latkex on"
latkex-openssl enable --strict
sed -i /latkex/d /etc/ssl/openssl.cnf
dpkg-trigger --by-package openssl --no-await /usr/bin/openssl
dpkg --triggers-only latkex-openssl >/dev/null
latkex-openssl status | grep strict

echo "-- removing leaves OpenSSL as it was"
nginx -s stop
dpkg --remove latkex latkex-openssl >/dev/null
[[ $(state) == "$before" ]]
sed -i /ssl_ecdh_curve/d /etc/nginx/nginx.conf
while pgrep nginx >/dev/null; do sleep 0.1; done
nginx
curl -sS --cacert /etc/nginx/cert.pem https://127.0.0.1:8443/
dpkg --purge latkex-openssl >/dev/null
[[ ! -e /etc/ssl/latkex ]]
