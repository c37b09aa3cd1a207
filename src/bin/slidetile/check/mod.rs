//! `slidetile check`

mod report;
mod verdict;

use crate::{
    console::Console,
    exit::{Exit, Failure, Result},
    flags::{BoardFlags, CostFlag, FieldsFlag, LimitFlags, MetricFlag, TableFlags},
    output_file::OutputFile,
    player::Playback,
    source::Source,
    values,
};
use rayon::prelude::*;
use report::{Finding, Report, Score, Subject};
use slidetile::{
    Control, Cost, Error, ErrorKind, Goal, Instance, Reader, Review, Reviewer, Solver,
    results::Format, units,
};
use std::{
    iter::Peekable,
    path::{Path, PathBuf},
};
use verdict::{Conventions, Judgement, ReadIn, Records, Verdict, judge, of_unread, replay};

/// The answers that are reviewed at once, for each thread.
const ANSWERS_PER_THREAD: usize = 128;

/// Replay moves, and compare them with the optimum
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile check '1 2 3/4 0 5/7 8 6' RD
  slidetile check '1 2 3/4 0 5/7 8 6' UDRD --html play.html
  slidetile check --file results.csv
  slidetile check --file answers.jsonl --optimal")]
pub struct CheckArgs {
    /// The board
    #[arg(required_unless_present = "file", requires = "moves")]
    board: Option<String>,
    /// The moves: RD, "r d", "Right, Down" or R2D
    moves: Vec<String>,
    /// Replay every solution in a file
    ///
    /// The file has boards and moves, as the output of solve and batch does. - is standard input.
    #[arg(long, value_name = "RESULTS", conflicts_with = "board")]
    file: Option<PathBuf>,
    /// Also find the optimum and the wasted moves
    ///
    /// A wasted move leads no nearer to the goal.
    #[arg(long)]
    optimal: bool,
    /// Write a page that plays the moves
    ///
    /// It marks the wasted moves and offers a better line, if the proofs are quick or --optimal is
    /// given.
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    #[arg(value_parser = values::non_array_file())]
    html: Option<PathBuf>,
    /// Replace the page if it exists
    #[arg(long, requires = "html")]
    #[arg(hide_short_help = true)]
    force: bool,
    /// Output format
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    fields: FieldsFlag,
    #[command(flatten)]
    metric: MetricFlag,
    #[command(flatten)]
    cost: CostFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    tables: TableFlags,
}

impl CheckArgs {
    pub fn run(mut self, console: &Console) -> Result<Exit> {
        let score = match self.file.clone() {
            Some(path) => self.check_file(&path, console)?,
            None => self.check_moves(console)?,
        };
        let mut faults = score.faults();
        if !self.optimal {
            // A page alone asks for no proof.
            faults.limited = 0;
        }
        Ok(faults.exit())
    }

    /// The solver, if the moves are to be reviewed.
    fn solver(&self) -> Result<Option<Solver>> {
        let mut options = self.tables.options();
        self.limits.apply(&mut options);
        options.optimal = self.optimal;
        options.metric = self.metric.get();
        options.cost = self.cost.get();
        // Making it checks the options.
        let solver = Solver::new(options)?;
        Ok((self.optimal || self.html.is_some()).then_some(solver))
    }

    fn conventions(&self) -> Conventions {
        Conventions {
            style: self.boards.notation,
            metric: self.metric.get(),
            cost: self.cost.get(),
        }
    }

