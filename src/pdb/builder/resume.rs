//! Checkpoints of a build: the sets of its last two layers, and the blocks' summaries.

use super::{
    Searched, block_bytes,
    blocks::{Place, layer_file},
};
use crate::{
    control::Control,
    error::{Error, ErrorKind, Result},
    pdb::Pattern,
    store::{self, Blob, Volume},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use xxhash_rust::xxh3::Xxh3;

const KIND: &str = "pdb-build";
const PIECE: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    table: String,
    histogram: Vec<u64>,
    /// Of the files of [`names`].
    checksums: [u64; 3],
}

fn names(depth: usize) -> [String; 3] {
    [
        layer_file(depth - 1),
        layer_file(depth),
        format!("summaries-{depth}.bits"),
    ]
}

/// The colour of a layer, and where its bytes are in the array.
fn half(pattern: Pattern, depth: usize) -> (usize, Range<usize>) {
    let colour = (pattern.classes().masks.colour(pattern.cells) + depth) % 2;
    let (classes, block) = (pattern.classes().of_colour(colour), block_bytes(pattern));
    (colour, classes.start * block..classes.end * block)
}

fn file_checksum(file: &dyn Blob) -> Result<u64> {
    let (size, mut hasher, mut buffer) = (file.size()?, Xxh3::new(), vec![0; PIECE]);
    for offset in (0..size).step_by(PIECE) {
        let piece = &mut buffer[..(size - offset).min(PIECE as u64) as usize];
        file.read_at(offset, piece)?;
        hasher.update(piece);
    }
    Ok(hasher.digest())
}

/// Writes a checkpoint, and returns the files that it vouches for.
pub(super) fn save(volume: &dyn Volume, search: &Searched) -> Result<Vec<String>> {
    let depth = search.histogram.len() - 1;
    let (names, present) = (names(depth), volume.list()?);
    let write = |name: &String, bytes: &[u8]| {
        // A layer's file that the last checkpoint wrote is the same still, and must not be overwritten.
        if !present.contains(name) {
            let file = volume.create(name)?;
            file.write_at(0, bytes)?;
            file.sync()?;
        }
        Ok::<_, Error>(store::checksum(bytes))
    };
    let mut checksums = [
        0,
        0,
        write(&names[2], bytemuck::cast_slice(&search.summaries))?,
    ];
    for (index, (colour, range)) in [depth - 1, depth]
        .map(|depth| half(search.pattern, depth))
        .into_iter()
        .enumerate()
    {
        checksums[index] = match &search.blocks.place {
            Place::Memory(array) => write(&names[index], &array.words()[range])?,
            Place::Files(files) => {
                let file = files[colour]
                    .as_deref()
                    .expect("both colours have had a layer");
                file.sync()?;
                file_checksum(file)?
            }
        };
    }
    let manifest = Manifest {
        table: search.pattern.file_name(),
        histogram: search.histogram.clone(),
        checksums,
    };
    store::commit(volume, KIND, &manifest)?;
    Ok(names.into())
}

/// Removes all but the checkpoint and the files of the last two layers.
pub(super) fn sweep(volume: &dyn Volume, vouched: &[String], depth: usize) -> Result<()> {
    let working = [
        layer_file(depth.saturating_sub(1)),
        layer_file(depth),
        store::MANIFEST.into(),
    ];
    let stale = |name: &&String| !vouched.contains(name) && !working.contains(name);
    volume
        .list()?
        .iter()
        .filter(stale)
        .try_for_each(|name| volume.remove(name))
}

/// Takes up the checkpoint if there is a sound one, or else starts afresh. Also returns the files vouched for.
pub(super) fn restore(
    volume: &dyn Volume,
    pattern: Pattern,
    on_disk: bool,
    control: &Control,
) -> Result<(Searched, Vec<String>)> {
    let loaded = match load(volume, pattern, on_disk) {
        Err(error) if matches!(error.kind(), ErrorKind::Damaged | ErrorKind::System) => {
            control.notice(format!("{error}; building from the start"));
            None
        }
        other => other?,
    };
    let vouched = loaded.as_ref().map_or(Vec::new(), |search| {
        names(search.histogram.len() - 1).into()
    });
    let stale =
        |name: &&String| !vouched.contains(name) && (loaded.is_none() || *name != store::MANIFEST);
    volume
        .list()?
        .iter()
        .filter(stale)
        .try_for_each(|name| volume.remove(name))?;
    let Some(search) = loaded else {
        return Ok((Searched::new(pattern, on_disk)?, vouched));
    };
    control.notice(format!(
        "resuming {} after layer {}",
        pattern.file_name(),
        search.histogram.len() - 1
    ));
    Ok((search, vouched))
}

fn load(volume: &dyn Volume, pattern: Pattern, on_disk: bool) -> Result<Option<Searched>> {
    let Some(manifest) = store::load::<Manifest>(volume, KIND)? else {
        return Ok(None);
    };
    if manifest.table != pattern.file_name() || !(2..256).contains(&manifest.histogram.len()) {
        return Err(Error::damaged(
            &volume.path(store::MANIFEST),
            "belongs to another table",
        ));
    }
    let depth = manifest.histogram.len() - 1;
    let mut search = Searched {
        histogram: manifest.histogram,
        ..Searched::new(pattern, on_disk)?
    };
    for (index, name) in names(depth).iter().enumerate() {
        let file = volume.open(name)?;
        if file_checksum(&*file)? != manifest.checksums[index] {
            return Err(Error::damaged(
                &volume.path(name),
                "damaged: its checksum does not match",
            ));
        }
        let (colour, range) = half(pattern, depth - 1 + index);
        match &mut search.blocks.place {
            _ if index == 2 => file.read_at(0, bytemuck::cast_slice_mut(&mut search.summaries))?,
            Place::Memory(array) => file.read_at(0, &mut array.words_mut()[range])?,
            Place::Files(files) => files[colour] = Some(file),
        }
    }
    Ok(Some(search))
}
