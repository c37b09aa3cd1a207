//! A table that has been opened, with every checksum verified.

use super::{
    header::{self, CHUNK, Header},
    one_bit::bit_of,
    packed::{Packed, is_packed},
    pattern::{Pattern, TableKind},
    projection::Entry,
};
use crate::{
    error::{Error, ErrorKind, IoContext, Result},
    machine::{Pool, Resources},
    rank::{Classes, Orders, TrackIndex},
    store::{BitArray, Copying, Draft, MappedFile},
    system::FileExt,
};
use rayon::prelude::*;
use std::{fmt, fs::File, path::Path};

/// How a table's entries get their numbers.
enum Numbering {
    SingleTile(&'static Classes, &'static Orders),
    MultiTile(Box<TrackIndex>),
    /// Each view of the table ranks its own states.
    Partial,
}

enum Payload {
    /// The whole file, and where its payload starts.
    Mapped {
        file: MappedFile,
        offset: usize,
    },
    Owned(BitArray),
}

/// The moves that a group of tiles needs from each of its states, in one bit for each. In the
/// multi-tile [metric](Pattern::metric), the group is all the tiles, some of which look alike.
/// For a [partial](Pattern::is_partial) goal, it has all the moves from each state, in two bits. With
/// [weights](Pattern::weights), it has their cost, in sixteen.
///
/// ```
/// use slidetile::{Resources, pdb::Table};
///
/// # let path = std::path::Path::new("tests/fixtures/v1/tables/4x2-3tiles-7-3.v1.pdb");
/// let table = Table::open(path, Resources::default())?;
/// assert_eq!(table.header().pattern().to_string(), "xx/x0/../..");
/// assert_eq!(table.header().histogram()[0], 1);
/// # Ok::<(), slidetile::Error>(())
/// ```
pub struct Table {
    header: Header,
    numbering: Numbering,
    payload: Payload,
}

impl Table {
    /// Maps a table's file, or unpacks a packed one into memory, and checks all its checksums.
    ///
    /// While a table is open, its file may be removed or renamed over, but not written in place.
    /// A [`Solver`](crate::Solver) watches its own tables for that.
    pub fn open(path: &Path, resources: Resources) -> Result<Table> {
        Pool::new(resources.threads())?.run(|| Table::load(path))
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    fn new(header: Header, payload: Payload) -> Table {
        let pattern = header.pattern;
        Table {
            numbering: match pattern.kind {
                TableKind::Additive | TableKind::Weighted(_) => {
                    Numbering::SingleTile(pattern.classes(), pattern.orders())
                }
                TableKind::Partial(_) => Numbering::Partial,
                TableKind::MultiTile(labelling) => {
                    Numbering::MultiTile(Box::new(TrackIndex::new(pattern.size, labelling)))
                }
            },
            header,
            payload,
        }
    }

    /// A table whose payload is `array`.
    pub(super) fn owning(header: Header, array: BitArray) -> Table {
        Table::new(header, Payload::Owned(array))
    }

    /// A multi-tile table that has just been built with this `index`.
    pub(super) fn of_tracks(header: Header, array: BitArray, index: TrackIndex) -> Table {
        Table {
            numbering: Numbering::MultiTile(Box::new(index)),
            header,
            payload: Payload::Owned(array),
        }
    }

    /// [`open`](Self::open), on the current rayon pool.
    pub(super) fn load(path: &Path) -> Result<Table> {
        let file = File::open(path).doing("read", path)?;
        if is_packed(&file) {
            Table::unpack(&file, path)
        } else {
            Table::map(file, path)
        }
    }

    fn unpack(file: &File, path: &Path) -> Result<Table> {
        let mut packed = Packed::open(file, path)?;
        let mut array = BitArray::zeroed(header::payload_bytes(packed.header.pattern))?;
        packed.payload(array.filler())?;
        Ok(Table::owning(packed.header, array))
    }

    fn map(file: File, path: &Path) -> Result<Table> {
        let file = MappedFile::new(file).doing("read", path)?;
        let header = Header::parse(file.bytes(), path)?;
        let expected = header::file_bytes(header.pattern);
        let found = file.bytes().len() as u64;
        if found != expected {
            let fault = if found < expected {
                "truncated"
            } else {
                "too long"
            };
            let flaw = format!("{fault}: expected {expected} bytes, found {found}");
            return Err(Error::damaged(path, flaw));
        }
        let offset = header::payload_offset(header.pattern);
        let chunks = file.bytes()[offset..].par_chunks(CHUNK).enumerate();
        let check = || chunks.try_for_each(|(index, chunk)| header.check_chunk(index, chunk, path));
        // The table of rotations is made meanwhile, since every look-up needs it.
        let is_additive = header.pattern.kind == TableKind::Additive;
        let (_, checked) = rayon::join(|| is_additive.then(|| header.pattern.orders()), check);
        checked?;
        Ok(Table::new(header, Payload::Mapped { file, offset }))
    }

    /// Whether its file may have been written to since it was verified.
    pub(super) fn has_changed(&self) -> bool {
        match &self.payload {
            Payload::Mapped { file, .. } => file.has_changed(),
            Payload::Owned(_) => false,
        }
    }

    /// Puts a piece of the table on huge pages, and says whether there was one left to put.
    pub(super) fn enlarge_pages(&self, copying: Copying) -> bool {
        match &self.payload {
            Payload::Mapped { file, .. } => file.enlarge_pages(copying),
            Payload::Owned(_) => false,
        }
    }

    pub(super) fn pattern(&self) -> Pattern {
        self.header.pattern
    }

    /// The classes of a single-tile table.
    #[inline(always)]
    pub(crate) fn classes(&self) -> &'static Classes {
        self.classes_and_orders().0
    }

