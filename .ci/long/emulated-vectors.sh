#!/usr/bin/env bash
# The emulated CPUs on every Frodo vector, of which CI takes one a set.
set -euo pipefail

ALL_VECTORS=1 exec .ci/run release old-cpu other-cpus
