//! The header of a table file. `docs/formats.md` gives the layout.

use super::Pattern;
use crate::{puzzle::Size, store::checksum};
use bytemuck::{Pod, Zeroable};

const MAGIC: [u8; 8] = *b"SLIDEPDB";
const VERSION: u32 = 1;
/// Every move of a pattern's tile costs one, and other moves nothing.
const METRIC_SINGLE_TILE: u8 = 1;
/// An entry is bit 1 of its distance.
const ENCODING_ONE_BIT: u32 = 1;
const PAGE: usize = 4096;
/// The payload has a checksum for each piece of this size.
pub(super) const CHUNK: usize = 4 << 20;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Fixed {
    magic: [u8; 8],
    version: u32,
    rows: u8,
    columns: u8,
    blank: u8,
    metric: u8,
    cells: u32,
    encoding: u32,
    entries: u64,
    payload_offset: u64,
    payload_bytes: u64,
    chunk_bytes: u64,
    histogram: [u64; 256],
}

/// What a table file says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The tiles that it covers.
    pub pattern: Pattern,
    /// The entries at each distance.
    pub histogram: Vec<u64>,
    pub(super) checksums: Vec<u64>,
}

impl Header {
    /// The format's version.
    pub const VERSION: u32 = VERSION;
    /// The bytes that [`Header::measure`] needs.
    pub(super) const PREFIX: usize = PAGE;

    pub(super) fn payload_bytes(pattern: Pattern) -> usize {
        pattern.entries().div_ceil(8) as usize
    }

    /// The header's own length, which is where the payload starts.
    pub(super) fn payload_offset(pattern: Pattern) -> usize {
        Header::length(Header::payload_bytes(pattern))
    }

    fn length(payload_bytes: usize) -> usize {
        (size_of::<Fixed>() + 8 * payload_bytes.div_ceil(CHUNK) + 8).next_multiple_of(PAGE)
    }

    /// The size of the whole file, unpacked.
    pub fn file_bytes(pattern: Pattern) -> u64 {
        (Header::payload_offset(pattern) + Header::payload_bytes(pattern)) as u64
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let pattern = self.pattern;
        let mut fixed = Fixed {
            magic: MAGIC,
            version: VERSION,
            rows: pattern.size.rows() as u8,
            columns: pattern.size.columns() as u8,
            blank: pattern.blank as u8,
            metric: METRIC_SINGLE_TILE,
            cells: pattern.cells,
            encoding: ENCODING_ONE_BIT,
            entries: pattern.entries(),
            payload_offset: Header::payload_offset(pattern) as u64,
            payload_bytes: Header::payload_bytes(pattern) as u64,
            chunk_bytes: CHUNK as u64,
            histogram: [0; 256],
        };
        fixed
            .histogram
            .iter_mut()
            .zip(&self.histogram)
            .for_each(|(stored, &count)| *stored = count);
        let mut bytes = [
            bytemuck::bytes_of(&fixed),
            bytemuck::cast_slice(&self.checksums),
        ]
        .concat();
        bytes.resize(fixed.payload_offset as usize - 8, 0);
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// The length that the header at the start of `bytes` claims.
    pub(super) fn measure(bytes: &[u8]) -> Result<usize, String> {
        if !bytes.starts_with(&MAGIC) {
            return Err("not a slidetile table".into());
        }
        let fixed: Fixed = bytemuck::pod_read_unaligned(
            bytes
                .get(..size_of::<Fixed>())
                .ok_or("truncated in its header")?,
        );
        if fixed.version != VERSION {
            return Err(format!(
                "has format version {}, and this release reads version {VERSION}",
                fixed.version
            ));
        }
        let sane = fixed.payload_bytes < 1 << 40
            && fixed.payload_offset == Header::length(fixed.payload_bytes as usize) as u64;
        sane.then_some(fixed.payload_offset as usize)
            .ok_or_else(|| "damaged: its header's lengths disagree".into())
    }

    /// Reads and checks the header at the start of `bytes`.
    pub(super) fn parse(bytes: &[u8]) -> Result<Header, String> {
        let bytes = bytes
            .get(..Header::measure(bytes)?)
            .ok_or("truncated in its header")?;
        let (body, sum) = bytes.split_at(bytes.len() - 8);
        if sum != checksum(body).to_le_bytes() {
            return Err("damaged: its header's checksum does not match".into());
        }
        let (fixed, rest) = body.split_at(size_of::<Fixed>());
        let fixed: Fixed = bytemuck::pod_read_unaligned(fixed);
        let size = Size::new(fixed.rows.into(), fixed.columns.into()).ok();
        let pattern = size.and_then(|size| Pattern::new(size, fixed.cells, fixed.blank.into()));
        let pattern = pattern.ok_or("damaged: its header names no possible pattern")?;
        let sums = rest
            .as_chunks()
            .0
            .iter()
            .take((fixed.payload_bytes as usize).div_ceil(CHUNK));
        let histogram: Vec<u64> = fixed
            .histogram
            .into_iter()
            .take_while(|&count| count > 0)
            .collect();
        let reached = histogram
            .iter()
            .fold(0u64, |sum, &count| sum.saturating_add(count));
        let header = Header {
            pattern,
            histogram,
            checksums: sums.map(|&sum| u64::from_le_bytes(sum)).collect(),
        };
        // Writing it again checks the metric, the encoding and every length at once.
        if header.to_bytes() != bytes || !(1..=pattern.entries()).contains(&reached) {
            return Err("its header describes a table that this release does not make".into());
        }
        Ok(header)
    }
}
