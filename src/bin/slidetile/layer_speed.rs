//! The speed of a count or of a table's build, for the progress line.

/// One command may build many tables, so each subject is timed from its own first layer.
#[derive(Default)]
pub struct LayerSpeed {
    subject: String,
    first_seconds: f64,
    first_reached: u64,
}

impl LayerSpeed {
    /// Times a subject from here on.
    pub fn start(&mut self, subject: &str, reached: u64, seconds: f64) {
        *self = LayerSpeed {
            subject: subject.to_owned(),
            first_seconds: seconds,
            first_reached: reached,
        };
    }

    /// The states a second of a subject that has `reached` so many, `seconds` into the command.
    /// Its first layer has no speed.
    pub fn speed(&mut self, subject: &str, reached: u64, seconds: f64) -> Option<f64> {
        if self.subject != subject {
            self.start(subject, reached, seconds);
        }
        let spent = seconds - self.first_seconds;
        (spent > 0.0).then(|| reached.saturating_sub(self.first_reached) as f64 / spent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_table_is_not_charged_for_the_earlier_ones() {
        let mut layer_speed = LayerSpeed::default();
        assert_eq!(layer_speed.speed("first", 1, 1.0), None);
        assert_eq!(layer_speed.speed("first", 801, 3.0), Some(400.0));
        assert_eq!(layer_speed.speed("second", 1, 100.0), None);
        assert_eq!(layer_speed.speed("second", 801, 102.0), Some(400.0));
    }

    #[test]
    fn a_resumed_count_is_not_credited_with_its_checkpoint() {
        let mut layer_speed = LayerSpeed::default();
        layer_speed.start("count", 5000, 1.0);
        assert_eq!(layer_speed.speed("count", 5800, 3.0), Some(400.0));
    }
}
