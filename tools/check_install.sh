#!/usr/bin/env bash
# Installs the last commit outside the checkout, from `cargo package`'s output and with `cargo install --git`, and runs
# the main job with each binary from an empty cache. Then labels boards with the Python package, installed from a wheel
# and from git.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$work/target}"

(cd "$repository" && cargo package --quiet --no-verify)
tar -xzf "$CARGO_TARGET_DIR"/package/slidetile-*.crate -C "$work"
cd "$work"
cargo install --quiet --locked --root from-package --path slidetile-*/
cargo install --quiet --locked --root from-git --git "file://$repository" slidetile
for root in from-package from-git; do
    "$root/bin/slidetile" scramble 4x4 --count 100 --seed 1 |
        "$root/bin/slidetile" batch - --tables "$root/tables" |
        "$root/bin/slidetile" check --file - >/dev/null
done

python3 -m pip wheel --quiet --no-deps --wheel-dir wheels "$repository"
for source in wheels/*.whl "git+file://$repository"; do
    python3 -m venv --clear venv
    venv/bin/pip install --quiet "$source"
    SLIDETILE_CACHE=from-git/tables venv/bin/python -c '
import slidetile
boards = slidetile.scramble("4x4", 100, seed=1)
print(*slidetile.lengths(boards, no_build=True), sep="\n")' >lengths
    from-git/bin/slidetile scramble 4x4 --count 100 --seed 1 |
        from-git/bin/slidetile batch - --tables from-git/tables --fields length | tail -n +2 | diff - lengths
done
echo "every installation works"
