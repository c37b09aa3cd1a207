//! Picks, from a catalogue, the views and the direction that make one board's search cheapest.

use super::problem::Direction;

/// Some views of one direction, in the order of their look-up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub direction: Direction,
    pub views: Vec<usize>,
}

/// A choice, and its cost.
#[derive(Clone)]
struct Priced {
    choice: Choice,
    cost: u64,
}

/// The single views that get a partner tried.
const FINALISTS: usize = 2;
/// A single view is measured up to this multiple of the best cost so far, since a partner may make
/// up for that.
const HANDICAP: u64 = 3;

/// Improves on `current` greedily: in each direction the best single views, then whatever further
/// view helps most. `counts` gives each direction's number of views. `cost` measures a choice, and
/// may give up past the limit that it is given.
pub(super) fn improve<E>(
    current: Choice,
    counts: &[usize],
    most_views: usize,
    mut cost: impl FnMut(&Choice, Option<u64>) -> Result<u64, E>,
) -> Result<Choice, E> {
    let mut price = |choice: Choice, limit| {
        let cost = cost(&choice, limit)?;
        Ok(Priced { choice, cost })
    };
    let mut best = price(current, None)?;

    let mut singles = Vec::new();
    for (direction, &count) in Direction::BOTH.into_iter().zip(counts) {
        for view in 0..count {
            let views = vec![view];
            let single = price(Choice { direction, views }, Some(best.cost * HANDICAP))?;
            best.give_way_to(&single);
            singles.push(single);
        }
    }
    singles.sort_by_key(|single| single.cost);

    for mut leader in singles.into_iter().take(FINALISTS) {
        while leader.choice.views.len() < most_views && leader.cost <= best.cost * HANDICAP {
            let base = leader.choice.clone();
            let count = counts[base.direction as usize];
            for view in (0..count).filter(|view| !base.views.contains(view)) {
                let mut larger = base.clone();
                larger.views.push(view);
                leader.give_way_to(&price(larger, Some(leader.cost))?);
            }
            best.give_way_to(&leader);
            if leader.choice == base {
                break;
            }
        }
    }
    Ok(best.choice)
}

impl Priced {
    /// Becomes `other`, if that is cheaper.
    fn give_way_to(&mut self, other: &Priced) {
        if other.cost < self.cost {
            self.clone_from(other);
        }
    }
}
