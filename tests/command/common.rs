//! Runs the command in a folder of its own, with a cache of its own.

use rustix::{
    process::{Pid, Signal, kill_process},
    pty::{self, OpenptFlags},
    termios::{self, Winsize},
};
use serde_json::Value;
use signal_hook::{
    consts::{SIGHUP, SIGINT},
    flag,
};
use std::{
    fs::{self, File},
    io::{Read, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{Arc, Once, atomic::AtomicBool},
    time::{Duration, Instant},
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_slidetile");

// The exit codes of `docs/results.md`.
pub const DONE: i32 = 0;
pub const FAULT: i32 = 1;
pub const BAD_INPUT: i32 = 2;
pub const UNSOLVABLE: i32 = 3;
pub const LIMIT: i32 = 4;
pub const CONTRADICTION: i32 = 5;

/// It needs 72 moves, over which the heuristic of misplaced tiles would take years.
pub const HARD_BOARD: &str = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0";

/// It takes a hundred million nodes with the partition `5-5-5`, and many times that with the weak
/// one.
pub const LONG_BOARD: &str = "12 11 8 5/15 10 6 9/7 14 0 1/4 2 3 13";
pub const LONG_LENGTH: u64 = 72;
/// Listing all its optimal solutions takes half as many.
pub const LISTED_BOARD: &str = "3 0 2 8/7 11 10 1/12 6 14 9/15 4 13 5";
/// In the multi-tile metric it takes eighty million nodes with `--no-mirror`.
pub const PUSHED_BOARD: &str = "8 9 7 1 11/5 0 10 3 6/14 2 13 4 12";
pub const PUSHED_LENGTH: u64 = 36;
pub const WEAK_PARTITION: &str = "a b c d\ne f g h\nh g f e\nd c b 0\n";
/// A 3x6 with its blank in a corner, which these weak tables prove far sooner from both ends.
pub const WIDE_BOARD: &str = "6 16 7 15 1 2/3 5 9 4 10 17/11 8 13 14 12 0";
pub const WIDE_LENGTH: u64 = 74;
pub const WIDE_PARTITION: &str =
    "directions: both\n0aabbc\nddabcc\ndeefff\n\n0abcde\naabcde\nffbcde\n";

/// With these flags it takes two million nodes to its partial goal, in 50 moves.
pub const PARTIAL_SEARCH: &str = "solve '8 2 13 11/12 7 10 9/6 1 0 14/4 5 3 15' --memory 32M \
     --goal '1 2 3 4/5 6 7 8/9 10 ? ?/? ? ? ?' --format json";
pub const PARTIAL_LENGTH: u64 = 50;

/// A wait that lasts this long is taken for a hang.
const PATIENCE: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub const SCREEN_WIDTH: usize = 80;

pub struct Place(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    /// It is `None` if a signal killed the process.
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(child: Child) -> Ran {
        let output = child.wait_with_output().unwrap();
        Ran {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "{self:?}");
        self
    }

    /// Standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Ran {
        assert!(
            self.out.contains(text),
            "{text:?} is not in `out`: {self:?}"
        );
        self
    }

    /// Standard error holds `text`, and no message has strayed into standard output.
    #[track_caller]
    pub fn reports(self, text: &str) -> Ran {
        assert!(
            self.err.contains(text),
            "{text:?} is not in `err`: {self:?}"
        );
        assert!(!self.out.contains("slidetile: "), "{self:?}");
        self
    }

    /// It exits with `code`, names `cause` on standard error, and prints nothing.
    #[track_caller]
    pub fn refuses(self, code: i32, cause: &str) {
        assert_eq!(self.exits(code).reports(cause).out, "");
    }

    pub fn rows(&self) -> Vec<Value> {
        rows(&self.out)
    }

    pub fn column(&self, name: &str) -> Vec<Value> {
        column(&self.out, name)
    }
}

/// Lines of JSON.
pub fn rows(text: &str) -> Vec<Value> {
    let row = |line| serde_json::from_str(line).unwrap();
    text.lines().map(row).collect()
}

/// One field of each line of JSON.
pub fn column(text: &str, name: &str) -> Vec<Value> {
    rows(text).iter().map(|row| row[name].clone()).collect()
}

/// Splits at spaces, except inside single quotes.
pub fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (quotes_before, piece) in line.split('\'').enumerate() {
        if quotes_before % 2 == 1 {
            words.push(piece);
        } else {
            words.extend(piece.split_whitespace());
        }
    }
    words
}

