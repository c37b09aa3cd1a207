//! One board's way through the solver.

use super::{Algorithm, Outcome, Solver, Status, tables::Fitted};
use crate::{
    control::{Budget, Stop, machine, units},
    error::{Error, ErrorKind, Result},
    heuristic::{Estimator, Heuristic, LinearConflict, Manhattan, Misplaced, Views},
    puzzle::{Board, Goal, Position},
    rank::MAX_CELLS,
    search::{Found, Pruning, Weight, astar, bfs, fast, idastar, tuned},
};
use std::sync::Arc;

/// Up to this many cells, `auto` is optimal.
const OPTIMAL_CELLS: usize = 16;
/// The nodes that `auto` spends without tables before it opens them, and before it builds them.
const NODES_BEFORE_OPENING: u64 = 20_000;
const NODES_BEFORE_BUILDING: u64 = 1_000_000;
/// The nodes that `auto` spends on a larger board before it gives up on an optimal answer.
const NODES_BEFORE_FAST: u64 = 5_000_000;

pub(super) struct Run<'a> {
    pub solver: &'a Solver,
    pub board: &'a Board,
    pub goal: &'a Board,
    pub start: Position,
    pub budget: Budget<'a>,
}

/// What a search found, and what ran.
struct Answer {
    found: Found,
    algorithm: Algorithm,
    heuristic: Option<Heuristic>,
    partition: Option<String>,
}

impl Answer {
    fn new(found: Found, algorithm: Algorithm, heuristic: Option<Heuristic>) -> Answer {
        Answer {
            found,
            algorithm,
            heuristic,
            partition: None,
        }
    }
}

pub(super) fn why_unsolvable(board: &Board, goal: &Board) -> String {
    let distance = board
        .size()
        .distance(board.blank().index(), goal.blank().index());
    let (swaps, steps) = if distance.is_multiple_of(2) {
        ("odd", "even")
    } else {
        ("even", "odd")
    };
    let mut reason = format!(
        "the goal cannot be reached: it is an {swaps} number of swaps away while the blank is an {steps} number of steps \
         from home, and every move changes both by one"
    );
    let reachable = Goal::NAMED.iter().cloned().find(|named| {
        named
            .board(board.size())
            .is_ok_and(|named| board.can_reach(&named))
    });
    reason.extend(reachable.map(|named| format!("; --goal {named} can be reached")));
    reason
}

