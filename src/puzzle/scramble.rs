//! Seeded solvable boards.

use super::{board::Board, moves::Move, size::Size};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use std::{convert::Infallible, ops::RangeInclusive};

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
        let mut homes = vec![0; self.goal.size().cells()];
        self.shuffle(&mut homes);
        self.board_of(&homes)
    }

    /// Draws as [`uniform`](Self::uniform) does, without making a board. Each cell gets the home of
    /// its tile.
    pub(crate) fn shuffle(&mut self, homes: &mut [u16]) {
        for (home, cell) in homes.iter_mut().zip(0..=u16::MAX) {
            *home = cell;
        }
        // This is Fisher and Yates's shuffle with the draws of `up_to`. A branch on a rejected draw
        // would be unpredictable, so that swaps a cell with itself instead.
        let mut swaps = 0;
        let mut last = homes.len() - 1;
        while last > 0 {
            let draw = self.bits_for(last) as usize;
            homes.swap(last, draw.min(last));
            swaps += usize::from(draw < last);
            last -= usize::from(draw <= last);
        }
        let blank_home = self.goal.blank().index();
        let blank = homes
            .iter()
            .position(|&home| usize::from(home) == blank_home);
        let blank = blank.expect("every home is there");
        // A board is solvable if its permutation has the parity of the blank's distance from home.
        if swaps % 2 == self.goal.size().distance(blank, blank_home) % 2 {
            return;
        }
        // Swapping the first two cells, or the next two if the blank is in the way, pairs each
        // unsolvable board with one solvable board. So the draw stays uniform.
        if blank < 2 {
            homes.swap(2, 3);
        } else {
            homes.swap(0, 1);
        }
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

    /// The board whose tiles have these `homes`.
    pub(crate) fn board_of(&self, homes: &[u16]) -> Board {
        let number = |&home: &u16| self.goal.tiles()[usize::from(home)].number();
        let mut board = self.goal.clone();
        board.rearrange(homes.iter().map(number));
        board
    }

    /// Uniform on `0..=most`, by rejection. It is written out because a library's sampling may
    /// change between releases.
    fn up_to(&mut self, most: usize) -> usize {
        loop {
            let draw = self.bits_for(most);
            if draw <= most as u64 {
                return draw as usize;
            }
        }
    }

    /// As many random bits as `most` has.
    fn bits_for(&mut self, most: usize) -> u64 {
        let mask = u64::MAX.unbounded_shr((most as u64).leading_zeros());
        self.generator.next_u64() & mask
    }
}
