//! The beam's weights, tuned on uniformly random square boards.

use crate::puzzle::Size;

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
    /// Scales [`Tuning::neighbours`].
    pub neighbours: f64,
}

/// What two tiles side by side cost, by where the second's home is from the first's.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbours {
    /// Next in line, as it should be.
    pub right: f64,
    /// One further on.
    pub skipping: f64,
    /// Just before it.
    pub reversed: f64,
    /// Two to four before it.
    pub far_reversed: f64,
    /// In the next line to either side: one on, level, one back and two back.
    pub aside: [f64; 4],
}

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub width: usize,
    /// Whether the transposed board is searched too.
    pub twice: bool,
    /// The moves after which the best path's first move becomes final.
    pub horizon: u32,
    /// The moves between renewals of the blank's potential.
    pub renewal: usize,
    /// Stirring ends when tiles are this far from home on average, or after this multiple of the Manhattan distance.
    pub stir_until: (f64, f64),
    pub stirring: Weights,
    pub locking: Weights,
    pub neighbours: Neighbours,
    /// The weight of a move that the next stage is estimated to need.
    pub guide: f64,
    /// The least reward for a finished stage, in such moves.
    pub stage: i32,
}

/// The effort that the widths below are for.
pub(crate) const DEFAULT_EFFORT: u8 = 5;
pub(crate) const MAX_EFFORT: u8 = 10;

impl Tuning {
    /// Each step of `effort` doubles the beam's width.
    pub fn new(size: Size, effort: u8) -> Tuning {
        let neighbours = Neighbours {
            right: -0.86,
            skipping: -0.9,
            reversed: 11.0,
            far_reversed: 2.8,
            aside: [-1.4, -0.4, 1.6, 1.0],
        };
        let locking = Weights {
            far: 0.0,
            misplaced: 0.0,
            cancel: 0.6,
            heat: 0.0,
            neighbours: 1.0,
        };
        let stirring = Weights {
            far: 1.0,
            cancel: 1.0,
            ..locking
        };
        let renewal = (size.cells() / 20).max(8);
        let base = Tuning {
            width: 0,
            twice: true,
            horizon: 63,
            renewal,
            stir_until: (0.0, 0.0),
            stirring,
            locking,
            neighbours,
            guide: 1.0,
            stage: 7,
        };
        let (side, tuned) = match size.cells() {
            ..=35 => {
                let aside = [-0.5, -0.4, 0.9, 0.9];
                let neighbours = Neighbours {
                    right: -0.67,
                    skipping: -0.2,
                    reversed: 4.2,
                    far_reversed: 2.1,
                    aside,
                };
                let locking = Weights {
                    far: 0.8,
                    misplaced: 0.15,
                    ..locking
                };
                (
                    5.0,
                    Tuning {
                        width: 50_000,
                        locking,
                        neighbours,
                        guide: 0.32,
                        ..base
                    },
                )
            }
            36..=72 => {
                let neighbours = Neighbours {
                    reversed: 7.0,
                    aside: [-1.0, -0.4, 1.2, 1.0],
                    ..neighbours
                };
                (
                    7.0,
                    Tuning {
                        width: 20_000,
                        locking: Weights {
                            far: 1.5,
                            ..locking
                        },
                        neighbours,
                        ..base
                    },
                )
            }
            73..=195 => {
                let (stirring, locking) = (
                    Weights {
                        cancel: 0.6,
                        ..stirring
                    },
                    Weights {
                        far: 2.2,
                        ..locking
                    },
                );
                (
                    10.0,
                    Tuning {
                        width: 7_500,
                        renewal: size.cells() / 20,
                        stir_until: (3.5, 2.0),
                        stirring,
                        locking,
                        guide: 2.0,
                        ..base
                    },
                )
            }
            196..=2000 => {
                let stirring = Weights {
                    far: 0.4,
                    cancel: 0.95,
                    heat: 0.7,
                    neighbours: 0.45,
                    ..stirring
                };
                let (locking, neighbours) = (
                    Weights {
                        far: 1.4,
                        ..locking
                    },
                    Neighbours {
                        reversed: 14.0,
                        ..neighbours
                    },
                );
                (
                    20.0,
                    Tuning {
                        width: 700,
                        stir_until: (2.0, 2.0),
                        stirring,
                        locking,
                        neighbours,
                        guide: 1.4,
                        ..base
                    },
                )
            }
            _ => {
                let stirring = Weights {
                    heat: 25.0,
                    neighbours: 0.0,
                    ..stirring
                };
                let locking = Weights {
                    misplaced: 0.15,
                    cancel: 0.8,
                    neighbours: 0.0,
                    ..locking
                };
                let (renewal, stir_until) = (size.cells() / 40, (2.5, 1.6));
                (
                    100.0,
                    Tuning {
                        width: 48,
                        twice: false,
                        horizon: 32,
                        renewal,
                        stir_until,
                        stirring,
                        locking,
                        guide: 3.0,
                        stage: 8,
                        ..base
                    },
                )
            }
        };
        // A solution's length grows as the cube of the side, so the width gives way for boards above the tuned one.
        let ratio = side / (size.cells() as f64).sqrt();
        let scale = if size.cells() <= 16 {
            0.1
        } else {
            (ratio * ratio * ratio).clamp(0.25, 1.0)
        };
        Tuning {
            width: (((tuned.width as f64 * scale) as usize) << effort >> DEFAULT_EFFORT).max(2),
            ..tuned
        }
    }
}
