#!/usr/bin/env bash
# Usage: block.sh HEADING LANGUAGE
# Prints the README's code in that language under that heading, and fails if there is none.
set -euo pipefail

awk -v heading="## $1" -v fence="\`\`\`$2" '
    /^## / { wanted = $0 == heading }
    inside && /^```/ { inside = 0 }
    inside { print; found = 1 }
    wanted && $0 == fence { inside = 1 }
    END { exit !found }
' "$(dirname "$0")/../../README.md"
