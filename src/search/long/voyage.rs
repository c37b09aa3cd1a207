//! A search from start to end: short iterations whole, and long ones a parcel at a time.
//!
//! While it searches one bound, it looks ahead to the next below the few nodes that are nearest the
//! goal. That usually finds a solution early, and so the last and largest iteration is never made.

use super::{
    super::{
        found::{Found, solution_bytes},
        halt::Halt,
        tuned::{self, MAX_BOUND, Problem, Terms},
    },
    dispatch::Dispatch,
    navigator::{Catalogues, Navigator},
    outlook::at_speed,
    progress::{Logbook, Progress, Spent},
    spans::Spans,
};
use crate::{
    control::{Event, Stop},
    error::Result,
};
use std::{sync::Arc, thread, time::Duration};

/// A search that is stopped after fewer nodes is quicker to repeat than to save.
const NODES_WORTH_SAVING: u64 = 1_000_000;
/// The time of a bound over which its speed is measured, for a forecast.
const TIME_BEFORE_FORECAST: Duration = Duration::from_secs(1);
/// The bounds that such a forecast has.
const FORECAST_BOUNDS: usize = 3;
/// The wait between two looks for the parcels that other processes have.
const NAP: Duration = Duration::from_micros(500);

/// What a long search has beyond its problem.
pub(crate) struct Provisions<'a> {
    pub catalogues: Catalogues<'a>,
    pub logbook: Option<&'a Logbook<'a>>,
    /// The time of search between two entries.
    pub save_every: Duration,
    /// Is shown each iteration, so that others can take parcels of it.
    pub on_dispatch: &'a dyn Fn(&Arc<Dispatch>),
}

/// Finds the shortest solutions, going on from the logbook's last entry if there is one.
pub(crate) fn search(problem: &Problem, provisions: &Provisions) -> Result<Found> {
    let resumed = provisions.logbook.and_then(Logbook::last);
    let is_logged = resumed.is_some();
    let progress = match resumed {
        Some(progress) => progress,
        None => {
            let found = tuned::search(problem)?;
            if !found.solutions.is_empty() {
                return Ok(found);
            }
            let progress = Progress::of(&found);
            if found.stop.is_some() {
                return Voyage::new(problem, provisions, progress, false).end(found.stop);
            }
            progress
        }
    };
    let mut voyage = Voyage::new(problem, provisions, progress, is_logged);
    let stop = Halt::stop_of(voyage.run())?;
    voyage.end(stop)
}

struct Voyage<'a> {
    problem: &'a Problem<'a>,
    provisions: &'a Provisions<'a>,
    progress: Progress,
    /// By the searches that it goes on from.
    spent_before: Spent,
    /// Whether the logbook has an entry, and the time of search when that was last made or read.
    is_logged: bool,
    logged_at: Duration,
    /// The budget's nodes that are among those of the progress's bounds.
    counted: u64,
}

impl<'a> Voyage<'a> {
    fn new(
        problem: &'a Problem,
        provisions: &'a Provisions,
        progress: Progress,
        is_logged: bool,
    ) -> Self {
        Voyage {
            problem,
            provisions,
            spent_before: progress.spent,
            progress,
            is_logged,
            logged_at: Duration::ZERO,
            counted: problem.means.budget.generated(),
        }
    }

    fn is_solved(&self) -> bool {
        self.progress.is_solved(self.problem.all)
    }

    fn run(&mut self) -> Result<(), Halt> {
        let mut navigator = Navigator::new(self.problem, self.provisions.catalogues)?;
        while !self.is_solved() {
            if self.progress.bound > MAX_BOUND {
                return Err(Stop::Nodes.into());
            }
            if self.progress.done.is_whole() {
                self.progress.raise_bound();
                continue;
            }
            if !self.problem.means.budget.wants(self.progress.bound) {
                return Err(Stop::Length.into());
            }
            self.steer(&mut navigator)?;
            self.search_bound(&mut navigator)?;
        }
        Ok(())
    }

    /// A bound that is partly searched keeps its direction. If that has no views now, it starts
    /// again.
    fn steer(&mut self, navigator: &mut Navigator) -> Result<(), Halt> {
        let progress = &mut self.progress;
        let begun = Some(progress.direction).filter(|_| !progress.done.is_empty());
        navigator.steer(progress.bound, begun)?;
        if progress.direction != navigator.direction {
            progress.direction = navigator.direction;
            progress.done = Spans::default();
        }
        Ok(())
    }

