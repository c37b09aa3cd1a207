//! Counts and batches across the ranks of an MPI job, with the feature `mpi`.

mod follow;
mod lead;
mod protocol;
mod world;

pub use world::Cluster;
