//! The beams of one round.

use super::{
    budget_poller::{BeamStatus, BudgetPoller},
    free::{self, FreeSearch, RootEstimates},
    locking::{self, Attempts},
    reorientation::{Orientation, Reorientation, drop_reversals},
    width_schedule::{self, Round},
};
use crate::{
    control::{Budget, Stop},
    machine::Cores,
    puzzle::{Move, Position, Size},
    search::ida::Direction,
};

/// The free beam's width at the default effort, where it has only the end of a solution.
const ENDGAME_WIDTH: usize = 6_000;
/// Table look-ups make a node so many times as slow, and the beam that has them is that much
/// narrower.
const TABLES_SLOWDOWN: usize = 2;
/// How much slower a locking beam is than a free beam, by its nodes and the moves that it needs.
const LOCKING_SLOWDOWN: usize = 4;
/// About the moves that a locking beam needs for each step of the Manhattan distance.
const MOVES_PER_STEP: f64 = 1.5;

/// The result of one beam.
#[derive(Default)]
pub(super) struct RoundResult {
    pub moves: Option<Vec<Move>>,
    pub stop: Option<Stop>,
    /// Whether the beam of a later round could do no better.
    pub is_last: bool,
}

impl RoundResult {
    fn stopped(stop: Stop) -> RoundResult {
        RoundResult {
            stop: Some(stop),
            ..RoundResult::default()
        }
    }
}

/// A free beam, and the end of the solution that it starts from.
struct FreeEnd {
    direction: Direction,
    search: FreeSearch,
}

/// The rounds of one board.
pub(super) struct Rounds<'a> {
    start: &'a Position,
    budget: &'a Budget<'a>,
    cores: &'a Cores,
    /// A free beam from each end, if it serves the board. The two differ by chance, which gains
    /// more than twice the width would.
    ends: Option<[FreeEnd; 2]>,
    /// Whether one of the free beams has been wide enough to find a solution.
    has_free_solution: bool,
}

impl<'a> Rounds<'a> {
    pub fn new(start: &'a Position, budget: &'a Budget<'a>, cores: &'a Cores) -> Self {
        let end = |direction: Direction| FreeEnd {
            direction,
            search: FreeSearch::new(direction.root_for(start)),
        };
        Rounds {
            start,
            budget,
            cores,
            ends: free::serves(start.size).then(|| Direction::BOTH.map(end)),
            has_free_solution: false,
        }
    }

    /// The width at the default effort.
    pub fn default_width(&self) -> usize {
        match self.ends {
            Some(_) => free::default_width(self.start.size),
            None => locking::default_width(self.start.size),
        }
    }

    pub fn run(
        &mut self,
        round: &Round,
        estimates: Option<&RootEstimates>,
        mut status: BeamStatus,
    ) -> Vec<RoundResult> {
        let Some(ends) = &self.ends else {
            // Plain reduction's length says little of a beam's.
            if round.is_first() {
                status.expected_moves = (MOVES_PER_STEP * self.start.manhattan() as f64) as usize;
            }
            return self.lock_each_way(round, status);
        };
        let beam = |end: &FreeEnd, status| {
            let result = self.run_free_beam(end, round, estimates, status);
            result.unwrap_or_else(RoundResult::stopped)
        };
        let mut results = self.both(ends, beam, status.clone());
        self.has_free_solution |= results.iter().any(|result| result.moves.is_some());
        let is_stopped = results.iter().any(|result| result.stop.is_some());
        if !self.has_free_solution && !is_stopped {
            results.extend(self.run_locking_instead(round, status.at_end()));
        }
        results
    }

    /// Runs two beams, at once if a core is idle. Under a node limit they take turns, since
    /// otherwise the clock would decide which gets the last nodes.
    fn both<T: Sync>(
        &self,
        kinds: &[T; 2],
        beam: impl Fn(&T, BeamStatus) -> RoundResult + Sync,
        status: BeamStatus,
    ) -> Vec<RoundResult> {
        let is_in_turn = self.budget.has_node_limit() || self.cores.within_reach() == 1;
        if !is_in_turn {
            return self
                .cores
                .map_both(kinds, |kind| beam(kind, status.clone()))
                .into();
        }
        let [earlier, later] = status.halves();
        let first = beam(&kinds[0], earlier);
        if first.stop.is_some() {
            return vec![first];
        }
        vec![first, beam(&kinds[1], later)]
    }

    /// Runs a free beam.
    fn run_free_beam(
        &self,
        end: &FreeEnd,
        round: &Round,
        estimates: Option<&RootEstimates>,
        status: BeamStatus,
    ) -> Result<RoundResult, Stop> {
        // The tables are for the goal, so the beam that starts there has none.
        let estimates = estimates.filter(|_| end.direction == Direction::Forward);
        let width = round.width / estimates.map_or(1, |_| TABLES_SLOWDOWN);
        let best_length = status.best_moves;
        let mut poller = BudgetPoller::new(self.budget, status);
        let mut result = end
            .search
            .find_shorter(best_length, width, estimates, &mut poller)?;
        if let Some(moves) = &mut result.moves {
            end.direction.orient(moves);
        }
        Ok(RoundResult {
            moves: result.moves,
            stop: None,
            is_last: result.is_final || poller.is_narrowed,
        })
    }

