//! Proof that a table is right, beyond its checksums.

use super::{
    builder::{Build, BuildNeeds},
    descent::Descent,
    header::{self, CHUNK, Header},
    packed::is_packed,
    partial::{self, PartialView},
    pattern::{TableKind, Weights},
    projection::Projection,
    table::Table,
    track_builder, weighted,
};
use crate::{
    control::Control,
    error::{Error, IoContext, Result},
    machine::{Kernel, Pool, Resources},
    puzzle::{Goal, Labels, Position, Scrambler},
    rank::Axis,
    store::{CheckpointTimer, Directory, Folder, folder_of},
};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    sync::Arc,
};
use tempfile::TempDir;

/// The states that are checked one move at a time.
const SAMPLE: usize = 20_000;
const SAMPLE_SEED: u64 = 0;

/// Reruns the search that made a table and compares every bit, then checks a sample of states with
/// plain moves on a board. It takes as long as building the table, and as much memory.
///
/// ```
/// use slidetile::{Control, Resources, pdb};
///
/// # let path = std::path::Path::new("tests/fixtures/v1/tables/4x2-4tiles-1e-0.v1.pdb.zst");
/// let header = pdb::verify(path, Resources::default(), &Control::new())?;
/// assert_eq!(header.pattern().tiles(), 4);
/// # Ok::<(), slidetile::Error>(())
/// ```
pub fn verify(path: &Path, resources: Resources, control: &Control) -> Result<Header> {
    Pool::new(resources.threads())?.run(|| {
        // The table is closed again, so that it and the search are never in memory together.
        let claimed = Table::load(path)?.header().clone();
        let memory = resources.memory();
        let pattern = claimed.pattern;
        let compared = |fresh: Table| {
            let mut comparison = Comparison::open(path, &claimed)?;
            let mut chunks = fresh.payload().chunks(CHUNK);
            chunks.try_for_each(|made| comparison.go_on(made))?;
            Ok::<_, Error>(fresh.header().clone())
        };
        let found = match pattern.kind {
            TableKind::Additive => search_again(&claimed, path, memory, control)?,
            TableKind::MultiTile(labelling) => {
                compared(track_builder::build(pattern, labelling, memory, control)?)?
            }
            TableKind::Weighted(weights) => {
                compared(weighted::build(pattern, weights, memory, control)?)?
            }
            TableKind::Partial(labels) => {
                compared(partial::build(pattern, labels, resources, control)?)?
            }
        };
        if found != claimed {
            return Err(Error::damaged(
                path,
                "wrong: its histogram differs from a fresh search",
            ));
        }
        let table = Table::load(path)?;
        match pattern.kind {
            TableKind::Additive => check_sample(&table, path, control)?,
            TableKind::Weighted(weights) => check_sample_of_costs(&table, weights, path, control)?,
            TableKind::MultiTile(_) => check_sample_of_tracks(&table, path, control)?,
            TableKind::Partial(labels) => check_sample_of_labels(table, labels, path, control)?,
        }
        Ok(claimed)
    })
}

/// Compares the file's payload with a fresh search, and returns the header that goes with that.
fn search_again(claimed: &Header, path: &Path, memory: u64, control: &Control) -> Result<Header> {
    let pattern = claimed.pattern;
    let needs_files = memory < BuildNeeds::of(pattern).in_memory();
    let scratch = needs_files.then(|| working_folder(path)).transpose()?;
    let folder = scratch
        .as_ref()
        .map(|scratch| Folder::new(scratch.path()))
        .transpose()?;
    let build = Build {
        pattern,
        kernel: Kernel::best(),
        memory,
        scratch: folder.as_ref().map(|folder| folder as &dyn Directory),
        checkpoint_ratio: CheckpointTimer::NEVER,
        control,
    };
    let mut comparison = Comparison::open(path, claimed)?;
    build.run()?.stream(|made| {
        comparison.go_on(made)?;
        control.check()
    })
}

fn working_folder(path: &Path) -> Result<TempDir> {
    let made = tempfile::tempdir_in(folder_of(path)).or_else(|_| tempfile::tempdir());
    made.doing("make a working folder beside", path)
}

fn open_payload(path: &Path, header: &Header) -> io::Result<Box<dyn Read>> {
    let file = File::open(path)?;
    let mut stream: Box<dyn Read> = if is_packed(&file) {
        Box::new(zstd::Decoder::new(file)?)
    } else {
        Box::new(file)
    };
    let offset = header::payload_offset(header.pattern) as u64;
    io::copy(&mut stream.by_ref().take(offset), &mut io::sink())?;
    Ok(stream)
}

/// A file's payload, as it is compared with that of a fresh search.
struct Comparison<'a> {
    payload: Box<dyn Read>,
    path: &'a Path,
    buffer: Vec<u8>,
    /// The bytes that have been compared.
    offset: usize,
}

