//! A folder in memory that fails on cue, and loses what was not synced.

use super::{Blob, Volume};
use crate::error::{Error, Result};
use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

/// What a stop does to writes that were not synced.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Loss {
    /// A killed process or a full disk: they all stay.
    Nothing,
    /// A power cut that keeps none.
    Everything,
    /// A power cut that keeps the names, and zeros in place of the contents.
    Contents,
    /// A power cut that keeps the newest manifest's name, and no other.
    OtherNames,
}

pub(crate) const LOSSES: [Loss; 4] = [
    Loss::Nothing,
    Loss::Everything,
    Loss::Contents,
    Loss::OtherNames,
];

#[derive(Default)]
struct State {
    /// Each file's contents, and its contents when last synced.
    files: Vec<(Vec<u8>, Vec<u8>)>,
    names: BTreeMap<String, usize>,
    synced_names: BTreeMap<String, usize>,
    writes_left: Option<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Simulated(Arc<Mutex<State>>);

impl Simulated {
    /// Every change after the first `writes` fails.
    pub fn failing_after(writes: usize) -> Simulated {
        Simulated(Arc::new(Mutex::new(State {
            writes_left: Some(writes),
            ..State::default()
        })))
    }

    pub fn restart(&self, loss: Loss) {
        let state = &mut *self.0.lock().unwrap();
        state.writes_left = None;
        let manifest = state
            .names
            .get_key_value(super::MANIFEST)
            .map(|(name, &file)| (name.clone(), file));
        match loss {
            Loss::Nothing => return,
            Loss::Everything => state.names = state.synced_names.clone(),
            Loss::Contents => {}
            Loss::OtherNames => {
                state.names = state
                    .synced_names
                    .clone()
                    .into_iter()
                    .chain(manifest)
                    .collect()
            }
        }
        for (now, synced) in &mut state.files {
            let len = if matches!(loss, Loss::Contents) {
                now.len()
            } else {
                synced.len()
            };
            now.clone_from(synced);
            now.resize(len, 0);
        }
    }

    /// Inverts a bit in the middle of a file.
    pub fn damage(&self, name: &str) {
        let state = &mut *self.0.lock().unwrap();
        let bytes = &mut state.files[state.names[name]].0;
        let middle = bytes.len() / 2;
        bytes[middle] ^= 4;
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> Result<T> {
        let state = &mut *self.0.lock().unwrap();
        match &mut state.writes_left {
            Some(0) => return Err(Error::limit("the simulated disk has stopped")),
            Some(left) => *left -= 1,
            None => {}
        }
        Ok(change(state))
    }
}

impl Volume for Simulated {
    fn path(&self, name: &str) -> PathBuf {
        PathBuf::from("simulated").join(name)
    }

    fn create(&self, name: &str) -> Result<Box<dyn Blob>> {
        self.change(|state| match state.names.get(name) {
            // Truncation is in place, and may reach the disk at once.
            Some(&file) => state.files[file] = Default::default(),
            None => {
                state.names.insert(name.into(), state.files.len());
                state.files.push(Default::default());
            }
        })?;
        self.open(name)
    }

    fn open(&self, name: &str) -> Result<Box<dyn Blob>> {
        let file = *self
            .0
            .lock()
            .unwrap()
            .names
            .get(name)
            .ok_or_else(|| Error::system(format!("no file {name}")))?;
        Ok(Box::new((self.clone(), file)))
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.change(|state| {
            let file = state.names.remove(from).unwrap();
            state.names.insert(to.into(), file);
        })
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.change(|state| assert!(state.names.remove(name).is_some()))
    }

    fn list(&self) -> Result<Vec<String>> {
        Ok(self.0.lock().unwrap().names.keys().cloned().collect())
    }

    fn sync(&self) -> Result<()> {
        self.change(|state| state.synced_names = state.names.clone())
    }
}

impl Blob for (Simulated, usize) {
    fn size(&self) -> Result<u64> {
        Ok(self.0.0.lock().unwrap().files[self.1].0.len() as u64)
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let state = self.0.0.lock().unwrap();
        let found = state.files[self.1]
            .0
            .get(offset as usize..offset as usize + bytes.len());
        bytes.copy_from_slice(found.ok_or_else(|| Error::system("read past the end"))?);
        Ok(())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.0.change(|state| {
            let (file, end) = (&mut state.files[self.1].0, offset as usize + bytes.len());
            file.resize(file.len().max(end), 0);
            file[offset as usize..end].copy_from_slice(bytes);
        })
    }

    fn sync(&self) -> Result<()> {
        self.0
            .change(|state| state.files[self.1].1 = state.files[self.1].0.clone())
    }
}
