#!/bin/bash
# The authenticated exchanges' limits on the stack hold for release builds.
set -euo pipefail

cargo test --locked --release --workspace --test ake standard_steps_fit_a_small_stack
