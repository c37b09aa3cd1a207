//! The farthest boards: the states that the last layer but one has not reached.

use super::{
    fill::Fill,
    layers::{Layer, Layers, Team},
};
use crate::{
    error::Result,
    puzzle::{Board, Size},
    rank::Word,
};
use bitvec::prelude::*;

/// Ranks and manifests hold a board in 64 bits, with this many for each cell, the first lowest.
const TILE_BITS: usize = 4;
const TILE_MASK: u64 = (1 << TILE_BITS) - 1;

fn pack(board: &Board) -> u64 {
    let numbers = board.tiles().iter().rev().map(|tile| tile.number() as u64);
    numbers.fold(0, |packed, number| (packed << TILE_BITS) | number)
}

pub(super) fn unpack(size: Size, packed: u64) -> Result<Board> {
    let number = |cell| ((packed >> (TILE_BITS * cell)) & TILE_MASK) as usize;
    let numbers: Vec<usize> = (0..size.cells()).map(number).collect();
    Board::new(size, &numbers)
}

/// The boards of this rank's shards that are not in `layer`, packed.
pub(super) fn unreached<W: Word>(
    team: &Team,
    layers: &dyn Layers<W>,
    layer: &Layer,
    goal: &Board,
) -> Result<Vec<u64>> {
    let geometry = team.geometry;
    let lanes = 1 << geometry.lane_bits;
    let mut boards = Vec::new();
    for frame in team
        .own
        .iter()
        .flat_map(|&shard| geometry.frames(shard, layer.depth))
    {
        let words = match layer.fills[frame] {
            Fill::Full => continue,
            Fill::Partial => layers.read(layer, frame)?,
            Fill::Empty => vec![W::ZERO; geometry.frame_words(frame, layer.depth)],
        };
        let bits = bytemuck::cast_slice::<W, u8>(&words).view_bits::<Lsb0>();
        for bit in bits.iter_zeros() {
            let word = bit / W::BITS as usize;
            let lane = bit % W::BITS as usize;
            // The smallest boards do not fill a byte.
            if lane < lanes {
                let position = geometry.position(layer.depth, frame, word, lane);
                boards.push(pack(&position.board(goal)));
            }
        }
    }
    Ok(boards)
}
