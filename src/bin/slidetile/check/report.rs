//! Prints verdicts, and sums them up.

use super::{review::Review, verdict::Verdict};
use crate::{
    advice::counted_moves,
    console::Console,
    exit::{FaultCounts, Result},
    flags::{FieldsFlag, MetricFlag},
};
use serde::Serialize;
use slidetile::{
    Metric,
    results::{Format, Sheet, printable},
    units,
};

const COLUMNS: [&str; 4] = ["id", "status", "length", "error"];
const REVIEW_COLUMNS: [&str; 3] = ["optimum", "excess", "wasted"];
/// A sentence names no more wasted moves than this.
const MAX_NAMED_MOVES: usize = 40;

/// All that is known of one record.
pub struct Finding {
    pub verdict: Verdict,
    /// If one was asked for, and the board can be solved.
    pub review: Option<Review>,
}

impl Finding {
    fn length(&self) -> Option<usize> {
        match self.verdict {
            Verdict::Reaches { length } => Some(length),
            _ => None,
        }
    }

    fn optimum(&self) -> Option<usize> {
        self.review.as_ref()?.optimum
    }

    fn excess(&self) -> Option<usize> {
        Some(self.length()? - self.optimum()?)
    }

    pub fn wasted(&self) -> Option<&[usize]> {
        self.review.as_ref()?.wasted.as_deref()
    }

    fn shortfall(&self) -> Option<&str> {
        self.review.as_ref()?.shortfall.as_deref()
    }

    fn fault(&self) -> Option<&str> {
        match &self.verdict {
            Verdict::Reaches { .. } => None,
            Verdict::Skipped(reason) | Verdict::Wrong(reason) | Verdict::Invalid(reason) => {
                Some(reason)
            }
        }
    }

    /// `reaches the goal in 4 moves, 2 more than the optimum of 2`
    pub fn in_brief(&self, metric: Metric) -> String {
        let mut words = match self.length() {
            Some(length) => format!("reaches the goal in {}", counted_moves(length, metric)),
            None => self.fault().unwrap_or_default().into(),
        };
        words += &match (self.optimum(), self.excess()) {
            (None, _) => String::new(),
            (Some(optimum), None) => format!("; the optimum is {optimum}"),
            (Some(_), Some(0)) => ", which is optimal".into(),
            (Some(optimum), Some(excess)) => {
                format!(", {excess} more than the optimum of {optimum}")
            }
        };
        words
    }

    /// The columns with the wasted moves.
    fn in_words(&self, metric: Metric) -> String {
        let mut words = self.in_brief(metric);
        match self.wasted().unwrap_or_default() {
            [] => {}
            many if many.len() > MAX_NAMED_MOVES => {
                words += &format!("; {} moves are wasted", many.len());
            }
            few => {
                let numbers: Vec<String> = few.iter().map(usize::to_string).collect();
                let noun = if few.len() == 1 { "move" } else { "moves" };
                words += &format!("; wasted: {noun} {}", numbers.join(", "));
            }
        }
        if let Some(shortfall) = self.shortfall() {
            words += &format!("; the search for the optimum fell short: {shortfall}");
        }
        words
    }
}

#[derive(Serialize)]
struct VerdictRecord<'a> {
    id: &'a str,
    status: &'static str,
    length: Option<usize>,
    error: Option<&'a str>,
    optimum: Option<usize>,
    excess: Option<usize>,
    wasted: Option<&'a [usize]>,
    metric: &'static str,
}

/// How many records there are of each kind.
#[derive(Default)]
pub struct Score {
    right: u64,
    skipped: u64,
    wrong: u64,
    invalid: u64,
    /// The records whose board cannot reach its goal, so that no answer could be right.
    unsolvable: u64,
    /// The right ones whose optimum is known, those that meet it, and the moves of all beyond it.
    measured: u64,
    optimal: u64,
    excess: u64,
    limited: u64,
}

impl Score {
    pub fn records(&self) -> u64 {
        self.right + self.skipped + self.wrong + self.invalid
    }

