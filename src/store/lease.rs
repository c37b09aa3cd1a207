//! A lease: a lock that holds between machines, on a file system whose own locks do not.
//!
//! The holder makes a file that must not exist yet, which is atomic on Lustre and NFS too, and
//! writes a heartbeat into it every second. A file whose heartbeat has stopped was left by a holder
//! that died. No clocks are compared. A holder that was only suspended finds another name in the
//! file before its next write, and gives up.

use crate::{
    control::Control,
    error::{Error, IoContext, Result},
    system::{FileExt, has_ended, sync_file},
};
use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// A holder that misses this many beats is taken for dead.
const BEATS_MISSED: u32 = 30;
/// The beats to wait for if the system's lock also says that the holder is dead. Its process number
/// may live on in another, after a reboot or in a container.
const BEATS_MISSED_ON_HOST: u32 = 2;
/// Others look this many times between two beats.
const CHECKS_PER_BEAT: u32 = 4;
/// The waits before a failed read of the holder file is tried again.
const RETRY_PAUSES: [Duration; 3] = [
    Duration::from_millis(10),
    Duration::from_millis(100),
    Duration::from_secs(1),
];

/// The process that asks for a lease.
pub(super) struct Owner {
    pub host: String,
    pub beat_every: Duration,
}

impl Owner {
    pub fn this_process() -> Owner {
        Owner {
            host: sysinfo::System::host_name().unwrap_or_default(),
            beat_every: HEARTBEAT_INTERVAL,
        }
    }
}

/// Lets the holder check that it still has its lease.
#[derive(Clone)]
pub(crate) struct LeaseToken {
    path: PathBuf,
    /// The file's first line: the host, the process, and a number that no other lease has.
    holder: String,
}

impl LeaseToken {
    pub fn check(&self) -> Result<()> {
        let text = read_if_there(&self.path)?.unwrap_or_default();
        if text.starts_with(self.holder.as_bytes()) {
            return Ok(());
        }
        Err(Error::in_use(&self.path.with_extension("")))
    }
}

/// A lease that is held. Dropping it removes its file.
pub(super) struct Lease {
    pub token: LeaseToken,
    /// The thread that beats, until the sender is dropped.
    heartbeat: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lease {
    /// Takes the lease, or returns `None` if a live process has it. `is_alone_on_host` says that
    /// the system's lock knows of none.
    pub fn try_take(
        path: &Path,
        owner: &Owner,
        is_alone_on_host: bool,
        control: &Control,
    ) -> Result<Option<Lease>> {
        loop {
            match File::create_new(path) {
                Ok(file) => return Lease::begin(file, path, owner).map(Some),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(Error::io("write", path, error)),
            }
            let Some(seen) = read_if_there(path)? else {
                continue;
            };
            let beats = match process_on(&owner.host, &seen) {
                Some(process) if has_ended(process) => 0,
                Some(_) if is_alone_on_host => BEATS_MISSED_ON_HOST,
                _ => BEATS_MISSED,
            };
            if is_beating(path, &seen, owner.beat_every, beats, control)? {
                return Ok(None);
            }
            // If two processes both get here, the loser's token fails its next check.
            if read_if_there(path)? == Some(seen) {
                remove_if_there(path)?;
            }
        }
    }

    fn begin(file: File, path: &Path, owner: &Owner) -> Result<Lease> {
        let process = std::process::id();
        let unique = RandomState::new().hash_one(process);
        let holder = format!("{} {process} {unique}\n", owner.host);
        let token = LeaseToken {
            path: path.into(),
            holder: holder.clone(),
        };
        let beat = move |count: u64| {
            file.write_all_at(format!("{holder}{count}\n").as_bytes(), 0)?;
            sync_file(&file)
        };
        let every = owner.beat_every;
        let (alive, ended) = mpsc::channel();
        let started = beat(0).and_then(|()| {
            thread::Builder::new().spawn(move || {
                let is_due = |_: &u64| ended.recv_timeout(every) == Err(RecvTimeoutError::Timeout);
                // A beat that fails is only a missed one.
                (1..).take_while(is_due).for_each(|count| drop(beat(count)));
            })
        });
        let thread = started.inspect_err(|_| drop(fs::remove_file(path)));
        Ok(Lease {
            token,
            heartbeat: Some((alive, thread.doing("write", path)?)),
        })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.heartbeat.take() {
            drop(alive);
            thread.join().ok();
        }
        if self.token.check().is_ok() {
            fs::remove_file(&self.token.path).ok();
        }
    }
}

/// The holder that a file names, if it is a process on `host`.
fn process_on(host: &str, text: &[u8]) -> Option<u32> {
    let rest = str::from_utf8(text).ok()?.strip_prefix(host)?;
    let (process, _) = rest.strip_prefix(' ')?.split_once(' ')?;
    process.parse().ok().filter(|&process| process > 0)
}

/// Watches a file that held `seen`, until it changes or its holder has missed so many `beats`.
fn is_beating(
    path: &Path,
    seen: &[u8],
    every: Duration,
    beats: u32,
    control: &Control,
) -> Result<bool> {
    let started = Instant::now();
    let mut has_told = false;
    while started.elapsed() < every * beats {
        thread::sleep(every / CHECKS_PER_BEAT);
        control.check()?;
        match read_if_there(path)? {
            None => return Ok(false),
            Some(now) if now != seen => return Ok(true),
            Some(_) => {}
        }
        if started.elapsed() > every * (BEATS_MISSED_ON_HOST + 1)
            && !std::mem::replace(&mut has_told, true)
        {
            let seconds = (every * beats).as_secs();
            control.notice(format!(
                "waiting {seconds} s to be sure that the run which left {} has ended",
                path.display()
            ));
        }
    }
    Ok(false)
}

/// The file is opened anew each time, which is what makes NFS look at the server's copy.
fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    read_with_retries(|| match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        read => read.map(Some),
    })
    .doing("read", path)
}

/// A network file system can fail a read that succeeds a moment later.
fn read_with_retries<T>(mut read: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in RETRY_PAUSES {
        match read() {
            Ok(contents) => return Ok(contents),
            Err(_) => thread::sleep(pause),
        }
    }
    read()
}

fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.doing("remove", path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_that_fails_once_is_tried_again() {
        let mut replies = [Err(io::ErrorKind::StaleNetworkFileHandle.into()), Ok(7)].into_iter();
        assert_eq!(read_with_retries(|| replies.next().unwrap()).unwrap(), 7);
    }

    #[test]
    fn an_unreadable_holder_file_is_not_called_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let token = LeaseToken {
            path: folder.path().into(),
            holder: String::new(),
        };
        let error = token.check().unwrap_err();
        assert!(
            matches!(error.detail(), crate::error::Detail::Io { .. }),
            "{error}"
        );
    }
}
