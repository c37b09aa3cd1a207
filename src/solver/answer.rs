//! Turns a search's result into a board's outcome.

use super::{
    options::{Algorithm, Options},
    outcome::{Limit, Outcome, Status},
};
use crate::{
    error::{Error, Result},
    heuristic::Heuristic,
    puzzle::{Board, GoalSet, Move},
    search::{SearchResult, ida::Spent},
    units,
};

/// A search's result, with the algorithm and heuristic that were used.
pub(super) struct Answer {
    pub found: SearchResult,
    pub algorithm: Algorithm,
    heuristic: Option<Heuristic>,
    partition: Option<String>,
}

impl Answer {
    pub fn uninformed(found: SearchResult, algorithm: Algorithm) -> Answer {
        Answer {
            found,
            algorithm,
            heuristic: None,
            partition: None,
        }
    }

    pub fn informed(found: SearchResult, algorithm: Algorithm, heuristic: Heuristic) -> Answer {
        Answer {
            heuristic: Some(heuristic),
            ..Answer::uninformed(found, algorithm)
        }
    }

    pub fn from_tables(found: SearchResult, algorithm: Algorithm, partition: &str) -> Answer {
        Answer {
            partition: Some(partition.into()),
            ..Answer::informed(found, algorithm, Heuristic::Pdb)
        }
    }
}

/// All that goes into an outcome but the answer.
pub(super) struct OutcomeBuilder<'a> {
    pub options: &'a Options,
    pub board: &'a Board,
    pub goal: &'a GoalSet,
    pub spent: Spent,
}

impl OutcomeBuilder<'_> {
    /// An outcome with no solution and no reason.
    fn outcome(&self, status: Status, answer: Answer) -> Outcome {
        Outcome {
            status,
            reason: None,
            solutions: Vec::new(),
            optimal: false,
            lower_bound: answer.found.lower_bound,
            algorithm: answer.algorithm,
            heuristic: answer.heuristic,
            partition: answer.partition,
            initial_estimate: answer.found.initial_estimate,
            generated: self.spent.generated,
            expanded: self.spent.expanded,
            iterations: answer.found.iterations,
            time: self.spent.time(),
            limit: None,
            best_moves: None,
            metric: self.options.metric,
        }
    }

    pub fn unsolvable(&self, why: &Error) -> Outcome {
        let answer = Answer::uninformed(SearchResult::default(), self.options.resolved_algorithm());
        Outcome {
            reason: Some(why.to_string()),
            ..self.outcome(Status::Unsolvable, answer)
        }
    }

    pub fn limited(&self, mut answer: Answer, limit: Limit) -> Result<Outcome> {
        let moves = units::counted(answer.found.lower_bound as u64, "move");
        let stopped = limit.stopped();
        let mut reason = format!("{stopped}, having proved that at least {moves} are needed");
        let mut solutions = Vec::new();
        if !answer.found.solutions.is_empty() {
            solutions = self.replayed(&mut answer)?;
            solutions.truncate(1);
            let length = units::grouped(self.options.metric.length(&solutions[0]) as u64);
            reason += &format!(", and found a solution of {length}");
        }
        Ok(Outcome {
            reason: Some(reason),
            optimal: self.is_optimal(&answer, &solutions),
            solutions,
            limit: Some(limit),
            ..self.outcome(Status::Limit, answer)
        })
    }

    /// Takes an answer's solutions, sorted. There must be some, and none is let out unreplayed.
    fn replayed(&self, answer: &mut Answer) -> Result<Vec<Vec<Move>>> {
        let mut solutions = std::mem::take(&mut answer.found.solutions);
        solutions.sort_unstable();
        let replays = |moves: &Vec<_>| {
            let end = self.board.play(moves);
            end.is_ok_and(|end| self.goal.contains(&end))
        };
        if solutions.is_empty() || !solutions.iter().all(replays) {
            let board = self.board;
            let fault = format!("a fault in slidetile: its answer for {board} does not replay");
            return Err(Error::system(fault));
        }
        Ok(solutions)
    }

    /// A weighted or a fast answer is not called optimal, even where it meets its lower bound.
    fn is_optimal(&self, answer: &Answer, solutions: &[Vec<Move>]) -> bool {
        let is_exact = answer.algorithm != Algorithm::Fast && !self.options.is_weighted();
        let length = solutions
            .first()
            .map(|moves| self.options.metric.length(moves));
        length == Some(0) || (is_exact && length == Some(answer.found.lower_bound))
    }

    pub fn solved(&self, mut answer: Answer) -> Result<Outcome> {
        let solutions = self.replayed(&mut answer)?;
        Ok(Outcome {
            optimal: self.is_optimal(&answer, &solutions),
            solutions,
            ..self.outcome(Status::Solved, answer)
        })
    }
}
