//! Seeded solvable boards.

use super::{
    board::{Board, Tile},
    moves::Move,
    size::Size,
};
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
        let mut tiles = self.goal.tiles().to_vec();
        for last in (1..tiles.len()).rev() {
            tiles.swap(last, self.up_to(last));
        }
        let board = self.board_of(&tiles);
        if board.can_reach(&self.goal) {
            return board;
        }
        // Swapping the first two cells, or the next two if the blank is in the way, pairs each
        // unsolvable board with one solvable board. So the draw stays uniform.
        if tiles[..2].contains(&Tile::BLANK) {
            tiles.swap(2, 3);
        } else {
            tiles.swap(0, 1);
        }
        self.board_of(&tiles)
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

    fn board_of(&self, tiles: &[Tile]) -> Board {
        Board::from_permutation(self.goal.size(), tiles.iter().map(|tile| tile.number()))
    }

    /// Uniform on `0..=most`, by rejection. It is written out because a library's sampling may
    /// change between releases.
    fn up_to(&mut self, most: usize) -> usize {
        let mask = u64::MAX.unbounded_shr((most as u64).leading_zeros());
        loop {
            let draw = self.generator.next_u64() & mask;
            if draw <= most as u64 {
                return draw as usize;
            }
        }
    }
}