impl Run<'_> {
    pub fn outcome(self) -> Result<Outcome> {
        let (options, solvable) = (&self.solver.options, self.start.is_solvable());
        let _core = self.solver.cores.occupy();
        let Answer {
            mut found,
            algorithm,
            heuristic,
            partition,
        } = if solvable {
            self.search()?
        } else {
            Answer::new(Found::default(), options.resolved_algorithm(), None)
        };
        let (status, reason) = match found.stop {
            Some(stop) => (
                Status::Limit,
                Some(self.why_stopped(stop, algorithm, found.lower_bound)?),
            ),
            None if solvable => (Status::Solved, None),
            None => (
                Status::Unsolvable,
                Some(why_unsolvable(self.board, self.goal)),
            ),
        };
        found.solutions.retain(|_| status == Status::Solved);
        found.solutions.sort_unstable();
        let replays = found
            .solutions
            .iter()
            .all(|moves| self.board.play(moves).is_ok_and(|end| end == *self.goal));
        if !replays || found.solutions.is_empty() == (status == Status::Solved) {
            return Err(Error::system(format!(
                "a fault in slidetile: its answer for {} does not replay",
                self.board
            )));
        }
        // A weighted or a fast answer is not called optimal, even where it happens to meet its lower bound.
        let exact = algorithm != Algorithm::Fast && options.weight == 1.0;
        Ok(Outcome {
            status,
            reason,
            optimal: found
                .solutions
                .first()
                .is_some_and(|moves| moves.is_empty() || exact && moves.len() == found.lower_bound),
            solutions: found.solutions,
            lower_bound: found.lower_bound,
            algorithm,
            heuristic,
            partition,
            initial_estimate: found.initial_estimate,
            generated: self.budget.generated(),
            expanded: self.budget.expanded(),
            iterations: found.iterations,
            time: self.budget.elapsed(),
        })
    }

    fn why_stopped(&self, stop: Stop, algorithm: Algorithm, bound: usize) -> Result<String> {
        let limit = match stop {
            Stop::Cancelled => return Err(Error::new(ErrorKind::Cancelled, "stopped on request")),
            Stop::Nodes => "the node limit".into(),
            Stop::Time => "the time limit".into(),
            Stop::Memory | Stop::Crowded => {
                format!("the memory limit of {}", units::bytes(self.budget.memory()))
            }
        };
        let advice = match algorithm {
            Algorithm::Bfs | Algorithm::AStar if self.start.size.cells() <= OPTIMAL_CELLS => {
                "; --algorithm idastar solves this board optimally in little memory"
            }
            Algorithm::Bfs | Algorithm::AStar => {
                "; --algorithm idastar needs little memory, and --algorithm fast always answers"
            }
            _ => "",
        };
        Ok(format!(
            "stopped at {limit}, having proved that at least {} are needed{advice}",
            units::counted(bound as u64, "move")
        ))
    }

    fn search(&self) -> Result<Answer> {
        let (solver, size) = (self.solver, self.start.size);
        let tables_fit = size.cells() <= MAX_CELLS || solver.options.partition.is_some();
        let heuristic = solver.options.heuristic.unwrap_or(if tables_fit {
            Heuristic::Pdb
        } else {
            Heuristic::LinearConflict
        });
        match solver.options.resolved_algorithm() {
            Algorithm::Auto => self.auto(),
            Algorithm::Fast => {
                let bound = LinearConflict::new(size).start(&self.start)? as usize;
                Ok(self.fast(Found {
                    lower_bound: bound,
                    initial_estimate: Some(bound),
                    ..Found::default()
                }))
            }
            Algorithm::Bfs => {
                let pool = solver
                    .pool
                    .get_or_init(|| machine::pool(solver.threads))
                    .as_ref()
                    .map_err(Error::clone)?;
                Ok(Answer::new(
                    pool.install(|| bfs::search(&self.start, &self.budget)),
                    Algorithm::Bfs,
                    None,
                ))
            }
            algorithm => self.informed(algorithm, heuristic),
        }
    }

    /// Tries without tables first, so that an easy board waits for none.
    fn auto(&self) -> Result<Answer> {
        let (tables, size) = (&self.solver.tables, self.start.size);
        let fitted = (size.cells() <= OPTIMAL_CELLS)
            .then(|| tables.fit(size, self.start.home))
            .transpose()?;
        let patience = match &fitted {
            Some(fitted) if fitted.is_open() => {
                return self.with_tables(Algorithm::IdaStar, fitted);
            }
            Some(fitted) if tables.are_at_hand(fitted) => NODES_BEFORE_OPENING,
            Some(_) => NODES_BEFORE_BUILDING,
            None => NODES_BEFORE_FAST,
        };
        let settings = idastar::Settings {
            patience,
            ..self.settings()
        };
        let found = idastar::search(
            &self.start,
            &LinearConflict::new(size),
            settings,
            &self.budget,
        )?;
        if found.stop != Some(Stop::Nodes) || self.budget.nodes_left() == 0 {
            return Ok(Answer::new(
                found,
                Algorithm::IdaStar,
                Some(Heuristic::LinearConflict),
            ));
        }
        let Some(fitted) = fitted else {
            return Ok(self.fast(found));
        };
        let mut answer = self.with_tables(Algorithm::IdaStar, &fitted)?;
        answer.found.lower_bound = answer.found.lower_bound.max(found.lower_bound);
        Ok(answer)
    }

    /// `known` has the best lower bound so far.
    fn fast(&self, known: Found) -> Answer {
        let moves = fast::search(
            &self.start,
            self.solver.options.effort,
            &self.budget,
            &self.solver.cores,
            known.lower_bound,
        );
        let found = Found {
            stop: moves.as_ref().err().copied(),
            solutions: moves.into_iter().collect(),
            iterations: Vec::new(),
            ..known
        };
        Answer::new(found, Algorithm::Fast, None)
    }

    fn settings(&self) -> idastar::Settings {
        let options = &self.solver.options;
        let pruning = match (options.prune_duplicates, options.all) {
            (false, _) => Pruning::Parent,
            (true, true) => Pruning::Longer,
            (true, false) => Pruning::Duplicates,
        };
        idastar::Settings {
            pruning,
            weight: Weight::new(options.weight),
            all: options.all,
            patience: u64::MAX,
        }
    }

    fn plain(&self, algorithm: Algorithm, estimator: &impl Estimator) -> Result<Found> {
        match algorithm {
            Algorithm::AStar => {
                astar::search(&self.start, estimator, self.settings().weight, &self.budget)
            }
            _ => idastar::search(&self.start, estimator, self.settings(), &self.budget),
        }
    }

    fn informed(&self, algorithm: Algorithm, heuristic: Heuristic) -> Result<Answer> {
        let (tables, size, home) = (&self.solver.tables, self.start.size, self.start.home);
        let found = match heuristic {
            Heuristic::Misplaced => self.plain(algorithm, &Misplaced),
            Heuristic::Manhattan => self.plain(algorithm, &Manhattan::new(size)),
            Heuristic::LinearConflict => self.plain(algorithm, &LinearConflict::new(size)),
            Heuristic::Pdb if self.solver.uses_plane(self.goal) => {
                let found =
                    self.plain(algorithm, &*self.budget.excuse(|| tables.plane(size, home)))?;
                return Ok(Answer {
                    partition: Some("2x2-blocks".into()),
                    ..Answer::new(found, algorithm, Some(heuristic))
                });
            }
            Heuristic::Pdb => return self.with_tables(algorithm, &*tables.fit(size, home)?),
        };
        Ok(Answer::new(found?, algorithm, Some(heuristic)))
    }

    fn with_tables(&self, algorithm: Algorithm, fitted: &Fitted) -> Result<Answer> {
        let (tables, settings) = (&self.solver.tables, self.settings());
        let open = |fitted: &Fitted| {
            tables.views(
                fitted,
                &|| Goal::of(self.goal).to_string(),
                self.budget.control,
            )
        };
        let views = self.budget.excuse(|| open(fitted))?;
        let found = if algorithm == Algorithm::IdaStar && settings.weight == Weight::ONE {
            tuned::search(&tuned::Problem {
                start: &self.start,
                views: &views,
                backward: &|| {
                    let is_allowed = |backward: &Arc<Fitted>| {
                        fitted.both_directions || backward.is_served_by(fitted)
                    };
                    let backward = tables
                        .fit(self.start.size, self.start.blank)
                        .ok()
                        .filter(is_allowed);
                    backward.map(|backward| open(&backward)).transpose()
                },
                both_directions: fitted.both_directions,
                most_parts: fitted.most_parts,
                pruning: settings.pruning,
                all: settings.all,
                budget: &self.budget,
                cores: &self.solver.cores,
            })
        } else {
            self.plain(algorithm, &Views(&views))
        };
        Ok(Answer {
            partition: Some(fitted.name.clone()),
            ..Answer::new(found?, algorithm, Some(Heuristic::Pdb))
        })
    }
}
