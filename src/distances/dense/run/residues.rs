//! Writes the distance of a partial goal's states into a table, a layer at a time.

use super::listing::{LayerList, LayerWindow};
use crate::{
    distances::dense::storage::{fill::Fill, rank_state::RankState},
    error::Result,
    rank::{ResidueLayout, members, places_before},
};
use rayon::prelude::*;
use std::ops::Range;

const UNIT_BITS: usize = u64::BITS as usize;

impl<'a> LayerList<'a, '_> {
    /// Writes the residue of its distance into each state's entry of `table`, which is still 0.
    pub fn write_residues(&self, shared: &'a RankState, mut table: &mut [u8]) -> Result<()> {
        let geometry = shared.geometry;
        if ResidueLayout::residue_of(self.newer.depth) == 0 {
            return Ok(());
        }
        let word_bytes = self.bytes_for_word(shared);
        let mut parts = Vec::new();
        for groups in (0..geometry.shards.len()).flat_map(|shard| geometry.batches(shard)) {
            let own = geometry.groups()[groups.clone()].iter();
            let bytes: usize = own.map(|group| group.words as usize * word_bytes).sum();
            parts.extend(table.split_off_mut(..bytes).map(|part| (groups, part)));
        }
        let windows = || [Some(self.newer), self.older].map(LayerWindow::on);
        let write =
            |windows: &mut _, (groups, part)| self.write_batch(shared, windows, groups, part);
        let parts = parts.into_par_iter();
        shared
            .workers
            .run(|| parts.try_for_each_init(windows, write))
    }

    /// The bytes of the table that the states of one word have, in all slots together.
    fn bytes_for_word(&self, shared: &RankState) -> usize {
        let geometry = shared.geometry;
        let own_lane_bits = geometry.lane_bits - geometry.spare_lane_bits();
        ResidueLayout::new(geometry.size).bytes(1 << own_lane_bits)
    }

    /// `table` begins with the entries of the first of the `groups`.
    fn write_batch(
        &self,
        shared: &RankState,
        [newer, older]: &mut [LayerWindow; 2],
        groups: Range<usize>,
        table: &mut [u8],
    ) -> Result<()> {
        shared.control.check()?;
        let geometry = shared.geometry;
        let depth = self.newer.depth;
        let blank_cells = geometry.blank_cells(depth);
        let slots = blank_cells.len();
        let may_differ =
            |&frame: &usize| newer.fill(frame) != Fill::Empty && older.fill(frame) != Fill::Full;
        let frames = groups.start * slots..groups.end * slots;
        let frames: Vec<usize> = frames.filter(may_differ).collect();
        newer.move_to(shared, &frames)?;
        older.move_to(shared, &frames)?;

        let layout = ResidueLayout::new(geometry.size);
        let lane_bits = geometry.lane_bits;
        let own_lane_bits = lane_bits - geometry.spare_lane_bits();
        let lane_of = |bit: usize| bit & ((1 << lane_bits) - 1);
        let own_bits = (0..UNIT_BITS).filter(|&bit| lane_of(bit) >> own_lane_bits == 0);
        let own_bits: u64 = own_bits.map(|bit| 1 << bit).sum();
        for frame in frames {
            let group = geometry.groups()[frame / slots];
            let first_word = group.first_word - geometry.groups()[groups.start].first_word;
            let bits = (group.words as usize) << lane_bits;
            let newer = newer.words::<u64>(shared, frame, bits.div_ceil(UNIT_BITS));
            let older = older.words::<u64>(shared, frame, bits.div_ceil(UNIT_BITS));
            let blank = blank_cells[frame % slots];
            for (first_bit, (newer, older)) in (0..).step_by(UNIT_BITS).zip(newer.iter().zip(older))
            {
                let gained = newer & !older & own_bits & places_before(bits - first_bit);
                for bit in members(gained).map(|bit| first_bit + bit as usize) {
                    let word = first_word + (bit >> lane_bits);
                    layout.write(table, (word << own_lane_bits) | lane_of(bit), blank, depth);
                }
            }
        }
        Ok(())
    }
}
