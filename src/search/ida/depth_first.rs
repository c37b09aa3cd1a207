//! One thread's depth-first search, a node at a time.

use super::{threads::Worker, transpositions::Transpositions};
use crate::{
    control::{Budget, NodeCounter, Reservation, Stop},
    heuristic::Estimator,
    machine::{into_inner, lock},
    puzzle::{Move, Position},
    search::{pruner::Pruner, result::solution_bytes, weight::Weight},
};
use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

/// The root of a tree, and how the tree grows from it.
pub(super) struct Root<'a, E: Estimator> {
    pub position: &'a Position,
    pub estimate: E::State,
    pub estimator: &'a E,
    /// Without a pruner, only the move back is left out.
    pub pruner: Option<&'static Pruner>,
    pub weight: Weight,
}

/// One pass over a tree, which all its threads share.
pub(super) struct Pass<'a, E: Estimator> {
    root: Root<'a, E>,
    /// The highest cost that is expanded.
    limit: AtomicU64,
    /// The least cost that was over the limit, on the threads that have finished.
    next_limit: AtomicU64,
    /// Whether to keep every solution, and not just one.
    all: bool,
    /// Whether a solution lowers the limit to its own cost, so that the pass goes on for cheaper ones.
    pub is_branch_and_bound: bool,
    /// A path of this length is taken for a solution. That cuts the tree into subtrees.
    pub depth: usize,
    pub transpositions: Option<&'a Transpositions>,
    solutions: Mutex<(Vec<Vec<Move>>, Reservation<'a>)>,
}

impl<'a, E: Estimator> Pass<'a, E> {
    pub fn new(root: Root<'a, E>, limit: u64, all: bool, budget: &'a Budget) -> Self {
        Pass {
            root,
            limit: limit.into(),
            next_limit: u64::MAX.into(),
            all,
            is_branch_and_bound: false,
            depth: usize::MAX,
            transpositions: None,
            solutions: Mutex::new((Vec::new(), budget.reserve())),
        }
    }

    pub fn next_limit(&self) -> u64 {
        self.next_limit.load(Relaxed)
    }

    pub fn into_solutions(self) -> Vec<Vec<Move>> {
        into_inner(self.solutions).0
    }

    #[cold]
    fn record(&self, path: &[Move], cost: u64) -> Result<ControlFlow<()>, Stop> {
        let (solutions, memory) = &mut *lock(&self.solutions);
        let limit = self.limit.load(Relaxed);
        if cost > limit {
            // Another thread has just found a cheaper one.
            return Ok(ControlFlow::Continue(()));
        }
        if self.is_branch_and_bound {
            if cost < limit || !self.all {
                solutions.clear();
            }
            self.limit.store(cost - u64::from(!self.all), Relaxed);
        }
        solutions.push(path.to_vec());
        if !self.all && !self.is_branch_and_bound {
            return Ok(ControlFlow::Break(()));
        }
        memory.resize(solution_bytes(solutions.len(), path.len()))?;
        Ok(ControlFlow::Continue(()))
    }

    /// Whether a node must be expanded, though other paths may have reached its position.
    #[inline(always)]
    fn is_new(&self, estimate: &E::State, blank: usize, depth: usize) -> bool {
        let Some(table) = self.transpositions else {
            return true;
        };
        let Some(key) = self.root.estimator.key(estimate, blank) else {
            return true;
        };
        let bound = Weight::ONE.length_bound(self.limit.load(Relaxed));
        table.claim(key, depth, bound, self.all)
    }

    /// Lists the moves from `position`. `state` is the pruner's, and `last` the move that led here.
    #[inline(always)]
    fn visit(
        &self,
        position: &Position,
        estimate: E::State,
        state: u32,
        last: Option<Move>,
    ) -> Visit<E::State> {
        let mut visit = Visit {
            estimate,
            untried: [(Move::Up, 0); _],
            count: 0,
        };
        if let Some(pruner) = self.root.pruner {
            for branch in pruner.fork(state).branches() {
                visit.add(branch.way(), branch.state());
            }
        } else {
            for (way, _) in position.size.neighbours(position.blank) {
                if Some(way.opposite()) != last {
                    visit.add(way, state);
                }
            }
        }
        visit.untried[..visit.count].reverse();
        visit
    }
}

/// A node on the current path.
struct Visit<S> {
    estimate: S,
    /// The first `count` are the moves not yet tried, last first, each with the pruner's state
    /// after it.
    untried: [(Move, u32); Move::ALL.len()],
    count: usize,
}

impl<S> Visit<S> {
    #[inline(always)]
    fn add(&mut self, way: Move, state: u32) {
        self.untried[self.count] = (way, state);
        self.count += 1;
    }

