//! Fits the weights to the beam's own runs.
//!
//! A score is as good as its terms allow once, of the nodes in a layer, nothing that they tell
//! predicts better which will still have descendants many moves later. So each round runs beams
//! on new boards, draws pairs of a node that has and one that has not, and takes a step of logistic
//! regression for each pair.

use super::{
    FreeSearch,
    ancestry::{Ancestry, ParentMove},
    beam::FreeBeam,
    scoring::MAX_CELLS,
};
use crate::{
    machine::Kernel,
    puzzle::{Board, Position, Scrambler, Size},
    search::beam::score::{Coding, PairTables, Term, TermWeights, terms_of},
};
use hashbrown::HashMap;
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use rayon::prelude::*;
use std::ops::Range;

const SIZES: [&str; 10] = [
    "5x5", "6x6", "7x7", "8x8", "5x5", "6x6", "7x7", "3x8", "4x10", "2x10",
];
/// The first seed of the boards. Benchmarks use small ones.
const FIRST_SEED: u64 = 1 << 32;
/// A board that is not uniform is a walk of up to so many moves a cell.
const MAX_WALK_PER_CELL: usize = 20;
/// A beam is given up after this many times the Manhattan distance.
const MAX_MOVES_PER_STEP: usize = 4;
/// A node has led somewhere if it has a descendant so many moves later, or one that is solved.
const HORIZON: usize = 30;
const PAIRS_PER_LAYER: usize = 3;

/// The first weights: both kinds of distance, and nothing else.
const FIRST_WEIGHT: f32 = 0.5;
/// The steps are those of RMSProp. The rate falls to nothing over the second half of the rounds.
const LEARNING_RATE: f32 = 0.1;
const FORGETTING: f32 = 0.9999;
const DAMPING: f32 = 10.0;

/// The terms of a node that led nowhere, less those of one beside it that did.
type FeatureDifference = Vec<(Term, f32)>;

/// The `index`th board of a seeded series: of every size in turn, uniform or lightly scrambled, and
/// with the blank's home in a corner or anywhere.
fn board(index: u64) -> Position {
    let mut random = ChaCha8Rng::seed_from_u64(FIRST_SEED + index);
    let size: Size = SIZES[index as usize % SIZES.len()]
        .parse()
        .expect("the sizes are valid");
    let cells = size.cells();
    let home = [0, below(cells, &mut random)][below(2, &mut random)];
    let mut numbers = Vec::from_iter(1..cells);
    numbers.insert(home, 0);
    let goal = Board::from_permutation(size, numbers.into_iter());
    let mut scrambler = Scrambler::new(&goal, random.next_u64());
    let kinds = [
        scrambler.uniform(),
        scrambler.walk(cells..=MAX_WALK_PER_CELL * cells),
    ];
    Position::new(&kinds[below(kinds.len(), &mut random)], &goal)
}

fn below(end: usize, random: &mut ChaCha8Rng) -> usize {
    random.next_u64() as usize % end
}

/// A beam's whole run.
struct BeamHistory {
    start: Position,
    ancestry: Ancestry,
    /// For each layer after the root, the parent and move of each node.
    layers: Vec<Vec<ParentMove>>,
    solved: Option<usize>,
}

impl BeamHistory {
    fn of(start: Position, weights: &TermWeights, width: usize) -> BeamHistory {
        let longest = MAX_MOVES_PER_STEP * start.manhattan();
        let pairs = PairTables::new(Coding::of(start.size), weights);
        let FreeSearch { start, scoring } = FreeSearch::weighted(start, weights, pairs);
        let mut beam = FreeBeam::<MAX_CELLS>::new(&start, &scoring, None, width, longest);
        let mut layers = Vec::new();
        let mut solved = None;
        while solved.is_none() && !beam.layer().is_empty() {
            solved = Kernel::best().run(
                #[inline(always)]
                || beam.step(),
            );
            layers.push(beam.kept.clone());
        }
        let ancestry = beam.ancestry;
        BeamHistory {
            start,
            ancestry,
            layers,
            solved,
        }
    }

    fn terms(&self, depth: usize, node: usize) -> Vec<(Term, f32)> {
        let mut position = self.start.clone();
        for way in self.ancestry.moves_to(depth, node) {
            position.slide(way);
        }
        terms_of(&position)
    }

    fn contrast(&self, depth: usize, loser: usize, winner: usize) -> FeatureDifference {
        let mut amounts = HashMap::<Term, f32>::new();
        for (node, sign) in [(loser, 1.0), (winner, -1.0)] {
            for (term, amount) in self.terms(depth, node) {
                *amounts.entry(term).or_default() += sign * amount;
            }
        }
        let differs = |&(_, amount): &(Term, f32)| amount != 0.0;
        let mut contrast: FeatureDifference = amounts.into_iter().filter(differs).collect();
        contrast.sort_unstable_by_key(|&(term, _)| term);
        contrast
    }

