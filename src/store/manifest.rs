//! The manifest that vouches for a checkpoint's files.
//!
//! It has three lines: `slidetile KIND VERSION`, a JSON object, and the checksum of the first two.

use super::{checksum::checksum, volume::Volume};
use crate::error::{Detail, Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::path::Path;

pub(crate) const MANIFEST: &str = "manifest";
pub(crate) const MANIFEST_DRAFT: &str = "manifest.new";
const VERSION: u32 = 1;
/// Far more than any manifest takes, so that a stray large file is not read whole.
const MAX_BYTES: u64 = 64 << 20;
/// Sixteen hex digits and a line end.
const CHECKSUM_LINE_BYTES: usize = 17;

fn checksum_line(body: &[u8]) -> String {
    format!("{:016x}\n", checksum(body))
}

/// Replaces the manifest. The files that it names must be synced already.
pub(crate) fn commit(volume: &dyn Volume, kind: &str, manifest: &impl Serialize) -> Result<()> {
    let object = serde_json::to_string(manifest).map_err(Error::system)?;
    let mut text = format!("slidetile {kind} {VERSION}\n{object}\n");
    text += &checksum_line(text.as_bytes());
    let draft = volume.create(MANIFEST_DRAFT)?;
    draft.write_at(0, text.as_bytes())?;
    draft.sync()?;
    // The data files' names must be on disk before the name that vouches for them.
    volume.sync()?;
    volume.rename(MANIFEST_DRAFT, MANIFEST)?;
    volume.sync()
}

/// Reads the manifest, if there is one.
pub(crate) fn load<T: DeserializeOwned>(volume: &dyn Volume, kind: &str) -> Result<Option<T>> {
    if !volume.list()?.iter().any(|name| name == MANIFEST) {
        return Ok(None);
    }
    let file = volume.open(MANIFEST)?;
    let mut bytes = vec![0; file.size()?.min(MAX_BYTES) as usize];
    file.read_at(0, &mut bytes)?;
    parse(&bytes, kind, &volume.path(MANIFEST)).map(Some)
}

fn parse<T: DeserializeOwned>(bytes: &[u8], kind: &str, path: &Path) -> Result<T> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.split('\n');
    check_title(lines.next().unwrap_or(""), kind, path)?;
    let (body, last_line) = bytes.split_at(bytes.len().saturating_sub(CHECKSUM_LINE_BYTES));
    if last_line != checksum_line(body).as_bytes() {
        return Err(Error::damaged(path, "damaged: its checksum does not match"));
    }
    serde_json::from_str(lines.next().unwrap_or(""))
        .map_err(|error| Error::damaged(path, format!("damaged: {error}")))
}

fn check_title(title: &str, kind: &str, path: &Path) -> Result<()> {
    let version = title.strip_prefix(&format!("slidetile {kind} "));
    match version.and_then(|version| version.parse().ok()) {
        Some(VERSION) => Ok(()),
        Some(found) => Err(Error::from(Detail::UnknownVersion {
            path: path.into(),
            found,
            newest: VERSION,
        })),
        None => {
            let flaw = format!("damaged, or not the manifest of a slidetile {kind} checkpoint");
            Err(Error::damaged(path, flaw))
        }
    }
}
