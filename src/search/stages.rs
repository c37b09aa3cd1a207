//! Short solutions for a partial goal, with no promise that they are shortest.
//!
//! Each tile gets a home of its own among its label's cells. That makes a whole goal, any solution
//! of which meets the partial one on its way. If few tiles matter, it is far shorter to place just
//! those, a few at a time. Each such stage is a greedy A* that leaves the earlier tiles at home.

use super::{astar, weight::Weight};
use crate::{
    control::{Budget, Stop},
    error::Result,
    heuristic::{Estimator, Manhattan},
    puzzle::{Labels, Move, Position, Size, Slide},
};
use std::{cmp::Reverse, collections::VecDeque};

/// The most nodes that a stage keeps.
const STAGE_NODES: usize = 300_000;

/// On a larger board, it would take too long to improve the tiles' homes.
const MAX_REMATCHED_CELLS: usize = 1024;

/// One way to place the tiles.
#[derive(Clone, Copy)]
struct Attempt {
    /// The least effort at which it is made.
    effort: u8,
    tiles_at_once: usize,
    /// The moves that each step of a tile is taken to need. It takes five in a straight line.
    step_moves: u32,
}

#[rustfmt::skip]
const ATTEMPTS: [Attempt; 6] = [
    Attempt { effort: 0, tiles_at_once: 1, step_moves: 5 },
    Attempt { effort: 1, tiles_at_once: 2, step_moves: 5 },
    Attempt { effort: 2, tiles_at_once: 3, step_moves: 5 },
    Attempt { effort: 3, tiles_at_once: 3, step_moves: 4 },
    Attempt { effort: 4, tiles_at_once: 4, step_moves: 4 },
    Attempt { effort: 5, tiles_at_once: 6, step_moves: 4 },
];

/// A whole goal that meets a partial one, as a solvable position. `start` must be solvable.
pub(crate) fn completed(start: &Position, labels: &Labels) -> Position {
    let size = start.size;
    // Each label's tiles and homes are matched in order: by rows, or by columns.
    let matched = |is_by_columns: bool| {
        let order = |cell: usize| (is_by_columns.then(|| size.locate(cell).1), cell);
        let all_but = |left_out| (0..size.cells()).filter(move |&cell| cell != left_out);
        let mut cells: Vec<usize> = all_but(start.blank).collect();
        let mut homes: Vec<usize> = all_but(labels.blank_home).collect();
        cells.sort_by_key(|&cell| (start.tiles[cell], order(cell)));
        homes.sort_by_key(|&home| (labels.of(home), order(home)));
        let mut tiles = vec![labels.blank_home as u16; size.cells()];
        for (&cell, home) in cells.iter().zip(homes) {
            tiles[cell] = home as u16;
        }
        if size.cells() <= MAX_REMATCHED_CELLS {
            let alike = cells.chunk_by(|&one, &other| start.tiles[one] == start.tiles[other]);
            alike.for_each(|cells| rematch(size, cells, &mut tiles));
        }
        let whole = Position::from_tiles(size, tiles.clone(), labels.blank_home);
        if whole.is_solvable() {
            return whole;
        }
        let are_alike = |two: &&[usize]| start.tiles[two[0]] == start.tiles[two[1]];
        if let Some(two) = cells.windows(2).rfind(are_alike) {
            tiles.swap(two[0], two[1]);
            return Position::from_tiles(size, tiles, labels.blank_home);
        }
        // No two tiles are alike, so the blank and the one tile of its label exchange their homes.
        let other_home = labels.of(labels.blank_home);
        tiles.swap(start.blank, whole.cells[other_home].into());
        Position::from_tiles(size, tiles, other_home)
    };
    std::cmp::min_by_key(matched(false), matched(true), Position::manhattan)
}

/// Exchanges the homes of two tiles on some `cells`, for as long as that brings them nearer. The
/// squares of the distances count, since many short ways are quicker to go than a few long ones.
fn rematch(size: Size, cells: &[usize], homes: &mut [u16]) {
    let cost = |cell: usize, home: u16| size.distance(cell, home.into()).pow(2);
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for (index, &one) in cells.iter().enumerate() {
            for &other in &cells[..index] {
                let exchanged = cost(one, homes[other]) + cost(other, homes[one]);
                if exchanged < cost(one, homes[one]) + cost(other, homes[other]) {
                    homes.swap(one, other);
                    has_improved = true;
                }
            }
        }
    }
}

/// Cuts off the `moves` that come after the goal is first met.
pub(crate) fn cut_short(start: &Position, labels: &Labels, moves: &mut Vec<Move>) {
    let mut position = start.clone();
    let is_off = |label: usize, cell: usize| usize::from(labels.of(cell) != label);
    let cells = (0..start.size.cells()).filter(|&cell| cell != start.blank);
    let mut misplaced: usize = cells
        .map(|cell| is_off(start.tiles[cell].into(), cell))
        .sum();
    let mut made = 0;
    while misplaced > 0 && made < moves.len() {
        let Slide { tile, from, to } = position.slide(moves[made]);
        misplaced = misplaced + is_off(tile, to) - is_off(tile, from);
        made += 1;
    }
    moves.truncate(made);
}

