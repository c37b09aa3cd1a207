//! The iterations of one process that others may take parcels of.

use super::{
    super::pruner::Pruning,
    dispatch::{Dispatch, Parcel, Receipt},
};
use crate::{heuristic::View, machine::lock, puzzle::Board};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

/// An iteration after one of fewer nodes is over before another process has opened its tables.
const NODES_BEFORE_SHARING: u64 = 2_000_000;

/// A parcel, with all that it takes to make its route.
#[derive(Serialize, Deserialize)]
pub(crate) struct Consignment {
    /// What its receipt is handed in with.
    pub lot: u64,
    /// The board's own, whichever the direction.
    pub goal: String,
    /// The root.
    pub tiles: Vec<u16>,
    pub home: usize,
    /// The home cells of each view's patterns.
    pub views: Vec<Vec<u32>>,
    pub pruning: Pruning,
    /// Those of the iteration before, which decide on the pruner.
    pub last_nodes: u64,
    pub parcel: Parcel,
}

/// An iteration on offer. It is gone once its own search has done with it.
struct Lot {
    dispatch: Weak<Dispatch>,
    goal: String,
    pruning: Pruning,
}

#[derive(Default)]
pub(crate) struct Market {
    lots: Mutex<BTreeMap<u64, Lot>>,
    next_lot: AtomicU64,
}

impl Market {
    pub fn offer(&self, dispatch: &Arc<Dispatch>, goal: &Board, pruning: Pruning) {
        if dispatch.last_nodes < NODES_BEFORE_SHARING {
            return;
        }
        let lot = Lot {
            dispatch: Arc::downgrade(dispatch),
            goal: goal.to_string(),
            pruning,
        };
        let mut lots = lock(&self.lots);
        lots.retain(|_, lot| lot.dispatch.strong_count() > 0);
        lots.insert(self.next_lot.fetch_add(1, Relaxed), lot);
    }

    pub fn is_empty(&self) -> bool {
        let lots = lock(&self.lots);
        lots.values().all(|lot| lot.dispatch.strong_count() == 0)
    }

    /// A parcel for one thread, from the oldest iteration that has any.
    pub fn take(&self) -> Option<Consignment> {
        lock(&self.lots).iter().find_map(|(&number, lot)| {
            let dispatch = lot.dispatch.upgrade()?;
            let route = &dispatch.route;
            let homes = |view: &View| view.homes().collect();
            Some(Consignment {
                parcel: dispatch.take(1)?,
                lot: number,
                goal: lot.goal.clone(),
                tiles: route.root.tiles.clone(),
                home: route.root.home,
                views: route.views.iter().map(homes).collect(),
                pruning: lot.pruning,
                last_nodes: dispatch.last_nodes,
            })
        })
    }

    /// A receipt for an iteration that is over is dropped.
    pub fn hand_in(&self, lot: u64, receipt: Receipt) {
        let lots = lock(&self.lots);
        if let Some(dispatch) = lots.get(&lot).and_then(|lot| lot.dispatch.upgrade()) {
            dispatch.hand_in(receipt);
        }
    }
}