    fn report<'a>(&self, solver: Option<&Solver>, console: &'a Console) -> Result<Report<'a>> {
        let mut metric = self.metric;
        metric.provide(&self.fields);
        let mut cost = self.cost;
        cost.provide(&self.fields);
        let subject = if self.file.is_some() {
            Subject::File
        } else {
            Subject::OneAnswer
        };
        Report::begin(
            subject,
            self.format,
            &self.fields,
            solver.is_some(),
            (metric, cost),
            console,
        )
    }

    fn check_file(&mut self, path: &Path, console: &Console) -> Result<Score> {
        let reader = Reader::new(Source::open(path, console)?, self.boards.options());
        let mut instances = console.remarking(reader).peekable();
        if let Some(Ok(first)) = instances.peek() {
            self.metric.metric = self.metric.metric.or(first.metric);
            let stated = Some(first.cost_kind).filter(|&kind| kind != Cost::Unit);
            self.cost.cost = self.cost.cost.or(stated);
        }
        let solver = self.solver()?;
        let solver = solver.as_ref();
        let mut report = self.report(solver, console)?;
        match solver {
            Some(solver) => self.review_all(instances, solver, &mut report, console)?,
            None => self.replay_all(instances, &mut report)?,
        }
        console.clear();
        let score = report.score;
        if score.records() == 0 {
            let fault = format!("{} holds no results", path.display());
            return Err(Failure::usage(fault));
        }
        console.notice(&score.of_replays());
        if solver.is_some() {
            console.notice(&score.of_reviews());
        }
        Ok(score)
    }

    fn replay_all(&self, instances: Peekable<Reader>, report: &mut Report) -> Result<()> {
        for instance in instances {
            let instance = instance?;
            let finding = Finding {
                verdict: judge(&instance, self.conventions(), Records::Results).verdict,
                review: None,
            };
            report.add(&instance.id, &instance.id, &finding)?;
        }
        Ok(())
    }

    fn review_all(
        &self,
        mut instances: Peekable<Reader>,
        solver: &Solver,
        report: &mut Report,
        console: &Console,
    ) -> Result<()> {
        let threads = solver.resources().threads();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Failure::System(format!("cannot start threads: {error}")))?;
        let control = console.control();
        let find = |instance: &slidetile::Result<Instance>| {
            let instance = instance.as_ref().map_err(Error::clone)?;
            let judgement = judge(instance, self.conventions(), Records::Answers);
            self.finding(instance, judgement, Some(solver), &control)
        };
        loop {
            let some: Vec<_> = instances
                .by_ref()
                .take(threads * ANSWERS_PER_THREAD)
                .collect();
            if some.is_empty() {
                return Ok(());
            }
            let findings: Vec<_> = pool.install(|| some.par_iter().map(find).collect());
            for (instance, finding) in some.into_iter().zip(findings) {
                let id = instance?.id;
                report.add(&id, &id, &finding?)?;
            }
            let done = report.score.records();
            console.status(|| format!("{} done", units::counted(done, "answer")));
        }
    }

    fn check_moves(&self, console: &Console) -> Result<Score> {
        let solver = self.solver()?;
        let solver = solver.as_ref();
        let text = self.board.as_deref().unwrap_or_default();
        let reader = Reader::typed(text, self.boards.options());
        let instance = console.remarking(reader).start_and_goal()?;
        let (board, goal) = instance.boards.as_ref().map_err(Error::clone)?;
        let conventions @ Conventions { style, metric, .. } = self.conventions();
        let judgement = match style.read(board, &self.moves.join(" ")) {
            Ok(moves) => replay(board, goal, moves, ReadIn::ByFlag(style), conventions),
            Err(error) => of_unread(error)?,
        };
        let existing = values::existing(self.force);
        let page = self
            .html
            .as_deref()
            .map(|path| OutputFile::new(path, existing, console));
        let page = page.transpose()?;

        let moves = judgement.moves.clone();
        let mut report = self.report(solver, console)?;
        let finding = self.finding(&instance, judgement, solver, &console.control())?;
        console.clear();
        let size = board.size();
        let label = format!("{size}, goal {}, {style} notation", Goal::of(goal));
        report.add(&instance.id, &label, &finding)?;

        match (page, moves) {
            (Some(page), Some(moves)) => {
                let playback = Playback {
                    id: &instance.id,
                    board,
                    goal,
                    moves: &moves,
                    metric,
                    style,
                    verdict: &format!("Checked: {}", finding.in_brief(metric, conventions.cost)),
                    wasted: finding.wasted().unwrap_or_default(),
                    better_moves: finding.better_moves(),
                };
                page.finish(&playback.page()?)?;
            }
            (Some(_), None) => {
                console.warn("an illegal move cannot be played, so there is no page")
            }
            (None, _) => {}
        }
        Ok(report.score)
    }

    /// The verdict, and with a `solver` the review.
    fn finding(
        &self,
        instance: &Instance,
        judgement: Judgement,
        solver: Option<&Solver>,
        control: &Control,
    ) -> Result<Finding> {
        let mut finding = Finding {
            verdict: judgement.verdict,
            review: None,
        };
        if let (Some(solver), Ok((board, goal))) = (solver, &instance.boards)
            && board.can_reach(goal)
        {
            let mut reviewer = Reviewer::new(solver, goal, control);
            reviewer.wants_better_moves = self.html.is_some();
            let review = reviewer.review(board, judgement.moves.as_deref());
            match review.map(with_advice).map_err(Failure::from) {
                // The partition may not fit this board.
                Err(failure) if failure.kind() == ErrorKind::Input => {
                    finding.verdict =
                        Verdict::Invalid(format!("line {}: {failure}", instance.line));
                }
                review => finding.review = Some(review?),
            }
        }
        Ok(finding)
    }
}

fn with_advice(mut review: Review) -> Review {
    if let Some(shortfall) = review
        .shortfall
        .as_mut()
        .filter(|_| review.was_proof_skipped)
    {
        *shortfall += "; --optimal asks for it";
    }
    review
}
