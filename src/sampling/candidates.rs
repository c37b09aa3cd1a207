//! The candidates for rejection sampling: a seed's uniform boards whose Manhattan distance and linear
//! conflicts allow the distance.
//!
//! At a low distance only one board in thousands is a candidate, so the threads share the work. Each
//! takes a segment of the generator's output. A shuffle uses a varying amount of that output, so a
//! thread cannot know where the first shuffle of its segment starts. It begins well before the segment.
//! Once one of its shuffles starts where a single thread's would, all the later ones do too, and that
//! nearly always happens before the segment. A segment is drawn again if it does not start where the
//! previous one ends.

use super::request::DrawRequest;
use crate::{
    error::Result,
    heuristic::{Estimator, LinearConflict, Manhattan},
    machine::Pool,
    puzzle::{Board, Position, Scrambler},
};
use rayon::prelude::*;
use std::ops::Add;

/// A thread starts to shuffle this many random numbers before its segment.
const OVERLAP: u64 = 1 << 13;
/// Segments are short at first, since a common distance needs few boards. Their lengths are in random
/// numbers.
const SHORTEST_SEGMENT: u64 = 1 << 14;
const LONGEST_SEGMENT: u64 = 1 << 20;
/// Segments grow until they have this many candidates each.
const ENOUGH_CANDIDATES: usize = 256;

/// The boards that have been drawn up to some point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct DrawCounts {
    pub boards: usize,
    /// The boards that Manhattan distance does not rule out.
    pub near_boards: usize,
}

impl Add for DrawCounts {
    type Output = DrawCounts;

    fn add(self, other: DrawCounts) -> DrawCounts {
        DrawCounts {
            boards: self.boards + other.boards,
            near_boards: self.near_boards + other.near_boards,
        }
    }
}

/// A board that only a search can rule out.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Candidate {
    pub board: Board,
    pub drawn_before: DrawCounts,
}

/// The boards whose shuffles start in a range of the generator's positions.
struct Segment {
    /// The position at which its first shuffle starts.
    start: u64,
    /// The position at which its last shuffle ends.
    end: u64,
    drawn: DrawCounts,
    candidates: Vec<Candidate>,
}

pub(super) struct Candidates<'a> {
    filter: Filter<'a>,
    pool: &'a Pool,
    /// The position at which the next shuffle starts.
    position: u64,
    segment_length: u64,
    drawn: DrawCounts,
}

impl<'a> Candidates<'a> {
    pub fn new(request: &'a DrawRequest<'a>) -> Result<Self> {
        Ok(Candidates {
            filter: Filter::new(request),
            pool: request.solver.pool()?,
            position: 0,
            segment_length: SHORTEST_SEGMENT,
            drawn: DrawCounts::default(),
        })
    }

    pub fn drawn(&self) -> DrawCounts {
        self.drawn
    }

    /// Draws a segment on each thread, and returns their candidates in order.
    pub fn draw_more(&mut self) -> Result<Vec<Candidate>> {
        let boundary = {
            let (first, length) = (self.position, self.segment_length);
            move |index: usize| first + index as u64 * length
        };
        let draw = |index| {
            let overlap = if index == 0 { 0 } else { OVERLAP };
            self.filter
                .segment(overlap, boundary(index), boundary(index + 1))
        };
        let segments: Vec<Segment> = self.pool.run(|| {
            let indices = 0..rayon::current_num_threads();
            Ok(indices.into_par_iter().map(draw).collect())
        })?;
        let is_sparse = segments[0].candidates.len() < ENOUGH_CANDIDATES;
        if is_sparse && self.segment_length < LONGEST_SEGMENT {
            self.segment_length *= 2;
        }
        let mut candidates = Vec::new();
        for (index, mut segment) in segments.into_iter().enumerate() {
            if segment.start != self.position {
                segment = self.filter.segment(0, self.position, boundary(index + 1));
            }
            candidates.extend(segment.candidates.into_iter().map(|candidate| Candidate {
                drawn_before: self.drawn + candidate.drawn_before,
                ..candidate
            }));
            self.position = segment.end;
            self.drawn = self.drawn + segment.drawn;
        }
        Ok(candidates)
    }
}

struct Filter<'a> {
    request: &'a DrawRequest<'a>,
    /// The row and the column of each cell. In a shuffle, a tile is the coordinates of its home.
    coordinates: Vec<[u8; 2]>,
    conflicts: LinearConflict,
}

