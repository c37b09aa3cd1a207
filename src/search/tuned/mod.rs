//! IDA* on pattern databases, tuned: batched, parallel, and choosy about its views.
//!
//! Most of IDA*'s time goes into its last iteration. So each iteration keeps the deepest of the
//! children that it cut off, its **fringe**, and the next one searches below those first, nearest
//! the goal first. That usually finds the solution. If it does not, the whole tree is searched as
//! usual, so no length is ever skipped.

mod choice;
mod engine;
mod node;
mod sweep;

use super::{
    found::{Found, Iteration, solution_bytes},
    pruner::{Pruner, Pruning},
};
use crate::{
    control::{Budget, Lease, Stop},
    error::Result,
    heuristic::View,
    machine::Cores,
    puzzle::{Move, Position},
};
use choice::Choice;
use engine::{Engine, Worker};
use node::{MAX_BOUND, MAX_VIEWS, Node, REMEMBERED, Rooted};
use std::sync::{Arc, OnceLock};
use sweep::{Aim, Swept, sweep};

/// The fringe has a node for so many nodes of the last iteration, within these limits and a share
/// of the memory.
const FRINGE_SHARE: u64 = 4;
const FRINGE_NODES: [u64; 2] = [3072, 1 << 24];
const FRINGE_MEMORY_SHARE: u64 = 8;
/// The last iteration's fringe is held while this one's is gathered, and then joined.
const FRINGE_COPIES: u64 = 3;
/// Views are tried on an iteration with at most this share of the last one's nodes.
const TRIAL_SHARE: u64 = 64;
/// The least nodes of an iteration that tell views apart.
const TRIAL_NODES: u64 = 2_000;

pub(crate) struct Problem<'a> {
    pub start: &'a Position,
    pub views: &'a [View],
    /// Gives the views for the search from the goal to the start. Called only for a hard board.
    pub backward: &'a dyn Fn() -> Result<Option<Arc<Vec<View>>>>,
    /// Whether those can be other grids than `views` turned.
    pub both_directions: bool,
    /// The most parts in a view of either direction.
    pub most_parts: usize,
    pub pruning: Pruning,
    pub all: bool,
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
}

impl Problem<'_> {
    /// The pruner for the iteration after one of so many `nodes`.
    fn pruner_after(&self, nodes: u64) -> &'static Pruner {
        let make = || Pruner::after(self.start.size, self.pruning, nodes, self.budget.memory());
        self.budget.excuse(make)
    }

    /// Whether there are more views than a board and its mirror image.
    fn is_catalogue(&self) -> bool {
        self.views.len() > 2 || self.both_directions
    }
}

pub(crate) fn search(problem: &Problem) -> Result<Found> {
    let views = if problem.is_catalogue() {
        MAX_VIEWS
    } else {
        problem.views.len()
    };
    match (views * problem.most_parts, problem.start.size.cells()) {
        (..=4, ..=16) => Search::<4, 16>::run(problem, &OnceLock::new()),
        (..=12, _) => Search::<12, 32>::run(problem, &OnceLock::new()),
        _ => Search::<{ 24 * MAX_VIEWS }, 32>::run(problem, &OnceLock::new()),
    }
}

/// A start, and every view of it.
struct Direction<'a> {
    start: Position,
    views: Vec<Rooted<'a>>,
}

impl<'a> Direction<'a> {
    fn new(start: Position, views: &'a [View]) -> Result<Self> {
        let views = views
            .iter()
            .map(|view| {
                Ok(Rooted {
                    view,
                    states: view.states(&start)?,
                })
            })
            .collect::<Result<_>>()?;
        Ok(Direction { start, views })
    }

    fn estimate(&self) -> usize {
        self.views.iter().map(Rooted::estimate).max().unwrap_or(0)
    }
}

struct Search<'a, const PARTS: usize, const CELLS: usize> {
    problem: &'a Problem<'a>,
    /// From the start, and perhaps from the goal.
    directions: Vec<Direction<'a>>,
    choice: Choice,
    pruner: &'static Pruner,
    worker: Worker<'a, PARTS, CELLS>,
    /// The last iteration's fringe and its floor.
    fringe: (Vec<Node<PARTS, CELLS>>, u8),
    /// The memory of the fringes.
    lease: Lease<'a>,
    found: Found,
}

