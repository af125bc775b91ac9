#!/usr/bin/env bash
# Every dependency has a licence that we can ship, comes from the registry, and is built only once.
set -euo pipefail
source .ci/lib.sh

PATH=$(need_conda cargo-deny cargo-deny=0.19)/bin:$PATH
cargo deny --locked check --deny warnings licenses bans sources
