//! Seeded solvable boards.

use super::{board::Board, moves::Move, size::Size};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use std::{convert::Infallible, ops::RangeInclusive};

/// The generator counts its position in words of 32 bits.
const WORDS_PER_NUMBER: u128 = 2;

/// Makes boards that can reach a goal.
///
/// A seed gives the same boards on every platform and in every release. The generator is ChaCha8,
/// keyed by the seed in little-endian order and 24 zero bytes.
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
        let mut key = <ChaCha8Rng as SeedableRng>::Seed::default();
        key[..size_of::<u64>()].copy_from_slice(&seed.to_le_bytes());
        Self {
            goal: goal.clone(),
            generator: ChaCha8Rng::from_seed(key),
        }
    }

    /// A board drawn uniformly from all that can reach the goal.
    pub fn uniform(&mut self) -> Board {
        let mut tiles = self.goal.tiles().to_vec();
        self.shuffle(&mut tiles);
        let mut board = self.goal.clone();
        board.rearrange(tiles.iter().map(|tile| tile.number()));
        board
    }

    /// Draws as [`uniform`](Self::uniform) does, without making a board. At first, `tiles` has a
    /// value for each of the goal's cells, and no other value equals the blank's. Returns the blank's
    /// distance from its home.
    #[inline]
    pub(crate) fn shuffle<T: Copy + Eq>(&mut self, tiles: &mut [T]) -> usize {
        let blank_home = self.goal.blank().index();
        let blank_tile = tiles[blank_home];
        // This is Fisher and Yates's shuffle with the draws of `up_to`. A branch on a rejected draw
        // would be unpredictable, so that swaps a cell with itself instead.
        let mut swaps = 0;
        let mut last = tiles.len() - 1;
        while last > 0 {
            let mask = mask_for(last);
            while last > mask / 2 {
                let draw = self.generator.next_u64() as usize & mask;
                tiles.swap(last, draw.min(last));
                swaps += usize::from(draw < last);
                last -= usize::from(draw <= last);
            }
        }
        // A sum finds the blank without an unpredictable branch.
        let if_blank = |(cell, &tile): (usize, &T)| cell * usize::from(tile == blank_tile);
        let blank: usize = tiles.iter().enumerate().map(if_blank).sum();
        let blank_steps = self.goal.size().distance(blank, blank_home);
        // A board is solvable if its permutation has the parity of the blank's distance from home.
        // Swapping the first two cells, or the next two if the blank is in the way, pairs each
        // unsolvable board with one solvable board. So the draw stays uniform.
        let is_unsolvable = swaps % 2 != blank_steps % 2;
        let first = if blank < 2 { 2 } else { 0 };
        tiles.swap(first, first + usize::from(is_unsolvable));
        blank_steps
    }

    /// The count of 64-bit numbers that have been taken from the generator.
    #[inline]
    pub(crate) fn position(&self) -> u64 {
        (self.generator.get_word_pos() / WORDS_PER_NUMBER) as u64
    }

    /// Goes on from another [`position`](Self::position).
    pub(crate) fn seek(&mut self, position: u64) {
        self.generator
            .set_word_pos(u128::from(position) * WORDS_PER_NUMBER);
    }

    /// The end of a random walk from the goal that never undoes its last move. Its length is drawn
    /// from `moves`.
    pub fn walk(&mut self, moves: RangeInclusive<usize>) -> Board {
        self.walk_from(self.goal.clone(), moves)
    }

    /// The moves that [`walk`](Self::walk) would make of the goal, in its place.
    pub fn walk_moves(&mut self, moves: RangeInclusive<usize>) -> Vec<Move> {
        let mut made = Vec::new();
        let Ok(_) = self.try_walk(moves, |way| {
            made.push(way);
            Ok::<(), Infallible>(())
        });
        made
    }

    /// As [`walk`](Self::walk), telling `on_move` of each move. An error from it ends the walk.
    pub fn try_walk<E>(
        &mut self,
        moves: RangeInclusive<usize>,
        on_move: impl FnMut(Move) -> Result<(), E>,
    ) -> Result<Board, E> {
        self.try_walk_from(self.goal.clone(), moves, on_move)
    }

    pub(crate) fn walk_from(&mut self, start: Board, moves: RangeInclusive<usize>) -> Board {
        let Ok(end) = self.try_walk_from(start, moves, |_| Ok::<(), Infallible>(()));
        end
    }

    fn try_walk_from<E>(
        &mut self,
        mut board: Board,
        moves: RangeInclusive<usize>,
        mut on_move: impl FnMut(Move) -> Result<(), E>,
    ) -> Result<Board, E> {
        let spread = moves.end().saturating_sub(*moves.start());
        let length = moves.start() + self.up_to(spread);
        let mut back = None;
        for _ in 0..length {
            let way = self.any_move(board.size(), board.blank().index(), back);
            board.slide(way);
            on_move(way)?;
            back = Some(way.opposite());
        }
        Ok(board)
    }

    /// A legal move of a blank on `cell`, other than `excluded`.
    pub(crate) fn any_move(&mut self, size: Size, cell: usize, excluded: Option<Move>) -> Move {
        let legal = size.neighbours(cell).map(|(way, _)| way);
        let ways: Vec<Move> = legal.filter(|&way| Some(way) != excluded).collect();
        ways[self.up_to(ways.len() - 1)]
    }

    /// Uniform on `0..=most`, by rejection. It is written out because a library's sampling may
    /// change between releases.
    fn up_to(&mut self, most: usize) -> usize {
        loop {
            let draw = self.generator.next_u64() as usize & mask_for(most);
            if draw <= most {
                return draw;
            }
        }
    }
}

/// The smallest mask of low bits that covers `most`.
#[inline]
fn mask_for(most: usize) -> usize {
    usize::MAX.unbounded_shr(most.leading_zeros())
}
