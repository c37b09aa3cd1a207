//! The ways of solving that are compared.

use slidetile::{Algorithm, Heuristic, Options, Partition};

/// The heuristic or the partition that a search uses.
#[derive(Clone)]
pub enum Estimate {
    Named(Heuristic),
    Tables(Partition),
}

impl Estimate {
    pub fn heuristic(&self) -> Heuristic {
        match self {
            Estimate::Named(heuristic) => *heuristic,
            Estimate::Tables(_) => Heuristic::Pdb,
        }
    }

    pub fn partition(&self) -> Option<&Partition> {
        match self {
            Estimate::Named(_) => None,
            Estimate::Tables(partition) => Some(partition),
        }
    }

    /// The name of the heuristic or the partition, which may be a user's text.
    pub fn name(&self) -> &str {
        self.partition()
            .map_or(self.heuristic().name(), Partition::name)
    }
}

/// A search, its estimate, and the weight on that.
#[derive(Clone)]
pub struct Method {
    pub estimate: Estimate,
    pub algorithm: Algorithm,
    pub weight: f64,
    /// Whether the comparison has other algorithms too.
    shows_algorithm: bool,
}

impl Method {
    /// The methods of one estimate: each of the `algorithms` with each of the `weights`.
    pub fn all_of(estimate: &Estimate, algorithms: &[Algorithm], weights: &[f64]) -> Vec<Method> {
        let of_algorithm = |&algorithm| {
            weights.iter().map(move |&weight| Method {
                estimate: estimate.clone(),
                algorithm,
                weight,
                shows_algorithm: algorithms.len() > 1,
            })
        };
        algorithms.iter().flat_map(of_algorithm).collect()
    }

    /// The name that it shares with the methods that differ only in their weights.
    pub fn unweighted_name(&self) -> String {
        self.with_algorithm_if(self.shows_algorithm)
    }

    /// The name that tells it from the others in its comparison: `manhattan w=2`.
    pub fn name(&self) -> String {
        self.with_weight(self.unweighted_name())
    }

    /// The name that tells it from the others of its estimate: `w=2`.
    pub fn search_name(&self) -> String {
        let weight = format!("w={}", self.weight);
        match (self.shows_algorithm, self.is_weighted()) {
            (true, true) => format!("{} {weight}", self.algorithm),
            (true, false) => self.algorithm.to_string(),
            (false, _) => weight,
        }
    }

    /// The name that tells it from any other method. That of plain IDA* is its estimate's.
    pub fn full_name(&self) -> String {
        self.with_weight(self.with_algorithm_if(self.algorithm != Algorithm::IdaStar))
    }

    fn with_algorithm_if(&self, is_shown: bool) -> String {
        let estimate = self.estimate.name();
        if is_shown {
            format!("{estimate} {}", self.algorithm)
        } else {
            estimate.into()
        }
    }

    fn with_weight(&self, name: String) -> String {
        if self.is_weighted() {
            format!("{name} w={}", self.weight)
        } else {
            name
        }
    }

    pub fn is_weighted(&self) -> bool {
        self.weight != Options::default().weight
    }

    pub fn has_tables(&self) -> bool {
        self.estimate.heuristic() == Heuristic::Pdb
    }
}
