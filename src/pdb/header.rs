//! The header of a table file. `docs/formats.md` gives its layout.

use super::pattern::{Pattern, TableKind, Weights};
use crate::{
    error::{Error, Result},
    puzzle::{Labels, Size},
    rank::{Labelling, MAX_ARRANGED_CELLS},
    store::checksum,
};
use bytemuck::{Pod, Zeroable};
use std::{io::Read, path::Path};

const MAGIC: [u8; 8] = *b"SLIDEPDB";
/// Each kind of table has a version. Those after the first have labels or weights after the preamble.
const NEWEST_VERSION: u32 = 4;
/// Every move of a pattern's tile costs one, and other moves nothing.
const METRIC_SINGLE_TILE: u8 = 1;
/// Every step from a track to one that crosses it costs one.
const METRIC_MULTI_TILE: u8 = 2;
/// Every move costs one.
const METRIC_EVERY_MOVE: u8 = 3;
/// Every move of a pattern's tile costs its weight, and other moves nothing.
const METRIC_WEIGHTED: u8 = 4;
/// The payload starts on a page, so that it is mapped aligned.
const PAGE: usize = 4096;
/// The payload has a checksum for each piece of this size.
pub(super) const CHUNK: usize = 4 << 20;
const CHECKSUM_BYTES: usize = size_of::<u64>();
/// The distances that the histogram has room for.
pub(super) const DISTANCES: usize = 256;
/// A hundred times the largest table. It bounds what a damaged header can make us read.
const MAX_PAYLOAD_BYTES: u64 = 1 << 40;

const NOT_MADE_HERE: &str = "its header describes a table that this release does not make";

/// The part of a header that comes before the chunks' checksums.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Preamble {
    magic: [u8; 8],
    version: u32,
    rows: u8,
    columns: u8,
    blank: u8,
    metric: u8,
    cells: u32,
    entry_bits: u32,
    entries: u64,
    payload_offset: u64,
    payload_bytes: u64,
    chunk_bytes: u64,
    histogram: [u64; DISTANCES],
}

pub(super) fn payload_bytes(pattern: Pattern) -> usize {
    (pattern.entries() * pattern.entry_bits()).div_ceil(8) as usize
}

/// The header's own length, which is where the payload starts.
pub(super) fn payload_offset(pattern: Pattern) -> usize {
    header_bytes(pattern.version(), payload_bytes(pattern))
}

/// The size of the whole file, unpacked.
pub(crate) fn file_bytes(pattern: Pattern) -> u64 {
    (payload_offset(pattern) + payload_bytes(pattern)) as u64
}

/// Where the chunks' checksums start.
fn checksums_offset(version: u32) -> usize {
    match version {
        1 => size_of::<Preamble>(),
        2 => size_of::<Preamble>() + size_of::<Labelling>(),
        3 => size_of::<Preamble>() + MAX_ARRANGED_CELLS,
        _ => size_of::<Preamble>() + size_of::<Weights>(),
    }
}

fn header_bytes(version: u32, payload_bytes: usize) -> usize {
    // One for each chunk, and one for the header itself.
    let checksums = payload_bytes.div_ceil(CHUNK) + 1;
    (checksums_offset(version) + checksums * CHECKSUM_BYTES).next_multiple_of(PAGE)
}

fn truncated(path: &Path) -> Error {
    Error::damaged(path, "truncated in its header")
}

impl Preamble {
    /// Reads the start of a file, and checks what is needed to find the header's end.
    fn parse(bytes: &[u8], path: &Path) -> Result<Preamble> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::damaged(path, "not a slidetile table"));
        }
        let bytes = bytes
            .get(..size_of::<Preamble>())
            .ok_or_else(|| truncated(path))?;
        let preamble: Preamble = bytemuck::pod_read_unaligned(bytes);
        if !(1..=NEWEST_VERSION).contains(&preamble.version) {
            return Err(Error::unknown_version(
                path,
                preamble.version,
                NEWEST_VERSION,
            ));
        }
        if preamble.payload_bytes >= MAX_PAYLOAD_BYTES
            || preamble.payload_offset
                != header_bytes(preamble.version, preamble.payload_bytes as usize) as u64
        {
            return Err(Error::damaged(
                path,
                "damaged: its header's lengths disagree",
            ));
        }
        Ok(preamble)
    }

    /// `header` has all the header's bytes.
    fn pattern(&self, header: &[u8]) -> Option<Pattern> {
        let size = Size::new(self.rows.into(), self.columns.into()).ok()?;
        let blank = usize::from(self.blank);
        let labels = &header[size_of::<Preamble>()..checksums_offset(self.version)];
        match self.version {
            1 => Pattern::new(size, self.cells, self.blank.into()),
            2 => Pattern::with_labels(size, blank, bytemuck::pod_read_unaligned(labels)),
            4 => Pattern::new(size, self.cells, self.blank.into())?
                .with_weights(bytemuck::pod_read_unaligned(labels)),
            _ if size.cells() > labels.len() || blank >= size.cells() => None,
            _ => Pattern::of_partial_goal(Labels::new(size, blank, |cell| labels[cell])),
        }
    }
}

/// The header of a table's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub(super) pattern: Pattern,
    /// The entries at each distance. It has no zeros, and is not empty.
    pub(super) histogram: Vec<u64>,
    /// A checksum for each [`CHUNK`] of the payload.
    pub(super) checksums: Vec<u64>,
}

