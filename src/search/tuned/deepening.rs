//! The iterations of one search.
//!
//! Most of a plain IDA*'s time goes into its last iteration. So each iteration here keeps the
//! deepest of the children that it cut off, its **fringe**, and the next one searches below those
//! first, nearest the goal first. That usually finds the solution. If it does not, the whole tree
//! is searched as usual, so no length is ever skipped.

use super::{
    super::{
        found::{Found, Iteration},
        halt::Halt,
        pruner::Pruner,
    },
    choice::{self, Choice},
    course::Course,
    fringe::Fringe,
    gathering::{FringeMemory, Gathering},
    node::{MAX_BOUND, MAX_VIEWS, Trail},
    origin::Origin,
    problem::{Direction, Problem},
    sweep::{Aim, Swept},
};
use crate::{control::Stop, error::Result, heuristic::View};
use std::{
    cmp::Reverse,
    sync::{Arc, OnceLock},
};

/// The views that a search starts with.
pub(crate) const FIRST_VIEWS: usize = 2;

/// The fringe has a node for so many nodes of the last iteration, and no fewer than these.
const FRINGE_SHARE: u64 = 16;
const FEWEST_FRINGE_NODES: usize = 8192;

/// Views are tried on an iteration with at most this share of the last one's nodes.
const TRIAL_SHARE: u64 = 64;
/// The least nodes of an iteration that tell views apart.
const TRIAL_NODES: u64 = 2_000;

/// The growth of tiny iterations says nothing, so none is trusted to be more than this.
const MOST_GROWTH: u64 = 32;

/// What an iteration has shown of its bound.
enum Ruling {
    Reached(Vec<Trail>),
    RuledOut(Fringe),
    /// Nothing, since the iteration is too long to be searched here.
    Deferred,
}

impl From<Swept> for Ruling {
    /// The sweep must have found a goal, or else covered the whole iteration.
    fn from(swept: Swept) -> Ruling {
        if swept.goals.is_empty() {
            Ruling::RuledOut(swept.fringe)
        } else {
            Ruling::Reached(swept.goals)
        }
    }
}

struct Deepening<'a> {
    problem: &'a Problem<'a>,
    /// Keeps the views from the goal, once they have been asked for.
    backward: &'a OnceLock<Option<Arc<Vec<View>>>>,
    /// Every view from the start, and perhaps every view from the goal.
    directions: Vec<Origin<'a>>,
    pruner: &'static Pruner,
    choice: Choice,
    course: Course<'a>,
    /// The last iteration's, if it gathered one.
    fringe: Option<Fringe>,
    memory: FringeMemory<'a>,
    found: Found,
}

/// Searches until it is [over](Found::is_over), or until the next iteration would be long.
pub(crate) fn search(problem: &Problem) -> Result<Found> {
    let backward = OnceLock::new();
    Deepening::new(problem, &backward)?.run()
}

impl<'a> Deepening<'a> {
    /// Starts with the views whose estimates are highest.
    fn new(problem: &'a Problem, backward: &'a OnceLock<Option<Arc<Vec<View>>>>) -> Result<Self> {
        let forward = Origin::new(problem.start.clone(), problem.views)?;
        let estimates: Vec<usize> = forward.estimates().collect();
        let mut views: Vec<usize> = (0..estimates.len()).collect();
        views.sort_by_key(|&view| Reverse(estimates[view]));
        views.truncate(FIRST_VIEWS);
        let found = Found::starting_at(estimates[views[0]]);
        let choice = Choice {
            direction: Direction::Forward,
            views,
        };
        let pruner = problem.pruner_after(0);
        Ok(Deepening {
            problem,
            backward,
            course: Course::new(forward.seen_by(&choice.views), pruner, problem.means),
            choice,
            directions: vec![forward],
            pruner,
            fringe: None,
            memory: FringeMemory::new(problem.means.budget),
            found,
        })
    }

    fn run(mut self) -> Result<Found> {
        if self.found.lower_bound == 0 {
            self.found.solutions.push(Vec::new());
        }
        let mut is_deferred = false;
        while !self.found.is_over() && !is_deferred {
            let bound = self.found.lower_bound;
            let before = self.problem.means.budget.generated();
            let ruling = self.rule_on(bound);
            is_deferred = matches!(ruling, Ok(Ruling::Deferred));
            let heeded = ruling.and_then(|ruling| self.heed(ruling, bound));
            self.found.stop = Halt::stop_of(heeded)?;
            let generated = self.problem.means.budget.generated() - before;
            self.found.iterations.push(Iteration { bound, generated });
        }
        Ok(self.found)
    }