impl<'a> Filter<'a> {
    fn new(request: &'a DrawRequest<'a>) -> Self {
        let size = request.goal.size();
        Filter {
            request,
            coordinates: Manhattan::new(size).coordinates,
            conflicts: LinearConflict::new(size),
        }
    }

    /// Draws the boards whose shuffles start in `from..to`. It assumes that a shuffle starts at
    /// `from - overlap`.
    fn segment(&self, overlap: u64, from: u64, to: u64) -> Segment {
        let DrawRequest {
            goal,
            seed,
            distance,
            ..
        } = *self.request;
        let mut scrambler = Scrambler::new(goal, seed);
        let mut homes = self.coordinates.clone();
        scrambler.seek(from - overlap);
        while scrambler.position() < from {
            scrambler.uniform();
        }
        let start = scrambler.position();
        let mut drawn = DrawCounts::default();
        let mut candidates = Vec::new();
        let mut board = goal.clone();
        while scrambler.position() < to {
            homes.copy_from_slice(&self.coordinates);
            let blank_steps = scrambler.shuffle(&mut homes);
            let manhattan = self.steps_home(&homes) - blank_steps;
            // Every solution has the parity of the Manhattan distance, and none is shorter.
            let is_near = manhattan <= distance && manhattan % 2 == distance % 2;
            if is_near {
                self.arrange(&mut board, &homes);
                let estimate = self.conflicts.estimate(&Position::new(&board, goal));
                if estimate.is_ok_and(|moves| moves <= distance) {
                    candidates.push(Candidate {
                        board: board.clone(),
                        drawn_before: drawn,
                    });
                }
                drawn.near_boards += 1;
            }
            drawn.boards += 1;
        }
        Segment {
            start,
            end: scrambler.position(),
            drawn,
            candidates,
        }
    }

    /// The distances of all tiles from their homes, the blank's included.
    #[inline]
    fn steps_home(&self, homes: &[[u8; 2]]) -> usize {
        let pairs = homes
            .as_flattened()
            .iter()
            .zip(self.coordinates.as_flattened());
        let steps = pairs.map(|(&home, &own)| u32::from(home.abs_diff(own)));
        steps.sum::<u32>() as usize
    }

    fn arrange(&self, board: &mut Board, homes: &[[u8; 2]]) {
        let goal = self.request.goal;
        let home = |&[row, column]: &[u8; 2]| {
            usize::from(row) * goal.size().columns() + usize::from(column)
        };
        board.rearrange(
            homes
                .iter()
                .map(home)
                .map(|home| goal.tiles()[home].number()),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Goal, Options, Solver};

    const SEED: u64 = 8;

    /// The candidates among the first uniform boards, drawn one by one.
    fn drawn_in_turn(goal: &Board, distance: usize, boards: usize) -> Vec<Candidate> {
        let mut scrambler = Scrambler::new(goal, SEED);
        let manhattan = Manhattan::new(goal.size());
        let conflicts = LinearConflict::new(goal.size());
        let mut drawn = DrawCounts::default();
        let mut candidates = Vec::new();
        while drawn.boards < boards {
            let board = scrambler.uniform();
            let position = Position::new(&board, goal);
            let steps = manhattan.estimate(&position).unwrap();
            let is_near = steps <= distance && steps % 2 == distance % 2;
            if is_near && conflicts.estimate(&position).unwrap() <= distance {
                let drawn_before = drawn;
                candidates.push(Candidate {
                    board,
                    drawn_before,
                });
            }
            drawn.near_boards += usize::from(is_near);
            drawn.boards += 1;
        }
        candidates
    }

    #[test]
    fn threads_find_the_candidates_of_one_sequence() {
        const ROUNDS: usize = 3;
        let options = Options {
            threads: Some(3),
            ..Options::default()
        };
        let solver = Solver::new(options).unwrap();
        // A 30x30's shuffle is so long that its segments must often be drawn again.
        for (size, distance) in [("4x4", 31), ("3x5", 30), ("30x30", 18_000)] {
            let goal = Goal::Last.board(size.parse().unwrap()).unwrap();
            let request = DrawRequest {
                solver: &solver,
                goal: &goal,
                distance,
                seed: SEED,
                count: 1,
                spare_memory: 0,
                control: &Control::new(),
            };
            let mut candidates = Candidates::new(&request).unwrap();
            let groups = (0..ROUNDS).map(|_| candidates.draw_more().unwrap());
            let found: Vec<Candidate> = groups.flatten().collect();
            assert!(!found.is_empty());
            let boards = candidates.drawn().boards;
            assert_eq!(found, drawn_in_turn(&goal, distance, boards));
        }
    }
}
