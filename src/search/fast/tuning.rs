//! The beam's weights, tuned on uniformly random square boards of five sizes.

use crate::puzzle::Size;

/// The effort that the widths below are for.
pub(crate) const DEFAULT_EFFORT: u8 = 5;
pub(crate) const MAX_EFFORT: u8 = 10;
pub(super) const MIN_WIDTH: usize = 2;

/// A board of this many cells or fewer gains little from a wide beam, and gets this part of it.
const TINY_CELLS: usize = 16;
const TINY_SCALE: f64 = 0.1;
/// The least part of its width that a board gets for being larger than the tuned one.
const LEAST_SCALE: f64 = 0.25;
/// A renewal of the potential visits every cell, so it comes once in as many moves as the board
/// has cells over this: on most boards, and on the largest.
const CELLS_PER_MOVE: usize = 20;
const MOST_CELLS_PER_MOVE: usize = 40;
/// On boards that are not stirred, it comes once in this many moves.
const SMALL_RENEWAL: usize = 8;

/// How one phase of the beam scores a board, in squared cells.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// How much more a tile counts when its home is farthest from the blank's.
    pub far: f64,
    /// What a misplaced tile costs besides its distance.
    pub misplaced: f64,
    /// The share of the tiles' pull on the blank that is cancelled.
    pub cancel: f64,
    /// What a cell costs each time the best path has been through it.
    pub heat: f64,
    /// Scales [`Tuning::company`].
    pub company: f64,
}

/// What two tiles side by side cost, by where the second's home is from the first's.
#[derive(Clone, Copy)]
pub(super) struct Company {
    /// Next in line, as it should be.
    in_order: f64,
    /// One further on.
    skipping: f64,
    /// Just before it.
    reversed: f64,
    /// Two to four before it.
    far_reversed: f64,
    /// In the next line to either side: one on, level, one back and two back.
    aside: [f64; 4],
}

impl Company {
    /// Each cost, after the lines aside and the cells onward that it is for.
    pub fn costs(self) -> Vec<(i32, i32, f64)> {
        let mut costs = vec![
            (0, 1, self.in_order),
            (0, 2, self.skipping),
            (0, -1, self.reversed),
        ];
        costs.extend((-4..=-2).map(|onward| (0, onward, self.far_reversed)));
        for (onward, cost) in [1, 0, -1, -2].into_iter().zip(self.aside) {
            costs.extend([(-1, onward, cost), (1, onward, cost)]);
        }
        costs
    }
}

/// When stirring ends.
#[derive(Clone, Copy)]
pub(super) struct Stir {
    /// When tiles are this far from home on average...
    pub until_distance: f64,
    /// ...or after this multiple of the Manhattan distance.
    pub most_moves: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempts {
    One,
    /// The transposed board is searched too.
    Two,
}

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// The side of the boards that it was tuned on.
    side: f64,
    /// The nodes kept of each depth.
    pub width: usize,
    pub attempts: Attempts,
    /// The moves after which the best path's first move becomes final.
    pub horizon: u32,
    /// The moves between renewals of the blank's potential.
    pub renewal: usize,
    pub stir: Option<Stir>,
    pub stirring: Weights,
    pub locking: Weights,
    pub company: Company,
    /// The weight of a move that the next stage is estimated to need.
    pub guide: f64,
    /// The least reward for a finished stage, in such moves.
    pub stage: i32,
}

const LOCKING: Weights = Weights {
    far: 0.0,
    misplaced: 0.0,
    cancel: 0.6,
    heat: 0.0,
    company: 1.0,
};
const STIRRING: Weights = Weights {
    far: 1.0,
    cancel: 1.0,
    ..LOCKING
};
const COMPANY: Company = Company {
    in_order: -0.86,
    skipping: -0.9,
    reversed: 11.0,
    far_reversed: 2.8,
    aside: [-1.4, -0.4, 1.6, 1.0],
};

const FOR_7X7: Tuning = Tuning {
    side: 7.0,
    width: 20_000,
    attempts: Attempts::Two,
    horizon: 63,
    renewal: SMALL_RENEWAL,
    stir: None,
    stirring: STIRRING,
    locking: Weights {
        far: 1.5,
        ..LOCKING
    },
    company: Company {
        reversed: 7.0,
        aside: [-1.0, -0.4, 1.2, 1.0],
        ..COMPANY
    },
    guide: 1.0,
    stage: 7,
};

const FOR_5X5: Tuning = Tuning {
    side: 5.0,
    width: 50_000,
    locking: Weights {
        far: 0.8,
        misplaced: 0.15,
        ..LOCKING
    },
    company: Company {
        in_order: -0.67,
        skipping: -0.2,
        reversed: 4.2,
        far_reversed: 2.1,
        aside: [-0.5, -0.4, 0.9, 0.9],
    },
    guide: 0.32,
    ..FOR_7X7
};

const FOR_10X10: Tuning = Tuning {
    side: 10.0,
    width: 7_500,
    stir: Some(Stir {
        until_distance: 3.5,
        most_moves: 2.0,
    }),
    stirring: Weights {
        cancel: 0.6,
        ..STIRRING
    },
    locking: Weights {
        far: 2.2,
        ..LOCKING
    },
    company: COMPANY,
    guide: 2.0,
    ..FOR_7X7
};

const FOR_20X20: Tuning = Tuning {
    side: 20.0,
    width: 700,
    stir: Some(Stir {
        until_distance: 2.0,
        most_moves: 2.0,
    }),
    stirring: Weights {
        far: 0.4,
        cancel: 0.95,
        heat: 0.7,
        company: 0.45,
        ..STIRRING
    },
    locking: Weights {
        far: 1.4,
        ..LOCKING
    },
    company: Company {
        reversed: 14.0,
        ..COMPANY
    },
    guide: 1.4,
    ..FOR_7X7
};

const FOR_100X100: Tuning = Tuning {
    side: 100.0,
    width: 48,
    attempts: Attempts::One,
    horizon: 32,
    stir: Some(Stir {
        until_distance: 2.5,
        most_moves: 1.6,
    }),
    stirring: Weights {
        heat: 25.0,
        company: 0.0,
        ..STIRRING
    },
    locking: Weights {
        misplaced: 0.15,
        cancel: 0.8,
        company: 0.0,
        ..LOCKING
    },
    guide: 3.0,
    stage: 8,
    ..FOR_7X7
};

impl Tuning {
    /// Each step of `effort` doubles the beam's width.
    pub fn new(size: Size, effort: u8) -> Tuning {
        let cells = size.cells();
        // Each tuning serves up to about halfway to the next.
        let mut tuning = match cells {
            ..=35 => FOR_5X5,
            36..=72 => FOR_7X7,
            73..=195 => Tuning {
                renewal: cells / CELLS_PER_MOVE,
                ..FOR_10X10
            },
            196..=2000 => Tuning {
                renewal: cells / CELLS_PER_MOVE,
                ..FOR_20X20
            },
            _ => Tuning {
                renewal: cells / MOST_CELLS_PER_MOVE,
                ..FOR_100X100
            },
        };
        // A solution's length grows as the cube of the side, so the width gives way for boards
        // above the tuned one.
        let ratio = tuning.side / (cells as f64).sqrt();
        let scale = match cells {
            ..=TINY_CELLS => TINY_SCALE,
            _ => (ratio * ratio * ratio).clamp(LEAST_SCALE, 1.0),
        };
        let at_default = (tuning.width as f64 * scale) as usize;
        tuning.width = ((at_default << effort) >> DEFAULT_EFFORT).max(MIN_WIDTH);
        tuning
    }
}
