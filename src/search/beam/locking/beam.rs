//! A beam search over single moves.
//!
//! A node holds only its last moves. The nodes stay in the order of their paths, so one board walks
//! from each to the next in a few steps. The best node of each depth is its leader.

use super::{
    potential::Potential,
    score::{Score, UNIT},
    stage_estimate::StageEstimator,
    tuning::Tuning,
};
use crate::{
    control::Stop,
    puzzle::{Move, Slide},
    rank::members,
    search::beam::{
        budget_poller::BudgetPoller,
        selection::{RecentHashes, Selection},
        work_board::WorkBoard,
    },
};

/// The moves without a finished stage after which the stage estimate starts to weigh more.
const STEPS_BEFORE_STALL: usize = 40;
/// The beam has stalled after this many times those steps and a walk across the board.
const STALL_FACTOR: usize = 10;
/// A finished stage is worth at least this many moves more than the next one is estimated to need.
const STAGE_MARGIN: i32 = 2;
/// The sweeps that make the first potential, for each cell of the longer side.
const FIRST_SWEEPS_PER_CELL: usize = 5;
/// Not 0, which the table of hashes starts with.
const FIRST_HASH: u64 = 1;
/// A working board's cells have up to 20 bits, where a slide's hash allows for 16.
const TILE_HASH_SHIFT: u32 = 4;

/// The moves that are not final, the last lowest.
type RecentMoves = u128;

#[derive(Clone, Copy)]
struct BeamNode {
    path: RecentMoves,
    hash: u64,
    evaluation: Evaluation,
    misplaced: u32,
}

/// How good a node is. Scores and rewards are relative to the first node of the depth before.
#[derive(Clone, Copy)]
struct Evaluation {
    score: i32,
    /// The reward for finished stages, in the estimated moves.
    reward: i32,
    /// The number of those stages.
    finished: u32,
}

/// A child that may be kept.
#[derive(Clone, Copy)]
struct Candidate {
    parent: u32,
    evaluation: Evaluation,
    tile: u32,
    /// The blank's cell before the move, above the move's bits.
    step: u32,
}

impl Candidate {
    #[inline(always)]
    fn way(self) -> Move {
        Move::from_bits(self.step as usize)
    }

    /// The node that it becomes, given its parent and the part of that one's path to keep.
    #[inline(always)]
    fn node(self, parent: &BeamNode, recent: RecentMoves, board: &WorkBoard) -> BeamNode {
        let to = self.step >> Move::BITS;
        let from = board.beside(to, self.way());
        let slide = Slide {
            tile: (self.tile as usize) << TILE_HASH_SHIFT,
            from: from as usize,
            to: to as usize,
        };
        BeamNode {
            path: ((parent.path & recent) << Move::BITS) | self.way() as RecentMoves,
            hash: parent.hash ^ slide.hash(),
            evaluation: self.evaluation,
            misplaced: parent.misplaced + u32::from(self.tile == from) - u32::from(self.tile == to),
        }
    }
}

/// The purpose of a run of the beam.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// Bring all tiles near home, with nothing locked: until the Manhattan distance is this low, or
    /// for so many moves.
    Approach { manhattan: usize, moves: usize },
    /// Finish the stages in turn, and then the board.
    Lock { finished: usize },
}

/// The leaders' progress through the stages.
struct StageProgress {
    most_finished: u32,
    /// The moves since that last rose.
    waited: usize,
}

pub(super) struct Beam<'a> {
    board: &'a mut WorkBoard,
    tuning: &'a Tuning,
    guide: &'a StageEstimator,
    phase: Phase,
    score: Score,
    potential: Potential,
    /// The stages that are locked and guided.
    guided: usize,
    /// The path that the working board has made beyond its final moves, and that path's length.
    at: RecentMoves,
    length: u32,
    nodes: Vec<BeamNode>,
    next: Vec<BeamNode>,
    candidates: Vec<Candidate>,
    /// The key of each candidate. Lower is better.
    keys: Vec<i32>,
    selection: Selection,
    seen: RecentHashes,
}

impl<'a> Beam<'a> {
    /// An upper bound on the bytes for each node of the width.
    pub const NODE_BYTES: usize = 384;

