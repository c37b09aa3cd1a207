//! A beam search over single moves.
//!
//! A node holds only its last moves. The nodes stay in the order of their paths, so one board walks from each to the
//! next in a few steps.

use super::{
    field::Field,
    guide::Guide,
    score::{Score, UNIT},
    tuning::Tuning,
};
use crate::{
    control::{Budget, Stop},
    puzzle::Move,
    puzzle::placement_hash,
};

/// The moves without a finished stage after which the guide starts to weigh more.
const PATIENCE: usize = 40;

#[derive(Clone, Copy)]
struct Node {
    /// The moves that are not final, the last lowest.
    path: u128,
    hash: u64,
    /// Relative to the first node of its depth.
    score: i32,
    /// For finished stages, in the guide's moves; likewise relative.
    reward: i32,
    finished: u32,
    misplaced: u32,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    parent: u32,
    score: i32,
    reward: i32,
    finished: u32,
    tile: u32,
    /// The blank's cell before the move, above the move's two bits.
    step: u32,
}

/// What a run of the beam is for.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// Bring all tiles near home, with nothing locked: until the Manhattan distance is this low, or for so many moves.
    Stir { manhattan: usize, moves: usize },
    /// Finish the stages in turn, and then the board.
    Lock { finished: usize },
}

pub(super) struct Beam<'a> {
    field: &'a mut Field,
    tuning: &'a Tuning,
    guide: &'a Guide,
    score: Score,
    /// The stages that are guided: those before the last 3x3 cells, or none.
    guided: usize,
    /// The path that the field has made beyond its final moves, and that path's length.
    at: u128,
    length: u32,
    nodes: Vec<Node>,
    next: Vec<Node>,
    candidates: Vec<Candidate>,
    keys: Vec<i32>,
    histogram: Vec<u32>,
    /// Hashes of recent boards. A clash only costs a node.
    seen: Vec<u64>,
}

impl<'a> Beam<'a> {
    /// An upper bound on the bytes for each node of the width.
    pub const NODE_BYTES: u64 = 384;

    pub fn new(field: &'a mut Field, tuning: &'a Tuning, guide: &'a Guide, phase: Phase) -> Self {
        let guided = field
            .stages
            .iter()
            .take_while(|stage| stage.depth > 3)
            .count();
        let (weights, guided, finished) = match phase {
            Phase::Stir { .. } => (tuning.stirring, 0, 0),
            Phase::Lock { finished } => (
                tuning.locking,
                guided,
                field.progress(finished.min(guided), guided),
            ),
        };
        let misplaced = field
            .all_cells()
            .filter(|&cell| ![0, cell].contains(&field.tiles[cell as usize]))
            .count() as u32;
        Beam {
            score: Score::new(field, weights, tuning.neighbours),
            field,
            tuning,
            guide,
            guided,
            at: 0,
            length: 0,
            nodes: vec![Node {
                path: 0,
                hash: 1,
                score: 0,
                reward: 0,
                finished: finished as u32,
                misplaced,
            }],
            next: Vec::new(),
            candidates: Vec::new(),
            keys: Vec::new(),
            histogram: vec![0; (2 * tuning.width).next_power_of_two().clamp(128, 8192)],
            seen: vec![0; (8 * tuning.width).next_power_of_two().max(1024)],
        }
    }

