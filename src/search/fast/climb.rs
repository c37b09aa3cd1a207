//! One board's way from plain reduction up the ladder of beams.

use super::{
    frame::{FieldFrame, Orientation},
    free::RootReadings,
    ladder::{self, DEFAULT_EFFORT, NO_EFFORT, Rung},
    locking::Attempts,
    lookout::Situation,
    rounds::Rounds,
};
use crate::{
    control::{Budget, Stop},
    error::Result,
    heuristic::View,
    machine::Cores,
    puzzle::{Metric, Move, Position},
    search::SearchResult,
};
use std::sync::Arc;

/// Reduction makes so many moves, some hundredths of a second's worth, before it heeds the time
/// limit. So any board up to 100x100 has a solution, however short the limit is.
const MOVES_IN_ANY_TIME: usize = 4_000_000;

/// One board to solve.
pub(crate) struct FastSearch<'a> {
    pub start: &'a Position,
    pub effort: u8,
    /// What tells the shorter of two solutions. The beams aim at few single-tile moves in any case.
    pub metric: Metric,
    /// No solution is shorter.
    pub bound: usize,
    /// Gives pattern databases, if the board is to have any.
    pub views: &'a (dyn Fn() -> Result<Option<Arc<Vec<View>>>> + Sync),
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
}

/// The best solution so far.
struct Incumbent {
    moves: Vec<Move>,
    /// In the metric.
    length: usize,
}

impl FastSearch<'_> {
    /// The best solution, and what stopped the search if anything did. Only a stop within plain
    /// reduction leaves none.
    pub fn run(&self) -> Result<SearchResult> {
        let moves = match self.reduction() {
            Ok(moves) => moves,
            Err(stop) => return Ok(SearchResult::stopped(stop, self.bound)),
        };
        let length = self.metric.length(&moves);
        let mut incumbent = Incumbent { moves, length };
        let stop = if self.effort == NO_EFFORT || length <= self.bound {
            None
        } else {
            self.climb(&mut incumbent)?
        };
        Ok(SearchResult {
            solutions: vec![incumbent.moves],
            stop,
            lower_bound: self.bound,
            ..SearchResult::default()
        })
    }

    /// The shorter of plain reduction's solutions for the board and for its transpose.
    fn reduction(&self) -> Result<Vec<Move>, Stop> {
        let reduce = |orientation| {
            let frame = FieldFrame::new(self.start, orientation);
            frame.finish(frame.field(), self.budget, MOVES_IN_ANY_TIME)
        };
        let as_given = reduce(Orientation::AsGiven)?;
        if Attempts::on(self.start.size) == Attempts::One {
            return Ok(as_given);
        }
        let transposed = reduce(Orientation::Transposed)?;
        Ok(std::cmp::min_by_key(as_given, transposed, Vec::len))
    }

    /// Makes a round for each rung, until there is nothing left to gain or it is stopped.
    fn climb(&self, incumbent: &mut Incumbent) -> Result<Option<Stop>> {
        let mut rounds = Rounds::new(self.start, self.budget, self.cores);
        for rung in ladder::rungs(self.effort, rounds.default_width()) {
            let situation = Situation {
                bound: self.bound,
                best: incumbent.length,
                shares: rung.shares.clone(),
                moves: incumbent.moves.len(),
            };
            let hauls = rounds.run(&rung, self.readings(&rung)?.as_ref(), situation);
            let stop = hauls.iter().find_map(|haul| haul.stop);
            let is_last = hauls.iter().all(|haul| haul.is_last);
            for moves in hauls.into_iter().filter_map(|haul| haul.moves) {
                let length = self.metric.length(&moves);
                if length < incumbent.length {
                    *incumbent = Incumbent { moves, length };
                }
            }
            if stop.is_some() || is_last || incumbent.length <= self.bound {
                return Ok(stop);
            }
        }
        Ok(None)
    }

    /// Nobody waits for tables at the default effort.
    fn readings(&self, rung: &Rung) -> Result<Option<RootReadings>> {
        if rung.effort <= DEFAULT_EFFORT {
            return Ok(None);
        }
        let at_start = |views| RootReadings::new(views, self.start);
        (self.views)()?.map(at_start).transpose()
    }
}
