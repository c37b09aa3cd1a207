//! What a move costs, and exact sums of costs.

use super::{board::Board, metric::Metric, moves::Move, size::Size};
use crate::{
    choice,
    error::{Detail, Error, Result, excerpt},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, ops::Add, str::FromStr};

/// The cost of moving a tile.
///
/// ```
/// use slidetile::{Board, Cost, Move};
///
/// let board: Board = "1 2 3/4 0 5/7 8 6".parse()?;
/// let moves = [Move::Right, Move::Down];
/// assert_eq!(Cost::Heavy.of(&board, &moves)?.to_string(), "11");
/// assert_eq!(Cost::Inverse.of(&board, &moves)?.fraction(), (11, 30));
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Cost {
    /// A move costs one, so that a solution's cost is its length.
    #[default]
    Unit,
    /// A move costs the tile's number.
    Heavy,
    /// A move costs one over the tile's number. Boards may have up to 25 cells.
    Inverse,
}

/// With more cells, the common denominator of the inverse costs would be too large.
const MAX_INVERSE_CELLS: usize = 25;

pub(crate) const fn greatest_common_divisor(mut one: u64, mut other: u64) -> u64 {
    while other > 0 {
        (one, other) = (other, one % other);
    }
    one
}

/// The least common multiple of the tiles' numbers, on a board of so many `cells`.
const fn common_multiple(cells: usize) -> u64 {
    let mut multiple = 1;
    let mut number = 2;
    while number < cells as u64 {
        multiple *= number / greatest_common_divisor(multiple, number);
        number += 1;
    }
    multiple
}

impl Cost {
    /// Every kind of cost.
    pub const ALL: &[Cost] = &[Self::Unit, Self::Heavy, Self::Inverse];

    /// The name in options and results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The total cost of some `moves` from a `board`.
    pub fn of(self, board: &Board, moves: &[Move]) -> Result<Amount> {
        self.check_suits(board.size())?;
        board.play(moves)?;
        Ok(self.amount(board.size(), self.parts_of(board, moves)))
    }

    /// The total cost of some legal `moves`. With unit costs, the total is their length in a `metric`.
    pub fn in_metric(self, metric: Metric, board: &Board, moves: &[Move]) -> Result<Amount> {
        match self {
            Cost::Unit => Ok(metric.length(moves).into()),
            _ => self.of(board, moves),
        }
    }

    /// The number of *parts* in a cost of one, on a board of a `size`. Searches count costs in whole
    /// parts. The number is 1 unless the costs are inverse.
    pub fn denominator(self, size: Size) -> u64 {
        match self {
            Cost::Inverse => common_multiple(size.cells().min(MAX_INVERSE_CELLS)),
            _ => 1,
        }
    }

    /// The cost that so many [`parts`](Self::denominator) come to, on a board of a `size`.
    pub fn amount(self, size: Size, parts: usize) -> Amount {
        Amount::of_parts(parts, self.denominator(size))
    }

    /// For each tile's number, the parts that its move costs.
    pub(crate) fn parts_by_number(self, size: Size) -> Vec<u64> {
        let denominator = self.denominator(size);
        let of_number = |number: u64| match self {
            Cost::Unit => 1,
            Cost::Heavy => number,
            Cost::Inverse => denominator / number.max(1),
        };
        (0..size.cells() as u64).map(of_number).collect()
    }

    /// The parts that some legal `moves` cost.
    pub(crate) fn parts_of(self, board: &Board, moves: &[Move]) -> usize {
        if self == Cost::Unit {
            return moves.len();
        }
        let by_number = self.parts_by_number(board.size());
        let mut board = board.clone();
        let of_move = |&way: &Move| {
            let entered = board.blank().index();
            board.slide(way);
            by_number[board.tiles()[entered].number()] as usize
        };
        moves.iter().map(of_move).sum()
    }

    /// Fails if a board of this `size` cannot have it.
    pub(crate) fn check_suits(self, size: Size) -> Result<()> {
        if self != Cost::Inverse || size.cells() <= MAX_INVERSE_CELLS {
            return Ok(());
        }
        Err(Error::input(format!(
            "the cost inverse is for boards of up to {MAX_INVERSE_CELLS} cells, and a {size} has more"
        )))
    }