    /// Notes the solutions of length `bound`, or else raises the lower bound.
    fn heed(&mut self, ruling: Ruling, bound: usize) -> Result<(), Halt> {
        match ruling {
            Ruling::Reached(goals) => {
                let mut solutions = self.course.complete(goals, self.aim(bound))?;
                for moves in &mut solutions {
                    self.choice.direction.orient(moves);
                }
                self.found.solutions = solutions;
            }
            Ruling::RuledOut(fringe) => {
                self.fringe = Some(fringe).filter(Fringe::is_gathered);
                self.found.lower_bound = bound + 2;
            }
            Ruling::Deferred => {}
        }
        Ok(())
    }

    fn rule_on(&mut self, bound: usize) -> Result<Ruling, Halt> {
        if !self.problem.means.budget.wants(bound) {
            return Err(Stop::Length.into());
        }
        if bound > MAX_BOUND {
            return Err(Stop::Nodes.into());
        }
        let aim = Aim {
            forecast: self.found.forecast(self.problem.means.budget.generated()),
            gathering: self.gathering(),
            ..self.aim(bound)
        };
        if let Some(ruling) = self.search_fringe(aim)? {
            return Ok(ruling);
        }
        if self.is_next_long() {
            return Ok(Ruling::Deferred);
        }
        self.revise_course()?;
        Ok(self.course.sweep_from_root(aim)?.into())
    }

    fn is_next_long(&self) -> bool {
        let likely = self.found.forecast(0).unwrap_or(0);
        likely.min(self.last_nodes() * MOST_GROWTH) >= self.problem.short_nodes
    }

    /// Searches below the last iteration's fringe, which may settle this one.
    fn search_fringe(&mut self, aim: Aim) -> Result<Option<Ruling>, Stop> {
        let Some(fringe) = self.fringe.take() else {
            return Ok(None);
        };
        let is_whole = fringe.is_whole();
        let aim = Aim {
            gathering: aim.gathering.filter(|_| is_whole),
            ..aim
        };
        let swept = self.course.sweep(fringe.into_seeds(), aim)?;
        Ok((is_whole || !swept.goals.is_empty()).then(|| swept.into()))
    }

    fn last_nodes(&self) -> u64 {
        let last = self.found.iterations.last();
        last.map_or(0, |last| last.generated)
    }

    /// What the coming iteration keeps of its fringe.
    fn gathering(&mut self) -> Option<Gathering> {
        let next_bound = self.found.lower_bound + 2;
        if self.problem.is_plain() || !self.problem.means.budget.wants(next_bound) {
            return None;
        }
        let wanted = self.last_nodes() / FRINGE_SHARE;
        let room = self.memory.room_for(wanted, self.course.node_bytes());
        Some(Gathering {
            room: room.max(FEWEST_FRINGE_NODES),
            floor: self.fringe.as_ref().map_or(0, Fringe::floor),
        })
    }

    /// Takes a deeper pruner and better views, if the search has grown enough to repay them.
    fn revise_course(&mut self) -> Result<(), Halt> {
        if self.found.iterations.is_empty() {
            return Ok(());
        }
        self.pruner = self.problem.pruner_after(self.last_nodes());
        if let Some(bound) = self.trial_bound() {
            self.open_backward()?;
            self.choice = self.improve(self.choice.clone(), bound)?;
        }
        self.course = self.course_of(&self.choice);
        Ok(())
    }

    fn course_of(&self, choice: &Choice) -> Course<'a> {
        let origin = self.directions[choice.direction as usize].seen_by(&choice.views);
        Course::new(origin, self.pruner, self.problem.means)
    }

    /// An earlier iteration that is cheap to repeat, and yet large enough to tell views apart.
    fn trial_bound(&self) -> Option<usize> {
        if !self.problem.may_choose() {
            return None;
        }
        let sizes = TRIAL_NODES..=self.last_nodes() / TRIAL_SHARE;
        let mut iterations = self.found.iterations.iter();
        let trial = iterations.rfind(|trial| sizes.contains(&trial.generated))?;
        Some(trial.bound)
    }

    fn open_backward(&mut self) -> Result<()> {
        if self.backward.get().is_some() {
            return Ok(());
        }
        let views = self.problem.means.budget.excuse(self.problem.backward)?;
        if let Some(views) = self.backward.get_or_init(|| views) {
            let goal = self.problem.start.reversed();
            self.directions.push(Origin::new(goal, views)?);
        }
        Ok(())
    }

    /// Tries other views than the `current` ones on an earlier `bound`.
    fn improve(&self, current: Choice, bound: usize) -> Result<Choice, Stop> {
        let count_views = |origin: &Origin| origin.views().len();
        let counts: Vec<usize> = self.directions.iter().map(count_views).collect();
        choice::improve(current, &counts, MAX_VIEWS, |choice, patience| {
            let aim = Aim {
                patience,
                ..self.aim(bound)
            };
            Ok(self.course_of(choice).sweep_from_root(aim)?.cost)
        })
    }

    /// A sweep that keeps no fringe.
    fn aim(&self, bound: usize) -> Aim {
        Aim {
            proven: self.found.lower_bound,
            ..Aim::plain(bound, self.problem.all)
        }
    }
}