impl Header {
    /// The version of the file's format.
    pub fn version(&self) -> u32 {
        self.pattern.version()
    }

    /// The tiles that the table covers.
    pub fn pattern(&self) -> Pattern {
        self.pattern
    }

    /// The number of entries at distance 0, 1, 2 and so on. For tile costs, it goes in larger
    /// [steps](Pattern::histogram_step), and the greatest and the mean distance are rounded down so.
    pub fn histogram(&self) -> &[u64] {
        &self.histogram
    }

    /// The greatest distance.
    pub fn deepest(&self) -> usize {
        (self.histogram.len() - 1) * self.pattern.histogram_step()
    }

    /// The entries that can reach the goal. That is fewer than [all](Pattern::entries) where the
    /// pattern has nearly every tile of its board, or has gaps between its entries.
    pub fn reachable(&self) -> u64 {
        self.histogram.iter().copied().fold(0, u64::saturating_add)
    }

    /// The mean distance of those entries.
    pub fn mean(&self) -> f64 {
        let by_distance = self.histogram.iter().enumerate();
        let moves: f64 = by_distance
            .map(|(distance, &count)| distance as f64 * count as f64)
            .sum();
        moves * self.pattern.histogram_step() as f64 / self.reachable() as f64
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let pattern = self.pattern;
        let mut histogram = [0; DISTANCES];
        for (stored, &count) in histogram.iter_mut().zip(&self.histogram) {
            *stored = count;
        }
        let preamble = Preamble {
            magic: MAGIC,
            version: pattern.version(),
            rows: pattern.size.rows() as u8,
            columns: pattern.size.columns() as u8,
            blank: pattern.blank as u8,
            metric: match pattern.kind {
                TableKind::Additive => METRIC_SINGLE_TILE,
                TableKind::MultiTile(_) => METRIC_MULTI_TILE,
                TableKind::Partial(_) => METRIC_EVERY_MOVE,
                TableKind::Weighted(_) => METRIC_WEIGHTED,
            },
            cells: pattern.cells,
            entry_bits: pattern.entry_bits() as u32,
            entries: pattern.entries(),
            payload_offset: payload_offset(pattern) as u64,
            payload_bytes: payload_bytes(pattern) as u64,
            chunk_bytes: CHUNK as u64,
            histogram,
        };
        let mut bytes = bytemuck::bytes_of(&preamble).to_vec();
        match pattern.kind {
            TableKind::Additive => {}
            TableKind::Weighted(weights) => bytes.extend(bytemuck::bytes_of(&weights)),
            TableKind::MultiTile(labelling) => bytes.extend(labelling.to_le_bytes()),
            TableKind::Partial(labels) => bytes.extend(labels.by_cell.iter().map(|&it| it as u8)),
        }
        bytes.resize(checksums_offset(pattern.version()), 0);
        bytes.extend_from_slice(bytemuck::cast_slice(&self.checksums));
        bytes.resize(payload_offset(pattern) - CHECKSUM_BYTES, 0);
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Takes the header from a stream, and no more. `unreadable` makes the error for a failed read.
    pub(super) fn read(
        stream: &mut dyn Read,
        path: &Path,
        unreadable: impl Fn(std::io::Error) -> Error,
    ) -> Result<Header> {
        let mut bytes = Vec::new();
        stream
            .take(PAGE as u64)
            .read_to_end(&mut bytes)
            .map_err(&unreadable)?;
        let rest = Preamble::parse(&bytes, path)?.payload_offset - bytes.len() as u64;
        stream
            .take(rest)
            .read_to_end(&mut bytes)
            .map_err(&unreadable)?;
        Header::parse(&bytes, path)
    }

    /// Reads and checks the header at the start of `bytes`.
    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Header> {
        let damaged = |flaw| Error::damaged(path, flaw);
        let preamble = Preamble::parse(bytes, path)?;
        let bytes = bytes
            .get(..preamble.payload_offset as usize)
            .ok_or_else(|| truncated(path))?;
        let (body, own_checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if own_checksum != checksum(body).to_le_bytes() {
            return Err(damaged("damaged: its header's checksum does not match"));
        }
        let Some(pattern) = preamble.pattern(body) else {
            return Err(damaged("damaged: its header names no possible pattern"));
        };
        if preamble.payload_bytes != payload_bytes(pattern) as u64 {
            return Err(damaged(NOT_MADE_HERE));
        }
        let chunks = (preamble.payload_bytes as usize).div_ceil(CHUNK);
        let checksums = &body[checksums_offset(preamble.version)..][..chunks * CHECKSUM_BYTES];
        let header = Header {
            pattern,
            histogram: preamble
                .histogram
                .into_iter()
                .take_while(|&count| count > 0)
                .collect(),
            checksums: bytemuck::pod_collect_to_vec(checksums),
        };
        // Writing it again checks the metric, the encoding and every length at once.
        if header.to_bytes() != bytes || !(1..=pattern.entries()).contains(&header.reachable()) {
            return Err(damaged(NOT_MADE_HERE));
        }
        Ok(header)
    }

    /// Compares the chunk of the payload at `index` with its checksum.
    pub(super) fn check_chunk(&self, index: usize, chunk: &[u8], path: &Path) -> Result<()> {
        let expected = self.checksums[index];
        let found = checksum(chunk);
        if found != expected {
            let flaw = format!(
                "damaged: chunk {index} has checksum {found:016x}, expected {expected:016x}"
            );
            return Err(Error::damaged(path, flaw));
        }
        Ok(())
    }
}