    /// An error that names a `feature`, unless this is the unit cost.
    pub(crate) fn admit(self, feature: impl fmt::Display) -> Result<()> {
        if self == Cost::Unit {
            return Ok(());
        }
        let feature = feature.to_string();
        let cost = self.name();
        Err(Detail::UnitCostOnly { feature, cost }.into())
    }
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Cost> {
        choice::parse("cost", Cost::ALL, text)
    }
}

/// A number of moves or a cost, held exactly. It prints as a whole number if it is one, and otherwise
/// as a decimal that parses back to the very same amount.
///
/// ```
/// use slidetile::Amount;
///
/// let third: Amount = "0.3333333333333333".parse()?;
/// assert_eq!(third.fraction(), (1, 3));
/// assert_eq!(third + third + third, Amount::from(1));
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount {
    whole: u64,
    /// The rest, which is below the denominator.
    numerator: u64,
}

impl Amount {
    /// Every inverse cost is a multiple of one over this.
    const DENOMINATOR: u64 = common_multiple(MAX_INVERSE_CELLS);
    /// Below this, a float holds every whole number exactly.
    const MAX_FLOAT: f64 = 1e15;

    pub(crate) fn of_parts(parts: usize, denominator: u64) -> Amount {
        Amount {
            whole: parts as u64 / denominator,
            numerator: parts as u64 % denominator * (Amount::DENOMINATOR / denominator),
        }
    }

    /// The nearest amount to a `number`, unless that is negative or far too large.
    pub fn from_f64(number: f64) -> Option<Amount> {
        let number = Some(number).filter(|it| (0.0..Amount::MAX_FLOAT).contains(it))?;
        let rest = (number.fract() * Amount::DENOMINATOR as f64).round() as usize;
        Some(Amount::from(number as usize) + Amount::of_parts(rest, Amount::DENOMINATOR))
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        let (numerator, denominator) = self.fraction();
        numerator as f64 / denominator as f64
    }

    /// The whole number that it is, if it is one.
    pub fn whole(self) -> Option<usize> {
        (self.numerator == 0).then_some(self.whole as usize)
    }

    /// The numerator and the denominator, in lowest terms.
    pub fn fraction(self) -> (u128, u64) {
        let divisor = greatest_common_divisor(Amount::DENOMINATOR, self.numerator);
        let denominator = Amount::DENOMINATOR / divisor;
        let of_whole = u128::from(self.whole) * u128::from(denominator);
        (of_whole + u128::from(self.numerator / divisor), denominator)
    }

    /// How much it exceeds `other`. That is 0 if it does not.
    #[must_use]
    pub fn saturating_sub(self, other: Amount) -> Amount {
        if self <= other {
            return Amount::default();
        }
        let borrowed = u64::from(self.numerator < other.numerator);
        Amount {
            whole: self.whole - other.whole - borrowed,
            numerator: self.numerator + borrowed * Amount::DENOMINATOR - other.numerator,
        }
    }
}

impl From<usize> for Amount {
    fn from(whole: usize) -> Amount {
        Amount::of_parts(whole, 1)
    }
}

impl Add for Amount {
    type Output = Amount;

    fn add(self, other: Amount) -> Amount {
        let rest = Amount::of_parts(
            (self.numerator + other.numerator) as usize,
            Amount::DENOMINATOR,
        );
        Amount {
            whole: self
                .whole
                .saturating_add(other.whole)
                .saturating_add(rest.whole),
            ..rest
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.whole() {
            Some(whole) => whole.fmt(f),
            None => self.to_f64().fmt(f),
        }
    }
}

impl fmt::Debug for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Amount> {
        let amount = text.trim().parse().ok().and_then(Amount::from_f64);
        amount.ok_or_else(|| Error::input(format!("{} is not a number from 0 up", excerpt(text))))
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(whole) => whole.serialize(to),
            None => self.to_f64().serialize(to),
        }
    }
}

impl<'a> Deserialize<'a> for Amount {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Amount, D::Error> {
        let amount = Amount::from_f64(f64::deserialize(from)?);
        amount.ok_or_else(|| de::Error::custom("an amount is a number from 0 up"))
    }
}
