//! Checkpoints of a build: the sets of its last two layers, and the blocks' summaries.

use super::{
    blocks::{Medium, Storage, layer_file},
    needs::{BuildNeeds, block_bytes},
    state::SearchState,
};
use crate::{
    control::{Control, Warning},
    error::{Error, ErrorKind, Result},
    pdb::{header::DISTANCES, pattern::Pattern},
    store::{self, CheckpointTimer, Directory, MANIFEST, StoredFile, checksum, checksum_of_file},
};
use serde::{Deserialize, Serialize};
use std::{ops::Range, time::Instant};

const KIND: store::ManifestKind = store::ManifestKind {
    name: "pdb-build",
    version: 1,
};

#[derive(Serialize, Deserialize)]
struct BuildManifest {
    table: String,
    histogram: Vec<u64>,
    /// The files' checksums, in the order of [`files_at`].
    checksums: [u64; 3],
}

fn summaries_file(depth: usize) -> String {
    format!("summaries-{depth}.bits")
}

/// The files of a checkpoint after the layer at `depth`.
fn files_at(depth: usize) -> [String; 3] {
    [
        layer_file(depth - 1),
        layer_file(depth),
        summaries_file(depth),
    ]
}

/// Where the set of a layer is in the array of blocks.
fn bytes_of_layer(pattern: Pattern, depth: usize) -> Range<usize> {
    let classes = pattern.classes().of_colour(pattern.colour_at(depth));
    let size = block_bytes(pattern);
    classes.start * size..classes.end * size
}

/// A build's working folder.
pub(super) struct Checkpoints<'a> {
    directory: &'a dyn Directory,
    timer: CheckpointTimer,
    /// The depth of the checkpoint that the manifest refers to.
    saved_depth: Option<usize>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(directory: &'a dyn Directory, timer: CheckpointTimer) -> Self {
        Checkpoints {
            directory,
            timer,
            saved_depth: None,
        }
    }

    /// Resumes from the checkpoint if there is a sound one, or else starts afresh.
    pub fn restore(
        &mut self,
        pattern: Pattern,
        medium: Medium<'a>,
        control: &Control,
    ) -> Result<SearchState<'a>> {
        let loaded = match self.load(pattern, medium) {
            Err(error) if matches!(error.kind(), ErrorKind::Damaged | ErrorKind::System) => {
                control.warn(Warning::CheckpointDamaged(error));
                None
            }
            other => other?,
        };
        self.saved_depth = loaded.as_ref().map(SearchState::depth);
        self.remove_all_but(&[])?;
        let Some(reached) = loaded else {
            return SearchState::new(pattern, medium);
        };
        let name = pattern.file_name();
        control.notice(format!("resuming {name} after layer {}", reached.depth()));
        Ok(reached)
    }

    /// Writes a checkpoint if one is due, and removes the files that are no longer needed.
    pub fn after_layer(&mut self, reached: &SearchState) -> Result<()> {
        let depth = reached.depth();
        let bytes = BuildNeeds::of(reached.pattern).blocks;
        if depth > 0 && !reached.is_finished() && self.timer.is_due(bytes) {
            let started = Instant::now();
            self.save(reached)?;
            self.timer.saved(bytes, started.elapsed());
        }
        self.remove_all_but(&[layer_file(depth.saturating_sub(1)), layer_file(depth)])
    }

    /// Removes all files but the checkpoint and the files `in_use`.
    fn remove_all_but(&self, in_use: &[String]) -> Result<()> {
        let mut kept = in_use.to_vec();
        if let Some(depth) = self.saved_depth {
            kept.extend(files_at(depth));
            kept.push(MANIFEST.into());
        }
        self.directory
            .remove_where(&|name| kept.iter().all(|kept| kept != name))
    }

    fn save(&mut self, reached: &SearchState) -> Result<()> {
        let depth = reached.depth();
        let summaries = bytemuck::cast_slice(&reached.summaries);
        let manifest = BuildManifest {
            table: reached.pattern.file_name(),
            histogram: reached.histogram.clone(),
            checksums: [
                self.save_layer(reached, depth - 1)?,
                self.save_layer(reached, depth)?,
                self.save_file(&summaries_file(depth), summaries)?,
            ],
        };
        store::commit(self.directory, KIND, &manifest)?;
        self.saved_depth = Some(depth);
        Ok(())
    }

    /// Makes sure that a layer is in a synced file, and returns its checksum.
    fn save_layer(&self, reached: &SearchState, depth: usize) -> Result<u64> {
        match &reached.blocks.storage {
            Storage::Memory(array) => {
                let bytes = &array.words()[bytes_of_layer(reached.pattern, depth)];
                self.save_file(&layer_file(depth), bytes)
            }
            Storage::Files { by_colour, .. } => {
                let file = by_colour[reached.pattern.colour_at(depth)].as_deref();
                let file = file.expect("both colours have had a layer");
                file.sync()?;
                checksum_of_file(file)
            }
        }
    }

    fn save_file(&self, name: &str, bytes: &[u8]) -> Result<u64> {
        // A layer that the last checkpoint wrote is the same still, and must not be overwritten.
        if self.directory.list()?.iter().all(|present| present != name) {
            let file = self.directory.create(name)?;
            file.write_at(0, bytes)?;
            file.sync()?;
        }
        Ok(checksum(bytes))
    }

    fn load(&self, pattern: Pattern, medium: Medium<'a>) -> Result<Option<SearchState<'a>>> {
        let Some(manifest) = store::load::<BuildManifest>(self.directory, KIND)? else {
            return Ok(None);
        };
        let has_two_layers = (2..DISTANCES).contains(&manifest.histogram.len());
        if manifest.table != pattern.file_name() || !has_two_layers {
            return Err(Error::damaged(
                &self.directory.path(MANIFEST),
                "belongs to another table",
            ));
        }
        let mut reached = SearchState::new(pattern, medium)?;
        reached.histogram = manifest.histogram;
        let last = reached.depth();
        let [of_last_but_one, of_last, of_summaries] = manifest.checksums;
        for (depth, checksum) in [(last - 1, of_last_but_one), (last, of_last)] {
            let file = self.open_checked(&layer_file(depth), checksum)?;
            match &mut reached.blocks.storage {
                Storage::Memory(array) => {
                    file.read_at(0, &mut array.words_mut()[bytes_of_layer(pattern, depth)])?
                }
                Storage::Files { by_colour, .. } => {
                    by_colour[pattern.colour_at(depth)] = Some(file)
                }
            }
        }
        let file = self.open_checked(&summaries_file(last), of_summaries)?;
        file.read_at(0, bytemuck::cast_slice_mut(&mut reached.summaries))?;
        Ok(Some(reached))
    }

    fn open_checked(&self, name: &str, expected: u64) -> Result<Box<dyn StoredFile>> {
        let file = self.directory.open(name)?;
        if checksum_of_file(&*file)? != expected {
            let path = self.directory.path(name);
            return Err(Error::damaged(
                &path,
                "damaged: its checksum does not match",
            ));
        }
        Ok(file)
    }
}
