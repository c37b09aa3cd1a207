//! A part of an input, for spreading one batch over separate runs.

use crate::error::{Error, Result};
use std::{fmt, str::FromStr};

/// Every Nth board of an input, from the Ith. It parses from, and prints as, `I/N`.
///
/// ```
/// use slidetile::batch::Portion;
///
/// let second_of_three: Portion = "2/3".parse()?;
/// let positions: Vec<u64> = (1..=9).filter(|&at| second_of_three.holds(at)).collect();
/// assert_eq!(positions, [2, 5, 8]);
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portion {
    first: u64,
    step: u64,
}

fn malformed() -> Error {
    Error::input("write I/N, with I from 1 to N")
}

impl Portion {
    /// The whole input.
    pub const WHOLE: Portion = Portion { first: 1, step: 1 };

    /// Every `step`th board from the `first`, which is from 1 to `step`.
    pub fn new(first: u64, step: u64) -> Result<Portion> {
        if !(1..=step).contains(&first) {
            return Err(malformed());
        }
        Ok(Portion { first, step })
    }

    /// Whether it has the board at `position`, counting from 1.
    pub fn holds(self, position: u64) -> bool {
        position >= self.first && (position - self.first).is_multiple_of(self.step)
    }
}

impl FromStr for Portion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Portion> {
        let number = |text: &str| text.trim().parse().map_err(|_| malformed());
        let (first, step) = text.split_once('/').ok_or_else(malformed)?;
        Portion::new(number(first)?, number(step)?)
    }
}

impl fmt::Display for Portion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.first, self.step)
    }
}
