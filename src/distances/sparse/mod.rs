//! Breadth-first layers as lists of states, in memory that follows the layers and not the state space.
//!
//! The graph is bipartite, and each state remembers the moves that lead back, so a layer is made from the one before
//! it alone (Korf's frontier search).

mod frontier;
mod packing;

pub(crate) use frontier::{Expander, Frontier};
pub(crate) use packing::{Ordered, Packing, Traced, placement_hash};

use crate::{
    control::{Control, Stop, units},
    error::{Error, Result},
    puzzle::{Board, Move},
};

/// Evaluates `$body` with `$packing` bound to the packing that suits a board.
macro_rules! with_packing {
    ($size:expr, $home:expr, |$packing:ident| $body:expr) => {{
        use $crate::distances::sparse::{Ordered, Traced};
        match $size.cells() {
            ..=16 => {
                let $packing = &Ordered::<u64>::new($size, $home);
                $body
            }
            ..=25 => {
                let $packing = &Ordered::<u128>::new($size, $home);
                $body
            }
            _ => {
                let $packing = &Traced { size: $size };
                $body
            }
        }
    }};
}
pub(crate) use with_packing;

/// The sizes of the layers up to `max_depth`, or to the last one. Runs on the current rayon pool.
pub(super) fn count(
    goal: &Board,
    max_depth: usize,
    memory: u64,
    control: &Control,
    report: &(dyn Fn(&[u64]) + Sync),
) -> Result<Vec<u64>> {
    let (size, home) = (goal.size(), goal.blank().index());
    let poll = |_| {
        if control.is_cancelled() {
            Err(Stop::Cancelled)
        } else {
            Ok(())
        }
    };
    with_packing!(size, home, |packing| {
        let (mut layer, mut expander, mut layers) = (
            Frontier::start(packing, home),
            Expander::new(packing, size),
            Vec::new(),
        );
        while layer.states > 0 {
            layers.push(layer.states);
            report(&layers);
            if layer.depth == max_depth {
                break;
            }
            let Ok(next) = expander.expand(
                &layer,
                layer.depth + 1 < max_depth,
                memory.saturating_sub(layer.bytes()),
                &poll,
            ) else {
                control.check()?;
                let (depth, memory) = (layer.depth + 1, units::bytes(memory));
                return Err(Error::limit(format!(
                    "layer {depth} does not fit in {memory}: raise --memory or lower --max-depth"
                )));
            };
            layer = next;
        }
        Ok(layers)
    })
}

/// The memory of a count if no two paths ever met.
pub(super) fn memory_bound(goal: &Board, max_depth: usize, states: Option<u64>) -> u64 {
    fn item_bytes<P: Packing>(_: &P) -> u64 {
        size_of::<P::Item>() as u64
    }
    let (size, home) = (goal.size(), goal.blank().index());
    // The paths that end on each cell with each move.
    let mut paths = vec![[0.0f64; 4]; size.cells()];
    size.neighbours(home)
        .for_each(|(way, cell)| paths[cell][way as usize] = 1.0);
    for _ in 1..max_depth.min(200) {
        let arriving = |cell: usize, way: Move| {
            let before = size.step(cell, way.opposite());
            before.map_or(0.0, |before| {
                paths[before].iter().sum::<f64>() - paths[before][way.opposite() as usize]
            })
        };
        paths = (0..size.cells())
            .map(|cell| Move::ALL.map(|way| arriving(cell, way)))
            .collect();
    }
    let widest = (paths.iter().flatten().sum::<f64>() as u64).min(states.unwrap_or(u64::MAX));
    widest.saturating_mul(with_packing!(size, home, |packing| item_bytes(packing)))
}
