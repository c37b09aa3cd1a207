//! The manifest that vouches for a checkpoint's files, and when to write one.
//!
//! A manifest is three lines: `slidetile KIND VERSION`, a JSON object, and the checksum of the first two in hex.

use super::{Volume, checksum};
use crate::error::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::time::{Duration, Instant};

pub(crate) const MANIFEST: &str = "manifest";
pub(crate) const MANIFEST_DRAFT: &str = "manifest.new";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

/// Replaces the manifest. The files that it names must be synced already.
pub(crate) fn commit(volume: &dyn Volume, kind: &str, manifest: &impl Serialize) -> Result<()> {
    let body = format!(
        "slidetile {kind} {VERSION}\n{}\n",
        serde_json::to_string(manifest).map_err(Error::system)?
    );
    let draft = volume.create(MANIFEST_DRAFT)?;
    draft.write_at(
        0,
        format!("{body}{:016x}\n", checksum(body.as_bytes())).as_bytes(),
    )?;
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
    parse(&bytes, kind)
        .map(Some)
        .map_err(|cause| Error::damaged(&volume.path(MANIFEST), cause))
}

fn parse<T: DeserializeOwned>(bytes: &[u8], kind: &str) -> Result<T, String> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.split('\n');
    let title = lines.next().and_then(|title| {
        title
            .strip_prefix(&format!("slidetile {kind} "))?
            .parse::<u32>()
            .ok()
    });
    match title {
        None => {
            return Err(format!(
                "damaged, or not the manifest of a slidetile {kind} checkpoint"
            ));
        }
        Some(VERSION) => {}
        Some(other) => {
            return Err(format!(
                "has format version {other}, and this release reads version {VERSION}"
            ));
        }
    }
    let (body, sum) = bytes.split_at(bytes.len().saturating_sub(17));
    if sum != format!("{:016x}\n", checksum(body)).as_bytes() {
        return Err("damaged: its checksum does not match".into());
    }
    serde_json::from_str(lines.next().unwrap_or("")).map_err(|error| format!("damaged: {error}"))
}

/// Spaces checkpoints so that they take a bounded share of a run.
pub(crate) struct Cadence {
    /// The work between checkpoints, as a multiple of a checkpoint's cost.
    ratio: f64,
    seconds_per_byte: f64,
    since: Instant,
}

impl Cadence {
    /// What the syncs cost, however little is written.
    const OVERHEAD_SECONDS: f64 = 0.01;

    /// A `ratio` of 0 asks for a checkpoint at every chance.
    pub fn new(ratio: f64) -> Cadence {
        Cadence {
            ratio,
            seconds_per_byte: 1.0 / 300e6,
            since: Instant::now(),
        }
    }

    pub fn is_due(&self, bytes: u64) -> bool {
        self.since.elapsed().as_secs_f64()
            >= self.ratio * (Self::OVERHEAD_SECONDS + bytes as f64 * self.seconds_per_byte)
    }

    /// Records a checkpoint, and learns the disk's speed from a large one.
    pub fn saved(&mut self, bytes: u64, took: Duration) {
        if bytes >= 64 << 20 {
            self.seconds_per_byte = took.as_secs_f64() / bytes as f64;
        }
        self.since = Instant::now();
    }
}
