//! Proof that a table is right, beyond its checksums.

use super::{Entry, Header, Table, builder::Job, header::CHUNK, pack};
use crate::{
    control::{Control, machine},
    error::{Error, IoContext, Result},
    machine::Kernel,
    puzzle::{Goal, Position, Scrambler},
    rank::members,
    store::{Folder, Volume, folder_of},
};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

/// The states that are checked one move at a time.
const SAMPLE: usize = 20_000;

/// Reruns the table's search and compares every bit, then checks a sample of states with plain moves on a board.
pub fn verify(path: &Path, threads: usize, memory: u64, control: &Control) -> Result<Header> {
    machine::pool(threads)?.install(|| {
        let claimed = Table::open(path)?.header;
        let pattern = claimed.pattern;
        let scratch = (memory < super::builder::Needs::of(pattern).in_memory())
            .then(|| tempfile::tempdir_in(folder_of(path)).or_else(|_| tempfile::tempdir()))
            .transpose()
            .doing("make a working folder beside", path)?;
        let folder = scratch
            .as_ref()
            .map(|scratch| Folder::new(scratch.path()))
            .transpose()?;
        let scratch = folder.as_ref().map(|folder| folder as &dyn Volume);
        let job = Job {
            pattern,
            kernel: Kernel::best(),
            memory,
            scratch,
            checkpoint_ratio: f64::INFINITY,
            control,
        };
        // The file is streamed past the search, so that the two are never in memory together.
        let (file, mut stored, mut done) =
            (File::open(path).doing("read", path)?, vec![0; CHUNK], 0);
        let mut reader: Box<dyn Read> = if pack::is_packed(&file) {
            Box::new(zstd::Decoder::new(file).doing("read", path)?)
        } else {
            Box::new(file)
        };
        io::copy(
            &mut reader.by_ref().take(Header::payload_offset(pattern) as u64),
            &mut io::sink(),
        )
        .doing("read", path)?;
        let header = job.run()?.stream(|chunk| {
            reader
                .read_exact(&mut stored[..chunk.len()])
                .doing("read", path)?;
            if !stored.starts_with(chunk) {
                let byte = done
                    + stored
                        .iter()
                        .zip(chunk)
                        .take_while(|(stored, made)| stored == made)
                        .count();
                return Err(Error::damaged(
                    path,
                    format!("wrong: byte {byte} of its entries differs from a fresh search"),
                ));
            }
            done += chunk.len();
            control.check()
        })?;
        if header != claimed {
            return Err(Error::damaged(
                path,
                "wrong: its histogram differs from a fresh search",
            ));
        }
        check_sample(&Table::open(path)?, path, control).map(|()| header)
    })
}

/// Ranks a position from scratch, without rotations.
pub(super) fn entry_of(table: &Table, position: &Position) -> Entry {
    let homes: Vec<u16> = members(table.pattern().cells)
        .map(|home| home as u16)
        .collect();
    let (mut cells, mut order) = (0, Vec::new());
    for (cell, tile) in position.tiles.iter().enumerate() {
        if let Some(index) = homes.iter().position(|home| home == tile) {
            cells |= 1 << cell;
            order.push(index as u8);
        }
    }
    Entry {
        cells,
        blank: position.blank as u32,
        order: table.orders.rank(&order),
    }
}

/// Along a random walk, a pattern tile's move must change the distance by one, and any other move must keep it.
fn check_sample(table: &Table, path: &Path, control: &Control) -> Result<()> {
    let pattern = table.pattern();
    let mut dice = Scrambler::new(&Goal::Last.board(pattern.size)?, 0);
    let (mut position, mut distance) =
        (Position::solved(pattern.size, pattern.blank as usize), 0u8);
    for _ in 0..SAMPLE {
        control.check()?;
        let way = dice.any_move(pattern.size, position.blank, None);
        let from = pattern.size.beside(position.blank, way);
        let cost = (pattern.cells >> position.tiles[from] & 1) as u8;
        position.slide(way);
        let next = table.distance(entry_of(table, &position))?;
        if next.abs_diff(std::mem::replace(&mut distance, next)) != cost {
            return Err(Error::damaged(
                path,
                "wrong: two neighbouring states have distances that cannot both hold",
            ));
        }
    }
    Ok(())
}