    pub fn new(
        board: &'a mut WorkBoard,
        tuning: &'a Tuning,
        guide: &'a StageEstimator,
        phase: Phase,
        width: usize,
    ) -> Self {
        let (weights, guided) = match phase {
            Phase::Approach { .. } => (tuning.approach.weights, 0),
            Phase::Lock { .. } => (tuning.locking, board.guided_stages()),
        };
        let finished = match phase {
            Phase::Approach { .. } => 0,
            Phase::Lock { finished } => board.progress(finished.min(guided), guided),
        };
        let first = BeamNode {
            path: 0,
            hash: FIRST_HASH,
            evaluation: Evaluation {
                score: 0,
                reward: 0,
                finished: finished as u32,
            },
            misplaced: board.misplaced() as u32,
        };
        Beam {
            score: Score::new(board, weights),
            potential: Potential::new(board, weights.cancel),
            board,
            tuning,
            guide,
            phase,
            guided,
            at: 0,
            length: 0,
            nodes: vec![first],
            next: Vec::new(),
            candidates: Vec::new(),
            keys: Vec::new(),
            selection: Selection::new(width),
            seen: RecentHashes::new(width, usize::MAX),
        }
    }

    /// Runs until the board is solved, the phase is over, it stalls or it is stopped. The leader's
    /// moves are then final.
    #[inline(always)]
    pub fn run(&mut self, poller: &mut BudgetPoller) -> Result<(), Stop> {
        let mut ending = Ok(());
        let mut leader = self.nodes[0];
        let mut progress = StageProgress {
            most_finished: leader.evaluation.finished,
            waited: 0,
        };
        let renewal = self.tuning.renewal(self.board.size);
        let revisit_cost = (self.tuning.approach.revisit_cost
            * self.board.size.longer_side() as f64
            * UNIT) as i32;
        for depth in 0.. {
            if depth % renewal == 0 {
                if self.is_near_home() {
                    break;
                }
                self.renew_potential(depth);
            }
            ending = poller.poll(self.board.moves.len());
            if ending.is_err() || leader.misplaced == 0 || self.is_out_of_moves(depth, &progress) {
                break;
            }
            let Some(best) = self.expand(self.guide_weight(&progress)) else {
                break;
            };
            poller.count(self.candidates.len(), self.nodes.len());
            leader = self.select(best);
            progress.waited += 1;
            if leader.evaluation.finished > progress.most_finished {
                progress = StageProgress {
                    most_finished: leader.evaluation.finished,
                    waited: 0,
                };
            }
            if let Phase::Approach { .. } = self.phase {
                self.potential.cost[self.board.blank as usize] += revisit_cost;
            }
        }
        self.go(leader.path);
        while self.length > 0 {
            self.settle_oldest_move();
        }
        ending
    }

    fn is_near_home(&self) -> bool {
        match self.phase {
            Phase::Approach { manhattan, .. } => self.board.manhattan() <= manhattan,
            Phase::Lock { .. } => false,
        }
    }

    fn is_out_of_moves(&self, depth: usize, progress: &StageProgress) -> bool {
        let across = self.board.size.rows() + self.board.size.columns();
        match self.phase {
            Phase::Approach { moves, .. } => depth >= moves,
            Phase::Lock { .. } => progress.waited > STALL_FACTOR * (STEPS_BEFORE_STALL + across),
        }
    }

    #[inline(always)]
    fn renew_potential(&mut self, depth: usize) {
        let finished = self.nodes.iter().map(|node| node.evaluation.finished).min();
        let sweeps = match depth {
            0 => FIRST_SWEEPS_PER_CELL * self.board.size.longer_side(),
            _ => self.tuning.sweeps,
        };
        self.potential.renew(
            self.board,
            &self.score,
            finished.unwrap_or(0) as usize,
            sweeps,
        );
    }

    /// The score of one of the estimated moves, which rises while a stage is kept waiting.
    fn guide_weight(&self, progress: &StageProgress) -> i32 {
        let mut weight = self.tuning.guide * UNIT;
        if progress.most_finished as usize != self.guided {
            weight *= (progress.waited as f64 / STEPS_BEFORE_STALL as f64).max(1.0);
        }
        weight as i32
    }

    /// Makes the first move of the working board's path final.
    #[inline(always)]
    fn settle_oldest_move(&mut self) {
        self.length -= 1;
        let oldest = self.at >> (Move::BITS * self.length);
        self.board.moves.push(Move::from_bits(oldest as usize));
    }

    /// Walks the working board to another path of the same length.
    #[inline(always)]
    fn go(&mut self, path: RecentMoves) {
        const BITS: u32 = RecentMoves::BITS;
        let differing = (BITS - (self.at ^ path).leading_zeros()).div_ceil(Move::BITS);
        let mut undo = self.at;
        self.board.slide_all((0..differing).map(|_| {
            let last = Move::from_bits(undo as usize);
            undo >>= Move::BITS;
            last.opposite()
        }));
        let mut redo = path.unbounded_shl(BITS - Move::BITS * differing);
        self.board.slide_all((0..differing).map(|_| {
            let first = Move::from_bits((redo >> (BITS - Move::BITS)) as usize);
            redo <<= Move::BITS;
            first
        }));
        self.at = path;
    }

