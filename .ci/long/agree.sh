#!/usr/bin/env bash
# `latkex agree` against the released program over a slow path, and a revoked spoke's WireGuard
# session left to end by itself. Run it as root, from the repository root.
# LATKEX_RELEASED may name a build of the released commit; otherwise one is made.
set -euo pipefail
source .ci/lib.sh
source interop/wireguard/lib.sh

cargo build -q --release
if [[ -z ${LATKEX_RELEASED:-} ]]; then
    mkdir -p target/released
    git archive 467d394 | tar -x -C target/released
    (cd target/released && cargo build -q --release --locked --target-dir target -p latkex-cli)
    LATKEX_RELEASED=target/released/target/release/latkex
fi
python3 interop/wireguard/crossing.py target/release/latkex "$LATKEX_RELEASED"

need_apt wireguard-go wireguard-tools iproute2 iputils-ping curl
promtool=$(need_promtool "$TOOLS")
interop/wireguard/hub.sh target/release/latkex "$promtool" patient