    /// Runs until the board is solved, the phase is over, or it stalls. The best path's moves are then final.
    #[inline(always)]
    pub fn run(&mut self, phase: Phase, budget: &Budget, bound: usize) -> Result<(), Stop> {
        let (size, tuning) = (self.field.size, self.tuning);
        let (mut best, mut waited, mut most_finished, mut generated, mut expanded) =
            (0, 0, self.nodes[0].finished, 0, 0);
        for depth in 0.. {
            if depth % tuning.renewal == 0 {
                if matches!(phase, Phase::Stir { manhattan, .. } if self.field.manhattan() <= manhattan)
                {
                    break;
                }
                let finished = self
                    .nodes
                    .iter()
                    .map(|node| node.finished)
                    .min()
                    .unwrap_or(0);
                self.score.renew(
                    self.field,
                    finished as usize,
                    if depth == 0 {
                        5 * size.rows().max(size.columns())
                    } else {
                        10
                    },
                );
            }
            if generated >= 20_000 || generated >= budget.nodes_left() {
                budget.count(
                    std::mem::take(&mut generated),
                    std::mem::take(&mut expanded),
                );
                budget.poll(bound, None)?;
            }
            let is_over = match phase {
                Phase::Stir { moves, .. } => depth >= moves,
                Phase::Lock { .. } => waited > 10 * (PATIENCE + size.rows() + size.columns()),
            };
            if is_over || self.nodes[best].misplaced == 0 {
                break;
            }
            let urgency = if most_finished as usize == self.guided {
                1.0
            } else {
                (waited as f64 / PATIENCE as f64).max(1.0)
            };
            let Some(leader) = self.expand((tuning.guide * UNIT * urgency) as i32) else {
                break;
            };
            (generated, expanded) = (
                generated + self.candidates.len() as u64,
                expanded + self.nodes.len() as u64,
            );
            best = self.select(leader);
            let finished = self.nodes[best].finished;
            (waited, most_finished) = if finished > most_finished {
                (0, finished)
            } else {
                (waited + 1, most_finished)
            };
            if matches!(phase, Phase::Stir { .. }) {
                self.score.potential[self.field.blank as usize] +=
                    (tuning.stirring.heat * UNIT) as i32;
            }
        }
        budget.count(generated, expanded);
        self.go(self.nodes[best].path);
        self.field.moves.extend(
            (0..self.length)
                .rev()
                .map(|index| Move::from_bits((self.at >> (2 * index)) as usize)),
        );
        Ok(())
    }

    /// Walks the field to another path of the same length.
    #[inline(always)]
    fn go(&mut self, path: u128) {
        let differing = (128 - (self.at ^ path).leading_zeros()).div_ceil(2);
        let (mut undo, mut redo) = (self.at, path.unbounded_shl(128 - 2 * differing));
        for _ in 0..differing {
            self.field.slide(Move::from_bits(undo as usize).opposite());
            undo >>= 2;
        }
        for _ in 0..differing {
            self.field.slide(Move::from_bits((redo >> 126) as usize));
            redo <<= 2;
        }
        self.at = path;
    }

    /// Lists and scores every child, and returns the best.
    #[inline(always)]
    fn expand(&mut self, guide_weight: i32) -> Option<usize> {
        self.candidates.clear();
        self.keys.clear();
        let (origin, mut solved) = (self.nodes[0], None);
        for parent in 0..self.nodes.len() {
            let node = self.nodes[parent];
            self.go(node.path);
            let (field, back) = (
                &mut *self.field,
                Move::from_bits(node.path as usize).opposite(),
            );
            // The open ways as a set of bits, which spares the branches.
            let mut ways = 0u32;
            for way in Move::ALL {
                ways |= u32::from(
                    field.is_open(field.beside(field.blank, way), node.finished as usize),
                ) << way as u32;
            }
            ways &= !(u32::from(self.length > 0) << back as u32);
            for way in crate::rank::members(ways) {
                let (to, from) = (
                    field.blank,
                    field.beside(field.blank, Move::from_bits(way as usize)),
                );
                let tile = field.tiles[from as usize];
                let score = node.score - origin.score + self.score.change(field, tile, from);
                let (mut finished, mut reward, mut left) =
                    (node.finished as usize, node.reward - origin.reward, 0);
                if finished < self.guided {
                    field.cells[tile as usize] = to;
                    finished = if tile == to {
                        field.progress(finished, self.guided)
                    } else {
                        finished
                    };
                    left = if finished < self.guided {
                        self.guide.moves(field, finished, from)
                    } else {
                        0
                    };
                    field.cells[tile as usize] = from;
                    if finished > node.finished as usize {
                        // Finishing a stage must pay for the next one's estimate.
                        reward += (self.tuning.stage * (finished as i32 - node.finished as i32))
                            .max(left + 2);
                    }
                }
                if node.misplaced == 1 && tile == to {
                    solved = Some(self.keys.len());
                }
                self.keys.push(
                    score
                        .wrapping_add(self.score.potential[from as usize])
                        .wrapping_add(guide_weight.wrapping_mul(left - reward)),
                );
                self.candidates.push(Candidate {
                    parent: parent as u32,
                    score,
                    reward,
                    finished: finished as u32,
                    tile,
                    step: to << 2 | way,
                });
            }
        }
        let least = self.keys.iter().copied().min()?;
        solved.or_else(|| self.keys.iter().position(|&key| key == least))
    }

