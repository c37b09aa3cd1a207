//! A file that is only appended to, and that notices what others do to it.

use crate::{
    control::Control,
    error::{Detail, Error, IoContext, Result},
    store::{Draft, Existing, Lock, is_named},
    system::{self, FileExt},
};
use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

/// Lines are mostly read back in order, so this much is read at once.
const READ_AHEAD_BYTES: usize = 16 << 10;

/// Whether a log still has its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameStatus {
    Ours,
    Removed,
    /// Another file has the name.
    Taken,
}

/// An open log, which is locked against other runs.
pub(super) struct Log {
    /// The file's path, with links followed.
    pub path: PathBuf,
    pub file: File,
    /// The file's length, not counting anything torn.
    pub end: u64,
    /// The bytes that were read last, and their offset.
    window: Vec<u8>,
    window_start: u64,
    _lock: Option<Lock>,
}

impl Log {
    /// Opens or makes the file, and changes nothing in it.
    pub fn open(name: &Path, control: &Control) -> Result<Log> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(name).doing("write", name)?;
        system::start_appending(&file).doing("write", name)?;
        let path = name.canonicalize().doing("write", name)?;
        Ok(Log {
            _lock: lock_beside(&path, name, control)?,
            path,
            file,
            end: 0,
            window: Vec::new(),
            window_start: 0,
        })
    }

    pub fn cut_at_end(&mut self) -> Result<()> {
        self.file.set_len(self.end).doing("write", &self.path)
    }

    pub fn append(&mut self, text: &str) -> Result<()> {
        if let Err(error) = system::append(&self.file, text.as_bytes()) {
            // Nothing may ever come after a torn line.
            self.cut_at_end().ok();
            return Err(Error::io("write", &self.path, error));
        }
        self.end += text.len() as u64;
        Ok(())
    }

    pub fn read(&mut self, offset: u64, bytes: usize) -> Result<&[u8]> {
        let window_end = self.window_start + self.window.len() as u64;
        if offset < self.window_start || offset + bytes as u64 > window_end {
            let available = (self.end - offset) as usize;
            self.window
                .resize(READ_AHEAD_BYTES.max(bytes).min(available), 0);
            self.window_start = offset;
            let read = self.file.read_exact_at(&mut self.window, offset);
            read.inspect_err(|_| self.window.clear())
                .doing("read", &self.path)?;
        }
        Ok(&self.window[(offset - self.window_start) as usize..][..bytes])
    }

    /// Fails if the file itself has been written to by another.
    pub fn name_status(&self) -> Result<NameStatus> {
        let own = self.file.metadata().doing("read", &self.path)?;
        if own.len() != self.end {
            let path = self.path.display();
            return Err(Error::system(format!(
                "{path} was changed by another program during the run"
            )));
        }
        match is_named(&self.file, &self.path) {
            Ok(true) => Ok(NameStatus::Ours),
            Ok(false) => Ok(NameStatus::Taken),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(NameStatus::Removed),
            Err(error) => Err(Error::io("read", &self.path, error)),
        }
    }

    pub fn sync(&self) -> Result<()> {
        system::sync_file(&self.file).doing("write", &self.path)
    }

    /// Goes on in a new file at `path`, which `fill` writes from this one. It gets this one's
    /// permissions, and takes its name only when it is whole.
    pub fn move_to(
        &mut self,
        path: &Path,
        existing: Existing,
        fill: impl FnOnce(&mut Log, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let draft = Draft::new(path, existing)?;
        let file = self.hand_over(draft.file()).doing("write", path)?;
        let mut writer = BufWriter::new(draft.file());
        fill(self, &mut writer)?;
        writer.flush().doing("write", path)?;
        drop(writer);
        self.end = file.metadata().doing("write", path)?.len();
        if !system::CAN_REPLACE_OPEN_FILE {
            self.file = file.try_clone().doing("write", path)?;
        }
        draft.publish()?;
        self.file = file;
        self.path = path.into();
        self.window.clear();
        Ok(())
    }

    fn hand_over(&self, new: &File) -> io::Result<File> {
        let file = new.try_clone()?;
        system::try_set_permissions(&file, self.file.metadata()?.permissions());
        system::start_appending(&file)?;
        Ok(file)
    }
}

/// Locks a file beside the log at `path`, which the caller knows as `name`. On Windows, a lock on
/// the log itself would keep its readers out.
///
/// Where no file can be made beside it, there is no lock. A second writer then shows in the log's
/// length.
fn lock_beside(path: &Path, name: &Path, control: &Control) -> Result<Option<Lock>> {
    use io::ErrorKind::{InvalidFilename, PermissionDenied, ReadOnlyFilesystem};
    match Lock::try_take(&path.with_added_extension("lock"), control) {
        Ok(Some(lock)) => Ok(Some(lock.leaving_no_file())),
        Ok(None) => Err(Error::in_use(name)),
        Err(error) => match error.detail() {
            Detail::Io {
                cause: PermissionDenied | ReadOnlyFilesystem | InvalidFilename,
                ..
            } => Ok(None),
            _ => Err(error),
        },
    }
}
