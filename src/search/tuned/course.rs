//! The views and the pruner in use. A node belongs to the course that made it.

use super::{
    super::{found::solution_bytes, pruner::Pruner},
    block::Block,
    engine::Engine,
    node::{REMEMBERED, Trail},
    optics::Optics,
    origin::Origin,
    problem::Means,
    sweep::{Aim, Swept, sweep},
};
use crate::{control::Stop, puzzle::Move};

pub(super) struct Course<'a> {
    pub origin: Origin<'a>,
    engine: Engine<'a>,
    means: Means<'a>,
}

impl<'a> Course<'a> {
    /// One that looks up every view of `origin`.
    pub fn new(origin: Origin<'a>, pruner: &'a Pruner, means: Means<'a>) -> Self {
        Course {
            engine: Engine {
                optics: Optics::new(origin.views(), origin.atlas),
                pruner,
                kernel: means.kernel,
            },
            origin,
            means,
        }
    }

    pub fn node_bytes(&self) -> u64 {
        (self.engine.optics.width * size_of::<u32>()) as u64
    }

    pub fn sweep(&self, seeds: Vec<Block>, aim: Aim) -> Result<Swept, Stop> {
        sweep(&self.engine, seeds, aim, self.means)
    }

    pub fn sweep_from_root(&self, aim: Aim) -> Result<Swept, Stop> {
        self.sweep(self.origin.root(aim.bound), aim)
    }

    /// The whole solutions that begin as `goals` remember. A sweep with this `aim` found those.
    pub fn complete(&self, goals: Vec<Trail>, aim: Aim) -> Result<Vec<Vec<Move>>, Stop> {
        self.complete_from(&self.origin, goals, aim)
    }

    fn complete_from(
        &self,
        origin: &Origin,
        mut goals: Vec<Trail>,
        aim: Aim,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let length = aim.bound;
        if solution_bytes(goals.len(), length) > self.means.budget.memory() {
            return Err(Stop::Memory);
        }
        goals.sort_unstable();
        goals.dedup();
        if !aim.all {
            goals.truncate(1);
        }
        let beginnings = goals.into_iter().map(|goal| goal.moves(length));
        if length <= REMEMBERED {
            return Ok(beginnings.collect());
        }

        let rest = Aim {
            bound: length - REMEMBERED,
            gathering: None,
            ..aim
        };
        let mut solutions = Vec::new();
        for beginning in beginnings {
            let onward = origin.after(&beginning);
            let swept = self.sweep(onward.root(rest.bound), rest)?;
            for ending in self.complete_from(&onward, swept.goals, rest)? {
                solutions.push([beginning.as_slice(), &ending].concat());
            }
        }
        Ok(solutions)
    }
}
