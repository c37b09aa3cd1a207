//! Turns a search's result into a board's outcome.

use super::{
    options::{Algorithm, Options},
    outcome::{Limit, Outcome, Status},
};
use crate::{
    error::{Error, Result},
    heuristic::Heuristic,
    puzzle::{Amount, Board, Cost, GoalSet, Move},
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
            cost: None,
            cost_kind: self.options.cost,
            denominator: self.options.cost.denominator(self.board.size()),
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
        let bound = answer.found.lower_bound;
        let stopped = limit.stopped();
        let proven = match self.options.cost {
            Cost::Unit => format!(
                "at least {} are needed",
                units::counted(bound as u64, "move")
            ),
            _ => format!("the cost is at least {}", self.in_words(bound)),
        };
        let mut reason = format!("{stopped}, having proved that {proven}");
        let mut solutions = Vec::new();
        if !answer.found.solutions.is_empty() {
            solutions = self.replayed(&mut answer)?;
            solutions.truncate(1);
            let length = self.in_words(self.options.measure(self.board, &solutions[0]));
            reason += &format!(", and found a solution of {length}");
        }
        Ok(Outcome {
            reason: Some(reason),
            optimal: self.is_optimal(&answer, &solutions),
            cost: self.cost_of(&solutions),
            solutions,
            limit: Some(limit),
            ..self.outcome(Status::Limit, answer)
        })
    }

    /// A length, or the cost of so many `parts`.
    fn in_words(&self, parts: usize) -> String {
        match self.options.cost {
            Cost::Inverse => format!("{:.4}", Cost::Inverse.amount(self.board.size(), parts)),
            _ => units::grouped(parts as u64),
        }
    }

    fn cost_of(&self, solutions: &[Vec<Move>]) -> Option<Amount> {
        let parts = self.options.measure(self.board, solutions.first()?);
        Some(self.options.cost.amount(self.board.size(), parts))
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

    /// Only an exact search's answer is called optimal, even where another meets its lower bound.
    fn is_optimal(&self, answer: &Answer, solutions: &[Vec<Move>]) -> bool {
        let is_exact = answer.algorithm != Algorithm::Fast && self.options.is_exact();
        let length = solutions
            .first()
            .map(|moves| self.options.measure(self.board, moves));
        length == Some(0) || (is_exact && length == Some(answer.found.lower_bound))
    }

    pub fn solved(&self, mut answer: Answer) -> Result<Outcome> {
        let solutions = self.replayed(&mut answer)?;
        Ok(Outcome {
            optimal: self.is_optimal(&answer, &solutions),
            cost: self.cost_of(&solutions),
            solutions,
            ..self.outcome(Status::Solved, answer)
        })
    }
}
