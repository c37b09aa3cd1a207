//! Writes the array.

use super::{distances::ClassTree, placements::Placements, window::Window};
use crate::{
    control::Control,
    error::{Detail, Error, ErrorKind, IoContext, Result, SingleTileFeature},
    machine::{Pool, Resources},
    pdb::table::Table,
    store::{Draft, Existing},
    units,
};
use npyz::WriterBuilder;
use std::{io::BufWriter, path::Path};

const BUFFER_BYTES: usize = 1 << 18;

/// Writes the table at `from` to `to` as a NumPy array, with a `uint8` for each placement of its
/// tiles: the least distance over the places of the blank, or 255 if the goal cannot be reached.
///
/// The tiles go by their ascending [homes](super::super::Pattern::cells) on the table's own board,
/// and the placements in the lexicographic order of their cells. With less memory than the array
/// takes, the table is read once for each part of it.
///
/// ```
/// use slidetile::{Control, Existing, Resources, pdb};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let table = std::path::Path::new("tests/fixtures/v1/tables/4x2-3tiles-7-3.v1.pdb");
/// let array = folder.path().join("table.npy");
/// pdb::export(table, &array, Existing::Refuse, Resources::default(), &Control::new())?;
///
/// // The first of the 8 * 7 * 6 placements has the tiles at home, on cells 0, 1 and 2.
/// let bytes = std::fs::read(array)?;
/// assert_eq!(bytes[bytes.len() - 8 * 7 * 6], 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(
    from: &Path,
    to: &Path,
    existing: Existing,
    resources: Resources,
    control: &Control,
) -> Result<()> {
    let draft = Draft::new(to, existing)?;
    Pool::new(resources.threads())?.run(|| {
        let table = Table::load(from)?;
        table.pattern().metric().admit(SingleTileFeature::Export)?;
        if table.pattern().is_partial() {
            let feature = SingleTileFeature::Export.to_string();
            return Err(Detail::WholeGoalOnly { feature }.into());
        }
        if table.pattern().weights().is_some() {
            return Err(Error::input("a table of tile costs cannot be exported"));
        }
        let placements = Placements::of(table.pattern());
        let blocks_at_once = blocks_that_fit(&table, &placements, resources)?;
        let tree = ClassTree::of(&table)?;

        let mut array = npyz::WriteOptions::<u8>::new()
            .default_dtype()
            .shape(&[placements.count()])
            .writer(BufWriter::with_capacity(BUFFER_BYTES, draft.file()))
            .begin_nd()
            .doing("write", to)?;
        for first in (0..placements.blocks()).step_by(blocks_at_once) {
            let blocks = first..placements.blocks().min(first + blocks_at_once);
            let window = Window::new(&table, &placements, blocks);
            tree.spread(control, &|cells, distances| window.lower(cells, distances))?;
            window.drain(|block| {
                control.check()?;
                array.extend(block.iter().copied()).doing("write", to)
            })?;
        }
        if table.has_changed() {
            return Err(Error::damaged(from, "changed while it was in use"));
        }
        array.finish().doing("write", to)
    })?;
    draft.publish()
}

fn blocks_that_fit(table: &Table, placements: &Placements, resources: Resources) -> Result<usize> {
    let memory = resources.memory();
    let fixed = ClassTree::bytes(table, resources.threads()) + Window::overhead(table);
    let block = placements.block_length() as u64;
    match memory.saturating_sub(fixed) / block {
        0 => {
            let needed = units::bytes(fixed + block);
            let memory = units::bytes(memory);
            let fault =
                format!("exporting this table needs {needed} of memory and may use {memory}");
            Err(Error::new(ErrorKind::Limit, fault))
        }
        blocks => Ok(blocks as usize),
    }
}
