//! Times and large counts, in few letters.

use slidetile::units;

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
const YEAR: f64 = 365.25 * DAY;

/// An expected time: `31 s`, `8 minutes`, `2.5 hours`.
pub fn roughly(seconds: f64) -> String {
    if seconds < 2.0 * MINUTE {
        format!("{seconds:.0} s")
    } else if seconds < 2.0 * HOUR {
        format!("{:.0} minutes", seconds / MINUTE)
    } else if seconds < 2.0 * DAY {
        format!("{:.1} hours", seconds / HOUR)
    } else if seconds < 2.0 * YEAR {
        format!("{:.0} days", seconds / DAY)
    } else {
        format!("{} years", units::grouped((seconds / YEAR).round() as u64))
    }
}

/// A time that may be far below a second: `250 µs`, `1.5 ms`, `12 s`, `8 minutes`.
pub fn duration(seconds: f64) -> String {
    /// The least part of a unit that the next smaller unit would round to 1000.
    const NEARLY_ONE: f64 = 0.9995;
    /// Under this, tenths are shown too.
    const TWO_DIGITS: f64 = 10.0;

    if seconds >= TWO_DIGITS {
        return roughly(seconds);
    }
    let units = [(1.0, "s"), (1e3, "ms")];
    let mut scaled = units
        .into_iter()
        .map(|(a_second, unit)| (seconds * a_second, unit));
    let (value, unit) = scaled
        .find(|&(value, _)| value >= NEARLY_ONE)
        .unwrap_or((seconds * 1e6, "µs"));
    let rounded = if value < TWO_DIGITS {
        (value * 10.0).round() / 10.0
    } else {
        value.round()
    };
    format!("{rounded} {unit}")
}

/// A count to three digits: `980`, `1.5k`, `20.4M`.
pub fn short(count: f64) -> String {
    const PREFIXES: [&str; 6] = ["", "k", "M", "G", "T", "P"];
    const DIGITS: usize = 3;

    let rounded = to_digits(count, DIGITS);
    let is_within = |&prefix: &usize| rounded >= 1000f64.powi(prefix as i32);
    let prefix = (1..PREFIXES.len()).rfind(is_within).unwrap_or(0);
    let scaled = to_digits(rounded / 1000f64.powi(prefix as i32), DIGITS);
    format!("{scaled}{}", PREFIXES[prefix])
}

/// A value, rounded to so many significant `digits`.
pub fn to_digits(value: f64, digits: usize) -> f64 {
    let text = format!("{value:.*e}", digits - 1);
    text.parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_the_unit_that_suits_them() {
        assert_eq!(
            [0.0, 980.0, 1500.0, 999_700.0, 20.44e6].map(short),
            ["0", "980", "1.5k", "1M", "20.4M"]
        );
        assert_eq!(
            [25e-5, 0.0015, 0.9999, 12.3, 480.0].map(duration),
            ["250 µs", "1.5 ms", "1 s", "12 s", "8 minutes"]
        );
    }
}
