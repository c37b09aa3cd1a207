//! Numbers as this crate's messages write them, for programs that word messages of their own.
//!
//! ```
//! use slidetile::units;
//!
//! assert_eq!(units::bytes(195_630_120), "196 MB");
//! assert_eq!(units::grouped(1_425_191_040), "1,425,191,040");
//! assert_eq!(units::counted(1, "move"), "1 move");
//! assert_eq!(units::counted(2_000, "move"), "2,000 moves");
//! ```

use thousands::Separable;

/// Bytes in decimal units, to at most three digits.
pub fn bytes(count: u64) -> String {
    const UNITS: [&str; 7] = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    /// The least values that take four digits, without a decimal and with one.
    const ROUNDS_TO_1000: f64 = 999.5;
    const ROUNDS_TO_100: f64 = 99.95;

    let mut value = count as f64;
    let mut unit = 0;
    while value >= ROUNDS_TO_1000 {
        value /= 1000.0;
        unit += 1;
    }
    let decimals = usize::from(unit > 0 && value < ROUNDS_TO_100);
    format!("{value:.decimals$} {}", UNITS[unit])
}

/// A count with commas between thousands.
pub fn grouped(count: u64) -> String {
    count.separate_with_commas()
}

/// A count and a noun whose plural ends in `s`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([0, 999, 1000].map(grouped), ["0", "999", "1,000"]);
        assert_eq!(
            [12, 1500, 999_700, u64::MAX].map(bytes),
            ["12 bytes", "1.5 kB", "1.0 MB", "18.4 EB"]
        );
    }
}