    #[inline(always)]
    fn take(&mut self) -> Option<(Move, u32)> {
        self.count = self.count.checked_sub(1)?;
        Some(self.untried[self.count])
    }

    /// Forgets every move but one.
    fn keep_only(&mut self, way: Move) {
        let untried = self.untried;
        let count = std::mem::take(&mut self.count);
        for &(own, state) in untried[..count].iter().filter(|&&(own, _)| own == way) {
            self.add(own, state);
        }
    }
}

pub(super) struct DepthFirst<'p, 'a, E: Estimator> {
    pass: &'p Pass<'a, E>,
    position: Position,
    path: Vec<Move>,
    /// A visit for the root and for each move of the path, unless it is idle.
    visits: Vec<Visit<E::State>>,
    /// The least cost that was over the limit.
    next_limit: u64,
}

impl<'p, 'a, E: Estimator> DepthFirst<'p, 'a, E> {
    pub fn new(pass: &'p Pass<'a, E>) -> Self {
        DepthFirst {
            pass,
            position: pass.root.position.clone(),
            path: Vec::new(),
            visits: Vec::new(),
            next_limit: u64::MAX,
        }
    }

    pub fn is_done(&self) -> bool {
        self.visits.is_empty()
    }

    /// Tells the pass the least cost that it found over the limit.
    pub fn end(self) {
        self.pass.next_limit.fetch_min(self.next_limit, Relaxed);
    }

    /// Starts on the paths that begin with a `prefix`. All but its last move are within the limit.
    pub fn begin(&mut self, prefix: &[Move]) {
        let Pass { root, .. } = self.pass;
        self.path.clear();
        self.position.clone_from(root.position);
        let first_state = Pruner::start_state(self.position.blank);
        let mut visit = self
            .pass
            .visit(&self.position, root.estimate, first_state, None);
        for (made, &way) in (1..).zip(prefix) {
            visit.keep_only(way);
            let Some((_, state)) = (made < prefix.len()).then(|| visit.take()).flatten() else {
                break;
            };
            let slide = self.position.slide(way);
            let estimate = root.estimator.after(visit.estimate, &self.position, slide);
            self.visits.push(visit);
            self.path.push(way);
            visit = self.pass.visit(&self.position, estimate, state, Some(way));
        }
        self.visits.push(visit);
    }

    /// Searches until the `counter` has so many `nodes`, or nothing is left.
    pub fn search(
        &mut self,
        nodes: u64,
        counter: &mut NodeCounter,
    ) -> Result<ControlFlow<()>, Stop> {
        let DepthFirst {
            pass,
            position,
            path,
            visits,
            next_limit,
        } = self;
        let Root {
            estimator, weight, ..
        } = pass.root;
        while let Some(visit) = visits.last_mut() {
            if visit.count > 0 && counter.generated >= nodes {
                break;
            }
            let Some((way, state)) = visit.take() else {
                visits.pop();
                if let Some(way) = path.pop() {
                    position.slide(way.opposite());
                }
                continue;
            };
            let slide = position.slide(way);
            counter.generated += 1;
            let estimate = estimator.after(visit.estimate, position, slide);
            let left = E::value(estimate);
            let depth = path.len() + 1;
            let cost = weight.cost(E::spent(&estimate, depth), left);
            if cost > pass.limit.load(Relaxed) {
                *next_limit = cost.min(*next_limit);
            } else if left == 0 || depth == pass.depth {
                if pass.record(&[&path[..], &[way]].concat(), cost)?.is_break() {
                    visits.clear();
                    return Ok(ControlFlow::Break(()));
                }
            } else if pass.is_new(&estimate, position.blank, depth) {
                path.push(way);
                visits.push(pass.visit(position, estimate, state, Some(way)));
                counter.expanded += 1;
                continue;
            }
            position.slide(way.opposite());
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl<E: Estimator<State: Send + Sync> + Sync> Worker for DepthFirst<'_, '_, E> {
    type Roots = Vec<Move>;

    fn is_idle(&self) -> bool {
        self.is_done()
    }

    fn start(&mut self, prefix: Vec<Move>) {
        self.begin(&prefix);
    }

    fn run(&mut self, nodes: u64, counter: &mut NodeCounter) -> Result<ControlFlow<()>, Stop> {
        self.search(nodes, counter)
    }

    /// Gives up the highest move that it has not tried, unless that is all it has.
    fn split_off(&mut self) -> Option<Vec<Move>> {
        let (_, above) = self.visits.split_last_mut()?;
        let depth = above.iter().position(|visit| visit.count > 0)?;
        let (way, _) = above[depth].take()?;
        Some([&self.path[..depth], &[way]].concat())
    }

    fn finish(self) {
        self.end();
    }
}
