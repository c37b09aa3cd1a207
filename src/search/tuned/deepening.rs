//! The iterations of one search.
//!
//! Most of a plain IDA*'s time goes into its last iteration. So each iteration here keeps the
//! deepest of the children that it cut off, its **fringe**, and the next one searches below those
//! first, nearest the goal first. That usually finds the solution. If it does not, the whole tree
//! is searched as usual, so no length is ever skipped.

use super::{
    super::{
        found::{Found, Iteration, solution_bytes},
        pruner::Pruner,
    },
    block::Block,
    choice::{self, Choice},
    engine::Engine,
    fringe::Fringe,
    node::{MAX_BOUND, MAX_VIEWS, REMEMBERED, Trail},
    optics::Optics,
    origin::Origin,
    problem::Problem,
    sweep::{Aim, Gathering, Swept, sweep},
};
use crate::{
    control::{Lease, Stop},
    error::{Error, Result},
    heuristic::View,
    puzzle::Move,
};
use std::{
    cmp::Reverse,
    sync::{Arc, OnceLock},
};

/// The views that a search starts with.
const FIRST_VIEWS: usize = 2;
/// The numbers of the two directions.
const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// The fringe has a node for so many nodes of the last iteration, within these limits and a share
/// of the memory.
const FRINGE_SHARE: u64 = 16;
const FEWEST_FRINGE_NODES: u64 = 8192;
const MOST_FRINGE_NODES: u64 = 1 << 24;
const FRINGE_MEMORY_SHARE: u64 = 8;
/// The last iteration's fringe is held while this one's is gathered, and their blocks have gaps.
const FRINGE_COPIES: u64 = 3;

/// Views are tried on an iteration with at most this share of the last one's nodes.
const TRIAL_SHARE: u64 = 64;
/// The least nodes of an iteration that tell views apart.
const TRIAL_NODES: u64 = 2_000;

