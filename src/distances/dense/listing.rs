//! The boards at exactly one distance: those of its layer that an earlier layer lacks.

use super::{
    fill::Fill,
    inputs::Inputs,
    layer::Layer,
    spelling::{ShortBoard, Speller},
    tags::{PackedFrame, Scratch, lines_for},
    team::Team,
};
use crate::{distances::exchange::Exchange, error::Result, puzzle::Board, rank::Word};
use std::ops::Range;

/// About so many boards are handed on at a time.
const BOARDS_AT_ONCE: usize = 1 << 14;

/// Takes some boards, and never none.
pub(super) type OnBoards<'a> = &'a mut dyn FnMut(&[ShortBoard]) -> Result<()>;

/// The boards of `newer` that are not in `older`. The first layers have no older one.
pub(super) struct LayerList<'a, 'l> {
    pub newer: &'l Layer<'a>,
    pub older: Option<&'l Layer<'a>>,
    /// Whether cancelling stops it.
    pub may_stop: bool,
}

impl<'a> LayerList<'a, '_> {
    /// Gives them to rank 0, in an order that depends on the goal alone.
    pub fn give(
        &self,
        team: &'a Team,
        exchange: &dyn Exchange,
        goal: &Board,
        on_boards: OnBoards,
    ) -> Result<()> {
        let cells = team.geometry.blank_cells(self.newer.depth).into_iter();
        let spellers = cells.map(|cell| Speller::new(team.geometry, goal, cell));
        let mut lister = Lister {
            team,
            slots: team.geometry.slots(self.newer.depth),
            spellers: spellers.collect(),
            newer: LayerWindow::on(Some(self.newer)),
            older: LayerWindow::on(self.older),
            may_stop: self.may_stop,
            boards: Vec::new(),
        };
        for (shard, &owner) in team.timetable.owners.iter().enumerate() {
            match (owner == exchange.rank(), exchange.leads()) {
                (true, true) => lister.list_shard(shard, on_boards)?,
                (true, false) => {
                    lister.list_shard(shard, &mut |boards| {
                        exchange.tell_leader(boards);
                        Ok(())
                    })?;
                    exchange.tell_leader(&[]);
                }
                (false, true) => loop {
                    let boards = exchange.hear_from(owner);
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

/// One bundle of a layer at a time.
struct LayerWindow<'a, 'l> {
    layer: Option<&'l Layer<'a>>,
    inputs: Inputs<'a>,
    scratch: Scratch,
}

impl<'a, 'l> LayerWindow<'a, 'l> {
    fn on(layer: Option<&'l Layer<'a>>) -> Self {
        LayerWindow {
            layer,
            inputs: Inputs::default(),
            scratch: Scratch::default(),
        }
    }

    fn fill(&self, frame: usize) -> Fill {
        self.layer.map_or(Fill::Empty, |layer| layer.fills[frame])
    }

    /// Brings some frames into view, in place of the last.
    fn move_to(&mut self, team: &Team, frames: &[usize]) -> Result<()> {
        self.inputs.clear();
        let Some(layer) = self.layer else {
            return Ok(());
        };
        let frames = layer.partial_among(frames.iter().copied());
        self.inputs.fetch(team, layer, &frames)
    }

    /// A frame that is in view, and has so many words.
    fn words<W: Word>(&mut self, team: &Team, frame: usize, count: usize) -> &[W] {
        let lines = lines_for(count * size_of::<W>());
        let word = match self.fill(frame) {
            Fill::Empty => W::ZERO,
            Fill::Full => !W::ZERO,
            Fill::Partial => {
                let packed = PackedFrame::new(self.inputs.get(frame), lines);
                return packed.words(team.kernel, 0..count, &mut self.scratch);
            }
        };
        let words = &mut bytemuck::cast_slice_mut(self.scratch.lines(lines))[..count];
        words.fill(word);
        words
    }
}

struct Lister<'a, 'l> {
    team: &'a Team<'a>,
    slots: usize,
    /// For each slot that holds states.
    spellers: Vec<Speller>,
    newer: LayerWindow<'a, 'l>,
    older: LayerWindow<'a, 'l>,
    may_stop: bool,
    boards: Vec<ShortBoard>,
}

impl Lister<'_, '_> {
    fn list_shard(&mut self, shard: usize, on_boards: OnBoards) -> Result<()> {
        let geometry = self.team.geometry;
        for groups in geometry.bundles(shard) {
            if self.may_stop {
                self.team.control.check()?;
            }
            let frames = self.frames_that_may_differ(groups);
            self.newer.move_to(self.team, &frames)?;
            self.older.move_to(self.team, &frames)?;
            for frame in frames {
                match geometry.word_bytes() {
                    1 => self.spell::<u8>(frame, on_boards)?,
                    2 => self.spell::<u16>(frame, on_boards)?,
                    4 => self.spell::<u32>(frame, on_boards)?,
                    _ => self.spell::<u64>(frame, on_boards)?,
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
            let has_states = frame % slots < self.spellers.len();
            has_states
                && self.newer.fill(frame) != Fill::Empty
                && self.older.fill(frame) != Fill::Full
        };
        let frames = groups.start * slots..groups.end * slots;
        frames.filter(may_differ).collect()
    }

    fn spell<W: Word>(&mut self, frame: usize, on_boards: OnBoards) -> Result<()> {
        let geometry = self.team.geometry;
        let group = geometry.groups()[frame / self.slots];
        let speller = &self.spellers[frame % self.slots];
        let newer = self
            .newer
            .words::<W>(self.team, frame, group.words as usize);
        let older = self
            .older
            .words::<W>(self.team, frame, group.words as usize);
        let all_lanes = W::full(geometry.lane_bits);
        for (rank, (&newer, &older)) in (group.first_word..).zip(newer.iter().zip(older)) {
            let lanes = newer & !older & all_lanes;
            if lanes != W::ZERO {
                let sequence = geometry.supply.unrank(rank);
                speller.spell(&sequence, lanes.into(), &mut self.boards);
            }
            if self.boards.len() >= BOARDS_AT_ONCE {
                on_boards(&self.boards)?;
                self.boards.clear();
            }
        }
        Ok(())
    }
}
