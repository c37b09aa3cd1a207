//! What a dense count's layers are likely to be like, from those of the boards that have been
//! counted.
//!
//! Early layers are nearly empty and late ones nearly full, and both pack into almost nothing. In
//! between, a layer's packed size follows a bell curve, and so does the work of making it.

use crate::puzzle::{Metric, Size};

/// The depth of the layer that packs worst, as a share of the radius, in each metric.
const SINGLE_TILE_WIDEST: f64 = 0.59;
const MULTI_TILE_WIDEST: f64 = 0.65;
/// The standard deviation of the packed sizes' curve, as a share of the radius.
const SIZE_SPREAD: f64 = 0.09;
/// The same for the work.
const WORK_SPREAD: f64 = 0.13;
/// The share of the packed size that zstd leaves.
pub(super) const ZSTD_SHARE: f64 = 0.6;
/// The log odds of the work that is done follow those of the states that are reached, along a line
/// with this slope and this height.
const WORK_SLOPE: f64 = 0.57;
const WORK_LEAD: f64 = 0.4;

/// What is known of a board whose count takes long enough to plan.
#[derive(Clone, Copy, Debug)]
struct Precedent {
    /// The shorter, and the longer.
    sides: [usize; 2],
    /// From a corner, as published.
    radius: usize,
    /// The share of a layer that it packs into, at the widest.
    packing: f64,
}

/// The packing is measured, but for sixteen cells, where it carries on the others' trend.
#[rustfmt::skip]
const SINGLE_TILE_PRECEDENTS: [Precedent; 6] = [
    Precedent { sides: [2, 6], radius: 80, packing: 0.60 },
    Precedent { sides: [3, 4], radius: 53, packing: 0.87 },
    Precedent { sides: [2, 7], radius: 108, packing: 0.46 },
    Precedent { sides: [3, 5], radius: 84, packing: 0.64 },
    Precedent { sides: [2, 8], radius: 140, packing: 0.37 },
    Precedent { sides: [4, 4], radius: 80, packing: 0.72 },
];

/// The packing is measured up to fourteen cells, and the 2x6's radius. The rest of the packing, and
/// the 2x8's radius, carry on the trend.
#[rustfmt::skip]
const MULTI_TILE_PRECEDENTS: [Precedent; 6] = [
    Precedent { sides: [2, 6], radius: 41, packing: 1.01 },
    Precedent { sides: [3, 4], radius: 33, packing: 1.01 },
    Precedent { sides: [2, 7], radius: 52, packing: 0.97 },
    Precedent { sides: [3, 5], radius: 44, packing: 0.98 },
    Precedent { sides: [2, 8], radius: 64, packing: 0.93 },
    Precedent { sides: [4, 4], radius: 43, packing: 0.98 },
];

/// The layers of one count, each as shares of a layer that is not packed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook {
    radius: usize,
    packing: f64,
    /// As a share of the radius.
    widest_depth: f64,
    last_depth: usize,
}

impl Outlook {
    pub fn new(size: Size, metric: Metric, max_depth: Option<usize>) -> Outlook {
        let longer = size.longer_side();
        let sides = [size.cells() / longer, longer];
        let (precedents, widest_depth) = match metric {
            Metric::SingleTile => (SINGLE_TILE_PRECEDENTS, SINGLE_TILE_WIDEST),
            Metric::MultiTile => (MULTI_TILE_PRECEDENTS, MULTI_TILE_WIDEST),
        };
        let known = precedents.into_iter().find(|known| known.sides == sides);
        let radius = known.map_or(size.cells() * longer, |known| known.radius);
        Outlook {
            radius,
            packing: known.map_or(1.0, |known| known.packing),
            widest_depth,
            last_depth: max_depth.map_or(radius, |depth| depth.min(radius)),
        }
    }

    /// The layers that are to be made.
    pub fn layers(self) -> u64 {
        self.last_depth as u64
    }

    /// For each layer, the height of a bell curve that is 1 at the widest.
    fn bell(self, spread: f64) -> impl Iterator<Item = f64> {
        (0..=self.last_depth).map(move |depth| {
            let deviations = (depth as f64 / self.radius as f64 - self.widest_depth) / spread;
            (-deviations.powi(2) / 2.0).exp()
        })
    }

    pub fn packed_sizes(self) -> impl Iterator<Item = f64> {
        self.bell(SIZE_SPREAD)
            .map(move |height| height * self.packing)
    }

    pub fn widest(self) -> f64 {
        self.packed_sizes().fold(0.0, f64::max)
    }

    /// The work of all the layers, as so many of the widest.
    pub fn work(self) -> f64 {
        self.bell(WORK_SPREAD).sum()
    }
}

/// The share of a whole count's work that is done when it has reached a share of the states.
pub(super) fn work_done(reached: f64) -> f64 {
    let log_odds = (reached / (1.0 - reached)).ln();
    1.0 / (1.0 + (-WORK_SLOPE * log_odds - WORK_LEAD).exp())
}