/// Waits for something that another process is bound to do.
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// A terminal's two ends: the keyboard and screen, and the end that a program has.
pub fn terminal() -> (File, File) {
    let leader =
        pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::grantpt(&leader).unwrap();
    pty::unlockpt(&leader).unwrap();
    let size = Winsize {
        ws_row: 40,
        ws_col: SCREEN_WIDTH as u16,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    termios::tcsetwinsize(&leader, size).unwrap();
    let name = pty::ptsname(&leader, Vec::new()).unwrap();
    let follower = File::options()
        .read(true)
        .write(true)
        .open(name.to_str().unwrap());
    (leader.into(), follower.unwrap())
}

pub fn signal(process: u32, signal: Signal) {
    kill_process(Pid::from_raw(process as i32).unwrap(), signal).unwrap();
}

/// Tests that run under `nohup`, or in a script's background, would pass ignored signals on to the
/// command. A handler that acts as the default is reset in a child instead.
fn let_children_hear_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for number in [SIGHUP, SIGINT] {
            let always = Arc::new(AtomicBool::new(true));
            flag::register_conditional_default(number, always).unwrap();
        }
    });
}

impl Place {
    pub fn new() -> Place {
        Place(tempfile::tempdir().unwrap())
    }

    /// A place in Linux's shared memory, where syncing a file costs nothing.
    pub fn in_memory() -> Place {
        Place(tempfile::tempdir_in("/dev/shm").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A file's text, or nothing if it is not there.
    pub fn read(&self, name: &str) -> String {
        let bytes = fs::read(self.path(name)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into()
    }

    /// The names in a folder, in order, or none if it is not there.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The layers that the count in `folder` has saved.
    pub fn saved_layers(&self, folder: &str) -> usize {
        let manifest = self.read(&format!("{folder}/manifest"));
        let object = manifest.lines().nth(1).map(rows).unwrap_or_default();
        let layers = object
            .first()
            .and_then(|object| object["layers"].as_array());
        layers.map_or(0, Vec::len)
    }

    /// Starts a count, and waits until it has saved a new checkpoint.
    pub fn until_checkpoint(&self, folder: &str, start: impl FnOnce() -> Child) -> Child {
        let before = self.saved_layers(folder);
        let run = start();
        wait_until(|| self.saved_layers(folder) > before);
        run
    }

    /// A count of the 2x7, which takes long, in the folder `run`. It has the least memory that will
    /// do, so that it spills nearly all, and its checkpoints are cheap and frequent.
    pub fn cramped_count(&self) -> String {
        let plan = self.run("distances 2x7 --dir run --memory 1M --plan --format json");
        format!(
            "distances 2x7 --dir run --memory {}",
            plan.column("memory")[0]
        )
    }

    pub fn command(&self, program: &str) -> Command {
        let_children_hear_signals();
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("SLIDETILE_CACHE", "cache")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Child {
        self.command(BINARY).args(words(line)).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.start(line))
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        self.run(line).exits(DONE).out
    }

    pub fn feed(&self, line: &str, input: &str) -> Ran {
        let mut child = self.start(line);
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(input.as_bytes()).ok());
            Ran::of(child)
        })
    }

    /// All that a shell line writes to a terminal, after `typed` is typed. It must end with `code`.
    #[track_caller]
    pub fn on_terminal(&self, line: &str, typed: &str, code: i32) -> String {
        let (mut screen, terminal) = terminal();
        let stream = || terminal.try_clone().unwrap();
        let script = format!("set -o pipefail; slidetile() {{ \"$0\" \"$@\"; }}; {line}");
        let mut command = self.command("bash");
        command
            .args(["-c", &script, BINARY])
            .env("TERM", "xterm")
            .env("NO_COLOR", "1");
        let mut child = command
            .stdin(stream())
            .stdout(stream())
            .stderr(stream())
            .spawn()
            .unwrap();
        drop((command, terminal));
        screen.write_all(typed.as_bytes()).unwrap();
        let mut bytes = Vec::new();
        // Reading fails once the last program has closed the terminal.
        screen.read_to_end(&mut bytes).unwrap_err();
        let text = String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
        assert_eq!(child.wait().unwrap().code(), Some(code), "{line}\n{text}");
        text
    }

    /// The lines that a shell line leaves on a terminal, without the progress lines that it erases.
    #[track_caller]
    pub fn screen(&self, line: &str, code: i32) -> Vec<String> {
        const ERASE_LINE: &str = "\u{1b}[2K";
        let text = self.on_terminal(line, "", code);
        let kept = text
            .lines()
            .filter_map(|line| line.rsplit(ERASE_LINE).next());
        kept.filter(|line| !line.is_empty())
            .map(String::from)
            .collect()
    }

    /// Runs a shell line, in which `$0` is the command.
    pub fn shell(&self, line: &str) -> Ran {
        let shell = self.command("bash").args(["-c", line, BINARY]).spawn();
        Ran::of(shell.unwrap())
    }
}