impl<'a, const PARTS: usize, const CELLS: usize> Search<'a, PARTS, CELLS> {
    fn run(problem: &'a Problem, backward: &'a OnceLock<Option<Arc<Vec<View>>>>) -> Result<Found> {
        let forward = Direction::new(problem.start.clone(), problem.views)?;
        let mut views: Vec<usize> = (0..problem.views.len()).collect();
        views.sort_by_key(|&view| std::cmp::Reverse(forward.views[view].estimate()));
        views.truncate(2);
        let mut search = Self {
            problem,
            found: Found::starting_at(forward.estimate()),
            directions: vec![forward],
            choice: Choice {
                direction: 0,
                views,
            },
            pruner: problem.pruner_after(0),
            worker: Worker::new(),
            lease: problem.budget.lease(),
            fringe: (Vec::new(), u8::MAX),
        };
        if search.found.lower_bound == 0 {
            search.found.solutions.push(Vec::new());
        }
        while search.found.solutions.is_empty() && search.found.stop.is_none() {
            let (before, bound) = (problem.budget.generated(), search.found.lower_bound);
            search.found.stop = search.iterate(bound, backward)?.err();
            search.found.iterations.push(Iteration {
                bound,
                generated: problem.budget.generated() - before,
            });
        }
        Ok(search.found)
    }

    fn engine(
        &self,
        choice: &Choice,
        bound: usize,
    ) -> (Engine<'a, PARTS, CELLS>, Option<Node<PARTS, CELLS>>) {
        let direction = &self.directions[choice.direction];
        let views: Vec<&Rooted> = choice
            .views
            .iter()
            .map(|&view| &direction.views[view])
            .collect();
        (
            Engine::new(&views, self.pruner),
            Node::root(&views, &direction.start, bound),
        )
    }

    fn sweep(
        &mut self,
        engine: &Engine<'a, PARTS, CELLS>,
        seeds: &[Node<PARTS, CELLS>],
        aim: Aim,
    ) -> Result<Swept<PARTS, CELLS>, Stop> {
        let swept = sweep(
            engine,
            &mut self.worker,
            seeds,
            aim,
            (self.problem.budget, self.problem.cores),
        );
        match swept.stop {
            Some(stop) if aim.all || swept.goals.is_empty() => Err(stop),
            _ => Ok(swept),
        }
    }

    /// A sweep that keeps no fringe.
    fn aim(&self, bound: usize) -> Aim {
        let (proven, all) = (self.found.lower_bound, self.problem.all);
        Aim {
            bound,
            proven,
            forecast: None,
            all,
            patience: u64::MAX,
            fringe: 0,
            floor: u8::MAX,
        }
    }

    /// Finds the solutions of length `bound`, or else raises the lower bound.
    fn iterate(
        &mut self,
        bound: usize,
        backward: &'a OnceLock<Option<Arc<Vec<View>>>>,
    ) -> Result<Result<(), Stop>> {
        if bound > MAX_BOUND {
            return Ok(Err(Stop::Nodes));
        }
        let (problem, last) = (
            self.problem,
            self.found
                .iterations
                .last()
                .map_or(0, |last| last.generated),
        );
        let aim = Aim {
            forecast: self.found.forecast(problem.budget.generated()),
            ..self.aim(bound)
        };
        let (mut seeds, floor) = std::mem::take(&mut self.fringe);
        // Papers count the nodes of plain iterations.
        let keeps_fringe = !problem.all && problem.pruning != Pruning::Parent;
        let keeping = Aim {
            fringe: if keeps_fringe {
                self.fringe_room(last)
            } else {
                0
            },
            floor: 0,
            ..aim
        };
        let complete = floor == 0;
        if !seeds.is_empty() {
            seeds.iter_mut().for_each(Node::loosen);
            let engine = self.engine(&self.choice, bound).0;
            match self.sweep(&engine, &seeds, if complete { keeping } else { aim }) {
                Ok(swept) if complete || !swept.goals.is_empty() => {
                    return Ok(self.conclude(&engine, swept, bound));
                }
                Ok(_) => {}
                Err(stop) => return Ok(Err(stop)),
            }
        }
        drop(seeds);
        self.pruner = problem.pruner_after(last);
        let trial = self
            .found
            .iterations
            .iter()
            .rev()
            .find(|trial| (TRIAL_NODES..=last / TRIAL_SHARE).contains(&trial.generated));
        if let Some(trial) = trial
            .map(|trial| trial.bound)
            .filter(|_| problem.is_catalogue() || keeps_fringe)
        {
            if backward.get().is_none() {
                let views = problem.budget.excuse(problem.backward)?;
                if let Some(views) = backward.get_or_init(|| views) {
                    self.directions
                        .push(Direction::new(problem.start.reversed(), views)?);
                }
            }
            if let Err(stop) = self.choose(trial) {
                return Ok(Err(stop));
            }
        }
        let (engine, root) = self.engine(&self.choice, bound);
        let keeping = Aim {
            floor: if floor == u8::MAX { 0 } else { floor },
            ..keeping
        };
        Ok(self
            .sweep(&engine, root.as_slice(), keeping)
            .and_then(|swept| self.conclude(&engine, swept, bound)))
    }

