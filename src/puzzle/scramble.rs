//! Seeded solvable boards.

use super::{Board, Move, Tile};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use std::ops::RangeInclusive;

/// Makes boards that can reach a goal.
///
/// A seed gives the same boards on every platform and in every release. The generator is ChaCha8, keyed by the seed
/// in little-endian order and 24 zero bytes.
///
/// ```
/// use slidetile::{Goal, Scrambler};
///
/// let goal = Goal::Last.board("4x4".parse()?)?;
/// assert!(Scrambler::new(&goal, 7).uniform().can_reach(&goal));
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scrambler {
    goal: Board,
    generator: ChaCha8Rng,
}

impl Scrambler {
    /// Starts the sequence of boards for `seed`.
    pub fn new(goal: &Board, seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self {
            goal: goal.clone(),
            generator: ChaCha8Rng::from_seed(key),
        }
    }

    /// A board drawn uniformly from all that can reach the goal.
    pub fn uniform(&mut self) -> Board {
        let mut tiles = self.goal.tiles().to_vec();
        for last in (1..tiles.len()).rev() {
            tiles.swap(last, self.up_to(last));
        }
        let board = |tiles: &[Tile]| {
            Board::from_permutation(self.goal.size(), tiles.iter().map(|tile| tile.number()))
        };
        if !board(&tiles).can_reach(&self.goal) {
            // This swap pairs each unsolvable board with one solvable board, so the draw stays uniform.
            let first = if tiles[..2].contains(&Tile::BLANK) {
                2
            } else {
                0
            };
            tiles.swap(first, first + 1);
        }
        board(&tiles)
    }

    /// The end of a random walk from the goal that never undoes its last move. Its length is drawn from `moves`.
    pub fn walk(&mut self, moves: RangeInclusive<usize>) -> Board {
        let length = moves.start() + self.up_to(moves.end().saturating_sub(*moves.start()));
        let (mut board, mut back) = (self.goal.clone(), None);
        for _ in 0..length {
            let ways = board
                .size()
                .neighbours(board.blank().index())
                .map(|(way, _)| way);
            let ways: Vec<Move> = ways.filter(|&way| Some(way) != back).collect();
            let way = ways[self.up_to(ways.len() - 1)];
            board.slide(way);
            back = Some(way.opposite());
        }
        board
    }

    /// Uniform on `0..=most` by rejection. Written out here because a library's sampling may change between releases.
    pub(crate) fn up_to(&mut self, most: usize) -> usize {
        let mask = u64::MAX
            .checked_shr((most as u64).leading_zeros())
            .unwrap_or(0);
        loop {
            let draw = self.generator.next_u64() & mask;
            if draw <= most as u64 {
                return draw as usize;
            }
        }
    }
}
