//! The beams that make up one rung of the ladder.

use super::{
    super::ida::Direction,
    finale::Finale,
    frame::{FieldFrame, Orientation, drop_reversals},
    free::{self, FreeSearch, RootReadings},
    ladder::{self, Rung},
    locking::{self, Attempts},
    lookout::{Lookout, Situation},
};
use crate::{
    control::{Budget, Stop},
    machine::Cores,
    puzzle::{Move, Position},
};

/// The free beam's width at the default effort, where it has only the end of a solution.
const FINALE_WIDTH: usize = 6_000;
/// Readings make a node so many times as slow, and the beam that has them is that much narrower.
const READINGS_SLOWDOWN: usize = 2;
/// The same for a locking beam's node, and the moves that it needs, against a free one's.
const LOCKING_SLOWDOWN: usize = 4;
/// About the moves that a locking beam needs for each step of the Manhattan distance.
const MOVES_PER_STEP: f64 = 1.5;

/// What one beam of a rung came to.
#[derive(Default)]
pub(super) struct Haul {
    pub moves: Option<Vec<Move>>,
    pub stop: Option<Stop>,
    /// Whether the beam of a higher rung could do no better.
    pub is_last: bool,
}

impl Haul {
    fn stopped(stop: Stop) -> Haul {
        Haul {
            stop: Some(stop),
            ..Haul::default()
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
    /// If the free beam serves the board. The two differ by chance, which gains more than twice the
    /// width would.
    ends: Option<[FreeEnd; 2]>,
    /// Whether one of those has been wide enough to find a solution.
    has_got_through: bool,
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
            has_got_through: false,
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
        rung: &Rung,
        readings: Option<&RootReadings>,
        mut situation: Situation,
    ) -> Vec<Haul> {
        let Some(ends) = &self.ends else {
            // Plain reduction's length says little of a beam's.
            if rung.is_first() {
                situation.moves = (MOVES_PER_STEP * self.start.manhattan() as f64) as usize;
            }
            return self.lock_each_way(rung, situation);
        };
        let beam = |end: &FreeEnd, situation| {
            let haul = self.roam(end, rung, readings, situation);
            haul.unwrap_or_else(Haul::stopped)
        };
        let mut hauls = self.both(ends, beam, situation.clone());
        self.has_got_through |= hauls.iter().any(|haul| haul.moves.is_some());
        let is_stopped = hauls.iter().any(|haul| haul.stop.is_some());
        if !self.has_got_through && !is_stopped {
            hauls.extend(self.stand_in(rung, situation.at_end()));
        }
        hauls
    }

    /// Runs two beams, at once if a core is idle. Under a node limit they take turns, since
    /// otherwise the clock would decide which gets the last nodes.
    fn both<T: Sync>(
        &self,
        kinds: &[T; 2],
        beam: impl Fn(&T, Situation) -> Haul + Sync,
        situation: Situation,
    ) -> Vec<Haul> {
        let is_in_turn = self.budget.has_node_limit() || self.cores.within_reach() == 1;
        if !is_in_turn {
            return self
                .cores
                .map_both(kinds, |kind| beam(kind, situation.clone()))
                .into();
        }
        let [earlier, later] = situation.halves();
        let first = beam(&kinds[0], earlier);
        if first.stop.is_some() {
            return vec![first];
        }
        vec![first, beam(&kinds[1], later)]
    }

    /// Runs a free beam.
    fn roam(
        &self,
        end: &FreeEnd,
        rung: &Rung,
        readings: Option<&RootReadings>,
        situation: Situation,
    ) -> Result<Haul, Stop> {
        // The tables are for the goal, so the beam that starts there has none.
        let readings = readings.filter(|_| end.direction == Direction::Forward);
        let width = rung.width / readings.map_or(1, |_| READINGS_SLOWDOWN);
        let rival = situation.moves;
        let mut lookout = Lookout::new(self.budget, situation);
        let mut catch = end.search.beat(rival, width, readings, &mut lookout)?;
        if let Some(moves) = &mut catch.moves {
            end.direction.orient(moves);
        }
        Ok(Haul {
            moves: catch.moves,
            stop: None,
            is_last: catch.is_final || lookout.is_cramped,
        })
    }

    /// Runs locking beams in place of free ones that are too narrow to get through.
    fn stand_in(&self, rung: &Rung, situation: Situation) -> Vec<Haul> {
        let narrower = Rung {
            width: rung.width.div_ceil(LOCKING_SLOWDOWN),
            ..rung.clone()
        };
        let mut hauls = self.lock_each_way(&narrower, situation);
        // They are no reason to climb on.
        for haul in &mut hauls {
            haul.is_last = true;
        }
        hauls
    }

    /// Runs a locking beam, and up to a size another for the transposed board.
    fn lock_each_way(&self, rung: &Rung, situation: Situation) -> Vec<Haul> {
        let beam = |&orientation: &Orientation, situation| {
            let frame = FieldFrame::new(self.start, orientation);
            self.lock(&frame, rung, situation)
                .unwrap_or_else(Haul::stopped)
        };
        match Attempts::on(self.start.size) {
            Attempts::One => vec![beam(&Orientation::AsGiven, situation)],
            Attempts::Two => self.both(&Orientation::BOTH, beam, situation),
        }
    }

    /// A beam that is stopped has done the part that gains most, so reduction finishes its work.
    fn lock(&self, frame: &FieldFrame, rung: &Rung, situation: Situation) -> Result<Haul, Stop> {
        let mut lookout = Lookout::new(self.budget, situation);
        let mut field = frame.field();
        let advanced = locking::advance(&mut field, rung.width, &mut lookout);
        let is_last = lookout.is_cramped;
        let mut moves = frame.finish(field, self.budget, usize::MAX)?;
        let width = ladder::width_at(rung.effort, FINALE_WIDTH);
        let stop = advanced.and_then(|()| shorten_finale(&mut moves, width, &mut lookout));
        Ok(Haul {
            moves: Some(moves),
            stop: stop.err(),
            is_last,
        })
    }
}

/// Lets a free beam solve the last small rectangle again.
fn shorten_finale(moves: &mut Vec<Move>, width: usize, lookout: &mut Lookout) -> Result<(), Stop> {
    let Some(Finale { length, start }) = Finale::of(moves) else {
        return Ok(());
    };
    lookout.rest_on_share();
    if let Some(shorter) = FreeSearch::new(start)
        .beat(length, width, None, lookout)?
        .moves
    {
        moves.truncate(moves.len() - length);
        moves.extend(shorter);
        drop_reversals(moves);
    }
    Ok(())
}
