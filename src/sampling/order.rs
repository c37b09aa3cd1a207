//! The order in which a seed takes the boards of a layer: by their hashes, and then by their tiles.

use crate::puzzle::{Board, Tile};
use std::cmp::Ordering;
use twox_hash::XxHash3_64;

const WORD_BYTES: usize = size_of::<u64>();
const TILE_BYTES: usize = size_of::<u16>();
const TILES_PER_WORD: usize = WORD_BYTES / TILE_BYTES;
const TILE_BITS: usize = u16::BITS as usize;

/// Hashes a board as its tiles move. The hash is XXH3 of the round and the tiles, as little-endian
/// numbers of 64 and 16 bits. A change to the hash changes the boards of every seed.
pub(super) struct BoardHasher {
    seed: u64,
    cells: usize,
    /// The round, and then the tiles. XXH3 reads whole words, and the processor stalls on a word
    /// that has just been written in parts.
    words: Vec<[u8; WORD_BYTES]>,
}

impl BoardHasher {
    /// The `round` is the number of times that the whole layer has been taken.
    pub fn new(seed: u64, round: u64, board: &Board) -> BoardHasher {
        let cells = board.size().cells();
        let mut hasher = BoardHasher {
            seed,
            cells,
            words: vec![round.to_le_bytes(); 1 + cells.div_ceil(TILES_PER_WORD)],
        };
        hasher.set(board);
        hasher
    }

    /// Takes another board of the same size.
    #[inline]
    pub fn set(&mut self, board: &Board) -> &Self {
        let append = |word: u64, tile: &Tile| (word << TILE_BITS) | tile.number() as u64;
        let tiles = board.tiles().chunks(TILES_PER_WORD);
        for (word, tiles) in self.words[1..].iter_mut().zip(tiles) {
            *word = tiles.iter().rfold(0, append).to_le_bytes();
        }
        self
    }

    /// Moves the tile on the cell `from` to the blank's cell `to`, does the `work`, and undoes the move.
    #[inline(always)]
    pub fn with_slide(&mut self, from: usize, to: usize, work: impl FnOnce(&mut Self)) {
        let index = |cell: usize| 1 + cell / TILES_PER_WORD;
        let shift = |cell: usize| cell % TILES_PER_WORD * TILE_BITS;
        let before = [from, to].map(|cell| self.words[index(cell)]);
        let tile = (u64::from_le_bytes(before[0]) >> shift(from)) as u16;
        for cell in [from, to] {
            let word = &mut self.words[index(cell)];
            *word = (u64::from_le_bytes(*word) ^ (u64::from(tile) << shift(cell))).to_le_bytes();
        }
        work(self);
        self.words[index(from)] = before[0];
        self.words[index(to)] = before[1];
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let length = WORD_BYTES + TILE_BYTES * self.cells;
        XxHash3_64::oneshot_with_seed(self.seed, &self.words.as_flattened()[..length])
    }
}

/// A board that is compared in the seed's order.
#[derive(PartialEq, Eq)]
pub(super) struct HashedBoard {
    pub hash: u64,
    pub board: Board,
}

impl HashedBoard {
    pub fn key(&self) -> (u64, &[Tile]) {
        (self.hash, self.board.tiles())
    }
}

impl Ord for HashedBoard {
    fn cmp(&self, other: &HashedBoard) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for HashedBoard {
    fn partial_cmp(&self, other: &HashedBoard) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
