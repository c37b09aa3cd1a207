//! Makes a group's frames for a partial goal.

use super::{
    single_tile::RecentFrames,
    unpacked_frame::UnpackedFrame,
    vertical_moves::{TargetGroup, VerticalMoves},
};
use crate::{
    distances::dense::{
        codec::{Scratch, lines_for},
        layout::{
            partial::{GroupSets, PartialLayout, Run},
            single_tile::{Colours, IncomingMoves, VerticalPath},
        },
        storage::{chunk::Batch, fill::Fill},
    },
    rank::{Word, merge_short},
};

/// A thread's buffers.
#[derive(Default)]
pub(crate) struct PartialBuffers {
    target: UnpackedFrame,
    /// A buffer for words of another group.
    strip: Scratch,
    recent: RecentFrames,
    sets: GroupSets,
    by_source: RunsBySource,
}

/// The runs of one move, gathered so that each frame that they come from is unpacked once.
#[derive(Default)]
struct RunsBySource {
    /// The first group of each source's sets.
    groups: Vec<usize>,
    /// The runs of each source. Later lists are spare.
    runs: Vec<Vec<Run>>,
}

impl RunsBySource {
    #[inline(always)]
    fn add(&mut self, group: usize, run: Run) {
        let known = self.groups.iter().rposition(|&known| known == group);
        let index = known.unwrap_or_else(|| self.add_source(group));
        let runs = &mut self.runs[index];
        match runs.last_mut() {
            Some(last) if last.is_continued_by(run) => last.sets += run.sets,
            _ => runs.push(run),
        }
    }

    fn add_source(&mut self, group: usize) -> usize {
        let index = self.groups.len();
        self.groups.push(group);
        if self.runs.len() == index {
            self.runs.push(Vec::new());
        }
        self.runs[index].clear();
        index
    }
}

impl Run {
    #[inline(always)]
    fn is_continued_by(&self, next: Run) -> bool {
        let is_adjacent =
            self.first + self.sets == next.first && self.source + self.sets == next.source;
        is_adjacent && self.rotation.is_none() && next.rotation.is_none()
    }
}

pub(crate) struct PartialExpander<'a> {
    vertical_moves: &'a VerticalMoves<'a>,
    layout: &'a PartialLayout,
    /// For each slot of the layer being made.
    slots: &'a [IncomingMoves],
    room: &'a mut PartialBuffers,
}

impl<'a> PartialExpander<'a> {
    /// For the layer at `depth`.
    pub fn new(
        vertical_moves: &'a VerticalMoves<'a>,
        layout: &'a PartialLayout,
        colours: &'a Colours,
        depth: usize,
        room: &'a mut PartialBuffers,
    ) -> Self {
        room.recent.restart(layout.labels.size.columns(), colours);
        PartialExpander {
            vertical_moves,
            layout,
            slots: colours.incoming_moves(depth),
            room,
        }
    }

    #[inline(always)]
    pub fn make_group<W: Word>(&mut self, target_group: &TargetGroup, batch: &mut Batch) {
        let kernel = self.vertical_moves.kernel;
        self.layout
            .list_sets(target_group.group, &mut self.room.sets);
        for (slot, incoming_moves) in self.slots.iter().enumerate() {
            self.make_frame::<W>(target_group, incoming_moves);
            batch.states += self.room.target.add_to(batch, slot, kernel);
        }
    }

    #[inline(always)]
    fn make_frame<W: Word>(&mut self, target_group: &TargetGroup, incoming_moves: &IncomingMoves) {
        let PartialBuffers { target, recent, .. } = self.room;
        target.restart(target_group.size);
        let is_full = |&slot: &usize| target_group.fill(slot) == Fill::Full;
        if incoming_moves.horizontal.iter().any(is_full) {
            target.fill = Fill::Full;
            return;
        }
        for &slot in &incoming_moves.horizontal {
            target.merge(recent.get(target_group, slot, self.vertical_moves.kernel));
        }
        for path in &incoming_moves.vertical {
            if self.room.target.fill != Fill::Full {
                self.move_vertically::<W>(target_group, path);
            }
        }
    }

    /// ORs into the target all that comes by one move.
    #[inline(always)]
    fn move_vertically<W: Word>(&mut self, target_group: &TargetGroup, path: &VerticalPath) {
        let PartialExpander {
            vertical_moves,
            layout,
            ..
        } = *self;
        let PartialBuffers {
            target,
            strip,
            recent,
            sets,
            by_source,
        } = self.room;
        let geometry = vertical_moves.geometry;
        let sources = target_group.sources;
        let slots = geometry.slots(sources.depth);
        let prefix = target_group.group - layout.first_group_of(sets.first);
        let set_words = target_group.left.sequences();

        by_source.groups.clear();
        layout.runs(
            sets,
            path.moves[0],
            #[inline(always)]
            |run| by_source.add(layout.first_group_of(run.source), run),
        );
        for (&first_group, runs) in by_source.groups.iter().zip(&by_source.runs) {
            if let Some(rotation) = runs[0].rotation
                && rotation.first_place() < geometry.group_places
            {
                // There is a prefix, so this is the group's only set.
                let path = VerticalPath {
                    slot: first_group * slots + path.slot,
                    moves: vec![rotation],
                };
                return vertical_moves.rotate_across::<W>(target_group, &path, strip, target);
            }
            let group = first_group + prefix;
            let frame = group * slots + path.slot;
            // The words of a run, in its own frame and in its source.
            let own_words = |run: &Run| run.first * set_words..(run.first + run.sets) * set_words;
            let source_word = |run: &Run| (run.source & (layout.sets_per_group - 1)) * set_words;
            let (from, skipped): (&[W], usize) = match sources.fills[frame] {
                Fill::Empty => continue,
                Fill::Full => {
                    let into = target.words::<W>();
                    let fill = |run| into[own_words(run)].fill(!W::ZERO);
                    runs.iter().for_each(fill);
                    continue;
                }
                Fill::Partial if group == target_group.group => {
                    let own = recent.get(target_group, path.slot, vertical_moves.kernel);
                    (bytemuck::cast_slice(own.lines()), 0)
                }
                Fill::Partial => {
                    let end_word = |run: &Run| source_word(run) + own_words(run).len();
                    let start = runs.iter().map(source_word).fold(usize::MAX, usize::min);
                    let end = runs.iter().map(end_word).fold(0, usize::max);
                    let lines = lines_for(geometry.groups()[group].words as usize * size_of::<W>());
                    let packed = sources.packed(frame, lines);
                    let words = packed.words(vertical_moves.kernel, start..end, strip);
                    (words, start)
                }
            };
            let into = target.words::<W>();
            for run in runs {
                let into = &mut into[own_words(run)];
                let from = &from[source_word(run) - skipped..][..into.len()];
                let Some(rotation) = run.rotation else {
                    merge_short(into, from);
                    continue;
                };
                for (into, from) in into.chunks_mut(set_words).zip(from.chunks(set_words)) {
                    vertical_moves.rotate_blocks(target_group.left, rotation, into, from);
                }
            }
        }
    }
}
