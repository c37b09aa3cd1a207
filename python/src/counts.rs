//! The number of states at each distance.

use crate::{
    arrays::Pile,
    errors::Result,
    settings::{Keywords, goal_for},
    watch::{Layers, watched},
};
use pyo3::{prelude::*, types::PyDict};

/// It becomes the keywords of Python's `Distribution`.
#[derive(IntoPyObject)]
pub struct Counted {
    layers: Vec<u64>,
    complete: bool,
    total: u64,
    radius: Option<usize>,
    mean: Option<f64>,
    antipodes: Pile,
    metric: &'static str,
}

#[pyfunction]
pub fn count(
    size: &str,
    max_depth: Option<usize>,
    keywords: &Bound<PyDict>,
    listener: Py<PyAny>,
) -> Result<Counted> {
    let py = keywords.py();
    let keywords = Keywords(keywords);
    let goal = goal_for(size.parse()?, &keywords.for_reader()?)?;
    let options = keywords.for_count(max_depth)?;
    let found = watched(py, &listener, Layers::Counted, |control, _| {
        Ok(slidetile::distances(&goal, &options, control)?)
    })?;
    Ok(Counted {
        complete: found.complete,
        total: found.total(),
        radius: found.radius(),
        mean: found.mean(),
        antipodes: Pile::of(goal.size(), &found.antipodes),
        metric: found.metric.name(),
        layers: found.layers,
    })
}
