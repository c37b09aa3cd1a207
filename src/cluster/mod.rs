//! Counts, batches and long searches across the ranks of an MPI job, with the feature `mpi`.

mod follow;
mod lead;
mod open_iterations;
mod protocol;
mod world;

pub use world::Cluster;
