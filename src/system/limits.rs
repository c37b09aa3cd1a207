//! The limits that a system may set on a process.

/// The bytes that `ulimit` allows this process.
#[derive(Default)]
pub(crate) struct ProcessLimits {
    pub address_space: Option<u64>,
    pub data_segment: Option<u64>,
}
