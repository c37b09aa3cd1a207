//! Estimates of the moves left. All but a custom one are admissible: none ever exceeds the true
//! distance.

mod costs;
mod custom;
mod estimator;
mod linear_conflict;
mod named;
mod partial;
mod plane;
mod simple;
#[cfg(test)]
pub(crate) mod tests;
mod views;

pub(crate) use costs::{
    CostTables, CostView, MAX_COST_PARTS, MAX_COST_VIEWS, WeightedDistance, costs_by_home,
};
pub use custom::CustomHeuristic;
pub(crate) use custom::{CustomEstimator, EstimateBatch};
pub(crate) use estimator::Estimator;
pub(crate) use linear_conflict::LinearConflict;
pub use named::Heuristic;
pub(crate) use partial::{LabelDistance, MAX_KEYS, PartialEstimator, TileMeasure};
pub(crate) use plane::PlaneGroups;
pub(crate) use simple::{Manhattan, Misplaced};
pub(crate) use views::{Part, PartState, PendingState, View, Views};
