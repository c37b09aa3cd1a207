//! A narrow beam for boards of any size.
//!
//! It stirs the whole board until every tile is near home, then locks rows and columns in turn.
//! Nothing guarantees that a beam gets anywhere, so wherever it stalls, plain reduction places the
//! next tile.

mod beam;
mod guide;
mod potential;
mod score;
mod tuning;

pub(super) use tuning::{Attempts, default_width};

use super::{field::Field, lookout::Lookout, reduce};
use crate::{control::Stop, machine::Kernel};
use beam::{Beam, Phase};
use guide::Guide;
use tuning::Tuning;

/// Solves the field as far as a beam can. If it is stopped, the field has the moves so far.
pub(super) fn advance(field: &mut Field, width: usize, lookout: &mut Lookout) -> Result<(), Stop> {
    let tuning = Tuning::new(field.size);
    let width = lookout.make_room(width, Beam::NODE_BYTES)?;
    let guide = Guide::new(field);
    let mut run = |field: &mut Field, phase: Phase| {
        let mut beam = Beam::new(field, &tuning, &guide, phase, width);
        Kernel::best().run(
            #[inline(always)]
            || beam.run(lookout),
        )
    };
    let manhattan = (tuning.stir.until_distance * field.size.cells() as f64) as usize;
    let moves = (tuning.stir.most_moves * field.manhattan() as f64) as usize;
    run(field, Phase::Stir { manhattan, moves })?;
    let mut finished = 0;
    loop {
        run(field, Phase::Lock { finished })?;
        finished = field.progress(finished, field.stages.len());
        if finished >= field.guided_stages() {
            return Ok(());
        }
        reduce::place(field, finished);
        finished += 1;
    }
}
