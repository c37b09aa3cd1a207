//! A layer in memory and in files.

pub(super) mod chunk;
pub(super) mod files;
pub(super) mod fill;
pub(super) mod indexed_file;
pub(super) mod inputs;
pub(super) mod layer;
pub(super) mod manifest;
pub(super) mod rank_state;
pub(super) mod shard_builder;
pub(super) mod shard_file;
