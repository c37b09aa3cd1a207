//! Numbers as people read them.

/// Bytes in decimal units: `196 MB`.
pub fn bytes(count: u64) -> String {
    let (mut value, mut unit) = (count as f64, 0);
    while value >= 999.5 && unit < 6 {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    let decimals = usize::from(unit > 0 && value < 99.95);
    format!(
        "{value:.decimals$} {}",
        ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"][unit]
    )
}

/// A count with commas between thousands.
pub fn grouped(count: u64) -> String {
    let mut text = count.to_string();
    for place in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// A count and its noun: `1 move`, `2 moves`.
pub fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(
            [0, 999, 1000, 1_425_191_040].map(grouped),
            ["0", "999", "1,000", "1,425,191,040"]
        );
        assert_eq!(
            [12, 1500, 195_630_120].map(bytes),
            ["12 bytes", "1.5 kB", "196 MB"]
        );
        assert_eq!(
            [counted(1, "move"), counted(2, "move")],
            ["1 move", "2 moves"]
        );
    }
}
