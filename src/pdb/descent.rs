//! Recovers an entry's whole distance from a table that has one bit of it, by walking downhill to
//! the goal.
//!
//! Each move that a walk tries is a miss of the cache. Most moves that bring a tile nearer its home
//! lead downhill, so those are tried first, and only a few at a time.

use super::{
    one_bit::{rises, stored_bit},
    projection::{Entry, Projection},
    table::Table,
};
use crate::{
    error::Result,
    machine::{Kernel, prefetch},
    puzzle::{Position, Symmetry},
    rank::{
        Axis, Class, MAX_TILES, PADDED_CELLS, Rotation, SlideSet, Track, labelling_of, members,
    },
};

/// The moves that a walk tries at once.
const TRIES: usize = 2;

/// A neighbour whose bit is being prefetched.
#[derive(Clone, Copy, Default)]
struct Probe {
    entry: Entry,
    rotation: Rotation,
    index: usize,
}

/// A walk under way.
pub(crate) struct Descent<'a> {
    table: &'a Table,
    start: Entry,
    at: Entry,
    is_over: bool,
    /// The index of the goal.
    goal: usize,
    /// The distance left, modulo 4.
    residue: u16,
    steps: u8,
    /// The number of the tile on each cell.
    tile_on: [u8; PADDED_CELLS],
    /// For each tile, the slides that would bring it nearer its home, from any cell.
    homeward_by_tile: [SlideSet; MAX_TILES],
    /// The slides towards home that start where the tiles are.
    homeward: SlideSet,
    /// The moves from here that have not been probed.
    untried: SlideSet,
    probes: [Probe; TRIES],
}

impl<'a> Descent<'a> {
    /// Starts from a solvable `position`, as a `projection` onto the table shows it.
    pub fn new(table: &'a Table, projection: &Projection, position: &Position) -> Self {
        let masks = table.classes().masks;
        let pattern = table.pattern();
        let entry = projection.entry(position);
        let index = table.index(entry);
        let goal = pattern.goal_class() * table.orders().count();
        let mut walk = Descent {
            table,
            start: entry,
            at: entry,
            is_over: index == goal,
            goal,
            residue: table.residue(entry),
            steps: 0,
            tile_on: [0; _],
            homeward_by_tile: [SlideSet::NONE; _],
            homeward: SlideSet::NONE,
            untried: SlideSet::NONE,
            probes: [Probe::default(); _],
        };
        let tiles = projection.cells(position).zip(members(pattern.cells));
        for (tile, (cell, home)) in (0..).zip(tiles) {
            walk.homeward_by_tile[usize::from(tile)] = masks.slides_towards(home);
            walk.place(tile, cell);
        }
        walk.untried = walk.moves();
        walk
    }

    /// Takes all the walks to their goals. They go in step, so that they wait for memory together.
    pub fn finish_all(walks: &mut [Descent]) -> Result<()> {
        Kernel::best().run(
            #[inline(always)]
            || {
                while walks.iter().any(|walk| !walk.is_over) {
                    for walk in walks.iter_mut().filter(|walk| !walk.is_over) {
                        walk.choose_moves()?;
                    }
                    for walk in walks.iter_mut().filter(|walk| !walk.is_over) {
                        walk.locate();
                    }
                    for walk in walks.iter_mut().filter(|walk| !walk.is_over) {
                        walk.step_down();
                    }
                }
                Ok(())
            },
        )
    }

    /// The whole distance of one solvable position.
    pub fn distance(table: &Table, projection: &Projection, position: &Position) -> Result<u8> {
        let mut walks = [Descent::new(table, projection, position)];
        Descent::finish_all(&mut walks)?;
        Ok(walks[0].steps)
    }

    pub fn start(&self) -> Entry {
        self.start
    }

    pub fn steps(&self) -> u8 {
        self.steps
    }

    #[inline(always)]
    fn place(&mut self, tile: u8, cell: u32) {
        self.tile_on[cell as usize] = tile;
        let own = self.homeward_by_tile[usize::from(tile)].within(SlideSet::leaving(cell));
        self.homeward = self.homeward.with(own);
    }