    /// The orders of a single-tile table.
    #[inline(always)]
    pub(crate) fn orders(&self) -> &'static Orders {
        self.classes_and_orders().1
    }

    #[inline(always)]
    fn classes_and_orders(&self) -> (&'static Classes, &'static Orders) {
        match self.numbering {
            Numbering::SingleTile(classes, orders) => (classes, orders),
            _ => unreachable!("no partition has labels"),
        }
    }

    /// The track index of a multi-tile table.
    pub(crate) fn track_index(&self) -> &TrackIndex {
        match &self.numbering {
            Numbering::MultiTile(track_index) => track_index,
            _ => unreachable!("only a multi-tile pattern has tracks"),
        }
    }

    /// Writes the table as a file, in pieces that let the system cache it in huge pages.
    pub(super) fn write(&self, draft: Draft, path: &Path) -> Result<()> {
        write_file(draft, self.pattern(), path, |append| {
            self.payload().chunks(CHUNK).try_for_each(append)?;
            Ok(self.header.clone())
        })
    }

    /// A bit for each entry, the lowest of a byte first.
    #[inline(always)]
    pub(crate) fn payload(&self) -> &[u8] {
        match &self.payload {
            Payload::Mapped { file, offset } => &file.bytes()[*offset..],
            Payload::Owned(array) => array.words(),
        }
    }

    #[inline(always)]
    pub(crate) fn index(&self, entry: Entry) -> usize {
        let class = self.classes().number(entry.cells, entry.blank);
        class * self.orders().count() + entry.order as usize
    }

    /// The stored bit of the distance of the entry at `index`.
    #[inline(always)]
    pub(crate) fn bit(&self, index: usize) -> u8 {
        bit_of(self.payload(), index)
    }

    /// The entry at `index` of a table of tile costs.
    #[inline(always)]
    pub(crate) fn cost(&self, index: usize) -> u16 {
        u16::from_le_bytes(self.payload().as_chunks().0[index])
    }

    /// The distance of a reachable entry, modulo 4. Bit 0 is in its class's colour, and bit 1 in
    /// the table.
    pub(crate) fn residue(&self, entry: Entry) -> u16 {
        let masks = self.classes().masks;
        let parity = masks.colour(entry.cells) ^ masks.colour(self.pattern().cells);
        parity as u16 + 2 * u16::from(self.bit(self.index(entry)))
    }

    /// The largest distance of any entry.
    #[inline(always)]
    pub(crate) fn most_moves(&self) -> usize {
        self.header.histogram.len().saturating_sub(1)
    }

    /// The fault of a table in which a walk downhill gets stuck.
    #[cold]
    pub(crate) fn no_way_down(&self) -> Error {
        let name = self.pattern().file_name();
        let fault = format!("table {name} is wrong: no way leads down to its goal; delete it");
        Error::new(ErrorKind::Damaged, fault)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Table({})", self.pattern())
    }
}

/// Writes a table's file, which is to be named `path`. `payload` passes on each [`CHUNK`] of the
/// payload, and then returns the header, whose checksums are only known by then.
pub(super) fn write_file(
    draft: Draft,
    pattern: Pattern,
    path: &Path,
    payload: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<Header>,
) -> Result<()> {
    // Large writes at aligned offsets let the system cache the file in huge pages.
    let mut pending = vec![0; header::payload_offset(pattern)];
    let header = payload(&mut |chunk| {
        let room = CHUNK - pending.len();
        let (now, later) = chunk.split_at(room.min(chunk.len()));
        pending.extend_from_slice(now);
        if pending.len() == CHUNK {
            draft.append(&pending)?;
            pending.clear();
        }
        pending.extend_from_slice(later);
        Ok(())
    })?;
    draft.append(&pending)?;
    let written = draft.file().write_all_at(&header.to_bytes(), 0);
    written.doing("write", path)?;
    draft.publish_for_mapping()
}
