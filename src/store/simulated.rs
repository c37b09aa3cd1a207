//! A folder in memory that fails on cue, and loses what was not synced.

use super::{
    directory::{Directory, StoredFile},
    manifest::MANIFEST,
};
use crate::{
    error::{Error, ErrorKind, Result},
    machine::lock,
};
use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex},
};

/// The effect of a crash on writes that were not synced.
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

#[derive(Clone, Default)]
struct Inode {
    contents: Vec<u8>,
    synced_contents: Vec<u8>,
}

#[derive(Clone, Default)]
struct Disk {
    inodes: Vec<Inode>,
    names: BTreeMap<String, usize>,
    synced_names: BTreeMap<String, usize>,
    writes_left: Option<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Simulated(Arc<Mutex<Disk>>);

impl Simulated {
    /// Every change after the first `writes` fails.
    pub fn failing_after(writes: usize) -> Simulated {
        let directory = Simulated::default();
        directory.fail_after(writes);
        directory
    }

    /// Every change after the next `writes` fails.
    pub fn fail_after(&self, writes: usize) {
        lock(&self.0).writes_left = Some(writes);
    }

    /// Another disk in the same state. A clone is the same disk.
    pub fn duplicate(&self) -> Simulated {
        Simulated(Arc::new(Mutex::new(lock(&self.0).clone())))
    }

    pub fn restart(&self, loss: Loss) {
        let disk = &mut *lock(&self.0);
        disk.writes_left = None;
        let manifest = disk.names.get(MANIFEST).copied();
        match loss {
            Loss::Nothing => return,
            Loss::Everything => disk.names = disk.synced_names.clone(),
            Loss::Contents => {}
            Loss::OtherNames => {
                disk.names = disk.synced_names.clone();
                disk.names
                    .extend(manifest.map(|inode| (MANIFEST.into(), inode)));
            }
        }
        for inode in &mut disk.inodes {
            let length = inode.contents.len();
            inode.contents.clone_from(&inode.synced_contents);
            if matches!(loss, Loss::Contents) {
                inode.contents.resize(length, 0);
            }
        }
    }

    /// Inverts a bit in the middle of a file.
    pub fn damage(&self, name: &str) {
        let disk = &mut *lock(&self.0);
        let contents = &mut disk.inodes[disk.names[name]].contents;
        let middle = contents.len() / 2;
        contents[middle] ^= 0b100;
    }

    fn change(&self, change: impl FnOnce(&mut Disk)) -> Result<()> {
        let disk = &mut *lock(&self.0);
        match &mut disk.writes_left {
            Some(0) => return Err(Error::new(ErrorKind::Limit, "the disk has stopped")),
            Some(left) => *left -= 1,
            None => {}
        }
        change(disk);
        Ok(())
    }
}

impl Directory for Simulated {
    fn root(&self) -> &Path {
        Path::new("simulated")
    }

    fn create(&self, name: &str) -> Result<Box<dyn StoredFile>> {
        self.change(|disk| match disk.names.get(name) {
            // Truncation is in place, and may reach the disk at once.
            Some(&inode) => disk.inodes[inode] = Inode::default(),
            None => {
                disk.names.insert(name.into(), disk.inodes.len());
                disk.inodes.push(Inode::default());
            }
        })?;
        self.open(name)
    }

    fn open(&self, name: &str) -> Result<Box<dyn StoredFile>> {
        match lock(&self.0).names.get(name) {
            Some(&inode) => Ok(Box::new(SimulatedFile {
                directory: self.clone(),
                inode,
            })),
            None => Err(Error::system(format!("no file {name}"))),
        }
    }

    fn reopen(&self, name: &str) -> Result<Box<dyn StoredFile>> {
        self.open(name)
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.change(|disk| {
            let inode = disk.names.remove(from).unwrap();
            disk.names.insert(to.into(), inode);
        })
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.change(|disk| assert!(disk.names.remove(name).is_some()))
    }

    fn list(&self) -> Result<Vec<String>> {
        Ok(lock(&self.0).names.keys().cloned().collect())
    }

    fn sync(&self) -> Result<()> {
        self.change(|disk| disk.synced_names = disk.names.clone())
    }
}

struct SimulatedFile {
    directory: Simulated,
    inode: usize,
}

impl StoredFile for SimulatedFile {
    fn size(&self) -> Result<u64> {
        Ok(lock(&self.directory.0).inodes[self.inode].contents.len() as u64)
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let disk = lock(&self.directory.0);
        let start = offset as usize;
        let found = disk.inodes[self.inode]
            .contents
            .get(start..start + bytes.len());
        bytes.copy_from_slice(found.ok_or_else(|| Error::system("read past the end"))?);
        Ok(())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.directory.change(|disk| {
            let contents = &mut disk.inodes[self.inode].contents;
            let end = offset as usize + bytes.len();
            contents.resize(contents.len().max(end), 0);
            contents[offset as usize..end].copy_from_slice(bytes);
        })
    }

    fn sync(&self) -> Result<()> {
        self.directory.change(|disk| {
            let inode = &mut disk.inodes[self.inode];
            inode.synced_contents = inode.contents.clone();
        })
    }
}
