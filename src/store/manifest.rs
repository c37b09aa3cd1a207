//! The manifest that has the checksums of a checkpoint's files.
//!
//! It has three lines: `slidetile KIND VERSION`, a JSON object, and the checksum of the first two.

use super::directory::{Directory, StoredFile};
use crate::error::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::{hash::Hasher, path::Path};
use twox_hash::XxHash3_64;

/// A file is read in pieces of this size.
const PIECE_BYTES: usize = 4 << 20;

pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

pub(crate) fn checksum_of_file(file: &dyn StoredFile) -> Result<u64> {
    let size = file.size()?;
    let mut hasher = XxHash3_64::new();
    let mut buffer = vec![0; PIECE_BYTES];
    for offset in (0..size).step_by(PIECE_BYTES) {
        let length = (size - offset).min(PIECE_BYTES as u64);
        let piece = &mut buffer[..length as usize];
        file.read_at(offset, piece)?;
        hasher.write(piece);
    }
    Ok(hasher.finish())
}

pub(crate) const MANIFEST: &str = "manifest";
pub(crate) const MANIFEST_DRAFT: &str = "manifest.new";
/// Far more than any manifest takes, so that a stray large file is not read whole.
const MAX_BYTES: u64 = 64 << 20;
/// Sixteen hex digits and a line end.
const CHECKSUM_LINE_BYTES: usize = 17;

/// The kind of checkpoint that a manifest describes.
#[derive(Clone, Copy)]
pub(crate) struct ManifestKind {
    pub name: &'static str,
    /// The version that is written. All from 1 up to it are read.
    pub version: u32,
}

fn checksum_line(body: &[u8]) -> String {
    format!("{:016x}\n", checksum(body))
}

/// Replaces the manifest. The files that it names must be synced already.
pub(crate) fn commit(
    directory: &dyn Directory,
    kind: ManifestKind,
    manifest: &impl Serialize,
) -> Result<()> {
    let object = serde_json::to_string(manifest).map_err(Error::system)?;
    let mut text = format!("slidetile {} {}\n{object}\n", kind.name, kind.version);
    text += &checksum_line(text.as_bytes());
    let draft = directory.create(MANIFEST_DRAFT)?;
    draft.write_at(0, text.as_bytes())?;
    draft.sync()?;
    // The data files' names must be on disk before the manifest that refers to them.
    directory.sync()?;
    directory.rename(MANIFEST_DRAFT, MANIFEST)?;
    directory.sync()
}

/// Reads the manifest, if there is one.
pub(crate) fn load<T: DeserializeOwned>(
    directory: &dyn Directory,
    kind: ManifestKind,
) -> Result<Option<T>> {
    if !directory.list()?.iter().any(|name| name == MANIFEST) {
        return Ok(None);
    }
    let file = directory.open(MANIFEST)?;
    let mut bytes = vec![0; file.size()?.min(MAX_BYTES) as usize];
    file.read_at(0, &mut bytes)?;
    parse(&bytes, kind, &directory.path(MANIFEST)).map(Some)
}

fn parse<T: DeserializeOwned>(bytes: &[u8], kind: ManifestKind, path: &Path) -> Result<T> {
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

fn check_title(title: &str, kind: ManifestKind, path: &Path) -> Result<()> {
    let name = kind.name;
    let version = title.strip_prefix(&format!("slidetile {name} "));
    match version.and_then(|version| version.parse().ok()) {
        Some(found) if (1..=kind.version).contains(&found) => Ok(()),
        Some(found) => Err(Error::unknown_version(path, found, kind.version)),
        None => {
            let flaw = format!("damaged, or not the manifest of a slidetile {name} checkpoint");
            Err(Error::damaged(path, flaw))
        }
    }
}
