#!/bin/bash
# Usage, as root: run.sh LATKEX
# Joins two network namespaces by a WireGuard tunnel that `latkex agree` keys, and then disturbs it.
set -euo pipefail
# shellcheck source=interop/wireguard/lib.sh
source "$(dirname "$0")/lib.sh"

latkex=$(realpath "$1")
work=$(mktemp -d)
# Each name serves for a host's namespace, its tunnel and its files.
a=lkx$$a b=lkx$$b
declare -A number=([$a]=1 [$b]=2) other=([$a]=$b [$b]=$a) agree=() tunnel=()

clean_up() {
    local status=$?
    ((status == 0)) || tail -n 15 "$work"/*.log
    kill "${agree[@]}" "${tunnel[@]}" 2>/dev/null || true
    wait
    ip netns delete "$a" || true
    ip netns delete "$b" || true
    rm -rf "$work"
}
trap clean_up EXIT
cd "$work"
umask 077

psk() {
    ip netns exec "$1" wg show "$1" preshared-keys | cut -f2
}

# Sets `key` if both ends hold one key, other than the last.
new_key() {
    local now
    now=$(psk "$a")
    [[ $now != "$key" && $now != "(none)" && $now == "$(psk "$b")" ]] && key=$now
}

# A session outlives its pre-shared key. Changing the private key and back forces a new handshake.
pings() {
    local host
    for host in "$a" "$b"; do
        ip netns exec "$host" wg set "$host" private-key spare.wg
        ip netns exec "$host" wg set "$host" private-key "$host.wg"
    done
    ip netns exec "$a" ping -q -c 1 -W 1 10.9.0.2 >/dev/null
}

stays_closed() {
    for _ in 1 2 3; do
        if pings; then
            echo "the tunnel is open $1" >&2
            exit 1
        fi
    done
    echo "the tunnel is closed $1"
}

recovers() {
    await "$1, a shared key" new_key
    await "$1, ping" pings
}

start_agree() {
    ip netns exec "$1" "$latkex" agree run "$1.toml" 2>>"$1.log" &
    agree[$1]=$!
}

kill_agree() {
    kill -9 "${agree[$1]}"
    wait "${agree[$1]}" 2>/dev/null || true
}

differ() {
    [[ $(psk "$a") != "$(psk "$b")" ]]
}

expired() {
    grep installed "$1.log" | tail -n 1 | grep -q random
}

wg genkey >spare.wg
for host in "$a" "$b"; do
    ip netns add "$host"
    wg genkey | tee "$host.wg" | wg pubkey >"$host.wgpub"
    "$latkex" keygen fsxy-x-wing --out "$host.key" --pub "$host.pub" &>>keygen.log
done
ip -n "$a" link add wire type veth peer name wire netns "$b"

for host in "$a" "$b"; do
    peer=${other[$host]}
    ip -n "$host" address add "192.0.2.${number[$host]}/24" dev wire
    ip -n "$host" link set wire up
    ip netns exec "$host" wireguard-go -f "$host" &>"$host-wireguard.log" &
    tunnel[$host]=$!
    await "WireGuard starts" test -S "/var/run/wireguard/$host.sock"
    ip netns exec "$host" wg set "$host" private-key "$host.wg" listen-port 51820 \
        peer "$(<"$peer.wgpub")" endpoint "192.0.2.${number[$peer]}:51820" allowed-ips "10.9.0.${number[$peer]}/32"
    ip -n "$host" address add "10.9.0.${number[$host]}/24" dev "$host"
    ip -n "$host" link set "$host" up
    cat >"$host.toml" <<END
key = "$host.key"
listen = "192.0.2.${number[$host]}:51821"

[[peer]]
public_key = "$peer.pub"
endpoint = "192.0.2.${number[$peer]}:51821"
interval = 1
sink.wireguard = { interface = "$host", peer = "$(<"$peer.wgpub")" }
END
done

key=
start_agree "$a"
start_agree "$b"
for rotation in {0..10}; do
    recovers "rotation $rotation"
done

for host in "$a" "$b"; do
    kill_agree "$host"
    key=$(psk "$host")
    start_agree "$host"
    recovers "after kill -9 of host ${number[$host]}"
done

# With a long interval, only noticing the loss brings the key back.
for host in "$a" "$b"; do
    kill_agree "$host"
    sed -i 's/^interval = 1$/interval = 3600/' "$host.toml"
    start_agree "$host"
done
recovers "with a long interval"
ip netns exec "$a" wg set "$a" peer "$(<"$b.wgpub")" preshared-key spare.wg
key=
recovers "after the key is overwritten"
for host in "$a" "$b"; do
    kill_agree "$host"
    sed -i 's/^interval = 3600$/interval = 1/' "$host.toml"
    start_agree "$host"
done
recovers "with a short interval again"

# Only the exchange is cut off, so a closed tunnel is the doing of the expired keys.
partition() {
    for host in "$a" "$b"; do
        ip -n "$host" rule "$1" ipproto tcp blackhole
    done
}
partition add
await "in a partition, one key expires" expired "$a"
await "in a partition, the other expires" expired "$b"
stays_closed "in a partition"
partition delete
recovers "after the partition"

kill_agree "$a"
"$latkex" keygen fsxy-x-wing --out "$a.key" --pub impostor.pub --force &>>keygen.log
start_agree "$a"
await "a wrong identity is refused" grep -q "the peer refused" "$a.log"
await "the keys differ" differ
stays_closed "with a wrong identity key"
