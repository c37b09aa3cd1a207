//! A table: opened with every checksum verified, written in one pass, and read.

use super::{Header, Pattern, builder::Searched, header::CHUNK, pack};
use crate::{
    error::{Error, ErrorKind, IoContext, Result},
    machine::prefetch,
    rank::{Class, Classes, Orders},
    store::{BitArray, Draft, MappedFile, checksum},
};
use rayon::prelude::*;
use std::{fs::File, io::Write, os::unix::fs::FileExt, path::Path};

enum Bytes {
    Mapped(MappedFile),
    Owned(BitArray),
}

/// One bit for each state of a pattern: bit 1 of its distance. Bit 0 follows from the class's colour, and a move
/// changes the distance by one, so the bit tells whether a move went up or down.
pub(crate) struct Table {
    pub header: Header,
    pub classes: &'static Classes,
    pub orders: &'static Orders,
    bytes: Bytes,
    payload_offset: usize,
}

/// A state of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub cells: u32,
    pub blank: u32,
    pub order: u16,
}

/// Opens a table, packed or not, checks all its checksums, and returns its header.
pub fn inspect(path: &Path, threads: usize) -> Result<Header> {
    Ok(crate::control::machine::pool(threads)?
        .install(|| Table::open(path))?
        .header)
}

impl Table {
    fn new(header: Header, bytes: Bytes, payload_offset: usize) -> Table {
        Table {
            classes: header.pattern.classes(),
            orders: header.pattern.orders(),
            header,
            bytes,
            payload_offset,
        }
    }

    /// Maps a table, or unpacks it into memory. Checksums run on the current rayon pool.
    pub fn open(path: &Path) -> Result<Table> {
        let file = File::open(path).doing("read", path)?;
        let table = if pack::is_packed(&file) {
            let mut packed = pack::Packed::open(&file, path)?;
            let mut array = BitArray::zeroed(Header::payload_bytes(packed.header.pattern))?;
            let mut chunks = array.words_mut::<u8>().chunks_mut(CHUNK);
            packed.payload(|chunk| {
                chunks
                    .next()
                    .into_iter()
                    .for_each(|into| into.copy_from_slice(chunk));
                Ok(())
            })?;
            Table::new(packed.header, Bytes::Owned(array), 0)
        } else {
            let map = MappedFile::new(&file).doing("read", path)?;
            let header = Header::parse(map.bytes()).map_err(|cause| Error::damaged(path, cause))?;
            let (expected, found) = (Header::file_bytes(header.pattern), map.bytes().len() as u64);
            if found != expected {
                let fault = if found < expected {
                    "truncated"
                } else {
                    "too long"
                };
                return Err(Error::damaged(
                    path,
                    format!("{fault}: expected {expected} bytes, found {found}"),
                ));
            }
            let offset = Header::payload_offset(header.pattern);
            let chunks = map.bytes()[offset..].par_chunks(CHUNK).enumerate();
            let (_, checked) = rayon::join(
                || header.pattern.orders(),
                || chunks.try_for_each(|(index, chunk)| check_chunk(&header, index, chunk, path)),
            );
            checked?;
            Table::new(header, Bytes::Mapped(map), offset)
        };
        Ok(table)
    }

    /// Keeps a finished search as a table in memory.
    pub(super) fn keep(searched: &Searched) -> Result<Table> {
        let mut array = BitArray::zeroed(Header::payload_bytes(searched.pattern))?;
        let mut chunks = array.words_mut::<u8>().chunks_mut(CHUNK);
        let header = searched.stream(|chunk| {
            chunks
                .next()
                .into_iter()
                .for_each(|into| into.copy_from_slice(chunk));
            Ok(())
        })?;
        Ok(Table::new(header, Bytes::Owned(array), 0))
    }

    /// Writes a finished search as a table file.
    pub(super) fn write(searched: &Searched, draft: Draft, path: &Path) -> Result<()> {
        // Large writes at aligned offsets let the system cache the file in huge pages, which look-ups need.
        let mut pending = vec![0; Header::payload_offset(searched.pattern)];
        let header = searched.stream(|chunk| {
            let (now, later) = chunk.split_at((CHUNK - pending.len()).min(chunk.len()));
            pending.extend_from_slice(now);
            if pending.len() == CHUNK {
                draft.file().write_all(&pending).doing("write", path)?;
                pending.clear();
            }
            pending.extend_from_slice(later);
            Ok(())
        })?;
        draft.file().write_all(&pending).doing("write", path)?;
        draft
            .file()
            .write_all_at(&header.to_bytes(), 0)
            .doing("write", path)?;
        draft.publish()
    }

    pub fn pattern(&self) -> Pattern {
        self.header.pattern
    }

    #[inline(always)]
    pub fn payload(&self) -> &[u8] {
        let bytes = match &self.bytes {
            Bytes::Mapped(map) => map.bytes(),
            Bytes::Owned(array) => array.words(),
        };
        &bytes[self.payload_offset..]
    }

    #[inline(always)]
    pub fn index(&self, entry: Entry) -> usize {
        self.classes.number(entry.cells, entry.blank) * self.orders.count()
            + usize::from(entry.order)
    }

    /// Bit 1 of the distance of the entry at `index`.
    #[inline(always)]
    pub fn bit(&self, index: usize) -> u8 {
        self.payload()[index / 8] >> (index % 8) & 1
    }

    /// The whole distance of a reachable entry, found by walking downhill to the goal.
    #[inline(always)]
    pub fn distance(&self, mut entry: Entry) -> Result<u8> {
        let (shape, payload) = (self.classes.masks, self.payload());
        let goal = self.pattern().goal_class() * self.orders.count();
        let mut index = self.index(entry);
        let mut residue = (shape.colour(entry.cells) ^ shape.colour(self.pattern().cells)) as u8
            | self.bit(index) << 1;
        let mut neighbours = [(entry, 0); 32];
        for distance in 0..self.header.histogram.len() {
            if index == goal {
                return Ok(distance as u8);
            }
            let (class, mut count) = (
                Class {
                    cells: entry.cells,
                    region: shape.region(entry.cells, entry.blank),
                },
                0,
            );
            shape.edges(
                class,
                #[inline(always)]
                |edge| {
                    let order = self.orders.rotated(entry.order, edge.rotation);
                    let next = Entry {
                        cells: edge.cells,
                        blank: edge.blank,
                        order,
                    };
                    neighbours[count] = (next, self.index(next));
                    prefetch(payload, neighbours[count].1 / 8);
                    count += 1;
                },
            );
            residue = (residue + 3) % 4;
            let Some(&lower) = neighbours[..count]
                .iter()
                .find(|next| self.bit(next.1) == residue >> 1)
            else {
                break;
            };
            (entry, index) = lower;
        }
        let name = self.pattern().file_name();
        Err(Error::new(
            ErrorKind::Damaged,
            format!("table {name} is wrong: no way leads down to its goal; delete it"),
        ))
    }
}

pub(super) fn check_chunk(header: &Header, index: usize, chunk: &[u8], path: &Path) -> Result<()> {
    let (expected, found) = (header.checksums[index], checksum(chunk));
    if expected == found {
        return Ok(());
    }
    Err(Error::damaged(
        path,
        format!("damaged: chunk {index} has checksum {found:016x}, expected {expected:016x}"),
    ))
}
