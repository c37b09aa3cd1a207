//! A search from start to end: short iterations whole, and long ones a parcel at a time.
//!
//! The last iteration is the largest by far, and need not be made if a solution of its length is
//! known. So each long iteration begins with a [`FringeBeam`] from either end. Until a solution is
//! known, it also looks ahead to the next bound below the few nodes that are nearest the goal,
//! which reaches further than a beam that must fit in memory.

use super::{
    super::{
        found::{Found, solution_bytes},
        halt::Halt,
        tuned::{self, FringeBeam, MAX_BOUND, Problem, Terms},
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
/// Each beam gets a node for so many of the iteration, up to some seconds' worth.
const BEAM_SHARE: u64 = 100;
const MOST_BEAM_NODES: u64 = 200_000_000;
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
    /// The bound that the last of those had got to.
    resumed_bound: Option<usize>,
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
            resumed_bound: is_logged.then_some(progress.bound),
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
        let looks_ahead = !self.problem.is_plain() && self.longest_of_use() > bound;
        let terms = Terms {
            bound,
            all: self.problem.all,
            lookahead_floor: sample.lookahead_floor(bound).filter(|_| looks_ahead),
        };
        let dispatch = Arc::new(Dispatch::new(sample, terms, self.progress.done.clone()));
        (self.provisions.on_dispatch)(&dispatch);

        let nodes = sample.nodes(bound) as u64;
        let nodes_left = nodes.saturating_sub(self.progress.nodes());
        self.send_beams(navigator, &dispatch, nodes)?;
        let forecast = Some(budget.generated().saturating_add(nodes_left));
        let mut unmeasured_since = Some(Spent::default().with(budget));
        while !self.progress.done.is_whole() && !self.is_solved() {
            self.take_turn(&dispatch, forecast)?;
            self.save_if_due()?;
            let is_due =
                |since: &mut Spent| budget.elapsed() >= since.time() + TIME_BEFORE_FORECAST;
            if let Some(since) = unmeasured_since.take_if(is_due) {
                self.announce(navigator, since);
            }
        }
        Ok(())
    }

    /// Looks for a solution of this bound or the next, while other processes begin on the parcels
    /// of an iteration of so many `nodes`.
    fn send_beams(
        &mut self,
        navigator: &Navigator,
        dispatch: &Dispatch,
        nodes: u64,
    ) -> Result<(), Halt> {
        // Runs that are each stopped within the beams would never get past them.
        let is_resumed = self.resumed_bound == Some(self.progress.bound);
        if is_resumed || self.problem.is_plain() {
            return Ok(());
        }
        // The last iteration has looked ahead from its own end, so the other is the likelier now.
        for direction in [navigator.direction.opposite(), navigator.direction] {
            let Some(route) = navigator.route(direction).filter(|_| !self.is_solved()) else {
                continue;
            };
            let beam = FringeBeam {
                proven: self.progress.bound,
                longest: self.longest_of_use(),
                nodes: (nodes / BEAM_SHARE).min(MOST_BEAM_NODES),
            };
            if let Some(moves) = beam.search(route, self.problem.means)? {
                self.progress.add_solutions(direction, vec![moves], false);
                dispatch.stop_looking_ahead();
            }
            self.count_nodes();
            self.save_if_due()?;
        }
        Ok(())
    }

    /// The next bound, unless a solution of that length is known or unwanted.
    fn longest_of_use(&self) -> usize {
        let next_bound = self.progress.bound + 2;
        let is_wanted = next_bound <= MAX_BOUND && self.problem.means.budget.wants(next_bound);
        if is_wanted && self.progress.solutions.is_empty() {
            next_bound
        } else {
            self.progress.bound
        }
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

    fn save_if_due(&mut self) -> Result<(), Halt> {
        let elapsed = self.problem.means.budget.elapsed();
        if elapsed >= self.logged_at + self.provisions.save_every {
            self.save()?;
        }
        Ok(())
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