    pub fn faults(&self) -> FaultCounts {
        FaultCounts {
            contradicted: self.wrong,
            invalid: self.invalid,
            limited: self.limited,
        }
    }

    pub fn of_replays(&self) -> String {
        let Score {
            right,
            skipped,
            wrong,
            invalid,
            ..
        } = self;
        format!(
            "{right} replayed to the goal, {wrong} wrong, {invalid} unreadable, {skipped} with no \
             solution"
        )
    }

    /// `10 answers: 8 solved (80.0%), 5 optimal (50.0%), mean excess 1.25 moves`
    pub fn of_reviews(&self) -> String {
        let answers = self.records() - self.unsolvable;
        let share = |count: u64, what: &str| {
            let percent = 100.0 * count as f64 / answers.max(1) as f64;
            format!("{} {what} ({percent:.1}%)", units::grouped(count))
        };
        let solved = share(self.right, "solved");
        let optimal = share(self.optimal, "optimal");
        let mut text = format!("{}: {solved}, {optimal}", units::counted(answers, "answer"));
        if self.measured > 0 {
            let mean = self.excess as f64 / self.measured as f64;
            text += &format!(", mean excess {mean:.2} moves");
        }
        let left_out = [
            (self.right - self.measured, "solved with no known optimum"),
            (self.unsolvable, "more for boards that cannot be solved"),
        ];
        for (count, what) in left_out.into_iter().filter(|&(count, _)| count > 0) {
            text += &format!("; {} {what}", units::grouped(count));
        }
        text
    }
}

pub struct Report<'a> {
    sheet: Sheet,
    /// Whether a finding is a sentence, and not a line of the sheet.
    is_in_words: bool,
    is_reviewed: bool,
    metric: Metric,
    console: &'a Console,
    pub score: Score,
}

impl<'a> Report<'a> {
    pub fn begin(
        format: Format,
        fields: &FieldsFlag,
        is_reviewed: bool,
        metric: MetricFlag,
        console: &'a Console,
    ) -> Result<Self> {
        let further = REVIEW_COLUMNS.into_iter().filter(|_| is_reviewed);
        let sheet = Sheet::new(format, COLUMNS.into_iter().chain(further));
        let sheet = fields.of(metric.add_to(sheet))?;
        let is_in_words = format == Format::Text && !fields.is_given();
        if !is_in_words {
            console.print(&sheet.header())?;
        }
        Ok(Report {
            sheet,
            is_in_words,
            is_reviewed,
            metric: metric.get(),
            console,
            score: Score::default(),
        })
    }

    /// A sentence shows `label` in place of `id`.
    pub fn add(&mut self, id: &str, label: &str, finding: &Finding) -> Result<()> {
        let score = &mut self.score;
        let (status, count) = match finding.verdict {
            Verdict::Reaches { .. } => ("solved", &mut score.right),
            Verdict::Skipped(_) => ("skipped", &mut score.skipped),
            Verdict::Wrong(_) => ("wrong", &mut score.wrong),
            Verdict::Invalid(_) => ("invalid", &mut score.invalid),
        };
        *count += 1;
        let is_readable = !matches!(finding.verdict, Verdict::Invalid(_));
        score.unsolvable += u64::from(self.is_reviewed && is_readable && finding.review.is_none());
        score.limited += u64::from(finding.shortfall().is_some());
        if let Some(excess) = finding.excess() {
            score.measured += 1;
            score.optimal += u64::from(excess == 0);
            score.excess += excess as u64;
        }

        if self.is_in_words {
            let words = finding.in_words(self.metric);
            let line = format!("{}: {}\n", printable(label), printable(&words));
            return self.console.print(&line);
        }
        self.console.print(&self.sheet.line(&VerdictRecord {
            id,
            status,
            length: finding.length(),
            error: finding.fault().or(finding.shortfall()),
            optimum: finding.optimum(),
            excess: finding.excess(),
            wasted: finding.wasted(),
            metric: self.metric.name(),
        }))
    }
}
