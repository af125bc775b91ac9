#!/usr/bin/env bash
# Encrypted files and keys under a passphrase cross with age.
set -euo pipefail
source .ci/lib.sh
need_apt time

latkex=${LATKEX:-$PWD/target/release/latkex}
age=$(need_conda age 'age=1.3')/bin

interop/keys/age.sh "$(dirname "$latkex")" "$age"
python3 interop/keys/terminal.py "$latkex" "$age/age"
