//! The rounds of beams that an effort stands for.
//!
//! A wider beam is usually better, but by chance it may be worse. So an effort makes all the rounds
//! of the one below it, and then its own, and the best solution of any is the answer.

use crate::puzzle::Size;
use std::ops::Range;

/// This effort has no rounds, which leaves plain reduction.
pub(crate) const NO_EFFORT: u8 = 0;
const FIRST_EFFORT: u8 = 1;
pub(crate) const DEFAULT_EFFORT: u8 = 5;
pub(crate) const MAX_EFFORT: u8 = 12;

/// Each round is so many times as wide as the one before: up to the default, where the early ones
/// should cost little, and above it.
const EARLY_GROWTH: usize = 4;
const LATE_GROWTH: usize = 2;
/// A narrower round would hardly be quicker, so the lowest efforts may share one.
const NARROWEST: usize = 10;

/// A search with tables generates this many nodes in the time of the default effort's round.
const NODES_AT_DEFAULT: usize = 16_000_000;

/// The beams of one step of effort.
#[derive(Clone)]
pub(super) struct Round {
    pub effort: u8,
    /// The nodes that each beam keeps at each depth.
    pub width: usize,
    /// The shares of the whole search's work that are done before it, and after it.
    pub shares: Range<f64>,
}

impl Round {
    pub fn is_first(&self) -> bool {
        self.effort == FIRST_EFFORT
    }
}

/// A solution's length, and so the time of a beam of one width, is in proportion to this.
pub(super) fn relative_length(size: Size) -> usize {
    size.cells() * (size.rows() + size.columns())
}

/// The width at an `effort`, given that at the default.
pub(super) fn width_at(effort: u8, default_width: usize) -> usize {
    let steps = u32::from(effort.abs_diff(DEFAULT_EFFORT));
    if effort >= DEFAULT_EFFORT {
        return default_width * LATE_GROWTH.pow(steps);
    }
    let most_steps = (default_width / NARROWEST).max(1).ilog(EARLY_GROWTH);
    default_width / EARLY_GROWTH.pow(steps.min(most_steps))
}

/// The highest effort whose own round takes no longer than a search with tables does for so many
/// `nodes`.
pub(crate) fn effort_within(nodes: u64) -> u8 {
    let is_within = |&effort: &u8| width_at(effort, NODES_AT_DEFAULT) as u64 <= nodes;
    (FIRST_EFFORT..=MAX_EFFORT)
        .rfind(is_within)
        .unwrap_or(NO_EFFORT)
}

/// The rounds up to an effort, the narrowest first.
pub(super) fn rounds(top: u8, default_width: usize) -> Vec<Round> {
    let mut widths: Vec<(u8, usize)> = (FIRST_EFFORT..=top)
        .map(|effort| (effort, width_at(effort, default_width)))
        .collect();
    widths.dedup_by_key(|&mut (_, width)| width);
    let total: usize = widths.iter().map(|&(_, width)| width).sum();
    let mut done = 0;
    let round = |(effort, width)| {
        let before = done;
        done += width;
        Round {
            effort,
            width,
            shares: before as f64 / total as f64..done as f64 / total as f64,
        }
    };
    widths.into_iter().map(round).collect()
}
