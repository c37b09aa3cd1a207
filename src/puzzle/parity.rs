//! Which boards can reach which.

use super::size::Size;

/// Whether moves can bring every tile home. `homes` has the home of the tile on each cell, the
/// blank included, and the blank is on `blank`.
///
/// A move is one swap and takes the blank one step, so the parities of the two must agree. On a
/// rectangle with both sides at least 2, that is also enough (Johnson and Story, 1879).
pub(super) fn is_solvable(size: Size, mut homes: Vec<u16>, blank: usize) -> bool {
    let steps = size.distance(blank, homes[blank].into());
    let mut swaps = 0;
    for cell in 0..homes.len() {
        while usize::from(homes[cell]) != cell {
            let home = homes[cell].into();
            homes.swap(cell, home);
            swaps += 1;
        }
    }
    swaps % 2 == steps % 2
}
