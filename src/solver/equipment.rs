//! What all the searches of one solver share.

use super::{options::Options, tables::Tables};
use crate::{
    control::{Ledger, Limits},
    error::{Error, Result},
    machine::{Cores, Pool, Resources},
};
use std::{sync::OnceLock, time::Duration};

pub(super) struct Equipment {
    pub options: Options,
    pub resources: Resources,
    pub tables: Tables,
    pub cores: Cores,
    pub ledger: Ledger,
    #[cfg(feature = "mpi")]
    pub market: crate::search::long::Market,
    pool: OnceLock<Result<Pool>>,
}

impl Equipment {
    pub fn new(options: Options) -> Result<Equipment> {
        let resources = Resources::new(options.threads, options.memory)?;
        Ok(Equipment {
            tables: Tables::new(&options, resources),
            cores: Cores::new(resources.threads()),
            ledger: Ledger::new(resources.memory()),
            #[cfg(feature = "mpi")]
            market: Default::default(),
            pool: OnceLock::new(),
            options,
            resources,
        })
    }

    pub fn limits(&self) -> Limits {
        Limits {
            nodes: self.options.node_limit.unwrap_or(u64::MAX),
            time: self.options.time_limit.unwrap_or(Duration::MAX),
            ..Limits::NONE
        }
    }

    /// The threads of breadth-first search, which start when it first runs.
    pub fn pool(&self) -> Result<&Pool> {
        let pool = self
            .pool
            .get_or_init(|| Pool::new(self.resources.threads()));
        pool.as_ref().map_err(Error::clone)
    }
}