    /// Searches until the bound is exhausted, or the problem solved.
    fn search_bound(&mut self, navigator: &mut Navigator) -> Result<(), Halt> {
        let means = self.problem.means;
        let budget = means.budget;
        let bound = self.progress.bound;
        let sample = &mut navigator.sample;
        let looks_ahead = !self.problem.is_plain() && self.progress.solutions.is_empty();
        let terms = Terms {
            bound,
            all: self.problem.all,
            lookahead_floor: sample.lookahead_floor(bound).filter(|_| looks_ahead),
        };
        let dispatch = Arc::new(Dispatch::new(sample, terms, self.progress.done.clone()));
        (self.provisions.on_dispatch)(&dispatch);

        let nodes_left = (sample.nodes(bound) as u64).saturating_sub(self.progress.nodes());
        let forecast = Some(budget.generated().saturating_add(nodes_left));
        let mut unmeasured_since = Some(Spent::default().with(budget));
        while !self.progress.done.is_whole() && !self.is_solved() {
            self.take_turn(&dispatch, forecast)?;
            if budget.elapsed() >= self.logged_at + self.provisions.save_every {
                self.save()?;
            }
            let is_due =
                |since: &mut Spent| budget.elapsed() >= since.time() + TIME_BEFORE_FORECAST;
            if let Some(since) = unmeasured_since.take_if(is_due) {
                self.announce(navigator, since);
            }
        }
        Ok(())
    }

    /// Searches a parcel if there is one, and notes all that have been handed in.
    fn take_turn(&mut self, dispatch: &Dispatch, forecast: Option<u64>) -> Result<(), Stop> {
        let means = self.problem.means;
        let budget = means.budget;
        budget.poll(self.progress.bound, forecast)?;
        let before = Spent::default().with(budget);
        match dispatch.take(means.cores.within_reach()) {
            Some(parcel) => dispatch.hand_in(parcel.search(&dispatch.route, forecast, means)?),
            None => thread::sleep(NAP),
        }

        let returns = dispatch.returns();
        let generated_elsewhere = returns.generated - (budget.generated() - before.generated);
        let expanded_elsewhere = returns.expanded - (budget.expanded() - before.expanded);
        budget.count(generated_elsewhere, expanded_elsewhere);
        self.count_nodes();
        let progress = &mut self.progress;
        progress.add(returns.spans, returns.solutions, self.problem.all);
        if solution_bytes(progress.solutions.len(), progress.bound) > budget.memory() {
            return Err(Stop::Memory);
        }
        Ok(())
    }

    fn count_nodes(&mut self) {
        let generated = self.problem.means.budget.generated();
        self.progress.count(generated - self.counted);
        self.counted = generated;
    }

    /// Sends the forecast of the coming bounds, at the speed that it has had `since` some time.
    fn announce(&self, navigator: &mut Navigator, since: Spent) {
        let budget = self.problem.means.budget;
        let seconds = (budget.elapsed() - since.time()).as_secs_f64();
        let speed = (budget.generated() - since.generated) as f64 / seconds;
        let is_last = !self.progress.solutions.is_empty();
        let count = if is_last { 1 } else { FORECAST_BOUNDS };
        let coming = (self.progress.bound..).step_by(2).take(count);
        let forecast = |bound| at_speed(bound, navigator.sample.nodes(bound), speed);
        let bounds: Vec<_> = coming.map(forecast).collect();
        budget.control.send(Event::Forecast { bounds: &bounds });
    }

    /// Nothing is saved that may rest on a table which has changed.
    fn save(&mut self) -> Result<(), Halt> {
        let Some(logbook) = self.provisions.logbook else {
            return Ok(());
        };
        let budget = self.problem.means.budget;
        if budget.is_outdated() {
            return Err(Stop::Outdated.into());
        }
        self.progress.spent = self.spent_before.with(budget);
        logbook.enter(self.progress.clone())?;
        self.is_logged = true;
        self.logged_at = budget.elapsed();
        Ok(())
    }

    fn end(mut self, stop: Option<Stop>) -> Result<Found> {
        self.count_nodes();
        let is_worth_saving = match stop {
            Some(_) => self.problem.means.budget.generated() >= NODES_WORTH_SAVING,
            None => false,
        };
        let mut stop = stop;
        if self.is_logged || is_worth_saving {
            stop = Halt::stop_of(self.save())?.or(stop);
        }
        Ok(Found {
            stop,
            ..self.progress.into_found(stop.is_none())
        })
    }
}
