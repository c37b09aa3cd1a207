//! The beam's settings, tuned on uniformly random boards of five sizes.
//!
//! They go with the fitted weights of pairs. A fit may move a cost from single tiles to pairs,
//! which is all the same to the free beam but not to this one.

use crate::{puzzle::Size, search::beam::width_schedule::relative_length};

/// At the default effort, the width is this much work over the board's [`relative_length`]. That
/// takes about half a second.
const USUAL_WORK: usize = 4_200_000;
/// But where that leaves less than a fair width, more work is done, up to a few seconds' worth.
const FAIR_WIDTH: usize = 38;
const MAX_WORK: usize = 76_000_000;
const MIN_WIDTH: usize = 10;
/// Up to this size, the tuning for the 4x30 does best on broad boards too.
const MAX_MIDDLING_CELLS: usize = 3600;
/// A larger board has one attempt.
const MAX_CELLS_FOR_TWO: usize = 2000;

/// How one phase of the beam scores a board, in squared cells.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// How much more a tile counts when its home is farthest from the blank's.
    pub far: f64,
    /// The factor on the fitted weights of pairs.
    pub pairs: f64,
    /// The share of the tiles' pull on the blank that is cancelled. With too little, the blank
    /// stays in one end of a thin board; above 1, it is drawn to where there is most to do.
    pub cancel: f64,
}

/// The phase in which nothing is locked.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub weights: Weights,
    /// The cost of a cell for each time the best path has been through it, for each cell of the
    /// board's longer side.
    pub revisit_cost: f64,
    /// The phase ends when tiles are this far from home on average...
    pub until_distance: f64,
    /// ...or after this multiple of the Manhattan distance.
    pub most_moves: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum Attempts {
    One,
    /// The transposed board is searched too.
    Two,
}

impl Attempts {
    pub fn on(size: Size) -> Attempts {
        match size.cells() {
            ..=MAX_CELLS_FOR_TWO => Attempts::Two,
            _ => Attempts::One,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// The moves after which the best path's first move becomes final.
    pub horizon: u32,
    /// A renewal of the blank's potential visits every cell, so it comes once in as many moves as
    /// the board has cells over this.
    cells_per_move: usize,
    /// The sweeps of each renewal but the first.
    pub sweeps: usize,
    pub approach: Approach,
    pub locking: Weights,
    /// The weight of a move that the next stage is estimated to need.
    pub guide: f64,
    /// The least reward for a finished stage, in such moves.
    pub stage: i32,
}

const FOR_10X10: Tuning = Tuning {
    horizon: 63,
    cells_per_move: 25,
    sweeps: 10,
    approach: Approach {
        weights: Weights {
            far: 0.6,
            pairs: 2.25,
            cancel: 0.87,
        },
        revisit_cost: 0.025,
        until_distance: 2.5,
        most_moves: 2.0,
    },
    locking: Weights {
        far: 2.5,
        pairs: 8.0,
        cancel: 0.92,
    },
    guide: 2.1,
    stage: 5,
};

const FOR_20X20: Tuning = Tuning {
    cells_per_move: 16,
    approach: Approach {
        weights: Weights {
            far: 0.1,
            pairs: 2.0,
            cancel: 0.87,
        },
        revisit_cost: 0.0125,
        until_distance: 1.2,
        most_moves: 2.0,
    },
    locking: Weights {
        far: 0.6,
        pairs: 4.5,
        cancel: 0.92,
    },
    guide: 1.25,
    stage: 3,
    ..FOR_10X10
};

const FOR_100X100: Tuning = Tuning {
    horizon: 40,
    cells_per_move: 20,
    sweeps: 30,
    approach: Approach {
        weights: Weights {
            far: 0.7,
            pairs: 0.0,
            cancel: 1.0,
        },
        revisit_cost: 0.32,
        until_distance: 3.5,
        most_moves: 2.0,
    },
    locking: Weights {
        far: 0.0,
        pairs: 3.0,
        cancel: 1.0,
    },
    guide: 2.0,
    stage: 8,
};

const FOR_4X30: Tuning = Tuning {
    approach: Approach {
        weights: Weights {
            far: 0.3,
            pairs: 4.0,
            cancel: 1.06,
        },
        revisit_cost: 0.05,
        until_distance: 1.7,
        most_moves: 6.0,
    },
    locking: Weights {
        far: 0.2,
        pairs: 3.5,
        cancel: 0.7,
    },
    guide: 1.5,
    stage: 4,
    ..FOR_10X10
};

const FOR_3X100: Tuning = Tuning {
    horizon: 40,
    cells_per_move: 16,
    sweeps: 30,
    approach: Approach {
        weights: Weights {
            far: 0.2,
            pairs: 0.0,
            cancel: 1.2,
        },
        revisit_cost: 0.2,
        until_distance: 3.5,
        most_moves: 3.5,
    },
    locking: Weights {
        far: 0.7,
        pairs: 3.0,
        cancel: 1.0,
    },
    guide: 2.0,
    stage: 13,
};

/// The width at the default effort.
pub(in super::super) fn default_width(size: Size) -> usize {
    let fair = (MAX_WORK / relative_length(size)).clamp(MIN_WIDTH, FAIR_WIDTH);
    fair.max(USUAL_WORK / relative_length(size))
}

impl Tuning {
    pub fn new(size: Size) -> Tuning {
        let longer = size.longer_side();
        let shorter = size.cells() / longer;
        // Each tuning serves the longer sides, and the ratios of the sides, on which it does best.
        match (longer, longer / shorter) {
            (..=17, 1) => FOR_10X10,
            (..=24, 1) => FOR_20X20,
            (..=80, _) if size.cells() <= MAX_MIDDLING_CELLS => FOR_4X30,
            (_, ..=2) => FOR_100X100,
            _ => FOR_3X100,
        }
    }

    /// The moves between renewals of the blank's potential.
    pub fn renewal(&self, size: Size) -> usize {
        size.cells().div_ceil(self.cells_per_move)
    }
}