    /// Keeps about the best `width` children, in order, and leaves the field at `leader`. Returns its new index.
    #[inline(always)]
    fn select(&mut self, leader: usize) -> usize {
        let (least, most) = self
            .keys
            .iter()
            .fold((i32::MAX, i32::MIN), |(least, most), &key| {
                (least.min(key), most.max(key))
            });
        let coarseness = (32 - most.abs_diff(least).leading_zeros())
            .saturating_sub(self.histogram.len().ilog2());
        let bin = |key: i32| (key.abs_diff(least) >> coarseness) as usize;
        self.histogram.fill(0);
        self.keys
            .iter()
            .for_each(|&key| self.histogram[bin(key)] += 1);
        let (mut last_bin, mut room) = (0, self.tuning.width as u32);
        while self
            .histogram
            .get(last_bin)
            .is_some_and(|&count| count < room)
        {
            (room, last_bin) = (room - self.histogram[last_bin], last_bin + 1);
        }

        // At the horizon, the leader's oldest move becomes final, and nodes that disagree with it are dropped.
        let leading = self.nodes[self.candidates[leader].parent as usize].path;
        self.go(leading);
        if self.length == self.tuning.horizon {
            self.length -= 1;
            self.field
                .moves
                .push(Move::from_bits((leading >> (2 * self.length)) as usize));
        }
        let recent = !(u128::MAX << (2 * self.length));
        let (mut best, slot_shift) = (0, 64 - self.seen.len().ilog2());
        self.next.clear();
        // Which keys are good enough cannot be predicted, so they are listed without a branch.
        let mut kept = 0;
        for index in 0..self.keys.len() {
            let bin = bin(self.keys[index]);
            let takes_room = (bin == last_bin) & (room > 0);
            room -= u32::from(takes_room);
            self.keys[kept] = index as i32;
            kept += usize::from((bin < last_bin) | takes_room | (index == leader));
        }
        for index in self.keys[..kept].iter().map(|&index| index as usize) {
            let Candidate {
                parent,
                score,
                reward,
                finished,
                tile,
                step,
            } = self.candidates[index];
            let (node, to) = (&self.nodes[parent as usize], step >> 2);
            let from = self.field.beside(to, Move::from_bits(step as usize));
            let hash = node.hash
                ^ placement_hash((tile as usize) << 4, from as usize)
                ^ placement_hash((tile as usize) << 4, to as usize);
            let slot = &mut self.seen[(hash >> slot_shift) as usize];
            if index == leader {
                best = self.next.len();
            } else if *slot == hash || (node.path ^ leading) & !recent != 0 {
                continue;
            }
            *slot = hash;
            let misplaced = node.misplaced + u32::from(tile == from) - u32::from(tile == to);
            self.next.push(Node {
                path: (node.path & recent) << 2 | u128::from(step & 3),
                hash,
                score,
                reward,
                finished,
                misplaced,
            });
        }
        std::mem::swap(&mut self.nodes, &mut self.next);
        self.field
            .slide(Move::from_bits(self.candidates[leader].step as usize));
        (self.at, self.length) = (self.nodes[best].path, self.length + 1);
        best
    }
}
