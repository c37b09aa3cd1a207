//! Counts a board's first layers by a method that shares nothing with the library, to confirm
//! figures that nobody has published. It follows every path of the blank from a corner that never
//! turns straight back, sorts the boards that they come to, and counts each at its shortest path.
//!
//! ```sh
//! cargo run --release --example plain_layers 6 6 23
//! ```

use rayon::slice::ParallelSliceMut;

const TILE_BITS: usize = 6;
const TILE_MASK: u64 = (1 << TILE_BITS) - 1;
const TILES_PER_WORD: usize = 10;
const MAX_CELLS: usize = 39;
/// A path's length goes where a fortieth tile would, which is last in the order of sorting.
const LENGTH_PLACE: usize = MAX_CELLS;

/// The tile on each cell, the first highest, and then a length.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Record([u64; 4]);

impl Record {
    fn shift(place: usize) -> usize {
        TILE_BITS * (TILES_PER_WORD - 1 - place % TILES_PER_WORD)
    }

    fn get(&self, place: usize) -> usize {
        ((self.0[place / TILES_PER_WORD] >> Record::shift(place)) & TILE_MASK) as usize
    }

    fn with(mut self, place: usize, value: usize) -> Record {
        let word = &mut self.0[place / TILES_PER_WORD];
        *word &= !(TILE_MASK << Record::shift(place));
        *word |= (value as u64) << Record::shift(place);
        self
    }
}

/// The paths that end with the blank on one cell.
struct Walk<'a> {
    neighbours: &'a [Vec<usize>],
    /// From each cell to that one.
    steps: Vec<usize>,
    longest: usize,
    ends: Vec<Record>,
}

impl Walk<'_> {
    fn go_on(&mut self, board: Record, blank: usize, came_from: Option<usize>, length: usize) {
        if self.steps[blank] == 0 {
            self.ends.push(board.with(LENGTH_PLACE, length));
        }
        for &cell in &self.neighbours[blank] {
            if Some(cell) != came_from && length + self.steps[cell] < self.longest {
                let next = board.with(blank, board.get(cell)).with(cell, 0);
                self.go_on(next, cell, Some(blank), length + 1);
            }
        }
    }
}

fn count(rows: usize, columns: usize, longest: usize) -> Vec<u64> {
    let cells = 0..rows * columns;
    let steps = |one: usize, other: usize| {
        (one / columns).abs_diff(other / columns) + (one % columns).abs_diff(other % columns)
    };
    let beside = |cell| {
        cells
            .clone()
            .filter(|&other| steps(cell, other) == 1)
            .collect()
    };
    let neighbours: Vec<Vec<usize>> = cells.clone().map(beside).collect();
    let goal = cells
        .clone()
        .fold(Record::default(), |goal, cell| goal.with(cell, cell));

    let mut layers = vec![0; longest + 1];
    for last_cell in cells.clone() {
        let mut walk = Walk {
            neighbours: &neighbours,
            steps: cells.clone().map(|cell| steps(cell, last_cell)).collect(),
            longest,
            ends: Vec::new(),
        };
        walk.go_on(goal, 0, None, 0);
        walk.ends.par_sort_unstable();
        walk.ends.dedup_by_key(|end| end.with(LENGTH_PLACE, 0));
        for end in walk.ends {
            layers[end.get(LENGTH_PLACE)] += 1;
        }
    }
    layers
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers = std::env::args().skip(1).map(|word| word.parse::<u8>());
    let numbers = numbers.map(|number| number.map(usize::from));
    let [rows, columns, depth] = numbers.collect::<Result<Vec<_>, _>>()?[..] else {
        return Err("give the rows, the columns and the last depth".into());
    };
    if rows * columns > MAX_CELLS || depth > TILE_MASK as usize {
        return Err(format!("the most is {MAX_CELLS} cells, and depth {TILE_MASK}").into());
    }
    println!("depth,states");
    for (depth, states) in count(rows, columns, depth).into_iter().enumerate() {
        println!("{depth},{states}");
    }
    Ok(())
}