impl<'a> Comparison<'a> {
    fn open(path: &'a Path, header: &Header) -> Result<Self> {
        Ok(Comparison {
            payload: open_payload(path, header).doing("read", path)?,
            path,
            buffer: vec![0; CHUNK],
            offset: 0,
        })
    }

    /// Takes the next chunk that the search has made.
    fn go_on(&mut self, made: &[u8]) -> Result<()> {
        let stored = &mut self.buffer[..made.len()];
        self.payload.read_exact(stored).doing("read", self.path)?;
        if stored != made {
            let same = stored
                .iter()
                .zip(made)
                .take_while(|(one, other)| one == other);
            let byte = self.offset + same.count();
            let flaw = format!("wrong: byte {byte} of its entries differs from a fresh search");
            return Err(Error::damaged(self.path, flaw));
        }
        self.offset += made.len();
        Ok(())
    }
}

/// Along a random walk, a pattern tile's move must change the distance by one, and any other move
/// must keep it. Each state is ranked from scratch, without rotations.
fn check_sample(table: &Table, path: &Path, control: &Control) -> Result<()> {
    let pattern = table.pattern();
    let projection = Projection::direct(pattern);
    let mut scrambler = Scrambler::new(&Goal::Last.board(pattern.size)?, SAMPLE_SEED);
    let mut position = Position::solved(pattern.size, pattern.blank as usize);
    let mut distance = 0;
    for _ in 0..SAMPLE {
        control.check()?;
        let slide = position.slide(scrambler.any_move(pattern.size, position.blank, None));
        let next = Descent::distance(table, &projection, &position)?;
        if next.abs_diff(distance) != u8::from(pattern.has_home(slide.tile)) {
            return Err(inconsistent(path));
        }
        distance = next;
    }
    Ok(())
}

/// Along a random walk, the two tracks through each state must be one apart. Each is read off the
/// board from scratch.
fn check_sample_of_tracks(table: &Table, path: &Path, control: &Control) -> Result<()> {
    let pattern = table.pattern();
    let mut scrambler = Scrambler::new(&Goal::Last.board(pattern.size)?, SAMPLE_SEED);
    let mut position = Position::solved(pattern.size, pattern.blank as usize);
    for _ in 0..SAMPLE {
        control.check()?;
        let distance = |axis| table.track_distance(axis, table.track(&position, axis));
        if distance(Axis::Row)?.abs_diff(distance(Axis::Column)?) != 1 {
            return Err(inconsistent(path));
        }
        position.slide(scrambler.any_move(pattern.size, position.blank, None));
    }
    Ok(())
}

/// Along a random walk, a move must change the distance by one at most, and only the goal may be at
/// distance 0. Each state is ranked from scratch.
fn check_sample_of_labels(
    table: Table,
    labels: &Labels,
    path: &Path,
    control: &Control,
) -> Result<()> {
    let view = PartialView::direct(Arc::new(table));
    let mut scrambler = Scrambler::new(&Goal::Last.board(labels.size)?, SAMPLE_SEED);
    let mut position = labels.solved(labels.blank_home);
    let mut distance = 0;
    for _ in 0..SAMPLE {
        control.check()?;
        position.slide(scrambler.any_move(labels.size, position.blank, None));
        let next = view.state(&position)?.distance;
        if next.abs_diff(distance) > 1 || (next == 0) != labels.is_met(&position) {
            return Err(inconsistent(path));
        }
        distance = next;
    }
    Ok(())
}

/// Along a random walk, a move must change the cost by no more than its tile's weight. Each state is
/// ranked from scratch.
fn check_sample_of_costs(
    table: &Table,
    weights: Weights,
    path: &Path,
    control: &Control,
) -> Result<()> {
    let pattern = table.pattern();
    let projection = Projection::direct(pattern);
    let homes = pattern.cells();
    let mut scrambler = Scrambler::new(&Goal::Last.board(pattern.size)?, SAMPLE_SEED);
    let mut position = Position::solved(pattern.size, pattern.blank as usize);
    let mut cost = 0;
    for _ in 0..SAMPLE {
        control.check()?;
        let slide = position.slide(scrambler.any_move(pattern.size, position.blank, None));
        let tile = homes.iter().position(|home| home.index() == slide.tile);
        let next = table.cost(table.index(projection.entry(&position)));
        if next.abs_diff(cost) > tile.map_or(0, |tile| weights[tile]) {
            return Err(inconsistent(path));
        }
        cost = next;
    }
    Ok(())
}

fn inconsistent(path: &Path) -> Error {
    let flaw = "wrong: two neighbouring states have distances that cannot both hold";
    Error::damaged(path, flaw)
}