/// Why an iteration came to no verdict.
enum Halt {
    Stopped(Stop),
    Failed(Error),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

/// What an iteration has shown of its bound.
enum Ruling {
    Reached(Vec<Trail>),
    RuledOut(Fringe),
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

/// The views and the pruner in use. A node belongs to the course that made it.
struct Course<'a> {
    choice: Choice,
    origin: Origin<'a>,
    engine: Engine<'a>,
}

impl<'a> Course<'a> {
    fn new(
        problem: &Problem,
        directions: &[Origin<'a>],
        choice: Choice,
        pruner: &'static Pruner,
    ) -> Self {
        let origin = directions[choice.direction].seen_by(&choice.views);
        Course {
            engine: Engine {
                optics: Optics::new(origin.views(), origin.atlas),
                pruner,
                kernel: problem.kernel,
            },
            choice,
            origin,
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
    course: Course<'a>,
    /// The last iteration's, if it gathered one.
    fringe: Option<Fringe>,
    /// The memory of the fringes.
    lease: Lease<'a>,
    found: Found,
}

pub(crate) fn search(problem: &Problem) -> Result<Found> {
    let backward = OnceLock::new();
    Deepening::new(problem, &backward)?.run()
}

impl<'a> Deepening<'a> {
    /// Starts with the views whose estimates are highest.
    fn new(problem: &'a Problem, backward: &'a OnceLock<Option<Arc<Vec<View>>>>) -> Result<Self> {
        let directions = vec![Origin::new(problem.start.clone(), problem.views)?];
        let estimates: Vec<usize> = directions[FORWARD].estimates().collect();
        let mut views: Vec<usize> = (0..estimates.len()).collect();
        views.sort_by_key(|&view| Reverse(estimates[view]));
        views.truncate(FIRST_VIEWS);
        let found = Found::starting_at(estimates[views[0]]);
        let choice = Choice {
            direction: FORWARD,
            views,
        };
        let pruner = problem.pruner_after(0);
        Ok(Deepening {
            problem,
            backward,
            course: Course::new(problem, &directions, choice, pruner),
            directions,
            pruner,
            fringe: None,
            lease: problem.budget.lease(),
            found,
        })
    }

    fn run(mut self) -> Result<Found> {
        if self.found.lower_bound == 0 {
            self.found.solutions.push(Vec::new());
        }
        while !self.found.is_over() {
            let bound = self.found.lower_bound;
            let before = self.problem.budget.generated();
            match self.iterate(bound) {
                Ok(()) => {}
                Err(Halt::Stopped(stop)) => self.found.stop = Some(stop),
                Err(Halt::Failed(error)) => return Err(error),
            }
            let generated = self.problem.budget.generated() - before;
            self.found.iterations.push(Iteration { bound, generated });
        }
        Ok(self.found)
    }

    /// Finds the solutions of length `bound`, or else raises the lower bound.
    fn iterate(&mut self, bound: usize) -> Result<(), Halt> {
        match self.rule_on(bound)? {
            Ruling::Reached(goals) => {
                let mut solutions = self.complete(&self.course.origin, bound, goals)?;
                if self.course.choice.direction == BACKWARD {
                    solutions.iter_mut().for_each(|moves| Move::retrace(moves));
                }
                self.found.solutions = solutions;
            }
            Ruling::RuledOut(fringe) => {
                self.fringe = Some(fringe).filter(Fringe::is_gathered);
                self.found.lower_bound = bound + 2;
            }
        }
        Ok(())
    }

    fn rule_on(&mut self, bound: usize) -> Result<Ruling, Halt> {
        if bound > MAX_BOUND {
            return Err(Stop::Nodes.into());
        }
        let aim = Aim {
            forecast: self.found.forecast(self.problem.budget.generated()),
            gathering: self.gathering(),
            ..self.aim(bound)
        };
        if let Some(ruling) = self.search_fringe(aim)? {
            return Ok(ruling);
        }
        self.revise_course()?;
        let root = self.course.origin.root(bound);
        Ok(self.sweep(&self.course, root, aim)?.into())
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
        let swept = self.sweep(&self.course, fringe.into_seeds(), aim)?;
        Ok((is_whole || !swept.goals.is_empty()).then(|| swept.into()))
    }

    fn last_nodes(&self) -> u64 {
        let last = self.found.iterations.last();
        last.map_or(0, |last| last.generated)
    }

    /// What the coming iteration keeps of its fringe. It makes do with less where other searches
    /// have the memory.
    fn gathering(&mut self) -> Option<Gathering> {
        if self.problem.is_plain() {
            return None;
        }
        let node_bytes = (self.course.engine.optics.width * size_of::<u32>()) as u64;
        let affordable = self.problem.budget.memory() / FRINGE_MEMORY_SHARE / node_bytes;
        let useful = (self.last_nodes() / FRINGE_SHARE).min(MOST_FRINGE_NODES);
        let bytes_a_node = node_bytes * FRINGE_COPIES;
        let granted = self
            .lease
            .resize_towards(useful.min(affordable) * bytes_a_node);
        Some(Gathering {
            room: (granted / bytes_a_node).max(FEWEST_FRINGE_NODES) as usize,
            floor: self.fringe.as_ref().map_or(0, Fringe::floor),
        })
    }

    /// Takes a deeper pruner and better views, if the search has grown enough to repay them.
    fn revise_course(&mut self) -> Result<(), Halt> {
        if self.found.iterations.is_empty() {
            return Ok(());
        }
        self.pruner = self.problem.pruner_after(self.last_nodes());
        let mut choice = self.course.choice.clone();
        if let Some(bound) = self.trial_bound() {
            self.open_backward()?;
            choice = self.improve(choice, bound)?;
        }
        self.course = self.course_of(choice);
        Ok(())
    }

    fn course_of(&self, choice: Choice) -> Course<'a> {
        Course::new(self.problem, &self.directions, choice, self.pruner)
    }

    /// An earlier iteration that is cheap to repeat, and yet large enough to tell views apart.
    fn trial_bound(&self) -> Option<usize> {
        if self.problem.is_plain() && !self.problem.is_catalogue() {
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
        let views = self.problem.budget.excuse(self.problem.backward)?;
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
            let course = self.course_of(choice.clone());
            let aim = Aim {
                patience,
                ..self.aim(bound)
            };
            Ok(self.sweep(&course, course.origin.root(bound), aim)?.cost)
        })
    }

    /// A sweep that keeps no fringe.
    fn aim(&self, bound: usize) -> Aim {
        Aim {
            bound,
            proven: self.found.lower_bound,
            forecast: None,
            all: self.problem.all,
            patience: None,
            gathering: None,
        }
    }

    fn sweep(&self, course: &Course, seeds: Vec<Block>, aim: Aim) -> Result<Swept, Stop> {
        sweep(&course.engine, seeds, aim, self.problem)
    }

    /// The whole solutions of `length` moves from `origin` that begin as `goals` remember.
    fn complete(
        &self,
        origin: &Origin,
        length: usize,
        mut goals: Vec<Trail>,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        if solution_bytes(goals.len(), length) > self.problem.budget.memory() {
            return Err(Stop::Memory);
        }
        goals.sort_unstable();
        goals.dedup();
        if !self.problem.all {
            goals.truncate(1);
        }
        let beginnings = goals.into_iter().map(|goal| goal.moves(length));
        if length <= REMEMBERED {
            return Ok(beginnings.collect());
        }

        let left = length - REMEMBERED;
        let mut solutions = Vec::new();
        for beginning in beginnings {
            let onward = origin.after(&beginning);
            let swept = self.sweep(&self.course, onward.root(left), self.aim(left))?;
            for ending in self.complete(&onward, left, swept.goals)? {
                solutions.push([beginning.as_slice(), &ending].concat());
            }
        }
        Ok(solutions)
    }
}
