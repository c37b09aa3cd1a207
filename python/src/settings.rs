//! Keywords as the library's options.

use crate::errors::{Raised, Result};
use pyo3::{prelude::*, types::PyDict};
use slidetile::{
    DistanceOptions, MoveStyle, Options, Partition, batch::RowStyle, pdb::TableFolder,
};
use std::{path::PathBuf, str::FromStr, time::Duration};

/// Keywords whose names are all known.
pub struct Keywords<'a, 'py>(pub &'a Bound<'py, PyDict>);

impl<'py> Keywords<'_, 'py> {
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> Result<Option<T>> {
        let Some(value) = self.0.get_item(name)? else {
            return Ok(None);
        };
        let unsuited = |error: T::Error| {
            let cause = Into::<PyErr>::into(error).into_value(value.py());
            Raised::input(format!("{name} cannot be {value:?}: {cause}"))
        };
        value.extract().map(Some).map_err(unsuited)
    }

    fn is_set(&self, name: &str) -> Result<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub fn parsed<T: FromStr<Err = slidetile::Error>>(&self, name: &str) -> Result<Option<T>> {
        let text: Option<String> = self.get(name)?;
        Ok(text.map(|text| text.parse()).transpose()?)
    }

    pub fn for_solver(&self) -> Result<Options> {
        let mut options = Options::default();
        options.algorithm = self.parsed("algorithm")?.unwrap_or_default();
        options.metric = self.parsed("metric")?.unwrap_or_default();
        options.cost = self.parsed("cost")?.unwrap_or_default();
        options.heuristic = self.parsed("heuristic")?;
        let partition = self.get::<String>("partition")?;
        options.partition = partition
            .as_deref()
            .map(Partition::named_or_read)
            .transpose()?;
        let standard = || TableFolder::standard().map(|folder| folder.path().into());
        options.tables = self.get::<PathBuf>("tables")?.or_else(standard);
        options.build_tables = !self.is_set("no_build")?;
        options.mirror = !self.is_set("no_mirror")?;
        options.prune_duplicates = self.prunes_duplicates()?;
        options.threads = self.get("threads")?;
        options.memory = self.memory()?;
        options.time_limit = self.time_limit()?;
        options.node_limit = self.get("node_limit")?;
        options.all = self.is_set("all")?;
        options.best_moves = self.is_set("best_moves")?;
        options.answer_when_stopped = true;
        options.optimal = self.is_set("optimal")?;
        options.weight = self.get("weight")?.unwrap_or(options.weight);
        options.effort = self.get("effort")?.unwrap_or(options.effort);
        Ok(options)
    }

    pub fn for_rows(&self) -> Result<RowStyle> {
        let mut style = RowStyle::default();
        style.notation = self.parsed::<MoveStyle>("notation")?.unwrap_or_default();
        style.names_metric = true;
        style.names_cost = true;
        style.compact = self.is_set("compact")?;
        Ok(style)
    }

    pub fn for_count(&self, max_depth: Option<usize>) -> Result<DistanceOptions> {
        let mut options = DistanceOptions::default();
        options.max_depth = max_depth;
        options.metric = self.parsed("metric")?.unwrap_or_default();
        options.dir = self.get("dir")?;
        options.threads = self.get("threads")?;
        options.memory = self.memory()?;
        Ok(options)
    }

    fn prunes_duplicates(&self) -> Result<bool> {
        match self.get::<String>("prune")?.as_deref() {
            None | Some("duplicates") => Ok(true),
            Some("parent") => Ok(false),
            Some(other) => Err(Raised::input(format!(
                "prune cannot be {other:?}: give \"duplicates\" or \"parent\""
            ))),
        }
    }

    fn memory(&self) -> Result<Option<u64>> {
        let parse = |text: String| {
            let parsed = parse_size::Config::new().with_binary().parse_size(&text);
            let fault = format!("memory cannot be {text}: give bytes, or a size such as \"16G\"");
            parsed.map_err(|_| Raised::input(fault))
        };
        self.get("memory")?.map(parse).transpose()
    }

    fn time_limit(&self) -> Result<Option<Duration>> {
        let convert = |seconds: f64| {
            let fault = format!("time_limit cannot be {seconds}: give seconds, 0 or more");
            Duration::try_from_secs_f64(seconds).map_err(|_| Raised::input(fault))
        };
        self.get("time_limit")?.map(convert).transpose()
    }
}
