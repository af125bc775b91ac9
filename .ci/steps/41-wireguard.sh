#!/usr/bin/env bash
# `latkex agree` keeps a real WireGuard tunnel keyed, and runs a hub as its manual says.
set -euo pipefail
source .ci/lib.sh
source interop/wireguard/lib.sh

need_apt wireguard-go wireguard-tools iproute2 iputils-ping curl
# Both mostly wait.
interop/wireguard/run.sh target/release/latkex &
tunnel=$!
trap 'kill $tunnel 2>/dev/null || true' EXIT
promtool=$(need_promtool "$TOOLS")
interop/wireguard/hub.sh target/release/latkex "$promtool"
wait $tunnel
