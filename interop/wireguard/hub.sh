#!/bin/bash
# Usage, as root: hub.sh LATKEX PROMTOOL [patient]
# Runs a hub and two spokes in network namespaces, as docs/agree.md says: enrols them, watches them,
# and revokes one. With `patient`, it waits for the revoked session to end by itself.
set -euo pipefail
# shellcheck source=interop/wireguard/lib.sh
source "$(dirname "$0")/lib.sh"

latkex=$(realpath "$1") promtool=$(realpath "$2") patient=${3:-}
manual=$(realpath "$(dirname "$0")/../../docs/agree.md")
readme=$(realpath "$(dirname "$0")/../readme/block.sh")
work=$(mktemp -d)
# Each name serves for a host's namespace, its tunnel and its files.
hub=lkx$$h alice=lkx$$x bob=lkx$$y
declare -A number=([$hub]=1 [$alice]=2 [$bob]=3)
pids=()

clean_up() {
    local status=$? host
    ((status == 0)) || tail -n 15 "$work"/*.log
    kill "${pids[@]}" 2>/dev/null || true
    wait
    for host in "${!number[@]}"; do
        ip netns delete "$host" || true
    done
    rm -rf "$work"
}
trap clean_up EXIT
cd "$work"
umask 077

on() {
    ip netns exec "$@"
}

fail() {
    echo "$1" >&2
    exit 1
}

start_agree() {
    ip netns exec "$1" "$latkex" agree run "$1.toml" 2>>"$1.log" &
    pids+=($!)
}

enrol() {
    on "$1" "$latkex" agree peer add "$1.toml" "$2.card" 2>>"$1.log" |
        tee -a "$1.conf" | on "$1" wg addconf "$1" /dev/stdin
}

pings() {
    on "$1" ping -q -c 1 -W 1 10.9.0.1 >/dev/null
}

# Changing the private key and back ends a host's sessions, as three minutes would.
pings_afresh() {
    on "$1" wg set "$1" private-key spare.wg
    on "$1" wg set "$1" private-key "$1.wg"
    pings "$1"
}

psks() {
    on "$hub" wg show "$hub" preshared-keys | sort
}

psks_are() {
    [[ $(psks) == "$1" ]]
}

scrape() {
    on "$hub" curl -sS --noproxy '*' http://127.0.0.1:9586/metrics
}

both_are_agreed() {
    (($(scrape | grep -c '^latkex_agree_peer_agreed.* 1$') == 2))
}

join_alice() {
    on "$alice" "$latkex" agree init "$alice.toml" --name alice --address 10.9.0.2 >"$alice.card" 2>>"$alice.log"
    enrol "$alice" "$hub"
    enrol "$hub" "$alice"
    ! pings "$alice" || fail "the tunnel is open before any agreement"
    start_agree "$alice"
}

# By the README's lines, with his own interface for wg0.
join_bob() {
    "$readme" WireGuard sh | sed "s/wg0/$bob/g; s/hub.card/$hub.card/; s/bob.card/$bob.card/; \$s/^/exec /" >readme.sh
    PATH=$(dirname "$latkex"):$PATH ip netns exec "$bob" bash -euo pipefail readme.sh 2>>"$bob.log" &
    pids+=($!)
    await "bob starts" test -S "$bob.toml.sock"
    enrol "$hub" "$bob"
}

wg genkey >spare.wg
for host in "$hub" "$alice" "$bob"; do
    ip netns add "$host"
    ip -n "$host" link set lo up
    ip netns exec "$host" wireguard-go -f "$host" &>"$host-wireguard.log" &
    pids+=($!)
    await "WireGuard starts" test -S "/var/run/wireguard/$host.sock"
    printf '[Interface]\nListenPort = 51820\nPrivateKey = %s\n' "$(wg genkey | tee "$host.wg")" >"$host.conf"
    on "$host" wg setconf "$host" "$host.conf"
    ip -n "$host" address add "10.9.0.${number[$host]}/24" dev "$host"
    ip -n "$host" link set "$host" up
done
ip -n "$hub" address add 192.0.2.1/32 dev lo

on "$hub" "$latkex" agree init "$hub.toml" --name hub --address 10.9.0.1 --endpoint 192.0.2.1 >"$hub.card" 2>>"$hub.log"
sed -i '1i metrics = "127.0.0.1:9586"' "$hub.toml"
start_agree "$hub"
await "the hub starts with no peers" grep -q "serving metrics" "$hub.log"

for name in alice bob; do
    spoke=${!name} outer=192.0.2.${number[${!name}]}
    ip -n "$hub" link add "$name" type veth peer name wire netns "$spoke"
    ip -n "$hub" link set "$name" up
    ip -n "$hub" route add "$outer" dev "$name"
    ip -n "$spoke" address add "$outer/24" dev wire
    ip -n "$spoke" link set wire up

    "join_$name"
    await "$name joins" pings_afresh "$spoke"
done

agreed=$(psks)
on "$hub" wg syncconf "$hub" "$hub.conf"
await "the keys are back after wg syncconf" psks_are "$agreed"

await "the metrics show both" both_are_agreed
scrape | "$promtool" check metrics
# shellcheck disable=SC2016 # These are Markdown's backquotes.
sed -n '/^```yaml/,/^```$/{/^```/!p}' "$manual" >rules.yml
cat >rules-test.yml <<'END'
rule_files: [rules.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'latkex_agree_peer_agreed{peer="alice"}', values: 1 0x10}
      - {series: 'latkex_agree_peer_agreed{peer="bob"}', values: 1 1 0 1x8}
    alert_rule_test:
      - eval_time: 10m
        alertname: LatkexPeerHasNoKey
        exp_alerts:
          - exp_labels: {peer: alice}
            exp_annotations: {summary: alice has no agreed key}
END
"$promtool" test rules rules-test.yml

on "$hub" "$latkex" agree peer remove "$hub.toml" alice 2>>"$hub.log"
revoked=$SECONDS
changed=$(comm -13 <(echo "$agreed") <(psks) | cut -f1)
[[ $changed == "$(wg pubkey <"$alice.wg")" ]] || fail "the revocation changed the keys of: $changed"
if [[ $patient ]]; then
    while pings "$alice" || pings "$alice"; do
        ((SECONDS - revoked <= 190)) || fail "the revoked session outlasts 180 s"
        sleep 1
    done
    echo "the revoked session ended after $((SECONDS - revoked)) s"
fi
for _ in 1 2 3; do
    ! pings_afresh "$alice" || fail "a revoked spoke gets in"
done
await "the other spoke stays" pings_afresh "$bob"
await "the revoked spoke is named" grep -q "claims the fingerprint" "$hub.log"
echo "the revoked spoke is shut out"
