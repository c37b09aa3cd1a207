//! Fits the weights that `fast` scores boards by, and rewrites their file:
//!
//! ```sh
//! cargo run --release --features fit-weights --example fit_weights
//! ```
//!
//! The boards are seeded, so the file changes only if the terms, the beam or the fit have changed.
//! The method is in `src/search/beam/free/fit.rs`. Afterwards run `tools/benchmark.py fast`: the
//! settings in `src/search/beam/locking/tuning.rs` go with the weights, and may need tuning again.

const WEIGHTS_FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/src/search/beam/score/weights.txt"
);

fn main() -> std::io::Result<()> {
    let fitted = slidetile::fit_weights();
    println!(
        "the trial's boards took {} moves with the old weights, and take {} now",
        fitted.moves_before, fitted.moves_after
    );
    std::fs::write(WEIGHTS_FILE, fitted.text)
}
