//! Packs and unpacks table files.

use super::{
    header::{self, CHUNK},
    packed::{Packed, is_packed},
    table::Table,
};
use crate::{
    control::Control,
    error::{Error, IoContext, Result},
    machine::Resources,
    store::{Draft, Existing},
};
use std::{fs::File, io::Write, path::Path};

/// Checks the table at `from`, and compresses it into `to`. In a folder of tables, a packed one
/// serves as it is if its name is the table's with `.zst` added.
///
/// ```
/// use slidetile::{Control, Existing, Resources, pdb};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let table = std::path::Path::new("tests/fixtures/v1/tables/4x2-3tiles-7-3.v1.pdb");
/// let packed = folder.path().join("table.pdb.zst");
/// pdb::pack(table, &packed, Existing::Refuse, Resources::default(), &Control::new())?;
///
/// let unpacked = folder.path().join("table.pdb");
/// pdb::unpack(&packed, &unpacked, Existing::Refuse, &Control::new())?;
/// assert_eq!(std::fs::read(unpacked)?, std::fs::read(table)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pack(
    from: &Path,
    to: &Path,
    existing: Existing,
    resources: Resources,
    control: &Control,
) -> Result<()> {
    if is_packed(&File::open(from).doing("read", from)?) {
        return Err(Error::input(format!(
            "{} is packed already",
            from.display()
        )));
    }
    let draft = Draft::new(to, existing)?;
    let table = Table::open(from, resources)?;
    let level = zstd::DEFAULT_COMPRESSION_LEVEL;
    let mut stream = zstd::Encoder::new(draft.file(), level).doing("write", to)?;
    let size = header::file_bytes(table.pattern());
    stream.set_pledged_src_size(Some(size)).doing("write", to)?;
    stream
        .write_all(&table.header().to_bytes())
        .doing("write", to)?;
    for chunk in table.payload().chunks(CHUNK) {
        control.check()?;
        stream.write_all(chunk).doing("write", to)?;
    }
    stream.finish().doing("write", to)?;
    draft.publish()
}

/// Unpacks the table at `from` into `to`, checking it on the way. It undoes [`pack`].
pub fn unpack(from: &Path, to: &Path, existing: Existing, control: &Control) -> Result<()> {
    let file = File::open(from).doing("read", from)?;
    if !is_packed(&file) {
        return Err(Error::damaged(from, "not a packed table"));
    }
    let mut packed = Packed::open(&file, from)?;
    let draft = Draft::new(to, existing)?;
    draft.append(&packed.header.to_bytes())?;
    packed.payload(|chunk| {
        control.check()?;
        draft.append(chunk)
    })?;
    draft.publish_for_mapping()
}
