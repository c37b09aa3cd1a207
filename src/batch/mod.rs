//! Many boards at once.
//!
//! [`Solver::solve_all`](crate::Solver::solve_all) and [`solve_each`](crate::Solver::solve_each)
//! give outcomes. A [`Batch`] goes from instances to result rows, in a stream or in a file that can
//! be resumed.
//!
//! Each thread solves one board at a time, with an equal share of the memory. Threads that have no
//! board left help with a hard one.

mod checkpoints;
mod outcomes;
mod output;
mod portion;
mod resume;
mod rows;
mod schedule;
mod style;

pub use output::Output;
pub use portion::Portion;
pub use resume::LimitedRows;
pub use rows::Batch;
#[cfg(feature = "mpi")]
pub(crate) use rows::RunningBatch;
pub use schedule::Order;
pub(crate) use schedule::{Schedule, Waiting};
pub use style::{RowStyle, Wording};
