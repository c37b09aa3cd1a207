//! What a solver offers to the other processes of a cluster: its long iterations, and its help with
//! theirs.

use super::{api::Solver, change_detector::ChangeDetector};
use crate::{
    control::{Budget, Control, Limits, Stop},
    error::{Detail, Error, ErrorKind, Result},
    heuristic::Heuristic,
    machine::lock,
    pdb::placed,
    puzzle::{GoalSet, Position},
    search::{
        Pruner,
        ida::{
            DescribedViews, Direction, Subtrees, TreeDescription, UnitResult, ViewHomes, WorkQueue,
            WorkUnit,
            partial::PartialSubtrees,
            simd::{BothEnds, SimdTree},
        },
    },
};
use std::sync::Arc;

/// The entries of the transposition table for one work unit of a partial goal.
const UNIT_TRANSPOSITIONS: u64 = 1 << 22;

impl Solver {
    /// Says that other processes on this host use the same tables, so that all keep to one copy.
    pub(crate) fn share_tables(&self) {
        self.0.tables.share();
    }

    /// Gives `listener` the queue of each long iteration from now on, and the goal of its board.
    pub(crate) fn on_split(&self, listener: impl Fn(&Arc<WorkQueue>, &GoalSet) + Send + 'static) {
        *lock(&self.0.on_split) = Some(Box::new(listener));
    }

    /// Searches a work unit of another process's iteration.
    pub(crate) fn search_unit(
        &self,
        unit: &WorkUnit,
        tree: &TreeDescription,
        goal: &GoalSet,
        control: &Control,
    ) -> Result<UnitResult> {
        let shared = &self.0;
        ChangeDetector::over(&shared.tables, control, |detector| {
            detector.begin();
            let tree = self.rebuild(tree.clone(), goal, control)?;
            let is_outdated = || detector.has_seen_change();
            let share = shared.shared_memory.open(self.memory_per_thread());
            let budget = Budget::new(control, Limits::NONE, share, &is_outdated).unreported();
            let _core = shared.cores.occupy();
            let result = shared.with_context(&budget, |context| unit.search(&*tree, context));
            result.map_err(|stop| match stop {
                Stop::Memory => Error::new(ErrorKind::Limit, "the solutions exceed the memory"),
                _ => Detail::Cancelled.into(),
            })
        })
    }

    fn rebuild(
        &self,
        description: TreeDescription,
        goal: &GoalSet,
        control: &Control,
    ) -> Result<Box<dyn Subtrees>> {
        let tables = &self.0.tables;
        let size = goal.size();
        match description {
            TreeDescription::Simd {
                tiles,
                home,
                views,
                pruning,
                previous_nodes,
            } => {
                let start = Position::from_tiles(size, tiles, home);
                let open = |direction: Direction, views: &[ViewHomes]| {
                    let home = direction.root_for(&start).home;
                    tables.open(&placed(views, size, home), goal.example(), control)
                };
                let pruner = Pruner::after(size, pruning, previous_nodes, self.memory_per_thread());
                match views {
                    DescribedViews::OneEnd(direction, views) => {
                        let root = direction.root_for(&start);
                        let views = open(direction, &views)?;
                        Ok(Box::new(SimdTree::new(direction, &root, views, pruner)?))
                    }
                    DescribedViews::BothEnds { division, bound } => {
                        let views = [
                            open(Direction::Forward, &division.views[0])?,
                            open(Direction::Backward, &division.views[1])?,
                        ];
                        let tree = BothEnds::new(&start, &views, pruner, bound, division.middle)?;
                        Ok(Box::new(tree.with_threshold(division.threshold)))
                    }
                }
            }
            TreeDescription::MultiTile { tiles, home } => {
                let start = Position::from_tiles(size, tiles, home);
                let tree = tables.multi_tile_tree(&start, goal.example(), control)?;
                Ok(Box::new(tree))
            }
            TreeDescription::Partial { tiles, home } => {
                let start = Position::from_tiles(size, tiles, home);
                let options = self.options();
                let heuristic = options.heuristic.unwrap_or(Heuristic::Pdb);
                let estimator = self.partial_estimator(goal, heuristic, control)?;
                let mut tree =
                    PartialSubtrees::new(&start, Arc::new(estimator), options.pruning())?;
                if options.prune_duplicates {
                    tree.make_room(UNIT_TRANSPOSITIONS)?;
                }
                Ok(Box::new(tree))
            }
        }
    }
}
