//! Solves one board by plain reduction, and then by ever wider beams.

use super::{
    budget_poller::BeamStatus,
    free::RootEstimates,
    locking::Attempts,
    reorientation::{Orientation, Reorientation},
    rounds::Rounds,
    width_schedule::{self, DEFAULT_EFFORT, NO_EFFORT, Round},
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

/// Reduction makes so many moves, some hundredths of a second's worth, before it checks the time
/// limit. So any board up to 100x100 has a solution, however short the limit is.
const MOVES_IN_ANY_TIME: usize = 4_000_000;

/// One board to solve.
pub(crate) struct BeamSearch<'a> {
    pub start: &'a Position,
    pub effort: u8,
    /// Whether it makes the rounds of the lower efforts too, so that more effort is never longer.
    pub every_round: bool,
    /// The metric in which solutions are compared. The beams aim at few single-tile moves in any
    /// case.
    pub metric: Metric,
    /// No solution is shorter.
    pub bound: usize,
    /// Gives pattern databases, if the board is to have any.
    pub views: &'a (dyn Fn() -> Result<Option<Arc<Vec<View>>>> + Sync),
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
}

/// The best solution so far.
struct BestSolution {
    moves: Vec<Move>,
    /// The solution's length in the metric.
    length: usize,
}

impl BeamSearch<'_> {
    /// The best solution, and what stopped the search if anything did. Only a stop within plain
    /// reduction leaves none.
    pub fn run(&self) -> Result<SearchResult> {
        let moves = match self.reduction() {
            Ok(moves) => moves,
            Err(stop) => return Ok(SearchResult::stopped(stop, self.bound)),
        };
        let length = self.metric.length(&moves);
        let mut best = BestSolution { moves, length };
        let stop = if self.effort == NO_EFFORT || length <= self.bound {
            None
        } else {
            self.run_rounds(&mut best)?
        };
        Ok(SearchResult {
            solutions: vec![best.moves],
            stop,
            lower_bound: self.bound,
            ..SearchResult::default()
        })
    }

    /// The shorter of plain reduction's solutions for the board and for its transpose.
    fn reduction(&self) -> Result<Vec<Move>, Stop> {
        let reduce = |orientation| {
            let frame = Reorientation::new(self.start, orientation);
            frame.finish(frame.board(), self.budget, MOVES_IN_ANY_TIME)
        };
        let as_given = reduce(Orientation::AsGiven)?;
        if Attempts::on(self.start.size) == Attempts::One {
            return Ok(as_given);
        }
        let transposed = reduce(Orientation::Transposed)?;
        Ok(std::cmp::min_by_key(as_given, transposed, Vec::len))
    }

    /// Makes each round, until there is nothing left to gain or it is stopped.
    fn run_rounds(&self, best: &mut BestSolution) -> Result<Option<Stop>> {
        let mut rounds = Rounds::new(self.start, self.budget, self.cores);
        let mut schedule = width_schedule::rounds(self.effort, rounds.default_width());
        if !self.every_round {
            schedule.drain(..schedule.len() - 1);
        }
        for round in schedule {
            let status = BeamStatus {
                bound: self.bound,
                best: best.length,
                shares: round.shares.clone(),
                expected_moves: best.moves.len(),
                best_moves: best.moves.len(),
            };
            let results = rounds.run(&round, self.estimates(&round)?.as_ref(), status);
            let stop = results.iter().find_map(|result| result.stop);
            let is_last = results.iter().all(|result| result.is_last);
            for moves in results.into_iter().filter_map(|result| result.moves) {
                let length = self.metric.length(&moves);
                if length < best.length {
                    *best = BestSolution { moves, length };
                }
            }
            if stop.is_some() || is_last || best.length <= self.bound {
                return Ok(stop);
            }
        }
        Ok(None)
    }

    /// Nobody waits for tables at the default effort.
    fn estimates(&self, round: &Round) -> Result<Option<RootEstimates>> {
        if round.effort <= DEFAULT_EFFORT {
            return Ok(None);
        }
        let at_start = |views| RootEstimates::new(views, self.start);
        (self.views)()?.map(at_start).transpose()
    }
}
