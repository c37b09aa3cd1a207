//! Lets the solvers of other processes search parcels of this one's long iterations.

use super::{equipment::Equipment, watch::TableWatch};
use crate::{
    control::{Budget, Control, Limits, Stop},
    error::{Detail, Error, ErrorKind, Result},
    machine::Kernel,
    pdb::placed,
    puzzle::{Board, Position},
    search::{
        Pruner,
        long::{Consignment, Receipt},
        tuned::{Means, Route},
    },
};

impl Equipment {
    /// Searches a parcel of another process's iteration, with its views.
    pub(super) fn fulfil(&self, consignment: &Consignment, control: &Control) -> Result<Receipt> {
        let goal: Board = consignment.goal.parse()?;
        let size = goal.size();
        let root = Position::from_tiles(size, consignment.tiles.clone(), consignment.home);
        let patterns = placed(&consignment.views, size, root.home);
        let memory = self.resources.memory() / self.resources.threads() as u64;
        TableWatch::over(&self.tables, control, |watch| {
            watch.begin();
            let views = self.tables.open(&patterns, &goal, control)?;
            let pruner = Pruner::after(size, consignment.pruning, consignment.last_nodes, memory);
            let route = Route::new(root.clone(), views, pruner)?;
            let is_outdated = || watch.has_seen_change();
            let account = self.ledger.open(memory);
            let _core = self.cores.occupy();
            let means = Means {
                budget: &Budget::new(control, Limits::NONE, account, &is_outdated).unreported(),
                cores: &self.cores,
                kernel: Kernel::best(),
                on_nodes: &|nodes| self.tables.count_nodes_with(nodes),
            };
            let searched = consignment.parcel.search(&route, None, means);
            searched.map_err(|stop| match stop {
                Stop::Memory => Error::new(ErrorKind::Limit, "the solutions exceed the memory"),
                _ => Detail::Cancelled.into(),
            })
        })
    }
}
