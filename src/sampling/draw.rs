//! Picks the way to draw.

use super::{ascent, layer, rejection, request::DrawRequest};
use crate::{
    control::Control,
    distances::{DistanceOptions, corner_radius, distances},
    error::{Error, ErrorKind, Result, SingleTileFeature},
    puzzle::{Board, GoalSet, Metric},
    solver::Solver,
    units,
};

// A change to any of the next three changes the boards of some seeds.

/// The layers that are counted, to judge the size of later ones by.
const COUNTED_DEPTH: usize = 12;
/// A layer is listed unless it may have more tiles than this, on all its boards together.
const MAX_LISTED_TILES: f64 = 1.6e9;
/// Random boards are filtered only if the layer may have this share of them.
const MIN_ACCEPTED_SHARE: f64 = 1e-6;

/// A board with a side of this length and at most `NARROW_CELLS` cells has many duplicate paths to
/// each state of a deep layer. A breadth-first search is then quicker than a depth-first one.
const NARROW_SIDE: usize = 2;
const NARROW_CELLS: usize = 16;

/// Plain reduction takes each tile fewer steps than the board has rows and columns, and spends
/// fewer moves than this on a step. That includes the blank's way to the tile.
const MAX_MOVES_PER_STEP: usize = 8;
/// The memory of a board besides its tiles, while it is drawn.
const BOARD_OVERHEAD: usize = 64;

/// The boards that [`Solver::boards_at`] has drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DistanceSample {
    /// The boards. Each needs exactly the distance.
    pub boards: Vec<Board>,
    /// Whether every board at that distance was as likely as any other.
    pub uniform: bool,
}

impl Solver {
    /// Draws `count` boards whose optimal length is exactly `distance`. A `seed` gives the same
    /// boards on every platform, whatever the solver's tables and threads, and a larger count
    /// extends the list. The options must ask for an optimal search; their limits on nodes and time
    /// do not apply.
    ///
    /// It is an error if no board is that far, or if none can be found.
    ///
    /// ```
    /// use slidetile::{Control, Goal, Options, Solver};
    ///
    /// let goal = Goal::Last.board("3x3".parse()?)?;
    /// let solver = Solver::new(Options::default())?;
    /// let sample = solver.boards_at(&goal, 20, 7, 5, &Control::new())?;
    /// assert!(sample.uniform);
    /// assert_eq!(solver.solve(&sample.boards[4], &goal, &Control::new())?.lower_bound, 20);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn boards_at(
        &self,
        goal: impl Into<GoalSet>,
        distance: usize,
        seed: u64,
        count: usize,
        control: &Control,
    ) -> Result<DistanceSample> {
        let goal = goal.into();
        let goal = goal.whole_for("a scramble of an exact distance")?;
        self.options()
            .metric
            .admit(SingleTileFeature::ExactDistance)?;
        self.options()
            .cost
            .admit(SingleTileFeature::ExactDistance)?;
        self.options().check_is_exact()?;
        check_is_possible(goal, distance)?;
        let board_bytes = size_of_val(goal.tiles()) + BOARD_OVERHEAD;
        let memory = self.resources().memory();
        let Some(spare_memory) = memory.checked_sub(count.saturating_mul(board_bytes) as u64)
        else {
            let boards = units::counted(count as u64, "board");
            let fault = format!("{boards} do not fit in {}", units::bytes(memory));
            return Err(Error::new(ErrorKind::Limit, fault));
        };
        let request = DrawRequest {
            solver: self,
            goal,
            distance,
            seed,
            count: count.max(1),
            spare_memory,
            control,
        };
        let mut sample = match uniformly(&request)? {
            Some(boards) => DistanceSample {
                boards,
                uniform: true,
            },
            None => DistanceSample {
                boards: ascent::draw(&request)?,
                uniform: false,
            },
        };
        sample.boards.truncate(count);
        Ok(sample)
    }
}

/// Refuses a distance that no board can have. On the smallest boards, listing the layer says more.
fn check_is_possible(goal: &Board, distance: usize) -> Result<()> {
    let size = goal.size();
    let (rows, columns) = (size.rows(), size.columns());
    let (row, column) = size.locate(goal.blank().index());
    let steps_to_corner = row.min(rows - 1 - row) + column.min(columns - 1 - column);
    let farthest = match corner_radius(size, Metric::SingleTile) {
        Some(radius) => radius + steps_to_corner,
        None => size.cells() * (rows + columns) * MAX_MOVES_PER_STEP,
    };
    if distance <= farthest || size.cells() <= layer::WHOLE_CELLS {
        return Ok(());
    }
    Err(Error::input(format!(
        "no {size} board is {distance} moves from this goal: none is farther than {farthest}"
    )))
}

fn uniformly(request: &DrawRequest) -> Result<Option<Vec<Board>>> {
    let size = request.goal.size();
    let cells = size.cells();
    if cells <= layer::WHOLE_CELLS {
        return layer::draw_breadth_first(request).map(Some);
    }
    let states = likely_states(request)?;
    if states * cells as f64 <= MAX_LISTED_TILES {
        let is_narrow = size.rows().min(size.columns()) == NARROW_SIDE && cells <= NARROW_CELLS;
        let boards = if is_narrow {
            layer::draw_breadth_first(request)?
        } else {
            layer::draw_depth_first(request, states as u64)?
        };
        return Ok(Some(boards));
    }
    let all_states: f64 = (3..=cells).map(|factor| factor as f64).product();
    if states >= all_states * MIN_ACCEPTED_SHARE {
        return rejection::draw(request);
    }
    Ok(None)
}

/// The size of the layer, if layers go on growing as the first ones do. They grow less and less.
fn likely_states(request: &DrawRequest) -> Result<f64> {
    let options = DistanceOptions {
        max_depth: Some(request.distance.min(COUNTED_DEPTH)),
        threads: Some(1),
        ..DistanceOptions::default()
    };
    let layers = distances(request.goal, &options, &request.control.silent())?.layers;
    let steps = request.distance.saturating_sub(COUNTED_DEPTH);
    let mut states = layers[layers.len() - 1] as f64;
    if steps > 0 {
        // Odd and even layers grow by turns more and less.
        let growth = (states / layers[layers.len() - 3] as f64).sqrt();
        // Unlike a power, a product is rounded alike everywhere.
        let finite = std::iter::successors(Some(states), |states| Some(states * growth));
        let finite = finite.take_while(|states| states.is_finite());
        states = finite.take(steps.saturating_add(1)).fold(states, f64::max);
    }
    Ok(states)
}
