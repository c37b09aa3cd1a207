#!/bin/bash
# Fits the weights that `fast` scores boards by, and rewrites src/search/fast/fitted/weights.txt.
#
# The boards are seeded, so the file changes only if the terms, the beam or the fit have. The method is in
# src/search/fast/free/fit.rs. Afterwards run `tools/benchmark.py fast`: the settings in
# src/search/fast/locking/tuning.rs go with the weights, and may need tuning again.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --lib -- --ignored --nocapture --exact search::fast::free::fit::fit_the_weights
