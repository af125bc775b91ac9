#!/usr/bin/env bash
# `latkex agree` keeps a real WireGuard tunnel keyed.
set -euo pipefail
source .ci/lib.sh

need_apt wireguard-go wireguard-tools iproute2 iputils-ping
interop/wireguard/run.sh target/release/latkex