    /// The moves that `node`, which the working board is at, may make. A set of bits spares the
    /// branches.
    #[inline(always)]
    fn open_ways(&self, node: &BeamNode) -> u32 {
        let mut ways = 0;
        for way in Move::ALL {
            let cell = self.board.beside(self.board.blank, way);
            let is_open = self.board.is_open(cell, node.evaluation.finished as usize);
            ways |= u32::from(is_open) << way as u32;
        }
        let back = Move::from_bits(node.path as usize).opposite();
        ways & !(u32::from(self.length > 0) << back as u32)
    }

    /// Lists and scores every child, and returns the best.
    #[inline(always)]
    fn expand(&mut self, guide_weight: i32) -> Option<usize> {
        self.candidates.clear();
        self.keys.clear();
        let origin = self.nodes[0].evaluation;
        let mut solved = None;
        for parent in 0..self.nodes.len() {
            let node = self.nodes[parent];
            self.go(node.path);
            for way in members(self.open_ways(&node)) {
                let to = self.board.blank;
                let from = self.board.beside(to, Move::from_bits(way as usize));
                let tile = self.board.tiles[from as usize];
                let change = self.score.change(self.board, tile, from);
                let mut evaluation = Evaluation {
                    score: node.evaluation.score - origin.score + change,
                    reward: node.evaluation.reward - origin.reward,
                    finished: node.evaluation.finished,
                };
                let moves_left = self.estimate_stage(&mut evaluation, tile, from);
                if node.misplaced == 1 && tile == to {
                    solved = Some(self.keys.len());
                }
                let guidance = guide_weight.wrapping_mul(moves_left - evaluation.reward);
                let potential = self.potential.cost[from as usize];
                self.keys.push(
                    evaluation
                        .score
                        .wrapping_add(potential)
                        .wrapping_add(guidance),
                );
                self.candidates.push(Candidate {
                    parent: parent as u32,
                    evaluation,
                    tile,
                    step: (to << Move::BITS) | way,
                });
            }
        }
        let least = self.keys.iter().copied().min()?;
        solved.or_else(|| self.keys.iter().position(|&key| key == least))
    }

    /// Rewards the stages that `tile` finishes by sliding from `from`, and returns the estimate for
    /// the next.
    #[inline(always)]
    fn estimate_stage(&mut self, evaluation: &mut Evaluation, tile: u32, from: u32) -> i32 {
        let before = evaluation.finished as usize;
        if before >= self.guided {
            return 0;
        }
        // The stage estimate reads only the tiles' cells, so the move is made there alone.
        let board = &mut *self.board;
        board.cells[tile as usize] = board.blank;
        let finished = if tile == board.blank {
            board.progress(before, self.guided)
        } else {
            before
        };
        let moves_left = if finished < self.guided {
            self.guide.moves(board, finished, from)
        } else {
            0
        };
        board.cells[tile as usize] = from;
        if finished > before {
            // Finishing a stage must pay for the next one's estimate.
            let earned = self.tuning.stage * (finished - before) as i32;
            evaluation.reward += earned.max(moves_left + STAGE_MARGIN);
            evaluation.finished = finished as u32;
        }
        moves_left
    }

    /// Keeps about the best `width` candidates, in order. Leaves the working board at the `best` of
    /// them, and returns its node.
    #[inline(always)]
    fn select(&mut self, best: usize) -> BeamNode {
        let chosen = self.candidates[best];
        let leaders_parent = self.nodes[chosen.parent as usize];
        self.go(leaders_parent.path);
        // At the horizon the leader's oldest move becomes final, and nodes that differ in it go.
        if self.length == self.tuning.horizon {
            self.settle_oldest_move();
        }
        let recent = !(RecentMoves::MAX << (Move::BITS * self.length));
        self.next.clear();
        for &index in self.selection.pick(&self.keys, Some(best)) {
            let candidate = self.candidates[index as usize];
            let parent = &self.nodes[candidate.parent as usize];
            let node = candidate.node(parent, recent, self.board);
            let seen = self.seen.slot(node.hash);
            let has_strayed = (parent.path ^ leaders_parent.path) & !recent != 0;
            if index as usize == best || (*seen != node.hash && !has_strayed) {
                *seen = node.hash;
                self.next.push(node);
            }
        }
        std::mem::swap(&mut self.nodes, &mut self.next);
        let leader = chosen.node(&leaders_parent, recent, self.board);
        self.board.slide(chosen.way());
        self.at = leader.path;
        self.length += 1;
        leader
    }
}