    #[inline(always)]
    fn moves(&self) -> SlideSet {
        let masks = self.table.classes().masks;
        masks.slides(Class {
            cells: self.at.cells,
            region: masks.region(self.at.cells, self.at.blank),
        })
    }

    /// Takes the likeliest moves that are left, and starts loading their ranks.
    #[inline(always)]
    fn choose_moves(&mut self) -> Result<()> {
        let table = self.table;
        let has_gone_too_far = usize::from(self.steps) >= table.most_moves();
        if self.untried == SlideSet::NONE || has_gone_too_far {
            return Err(table.no_way_down());
        }
        let mut slide = SlideSet::NONE;
        for probe in &mut self.probes {
            let likely = self.untried.within(self.homeward);
            // When no move is left, the last is probed again.
            slide = likely.or_else(self.untried).or_else(slide).first();
            self.untried = self.untried.without(slide);
            let edge = table.classes().masks.edge(self.at.cells, slide);
            probe.entry.cells = edge.cells;
            probe.entry.blank = edge.blank;
            probe.rotation = edge.rotation;
            table.classes().prepare(edge.cells);
            table.orders().prepare(self.at.order, edge.rotation);
        }
        Ok(())
    }

    /// Ranks the states after those moves, and starts loading their bits.
    #[inline(always)]
    fn locate(&mut self) {
        let table = self.table;
        for probe in &mut self.probes {
            probe.entry.order = table.orders().rotated(self.at.order, probe.rotation);
            probe.index = table.index(probe.entry);
            prefetch(table.payload(), probe.index / u8::BITS as usize);
        }
    }

    /// Makes a move that was probed, if one leads down.
    #[inline(always)]
    fn step_down(&mut self) {
        let is_lower = |probe: &&Probe| !rises(self.residue, self.table.bit(probe.index));
        let Some(&Probe { entry, index, .. }) = self.probes.iter().find(is_lower) else {
            return;
        };
        let left = entry.blank;
        let entered = (entry.cells & !self.at.cells).trailing_zeros();
        self.homeward = self.homeward.without(SlideSet::leaving(left));
        self.place(self.tile_on[left as usize], entered);
        self.at = entry;
        self.is_over = index == self.goal;
        self.residue = self.residue.wrapping_sub(1);
        self.steps += 1;
        self.untried = self.moves();
    }
}

impl Table {
    /// One of the two tracks through a position on the table's own board. The blank's home may be
    /// anywhere in the pattern's row.
    pub(crate) fn track(&self, position: &Position, axis: Axis) -> Track {
        let size = position.size;
        let turn = Symmetry {
            transpose: axis == Axis::Column,
            ..Symmetry::IDENTITY
        };
        let cell_at = |index| turn.cell(axis.upright(size), index);
        let cells = (0..size.cells()).map(cell_at);
        let label_on = |cell: usize| {
            let tile = usize::from(position.tiles[cell]);
            self.pattern()
                .label(tile - usize::from(tile > position.home))
        };
        let occupied = cells.filter(|&cell| cell != position.blank);
        Track {
            line: axis.line_of(size, position.blank),
            labelling: labelling_of(occupied.filter_map(label_on)),
        }
    }

    /// The crossings from a track to that of the goal's row: the steps of a walk downhill.
    pub(crate) fn track_distance(&self, mut axis: Axis, mut track: Track) -> Result<u8> {
        let track_index = self.track_index();
        let pattern = self.pattern();
        let (goal_row, _) = pattern.size.locate(pattern.blank as usize);
        for steps in 0..=self.most_moves() {
            if axis == Axis::Row
                && track.line == goal_row
                && Some(track.labelling) == pattern.labelling()
            {
                return Ok(steps as u8);
            }
            let residue = axis as u16 + 2 * u16::from(self.bit(track_index.number(axis, track)));
            let downhill = stored_bit(residue.wrapping_sub(1));
            let axis_index = track_index.axis_index(axis);
            let crossings = axis_index.crossings(track);
            axis = axis.other();
            let mut crossing = (0..axis_index.length).map(|along| crossings.at(along));
            match crossing.find(|&next| self.bit(track_index.number(axis, next)) == downhill) {
                Some(next) => track = next,
                None => break,
            }
        }
        Err(self.no_way_down())
    }
}