    /// A run that solved nothing teaches nothing.
    fn contrasts(&self, random: &mut ChaCha8Rng) -> Vec<FeatureDifference> {
        let mut contrasts = Vec::new();
        let Some(solved) = self.solved else {
            return contrasts;
        };
        // For each node of a layer, the moves to its deepest descendant.
        let mut lives = vec![0; self.layers[self.layers.len() - 1].len()];
        lives[solved] = HORIZON;
        for depth in (1..self.layers.len()).rev() {
            let mut earlier = vec![0; self.layers[depth - 1].len()];
            for (child, life) in self.layers[depth].iter().zip(lives) {
                earlier[child.parent()] = earlier[child.parent()].max(life + 1);
            }
            lives = earlier;
            let (winners, losers): (Vec<_>, Vec<_>) =
                (0..lives.len()).partition(|&node| lives[node] >= HORIZON);
            if winners.is_empty() || losers.is_empty() {
                continue;
            }
            for _ in 0..PAIRS_PER_LAYER {
                let [loser, winner] = [&losers, &winners].map(|of| of[below(of.len(), random)]);
                contrasts.push(self.contrast(depth, loser, winner));
            }
        }
        contrasts
    }
}

struct Learner {
    weights: TermWeights,
    /// For each term, a fading sum of its squared gradients.
    squared_gradients: HashMap<Term, f32>,
}

impl Learner {
    fn new() -> Learner {
        let mut weights = TermWeights(Term::all().into_iter().map(|term| (term, 0.0)).collect());
        weights
            .0
            .extend([Term::Distance, Term::Square].map(|term| (term, FIRST_WEIGHT)));
        Learner {
            weights,
            squared_gradients: HashMap::new(),
        }
    }

    fn learn(&mut self, contrast: &FeatureDifference, rate: f32) {
        let weighed = |&(term, amount): &(Term, f32)| amount * self.weights.of(term);
        let margin: f32 = contrast.iter().map(weighed).sum();
        let error = 1.0 / (1.0 + margin.exp());
        for &(term, amount) in contrast {
            let gradient = error * amount;
            let squared_gradients = self.squared_gradients.entry(term).or_default();
            *squared_gradients = FORGETTING * *squared_gradients + gradient * gradient;
            *self.weights.0.entry(term).or_default() +=
                rate * gradient / (*squared_gradients + DAMPING).sqrt();
        }
    }
}

/// How long a fit goes on.
struct FitSettings {
    rounds: u64,
    /// For each round.
    boards: u64,
    width: usize,
}

impl FitSettings {
    fn fit(&self) -> TermWeights {
        let mut learner = Learner::new();
        for round in 0..self.rounds {
            let contrasts_of = |index: u64| {
                let run = BeamHistory::of(board(index), &learner.weights, self.width);
                run.contrasts(&mut ChaCha8Rng::seed_from_u64(index))
            };
            let boards = round * self.boards..(round + 1) * self.boards;
            let mut contrasts: Vec<FeatureDifference> =
                boards.into_par_iter().flat_map(contrasts_of).collect();
            let mut random = ChaCha8Rng::seed_from_u64(round);
            contrasts.sort_by_cached_key(|_| random.next_u64());

            let share_left = 1.0 - round as f32 / self.rounds as f32;
            let rate = LEARNING_RATE * (2.0 * share_left).min(1.0);
            for contrast in &contrasts {
                learner.learn(contrast, rate);
            }
        }
        learner.weights
    }
}

/// The moves that beams of one width need for some boards that no fit has seen.
fn trial_moves(weights: &TermWeights) -> usize {
    const TRIAL_BOARDS: Range<u64> = 1 << 20..(1 << 20) + 40;
    const TRIAL_WIDTH: usize = 300;

    let moves = |index| {
        BeamHistory::of(board(index), weights, TRIAL_WIDTH)
            .layers
            .len()
    };
    TRIAL_BOARDS.into_par_iter().map(moves).sum()
}

#[test]
fn a_short_fit_betters_the_first_weights_and_the_shipped_ones_better_that() {
    let settings = FitSettings {
        rounds: 2,
        boards: 10,
        width: 200,
    };
    let after_short_fit = trial_moves(&settings.fit());
    assert!(after_short_fit < trial_moves(&Learner::new().weights));
    assert!(trial_moves(TermWeights::fitted()) < after_short_fit);
}

/// The result of [`fit_weights`].
#[cfg(feature = "fit-weights")]
#[derive(Debug)]
pub struct FittedWeights {
    /// The new content of `weights.txt`.
    pub text: String,
    /// The moves that some boards outside the fit need with the shipped weights.
    pub moves_before: usize,
    /// The moves that they need with the new weights.
    pub moves_after: usize,
}

/// Fits the weights that [`Algorithm::Fast`](crate::Algorithm::Fast) scores boards by. It takes
/// minutes, and is only for the tool that regenerates them.
#[cfg(feature = "fit-weights")]
pub fn fit_weights() -> FittedWeights {
    let settings = FitSettings {
        rounds: 20,
        boards: 100,
        width: 500,
    };
    let weights = settings.fit();
    FittedWeights {
        text: weights.text(),
        moves_before: trial_moves(TermWeights::fitted()),
        moves_after: trial_moves(&weights),
    }
}
