//! Prints verdicts, and sums them up.

use super::verdict::Verdict;
use crate::{
    advice::{amount_in_brief, counted_moves},
    aligned::{AlignedTable, Column, cell},
    console::Console,
    exit::{FaultCounts, Result},
    flags::{CostFlag, FieldsFlag, MetricFlag},
};
use serde::Serialize;
use slidetile::{
    Amount, Cost, Metric, Move, Review,
    results::{Format, Sheet, printable},
    units,
};

const COLUMNS: [&str; 4] = ["id", "status", "length", "error"];
const ID_WIDTH: usize = 5;
const STATUS_WIDTH: usize = 7;
const COST_WIDTH: usize = 7;
/// A line on a terminal names no more wasted moves than this.
const MAX_LISTED_MOVES: usize = 6;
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
            Verdict::Reaches { length, .. } => Some(length),
            _ => None,
        }
    }

    fn cost(&self) -> Option<Amount> {
        match self.verdict {
            Verdict::Reaches { cost, .. } => Some(cost),
            _ => None,
        }
    }

    fn optimum(&self) -> Option<Amount> {
        self.review.as_ref()?.optimum
    }

    fn excess(&self) -> Option<Amount> {
        Some(self.cost()?.saturating_sub(self.optimum()?))
    }

    pub fn better_moves(&self) -> Option<&[Move]> {
        self.review.as_ref()?.better.as_deref()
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
    pub fn in_brief(&self, metric: Metric, kind: Cost) -> String {
        let mut words = match self.length() {
            Some(length) => format!("reaches the goal in {}", counted_moves(length, metric)),
            None => self.fault().unwrap_or_default().into(),
        };
        if let Some(cost) = self.cost().filter(|_| kind != Cost::Unit) {
            words += &format!(" at a cost of {}", amount_in_brief(cost));
        }
        words += &match (self.optimum().map(amount_in_brief), self.excess()) {
            (None, _) => String::new(),
            (Some(optimum), None) => format!("; the optimum is {optimum}"),
            (Some(_), Some(excess)) if excess == Amount::default() => ", which is optimal".into(),
            (Some(optimum), Some(excess)) => {
                format!(
                    ", {} more than the optimum of {optimum}",
                    amount_in_brief(excess)
                )
            }
        };
        words
    }

    /// Its fault, or else its first wasted moves.
    fn note(&self) -> String {
        let wasted = self.wasted().unwrap_or_default();
        let listed = wasted.iter().take(MAX_LISTED_MOVES).map(usize::to_string);
        let more = (wasted.len() > MAX_LISTED_MOVES).then(|| "…".into());
        match self.fault().or(self.shortfall()) {
            Some(fault) => fault.into(),
            None => Vec::from_iter(listed.chain(more)).join(" "),
        }
    }

    /// The brief sentence, with the wasted moves.
    fn in_words(&self, metric: Metric, kind: Cost) -> String {
        let mut words = self.in_brief(metric, kind);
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
            words += &format!("; the optimum is not fully known: {shortfall}");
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
    optimum: Option<Amount>,
    excess: Option<Amount>,
    wasted: Option<&'a [usize]>,
    metric: &'static str,
    cost: Option<Amount>,
    cost_kind: &'static str,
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
    excess: Amount,
    /// Whether that is a cost, and no number of moves.
    has_costs: bool,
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
            let mean = self.excess.to_f64() / self.measured as f64;
            let unit = if self.has_costs { "in cost" } else { "moves" };
            text += &format!(", mean excess {mean:.2} {unit}");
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

/// The form of each finding.
enum Layout {
    Sentence,
    Screen(AlignedTable),
    Sheet(Sheet),
}

/// The records that a report is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    OneAnswer,
    File,
}

pub struct Report<'a> {
    layout: Layout,
    is_reviewed: bool,
    metric: Metric,
    cost: Cost,
    console: &'a Console,
    pub score: Score,
}

impl<'a> Report<'a> {
    pub fn begin(
        subject: Subject,
        format: Format,
        fields: &FieldsFlag,
        is_reviewed: bool,
        (metric, cost): (MetricFlag, CostFlag),
        console: &'a Console,
    ) -> Result<Self> {
        let further = REVIEW_COLUMNS.into_iter().filter(|_| is_reviewed);
        let sheet = Sheet::new(format, COLUMNS.into_iter().chain(further));
        let sheet = fields.of(cost.add_to(metric.add_to(sheet)))?;
        let layout = if format != Format::Text || fields.is_given() {
            console.print(&sheet.header())?;
            Layout::Sheet(sheet)
        } else if subject == Subject::File && console.screen_width(format).is_some() {
            let table = screen_table(is_reviewed, cost.get());
            console.print(&table.header())?;
            Layout::Screen(table)
        } else {
            Layout::Sentence
        };
        Ok(Report {
            layout,
            is_reviewed,
            metric: metric.get(),
            console,
            cost: cost.get(),
            score: Score {
                has_costs: cost.get() != Cost::Unit,
                ..Score::default()
            },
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
            score.optimal += u64::from(excess == Amount::default());
            score.excess = score.excess + excess;
        }

        self.console.print(&match &self.layout {
            Layout::Sentence => {
                let words = finding.in_words(self.metric, self.cost);
                format!("{}: {}\n", printable(label), printable(&words))
            }
            Layout::Screen(table) => {
                let mut cells = vec![id.into(), status.into(), cell(finding.length())];
                let amount = |amount: Option<Amount>| cell(amount.map(amount_in_brief));
                cells.extend((self.cost != Cost::Unit).then(|| amount(finding.cost())));
                if self.is_reviewed {
                    cells.extend([finding.optimum(), finding.excess()].map(amount));
                }
                cells.push(finding.note());
                table.line(cells)
            }
            Layout::Sheet(sheet) => sheet.line(&VerdictRecord {
                id,
                status,
                length: finding.length(),
                error: finding.fault().or(finding.shortfall()),
                optimum: finding.optimum(),
                excess: finding.excess(),
                wasted: finding.wasted(),
                metric: self.metric.name(),
                cost: finding.cost(),
                cost_kind: self.cost.name(),
            }),
        })
    }
}

fn screen_table(is_reviewed: bool, cost: Cost) -> AlignedTable {
    let mut columns = vec![
        Column::text("id").at_least(ID_WIDTH),
        Column::text("status").at_least(STATUS_WIDTH),
        Column::number("length"),
    ];
    columns.extend((cost != Cost::Unit).then(|| Column::number("cost").at_least(COST_WIDTH)));
    if is_reviewed {
        columns.extend(["optimum", "excess"].map(Column::number));
    }
    columns.push(Column::text(if is_reviewed { "wasted moves" } else { "" }));
    AlignedTable::new(columns)
}
