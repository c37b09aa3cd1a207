//! Picks, from a catalogue, the views and the direction that make one board's search cheapest.

/// Some views of one direction, in the order of their look-up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub direction: usize,
    pub views: Vec<usize>,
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
    mut cost: impl FnMut(&Choice, u64) -> Result<u64, E>,
) -> Result<Choice, E> {
    let mut best = (cost(&current, u64::MAX)?, current);
    let mut singles = Vec::new();
    for (direction, &count) in counts.iter().enumerate() {
        for choice in (0..count).map(|view| Choice {
            direction,
            views: vec![view],
        }) {
            let measured = cost(&choice, best.0.saturating_mul(HANDICAP))?;
            if measured < best.0 {
                best = (measured, choice.clone());
            }
            singles.push((measured, choice));
        }
    }
    singles.sort_by_key(|single| single.0);
    for mut leader in singles.into_iter().take(FINALISTS) {
        while leader.1.views.len() < most_views && leader.0 <= best.0.saturating_mul(HANDICAP) {
            let Choice { direction, views } = leader.1.clone();
            for view in (0..counts[direction]).filter(|view| !views.contains(view)) {
                let choice = Choice {
                    direction,
                    views: [&views[..], &[view]].concat(),
                };
                let measured = cost(&choice, leader.0)?;
                if measured < leader.0 {
                    leader = (measured, choice);
                }
            }
            if leader.0 < best.0 {
                best = leader.clone();
            }
            if leader.1.views.len() == views.len() {
                break;
            }
        }
    }
    Ok(best.1)
}