    /// Runs locking beams in place of free ones that are too narrow to get through.
    fn run_locking_instead(&self, round: &Round, status: BeamStatus) -> Vec<RoundResult> {
        let narrower = Round {
            width: round.width.div_ceil(LOCKING_SLOWDOWN),
            ..round.clone()
        };
        let mut results = self.lock_each_way(&narrower, status);
        // These beams are no reason for another round.
        for result in &mut results {
            result.is_last = true;
        }
        results
    }

    /// Runs a locking beam, and up to a size another for the transposed board.
    fn lock_each_way(&self, round: &Round, status: BeamStatus) -> Vec<RoundResult> {
        let beam = |&orientation: &Orientation, status| {
            let frame = Reorientation::new(self.start, orientation);
            self.lock(&frame, round, status)
                .unwrap_or_else(RoundResult::stopped)
        };
        match Attempts::on(self.start.size) {
            Attempts::One => vec![beam(&Orientation::AsGiven, status)],
            Attempts::Two => self.both(&Orientation::BOTH, beam, status),
        }
    }

    /// A beam that is stopped has done the part that gains most, so reduction finishes its work.
    fn lock(
        &self,
        frame: &Reorientation,
        round: &Round,
        status: BeamStatus,
    ) -> Result<RoundResult, Stop> {
        let mut poller = BudgetPoller::new(self.budget, status);
        let mut board = frame.board();
        let advanced = locking::advance(&mut board, round.width, &mut poller);
        let is_last = poller.is_narrowed;
        let mut moves = frame.finish(board, self.budget, usize::MAX)?;
        let width = width_schedule::width_at(round.effort, ENDGAME_WIDTH);
        let stop = advanced.and_then(|()| shorten_endgame(&mut moves, width, &mut poller));
        Ok(RoundResult {
            moves: Some(moves),
            stop: stop.err(),
            is_last,
        })
    }
}

/// Lets a free beam solve the last small rectangle again.
fn shorten_endgame(
    moves: &mut Vec<Move>,
    width: usize,
    poller: &mut BudgetPoller,
) -> Result<(), Stop> {
    let Some(Endgame { length, start }) = Endgame::of(moves) else {
        return Ok(());
    };
    poller.finish_share();
    if let Some(shorter) = FreeSearch::new(start)
        .find_shorter(length, width, None, poller)?
        .moves
    {
        moves.truncate(moves.len() - length);
        moves.extend(shorter);
        drop_reversals(moves);
    }
    Ok(())
}

/// The rows and columns that a blank has been on, counted from where it began.
#[derive(Clone, Copy, Default)]
struct BlankRange {
    row: isize,
    column: isize,
    top: isize,
    bottom: isize,
    left: isize,
    right: isize,
}

impl BlankRange {
    fn after(mut self, way: Move) -> BlankRange {
        match way {
            Move::Up => self.row -= 1,
            Move::Left => self.column -= 1,
            Move::Right => self.column += 1,
            Move::Down => self.row += 1,
        }
        self.top = self.top.min(self.row);
        self.bottom = self.bottom.max(self.row);
        self.left = self.left.min(self.column);
        self.right = self.right.max(self.column);
        self
    }

    /// The rectangle's size. There is none while the blank has kept to one line.
    fn size(self) -> Option<Size> {
        let rows = self.bottom.abs_diff(self.top) + 1;
        let columns = self.right.abs_diff(self.left) + 1;
        Size::new(rows, columns).ok()
    }
}

/// The last moves of a solution, as many as keep the blank in a rectangle that the free beam
/// serves. Nothing outside that moves, so any other solution of the rectangle can take their place.
pub(super) struct Endgame {
    pub length: usize,
    /// The rectangle before those moves.
    pub start: Position,
}

impl Endgame {
    pub fn of(solution: &[Move]) -> Option<Endgame> {
        let backwards = solution.iter().rev().map(|way| way.opposite());
        let mut run_free_beam = BlankRange::default();
        let mut length = 0;
        for way in backwards.clone() {
            let wider = run_free_beam.after(way);
            if wider.size().is_some_and(|size| !free::serves(size)) {
                break;
            }
            run_free_beam = wider;
            length += 1;
        }
        let size = run_free_beam.size()?;
        let home =
            run_free_beam.top.unsigned_abs() * size.columns() + run_free_beam.left.unsigned_abs();
        let mut start = Position::solved(size, home);
        for way in backwards.take(length) {
            start.slide(way);
        }
        Some(Endgame { length, start })
    }
}
