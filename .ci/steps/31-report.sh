#!/usr/bin/env bash
# The HTML report, in headless Chromium. Set SCREENSHOTS to a folder to keep pictures of it.
set -euo pipefail
source .ci/lib.sh

need_apt chromium
modules=$(need_npm playwright-core@1.64.1)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${LATKEX:-target/release/latkex}" compare --rounds 5 --json --html "$scratch/report.html" >"$scratch/report.json"
NODE_PATH=$modules CHROMIUM=$(command -v chromium) REPORT=$scratch/report \
    node interop/report/browser.js
