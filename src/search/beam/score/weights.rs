//! The weight of each term of the score.

use super::terms::Term;
use hashbrown::HashMap;
use std::sync::LazyLock;

/// A line for each of [`Term::all`], which ends with its weight. `tools/fit_weights.rs` writes it.
const FITTED_TEXT: &str = include_str!("weights.txt");

/// The score of a weight of 1.
pub(in super::super) const SCORE_UNIT: f32 = 64.0;

pub(in super::super) fn score_of(weight: f32) -> i16 {
    (SCORE_UNIT * weight).round() as i16
}

/// A weight for each term. Of two boards at one depth of a beam, the one whose score is lower by 1
/// has e times the odds of leading somewhere.
#[derive(Clone)]
pub(in super::super) struct TermWeights(pub HashMap<Term, f32>);

impl TermWeights {
    pub fn fitted() -> &'static TermWeights {
        static FITTED: LazyLock<TermWeights> = LazyLock::new(|| TermWeights::parse(FITTED_TEXT));
        &FITTED
    }

    fn parse(text: &str) -> TermWeights {
        let weight = |line: &str| line.split(' ').next_back()?.parse::<f32>().ok();
        let weights = text.lines().filter_map(weight);
        TermWeights(Term::all().into_iter().zip(weights).collect())
    }

    pub fn of(&self, term: Term) -> f32 {
        self.0[&term]
    }

    #[cfg(any(test, feature = "fit-weights"))]
    pub fn text(&self) -> String {
        let line = |term: Term| format!("{term:?} {:.2}\n", self.of(term));
        Term::all().into_iter().map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_names_every_term_in_order() {
        let written = TermWeights::fitted().text();
        assert!(written.lines().eq(FITTED_TEXT.lines()));
    }
}