/// Adds a solution for each attempt of an `effort` that succeeds, until it is stopped. `whole` is
/// the [`completed`] start.
pub(crate) fn search(
    whole: &Position,
    labels: &Labels,
    effort: u8,
    budget: &Budget,
    solutions: &mut Vec<Vec<Move>>,
) -> Result<Option<Stop>> {
    let mut tiles = placing_order(labels);
    tiles.retain(|&tile| tile != whole.home);
    if labels.of(whole.home) != labels.background() {
        tiles.push(whole.home);
    }
    for &attempt in ATTEMPTS.iter().filter(|attempt| attempt.effort <= effort) {
        match place(whole.clone(), &tiles, attempt, budget)? {
            Ok(moves) => solutions.push(moves),
            // Later attempts take more nodes still.
            Err(Stop::OutOfReach | Stop::Memory) => break,
            Err(stop) => return Ok(Some(stop)),
        }
    }
    Ok(None)
}

/// The cells outside the background, the farthest from it first, so that none is walled in.
fn placing_order(labels: &Labels) -> Vec<usize> {
    let background = labels.background();
    let is_background = |&cell: &usize| labels.of(cell) == background;
    let (free, mut others): (Vec<usize>, Vec<usize>) =
        (0..labels.size.cells()).partition(is_background);
    let mut steps = vec![usize::MAX; labels.size.cells()];
    free.iter().for_each(|&cell| steps[cell] = 0);
    let mut queue = VecDeque::from(free);
    while let Some(cell) = queue.pop_front() {
        for (_, next) in labels.size.neighbours(cell) {
            if steps[next] == usize::MAX {
                steps[next] = steps[cell] + 1;
                queue.push_back(next);
            }
        }
    }
    others.sort_by_key(|&cell| Reverse(steps[cell]));
    others
}

/// The moves that bring some `tiles` home, in that order.
fn place(
    mut whole: Position,
    tiles: &[usize],
    attempt: Attempt,
    budget: &Budget,
) -> Result<Result<Vec<Move>, Stop>> {
    let manhattan = Manhattan::new(whole.size);
    let mut is_wanted = vec![false; whole.size.cells()];
    let mut moves = Vec::new();
    for newest in tiles.chunks(attempt.tiles_at_once) {
        newest.iter().for_each(|&tile| is_wanted[tile] = true);
        // The other tiles share one name, so that A* takes them for interchangeable.
        let is_other = |tile: usize| !is_wanted[tile] && tile != whole.home;
        let other = (0..is_wanted.len()).find(|&tile| is_other(tile));
        let name = |&tile: &u16| {
            other
                .filter(|_| is_other(tile.into()))
                .map_or(tile, |it| it as u16)
        };
        let names = whole.tiles.iter().map(name).collect();
        let start = Position::from_tiles(whole.size, names, whole.home);
        let stage = Stage {
            manhattan: &manhattan,
            is_wanted: &is_wanted,
            newest,
            step_moves: attempt.step_moves,
        };
        let mut found = astar::search(&start, &stage, Weight::ONE, STAGE_NODES, budget)?;
        if let Some(stop) = found.stop {
            return Ok(Err(stop));
        }
        for way in found.solutions.pop().unwrap_or_default() {
            whole.slide(way);
            moves.push(way);
        }
    }
    Ok(Ok(moves))
}

/// A guess of the moves that a stage needs: so many for each step of a tile, and those of the blank
/// to the nearest of the newest tiles that is not at home.
struct Stage<'a> {
    manhattan: &'a Manhattan,
    /// For each tile, whether it must be at home when the stage ends.
    is_wanted: &'a [bool],
    newest: &'a [usize],
    step_moves: u32,
}

#[derive(Clone, Copy)]
struct StageEstimate {
    /// The steps of the wanted tiles to their homes.
    steps: u32,
    moves: u32,
}

impl Stage<'_> {
    fn with_steps(&self, steps: u32, position: &Position) -> StageEstimate {
        let to_tile = |&tile: &usize| {
            let cell = usize::from(position.cells[tile]);
            // If the blank itself is wanted at home, that is where it must go.
            let target = if tile == position.home { tile } else { cell };
            (cell != tile).then(|| self.manhattan.distance(position.blank, target))
        };
        let approach = self.newest.iter().filter_map(to_tile).min().unwrap_or(0);
        let moves = steps * self.step_moves + approach;
        StageEstimate { steps, moves }
    }
}

impl Estimator for Stage<'_> {
    type State = StageEstimate;

    fn start(&self, position: &Position) -> Result<StageEstimate> {
        let wanted = position
            .placements()
            .filter(|&(tile, _)| self.is_wanted[tile]);
        let steps = wanted.map(|(tile, cell)| self.manhattan.distance(tile, cell));
        Ok(self.with_steps(steps.sum(), position))
    }

    fn after(&self, state: StageEstimate, position: &Position, slide: Slide) -> StageEstimate {
        let steps = match self.is_wanted[slide.tile] {
            true => self.manhattan.after(state.steps, position, slide),
            false => state.steps,
        };
        self.with_steps(steps, position)
    }

    fn value(state: StageEstimate) -> u64 {
        state.moves.into()
    }

    fn is_admissible(&self) -> bool {
        false
    }
}
