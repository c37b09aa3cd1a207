#!/usr/bin/env bash
# Builds for 64-bit Arm, and runs the result under emulation against this machine's build. Needs Rust's
# aarch64-unknown-linux-gnu target, and Debian's gcc-aarch64-linux-gnu and qemu-user.
set -euo pipefail
cd "$(dirname "$0")/.."
native=${1:-target/release/slidetile}
target=aarch64-unknown-linux-gnu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
cargo test --quiet --target "$target" --lib -- machine::lanes search::ida::simd
cargo build --quiet --target "$target"
arm() { qemu-aarch64 -L /usr/aarch64-linux-gnu "${CARGO_TARGET_DIR:-target}/$target/debug/slidetile" "$@"; }

diff <(arm distances 2x5) <("$native" distances 2x5)
arm scramble 3x4 --count 20 --seed 1 >"$work/boards"
diff "$work/boards" <("$native" scramble 3x4 --count 20 --seed 1)
arm batch "$work/boards" --heuristic pdb --tables "$work/arm" | "$native" batch - --heuristic pdb --tables "$work/native" >/dev/null
diff -r "$work/arm" "$work/native"
echo "Arm agrees"