    /// The nodes to keep of a fringe, after an iteration of `last` nodes. It makes do with less
    /// where other searches have the memory.
    fn fringe_room(&mut self, last: u64) -> usize {
        let node_bytes = size_of::<Node<PARTS, CELLS>>() as u64;
        let [fewest, most] = FRINGE_NODES;
        let room = self.problem.budget.memory() / FRINGE_MEMORY_SHARE / node_bytes;
        let wanted = (last / FRINGE_SHARE).min(room).min(most);
        let granted = self
            .lease
            .resize_towards(wanted * node_bytes * FRINGE_COPIES);
        (granted / node_bytes / FRINGE_COPIES).max(fewest) as usize
    }

    /// Tries views on an earlier, shallow iteration.
    fn choose(&mut self, bound: usize) -> Result<(), Stop> {
        let counts: Vec<usize> = self
            .directions
            .iter()
            .map(|direction| direction.views.len())
            .collect();
        self.choice = choice::improve(
            self.choice.clone(),
            &counts,
            MAX_VIEWS.min(PARTS / self.problem.most_parts),
            |choice, patience| {
                let (engine, root) = self.engine(choice, bound);
                Ok(self
                    .sweep(
                        &engine,
                        root.as_slice(),
                        Aim {
                            patience,
                            ..self.aim(bound)
                        },
                    )?
                    .cost)
            },
        )?;
        Ok(())
    }

    fn conclude(
        &mut self,
        engine: &Engine<'a, PARTS, CELLS>,
        swept: Swept<PARTS, CELLS>,
        bound: usize,
    ) -> Result<(), Stop> {
        let Some(root) = self
            .engine(&self.choice, bound)
            .1
            .filter(|_| !swept.goals.is_empty())
        else {
            self.fringe = (swept.fringe, swept.floor);
            self.found.lower_bound = bound + 2;
            return Ok(());
        };
        let mut solutions = self.complete(engine, root, bound, swept.goals)?;
        if self.choice.direction == 1 {
            solutions.iter_mut().for_each(|moves| Move::retrace(moves));
        }
        self.found.solutions = solutions;
        Ok(())
    }

    /// The whole solutions of `length` moves from `root` that begin as `goals` remember.
    fn complete(
        &mut self,
        engine: &Engine<'a, PARTS, CELLS>,
        root: Node<PARTS, CELLS>,
        length: usize,
        mut goals: Vec<u64>,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        if solution_bytes(goals.len(), length) > self.problem.budget.memory() {
            return Err(Stop::Memory);
        }
        goals.sort_unstable();
        goals.dedup();
        goals.truncate(if self.problem.all { usize::MAX } else { 1 });
        let mut solutions = Vec::new();
        for path in goals {
            let first: Vec<Move> = (0..length.min(REMEMBERED))
                .rev()
                .map(|index| Move::from_bits((path >> (2 * index)) as usize))
                .collect();
            if length <= REMEMBERED {
                solutions.push(first);
                continue;
            }
            let (node, rest) = (engine.follow(root, &first), length - REMEMBERED);
            let goals = self.sweep(engine, &[node], self.aim(rest))?.goals;
            solutions.extend(
                self.complete(engine, node, rest, goals)?
                    .into_iter()
                    .map(|rest| [&first[..], &rest].concat()),
            );
        }
        Ok(solutions)
    }
}
