#!/usr/bin/env bash
# The HTML report, in headless Chromium. Set SCREENSHOTS to a folder to keep pictures of it.
set -euo pipefail
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

need_apt chromium
driver=$TOOLS/playwright-1.64.1
[[ -d $driver/node_modules/playwright-core ]] ||
    npm install --silent --no-audit --no-fund --prefix "$driver" playwright-core@1.64.1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${LATKEX:-target/release/latkex}" compare --rounds 5 --json --html "$scratch/report.html" >"$scratch/report.json"
NODE_PATH=$driver/node_modules CHROMIUM=$(command -v chromium) REPORT=$scratch/report \
    node interop/report/browser.js
