//! The metric, in words.

use slidetile::{Instance, Metric, units};

/// `move`, or `multi-tile move`.
pub fn move_noun(metric: Metric) -> &'static str {
    match metric {
        Metric::MultiTile => "multi-tile move",
        _ => "move",
    }
}

/// `18 multi-tile moves`
pub fn counted_moves(length: usize, metric: Metric) -> String {
    units::counted(length as u64, move_noun(metric))
}

/// The line of a file of boards that says what its lengths count, if it needs one.
pub fn metric_line(metric: Metric) -> String {
    match metric {
        Metric::SingleTile => String::new(),
        other => format!("# metric: {other}\n"),
    }
}

/// The notice for an instance whose length is not in the metric that it is solved in.
pub fn unchecked_length(instance: &Instance, solved_in: Metric) -> Option<String> {
    let given_in = instance.metric.unwrap_or_default();
    instance.expected.filter(|_| given_in != solved_in)?;
    Some(match instance.metric {
        Some(_) => format!(
            "the input's lengths are in the metric {given_in}, and are not checked; --metric \
             {given_in} solves in that"
        ),
        None => format!(
            "the input's lengths are taken for single-tile moves, and are not checked; a first \
             line \"{}\" says otherwise",
            metric_line(solved_in).trim_end()
        ),
    })
}
