//! The speed of a count or of a table's build, for the progress line.

/// One command may build many tables, so each subject is timed from its own first layer.
#[derive(Default)]
pub struct Pace {
    subject: String,
    first_seconds: f64,
}

impl Pace {
    /// The states a second of a subject that has `reached` so many, `seconds` into the command.
    /// Its first layer has no speed.
    pub fn speed(&mut self, subject: &str, reached: u64, seconds: f64) -> Option<f64> {
        if self.subject != subject {
            self.subject = subject.to_owned();
            self.first_seconds = seconds;
        }
        let spent = seconds - self.first_seconds;
        (spent > 0.0).then(|| reached as f64 / spent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_table_is_not_charged_for_the_earlier_ones() {
        let mut pace = Pace::default();
        assert_eq!(pace.speed("first", 1, 1.0), None);
        assert_eq!(pace.speed("first", 800, 3.0), Some(400.0));
        assert_eq!(pace.speed("second", 1, 100.0), None);
        assert_eq!(pace.speed("second", 800, 102.0), Some(400.0));
    }
}
