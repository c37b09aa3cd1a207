//! The puzzle itself: sizes, boards, goals, moves, solvability and scrambles.

mod board;
mod cost;
mod goal;
mod goal_set;
mod labels;
mod metric;
mod moves;
mod notation;
mod position;
mod scramble;
mod size;
mod symmetry;

pub use board::{Board, Tile};
pub(crate) use cost::greatest_common_divisor;
pub use cost::{Amount, Cost};
pub use goal::Goal;
pub(crate) use goal_set::ANY_TILE;
pub use goal_set::GoalSet;
pub(crate) use labels::Labels;
pub use metric::Metric;
pub use moves::Move;
pub use notation::{MoveStyle, Notation};
pub(crate) use position::{Position, Slide, mix};
pub use scramble::Scrambler;
pub use size::{Cell, Size};
pub(crate) use symmetry::Symmetry;
