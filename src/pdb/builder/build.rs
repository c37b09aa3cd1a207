//! Runs a build from its start or its checkpoint, a layer at a time.

use super::{
    blocks::Medium,
    layer::LayerMaker,
    needs::{BuildNeeds, over_memory},
    resume::Checkpoints,
    state::SearchState,
};
use crate::{
    control::{Control, Event},
    error::Result,
    machine::Kernel,
    pdb::pattern::Pattern,
    rank::Class,
    store::{CheckpointTimer, Directory},
};

/// One table to build. The search runs on the current rayon pool.
pub(in crate::pdb) struct Build<'a> {
    pub pattern: Pattern,
    pub kernel: Kernel,
    pub memory: u64,
    /// For checkpoints, and for the blocks when they do not fit in memory.
    pub scratch: Option<&'a dyn Directory>,
    /// The least ratio of the time spent building to the time spent saving.
    pub checkpoint_ratio: f64,
    pub control: &'a Control,
}

impl<'a> Build<'a> {
    pub fn run(&self) -> Result<SearchState<'a>> {
        self.run_in(self.medium()?)
    }

    /// The blocks are kept in memory if they fit there, and else files.
    fn medium(&self) -> Result<Medium<'a>> {
        let needs = BuildNeeds::of(self.pattern);
        let needed = match self.scratch {
            _ if self.memory >= needs.in_memory() => return Ok(Medium::Memory),
            Some(directory) if self.memory >= needs.through_files() => {
                let window = (self.memory - needs.fixed) as usize;
                return Ok(Medium::Files { directory, window });
            }
            Some(_) => needs.through_files(),
            None => needs.in_memory(),
        };
        Err(over_memory(self.pattern, needed, self.memory))
    }

    pub fn run_in(&self, medium: Medium<'a>) -> Result<SearchState<'a>> {
        let list = self.pattern.classes().list();
        let mut checkpoints = self.scratch.map(|directory| {
            Checkpoints::new(directory, CheckpointTimer::new(self.checkpoint_ratio))
        });
        let mut reached = match &mut checkpoints {
            Some(checkpoints) => checkpoints.restore(self.pattern, medium, self.control)?,
            None => SearchState::new(self.pattern, medium)?,
        };
        while !reached.is_finished() {
            self.add_layer(&mut reached, &list)?;
            self.report(&reached);
            if let Some(checkpoints) = &mut checkpoints {
                checkpoints.after_layer(&reached)?;
            }
        }
        Ok(reached)
    }

    /// `list` has every class.
    fn add_layer(&self, reached: &mut SearchState, list: &[Class]) -> Result<()> {
        let depth = reached.histogram.len();
        let first_odd = self.pattern.classes().of_colour(1).start;
        let (even, odd) = reached.summaries.split_at_mut(first_odd);
        let (targets, sources) = match self.pattern.colour_at(depth) {
            0 => (even, odd),
            _ => (odd, even),
        };
        let layer = LayerMaker::new(self.pattern, self.kernel, list, depth, sources);
        let of_colour = reached.blocks.advance(&layer, targets, self.control)?;
        let known: u64 = reached.histogram.iter().skip(depth % 2).step_by(2).sum();
        reached.histogram.push(of_colour - known);
        Ok(())
    }

    fn report(&self, reached: &SearchState) {
        let depth = reached.depth();
        let states = reached.histogram[depth];
        if states > 0 {
            self.control.send(Event::Layer {
                subject: &self.pattern.file_name(),
                depth,
                states,
                reached: reached.states(),
                total: Some(self.pattern.entries()),
                is_recalled: false,
                time_left: None,
            });
        }
    }
}
