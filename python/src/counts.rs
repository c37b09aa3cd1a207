//! The states at each distance from a goal: their number, or the states themselves.

use crate::{
    arrays::BoardArray,
    errors::Result,
    job::{Job, Worker},
    reading::Reading,
    settings::Keywords,
};
use pyo3::{prelude::*, types::PyDict};

/// A chunk has no more tiles than this, on all its boards together.
const CHUNK_TILES: usize = 1 << 24;

/// The keywords of Python's `Distribution`.
#[derive(IntoPyObject)]
struct Distribution {
    layers: Vec<u64>,
    complete: bool,
    total: u64,
    radius: Option<usize>,
    mean: Option<f64>,
    antipodes: BoardArray,
    metric: &'static str,
}

#[pyfunction]
pub fn count(size: &str, max_depth: Option<usize>, keywords: &Bound<PyDict>) -> Result<Job> {
    let goal = Reading::new(keywords)?.goal(size.parse()?)?;
    let options = Keywords(keywords).for_count(max_depth)?;
    Job::start(move |worker| {
        let found = slidetile::distances(&goal, &options, &worker.counting_layers())?;
        Ok(Distribution {
            complete: found.complete,
            total: found.total(),
            radius: found.radius(),
            mean: found.mean(),
            antipodes: BoardArray::of(goal.size(), &found.antipodes),
            metric: found.metric.name(),
            layers: found.layers,
        })
    })
}

/// Each result is a distance, and a chunk of the boards at that distance.
#[pyfunction]
pub fn list_layers(size: &str, max_depth: Option<usize>, keywords: &Bound<PyDict>) -> Result<Job> {
    let goal = Reading::new(keywords)?.goal(size.parse()?)?;
    let options = Keywords(keywords).for_count(max_depth)?;
    let size = goal.size();
    Job::stream(move |worker| {
        let mut chunk = BoardArray::new(size);
        let mut chunk_distance = 0;
        let all = 0..=usize::MAX;
        slidetile::list_states(&goal, all, &options, &worker.control, |distance, board| {
            if distance != chunk_distance || (chunk.count() + 1) * size.cells() > CHUNK_TILES {
                let full = std::mem::replace(&mut chunk, BoardArray::new(size));
                send_chunk(worker, chunk_distance, full)?;
                chunk_distance = distance;
            }
            chunk.push(board);
            Ok(())
        })?;
        Ok(send_chunk(worker, chunk_distance, chunk)?)
    })
}

fn send_chunk(worker: &Worker, distance: usize, boards: BoardArray) -> slidetile::Result<()> {
    worker.add_done(boards.count());
    worker.send((distance, boards))
}
