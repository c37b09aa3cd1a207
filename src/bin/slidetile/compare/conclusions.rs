//! The conclusions of a comparison, as plain sentences.

use super::{
    experiment::{Comparison, SizeResult},
    series::{Measure, Ranking, Series},
};
use slidetile::{Size, units};

/// A ratio of this size or more is written without a decimal.
const LARGE_RATIO: f64 = 100.0;

pub fn on_heuristics(comparison: &Comparison) -> Vec<String> {
    let on_size = |size: &SizeResult| {
        format!(
            "On the {}, {}",
            size.size,
            on_winners(&size.ranking(), Measure::Expanded)
        )
    };
    let rankings = Vec::from_iter(comparison.by_size.iter().map(SizeResult::ranking));
    let mut sentences: Vec<String> = comparison.by_size.iter().map(on_size).collect();
    sentences.extend(SizeContrast::of(comparison).map(|contrast| contrast.in_words()));
    sentences.push(on_limits(&rankings));
    sentences.extend(on_lengths(&rankings));
    sentences
}

pub fn on_methods(ranking: Ranking) -> Vec<String> {
    let mut sentences = vec![format!(
        "On these boards, {}",
        on_winners(&ranking, Measure::Generated)
    )];
    let rankings = [ranking];
    sentences.push(on_limits(&rankings));
    sentences.extend(on_lengths(&rankings));
    sentences
}

/// `a`, `a and b`, `a, b and c`
fn names(all: &[&Series]) -> String {
    let names = Vec::from_iter(all.iter().map(|series| series.name.as_str()));
    match names.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => {
            format!("{} and {last}", earlier.join(", "))
        }
        _ => names.concat(),
    }
}

/// `4.4`, `13,707`
fn write_ratio(ratio: f64) -> String {
    if ratio < LARGE_RATIO {
        format!("{ratio:.1}")
    } else {
        units::grouped(ratio.round() as u64)
    }
}

/// Who has the fewest `nodes`, and who is fastest. It starts in the middle of a sentence.
fn on_winners(ranking: &Ranking, nodes: Measure) -> String {
    let winners = ranking.winners(nodes);
    let Some(best) = winners.first() else {
        return "each was stopped on some board, so these runs cannot rank them.".into();
    };
    let verb = if nodes == Measure::Expanded {
        "expanded"
    } else {
        "generated"
    };
    let fewest = best.mean(nodes);
    let mut text = format!(
        "{} {verb} the fewest nodes, {} on average",
        names(&winners),
        nodes.write(fewest)
    );
    let mut separator = ":";
    for other in &ranking.by(nodes)[winners.len()..] {
        let qualifier = if other.stopped() > 0 { "at least " } else { "" };
        // Ratios are of the figures as the table rounds them.
        let ratio = other.mean(nodes).value.round() / fewest.value.round();
        text += &format!(
            "{separator} {} needed {qualifier}{} times as many",
            other.name,
            write_ratio(ratio)
        );
        separator = ",";
    }

    let fastest = ranking.winners(Measure::Time);
    let time = Measure::Time.write(ranking.by(Measure::Time)[0].mean(Measure::Time));
    match fastest[..] {
        [only] => format!(
            "{text}. The fastest was {}, at {time} on average.",
            only.name
        ),
        _ => format!(
            "{text}. For time, {} tied at about {time} on average.",
            names(&fastest)
        ),
    }
}

/// The smallest board beside the largest, under the heuristic that is best on the smallest.
pub struct SizeContrast<'a> {
    pub smallest: Size,
    pub largest: Size,
    on_smallest: &'a Series,
    on_largest: &'a Series,
}

impl<'a> SizeContrast<'a> {
    pub fn of(comparison: &'a Comparison) -> Option<Self> {
        let cells = |size: &&SizeResult| size.size.cells();
        let smallest = comparison.by_size.iter().min_by_key(cells)?;
        let largest = comparison.by_size.iter().max_by_key(cells)?;
        let on_smallest = *smallest.ranking().winners(Measure::Expanded).first()?;
        let mut of_largest = largest.ranking().0.into_iter();
        let on_largest = of_largest.find(|series| series.name == on_smallest.name)?;
        (cells(&smallest) < cells(&largest) && on_largest.stopped() == 0).then_some(SizeContrast {
            smallest: smallest.size,
            largest: largest.size,
            on_smallest,
            on_largest,
        })
    }

    /// One unlucky start can outweigh all the others in a mean, so this goes by the medians.
    pub fn is_larger_easier(&self) -> bool {
        let nodes = |series: &Series| series.median(Measure::Expanded).value;
        nodes(self.on_largest) < nodes(self.on_smallest)
    }

    fn in_words(&self) -> String {
        let verdict = if self.is_larger_easier() {
            "easier"
        } else {
            "no easier"
        };
        let figures = |size: Size, series: &Series| {
            format!(
                "on the {size} its estimate averaged {:.1} of {:.1} moves, and it expanded a median \
                 of {} nodes",
                series.mean_estimate(),
                series.mean_length().value,
                Measure::Expanded.write(series.median(Measure::Expanded))
            )
        };
        format!(
            "A typical start was {verdict} on the larger board, for {}: {}; {}.",
            self.on_smallest.name,
            figures(self.smallest, self.on_smallest),
            figures(self.largest, self.on_largest)
        )
    }
}

/// All `rankings` have the same names in the same order.
fn on_limits(rankings: &[Ranking]) -> String {
    let mut clauses = Vec::new();
    for (index, first) in rankings[0].0.iter().enumerate() {
        let own = || rankings.iter().map(|ranking| ranking.0[index]);
        let stopped: usize = own().map(Series::stopped).sum();
        let runs: usize = own().map(|series| series.trials.len()).sum();
        if stopped > 0 {
            clauses.push(format!("{stopped} of {runs} with {}", first.name));
        }
    }
    if clauses.is_empty() {
        return "No run hit a limit.".into();
    }
    format!("Runs that hit a limit: {}.", clauses.join(", "))
}

/// Admissible heuristics must agree on every length.
fn on_lengths(rankings: &[Ranking]) -> Option<String> {
    let mut compared = 0;
    let mut agreed = 0;
    for Ranking(same_boards) in rankings {
        for board in 0..same_boards[0].trials.len() {
            let length = |series: &&Series| {
                let row = &series.trials[board].row;
                row.length.filter(|_| row.optimal)
            };
            let lengths: Vec<usize> = same_boards.iter().filter_map(length).collect();
            if lengths.len() > 1 {
                compared += 1;
                agreed += usize::from(lengths.iter().all(|&length| length == lengths[0]));
            }
        }
    }
    (compared > 0).then(|| {
        format!("All gave the same length on {agreed} of the {compared} boards that more than one solved optimally.")
    })
}
