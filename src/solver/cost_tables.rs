//! Chooses the tables for a goal whose tiles have costs.

use super::options::Options;
use crate::{
    error::{Error, Result},
    heuristic::{MAX_COST_PARTS, MAX_COST_VIEWS, costs_by_home},
    pdb::{Mirror, Placed, groups_for_costs, weighted},
    puzzle::Board,
    rank::MAX_CELLS,
};

/// The patterns of one view, each with the cost that its entry of 1 stands for.
pub(super) type WeightedPatterns = Vec<(Placed, u64)>;

/// The patterns of each view for a `goal`: those of a named partition, or else the default ones.
pub(super) fn views(
    options: &Options,
    goal: &Board,
    mirror: Mirror,
) -> Result<Vec<WeightedPatterns>> {
    let size = goal.size();
    let home = goal.blank().index();
    if size.cells() > MAX_CELLS {
        options
            .cost
            .admit(format!("above {MAX_CELLS} cells, the heuristic pdb"))?;
    }
    let costs = costs_by_home(options.cost, goal);
    let mut groups: Vec<Vec<u32>> = match options.own_partition() {
        Some(partition) => {
            let views = partition.fit(size, home, mirror)?.into_iter();
            views
                .map(|view| view.iter().map(|it| it.cells).collect())
                .collect()
        }
        None => groups_for_costs(size, home, &costs).into(),
    };
    groups.dedup();
    groups.truncate(if mirror == Mirror::Used {
        MAX_COST_VIEWS
    } else {
        1
    });
    while groups.iter().map(Vec::len).sum::<usize>() > MAX_COST_PARTS {
        groups.pop();
    }
    if groups.is_empty() {
        let fault = format!("with tile costs, a partition has at most {MAX_COST_PARTS} patterns");
        return Err(Error::input(fault));
    }
    let pattern = |cells| weighted(size, cells, home, &costs);
    let view = |sets: Vec<u32>| sets.into_iter().map(pattern).collect();
    groups.into_iter().map(view).collect()
}
