//! The boards at exactly one distance: those of its layer that an earlier layer lacks.

use crate::{
    distances::{
        communicator::Communicator,
        dense::{
            codec::{PackedFrame, Scratch, lines_for},
            layout::unrank::{PackedBoard, Unranker},
            storage::{fill::Fill, inputs::Inputs, layer::Layer, rank_state::RankState},
        },
    },
    error::Result,
    puzzle::GoalSet,
    rank::{Word, members},
};
use std::ops::Range;

/// About so many boards are handed on at a time.
const BOARDS_AT_ONCE: usize = 1 << 14;

/// Takes one or more boards.
pub(crate) type OnBoards<'a> = &'a mut dyn FnMut(&[PackedBoard]) -> Result<()>;

/// The boards of `newer` that are not in `older`. The first layers have no older one.
pub(crate) struct LayerList<'a, 'l> {
    pub newer: &'l Layer<'a>,
    pub older: Option<&'l Layer<'a>>,
    /// Whether cancelling stops it.
    pub may_stop: bool,
}

impl<'a> LayerList<'a, '_> {
    /// Gives the boards to rank 0, in an order that depends on the goal alone.
    pub fn give(
        &self,
        shared: &'a RankState,
        exchange: &dyn Communicator,
        goal: &GoalSet,
        on_boards: OnBoards,
    ) -> Result<()> {
        let blank_cells = shared.geometry.blank_cells(self.newer.depth);
        let unranker = |&cell: &usize| Some(Unranker::new(shared.geometry, goal.whole()?, cell));
        let mut lister = Lister {
            shared,
            slots: shared.geometry.slots(self.newer.depth),
            unrankers: blank_cells.iter().filter_map(unranker).collect(),
            blank_cells,
            newer: LayerWindow::on(Some(self.newer)),
            older: LayerWindow::on(self.older),
            may_stop: self.may_stop,
            boards: Vec::new(),
        };
        for (shard, &owner) in shared.schedule.owners.iter().enumerate() {
            match (owner == exchange.rank(), exchange.leads()) {
                (true, true) => lister.list_shard(shard, on_boards)?,
                (true, false) => {
                    lister.list_shard(shard, &mut |boards| {
                        exchange.send_to_leader(boards);
                        Ok(())
                    })?;
                    exchange.send_to_leader(&[]);
                }
                (false, true) => loop {
                    let boards = exchange.receive_from(owner);
                    if boards.is_empty() {
                        break;
                    }
                    on_boards(&boards)?;
                },
                (false, false) => {}
            }
        }
        Ok(())
    }
}

/// One batch of a layer at a time.
pub(super) struct LayerWindow<'a, 'l> {
    layer: Option<&'l Layer<'a>>,
    inputs: Inputs<'a>,
    scratch: Scratch,
}

impl<'a, 'l> LayerWindow<'a, 'l> {
    pub fn on(layer: Option<&'l Layer<'a>>) -> Self {
        LayerWindow {
            layer,
            inputs: Inputs::default(),
            scratch: Scratch::default(),
        }
    }

    pub fn fill(&self, frame: usize) -> Fill {
        self.layer.map_or(Fill::Empty, |layer| layer.fills[frame])
    }

    /// Brings some frames into view, in place of the last.
    pub fn move_to(&mut self, shared: &RankState, frames: &[usize]) -> Result<()> {
        self.inputs.clear();
        let Some(layer) = self.layer else {
            return Ok(());
        };
        let frames = layer.partial_among(frames.iter().copied());
        self.inputs.fetch(shared, layer, &frames)
    }

    /// A frame that is in view, and has so many words.
    pub fn words<W: Word>(&mut self, shared: &RankState, frame: usize, count: usize) -> &[W] {
        let lines = lines_for(count * size_of::<W>());
        let word = match self.fill(frame) {
            Fill::Empty => W::ZERO,
            Fill::Full => !W::ZERO,
            Fill::Partial => {
                let packed = PackedFrame::new(self.inputs.get(frame), lines);
                return packed.words(shared.kernel, 0..count, &mut self.scratch);
            }
        };
        let words = &mut bytemuck::cast_slice_mut(self.scratch.lines(lines))[..count];
        words.fill(word);
        words
    }
}

struct Lister<'a, 'l> {
    shared: &'a RankState<'a>,
    slots: usize,
    /// The blank's cell in each slot that holds states.
    blank_cells: Vec<usize>,
    /// For a whole goal, an unranker for each of those.
    unrankers: Vec<Unranker>,
    newer: LayerWindow<'a, 'l>,
    older: LayerWindow<'a, 'l>,
    may_stop: bool,
    boards: Vec<PackedBoard>,
}

impl Lister<'_, '_> {
    fn list_shard(&mut self, shard: usize, on_boards: OnBoards) -> Result<()> {
        let geometry = self.shared.geometry;
        for groups in geometry.batches(shard) {
            if self.may_stop {
                self.shared.control.check()?;
            }
            let frames = self.frames_that_may_differ(groups);
            self.newer.move_to(self.shared, &frames)?;
            self.older.move_to(self.shared, &frames)?;
            for frame in frames {
                match geometry.word_bytes() {
                    1 => self.unrank::<u8>(frame, on_boards)?,
                    2 => self.unrank::<u16>(frame, on_boards)?,
                    4 => self.unrank::<u32>(frame, on_boards)?,
                    _ => self.unrank::<u64>(frame, on_boards)?,
                }
            }
        }
        if !self.boards.is_empty() {
            on_boards(&self.boards)?;
            self.boards.clear();
        }
        Ok(())
    }

    fn frames_that_may_differ(&self, groups: Range<usize>) -> Vec<usize> {
        let slots = self.slots;
        let may_differ = |&frame: &usize| {
            let has_states = frame % slots < self.blank_cells.len();
            has_states
                && self.newer.fill(frame) != Fill::Empty
                && self.older.fill(frame) != Fill::Full
        };
        let frames = groups.start * slots..groups.end * slots;
        frames.filter(may_differ).collect()
    }

    fn unrank<W: Word>(&mut self, frame: usize, on_boards: OnBoards) -> Result<()> {
        let geometry = self.shared.geometry;
        let group = geometry.groups()[frame / self.slots];
        let slot = frame % self.slots;
        let newer = self
            .newer
            .words::<W>(self.shared, frame, group.words as usize);
        let older = self
            .older
            .words::<W>(self.shared, frame, group.words as usize);
        let all_lanes = W::full(geometry.lane_bits);
        for (rank, (&newer, &older)) in (group.first_word..).zip(newer.iter().zip(older)) {
            let lanes = newer & !older & all_lanes;
            match &geometry.partial {
                _ if lanes == W::ZERO => continue,
                Some(partial) => {
                    let number = |lane| partial.state_number(rank, lane, self.blank_cells[slot]);
                    let own_lanes = members(lanes.into() & partial.own_lanes());
                    self.boards.extend(own_lanes.map(number));
                }
                None => {
                    let sequence = geometry.multiset.unrank(rank);
                    self.unrankers[slot].unrank(&sequence, lanes.into(), &mut self.boards);
                }
            }
            if self.boards.len() >= BOARDS_AT_ONCE {
                on_boards(&self.boards)?;
                self.boards.clear();
            }
        }
        Ok(())
    }
}
