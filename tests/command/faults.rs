//! Runs that something outside disturbs: none gives a wrong answer, hangs or loses finished work.

use crate::common::{
    BAD_INPUT, BINARY, DONE, FAULT, HARD_BOARD, LIMIT, Place, Ran, column, signal, wait_until,
    words,
};
use rustix::{
    process::Signal,
    pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt},
};
use slidetile::{
    Control, Options, ReadOptions, Reader, Solver,
    batch::{Batch, LimitedRows, Output},
    results::Format,
};
use std::{
    fs::{self, File, Permissions},
    io::{BufRead, BufReader, Write},
    os::unix::{
        fs::{FileExt, PermissionsExt},
        process::ExitStatusExt,
    },
    process::Child,
};

const HUNG_UP: i32 = 129;
const TERMINATED: i32 = 143;
const OWNER_WRITES: u32 = 0o644;
const TABLE: &str = "cache/3x3-8tiles-ff-8.v1.pdb";
const TABLE_HEADER_BYTES: u64 = 8192;

#[test]
fn no_flipped_bit_costs_another_row_or_changes_a_length() {
    let boards = "id,board\n\"a,\nb\",1 2/0 3\nc,0 1/3 2\nd,2 1/3 0\ne,1 0/3 2\n";
    let instances = || Reader::new(boards.as_bytes(), ReadOptions::default());
    let mut options = Options::default();
    options.threads = Some(1);
    let solver = Solver::new(options).unwrap();
    let batch = Batch::new(&solver);
    let place = Place::in_memory();
    let path = place.path("out");

    for &format in Format::ALL {
        let mut whole = Vec::new();
        let output = Output::stream(&mut whole, format);
        let right = batch.run(instances(), output, &Control::new()).unwrap();
        for bit in 0..whole.len() * 8 {
            let mut damaged = whole.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            place.write("out", &damaged);
            match batch.resume(&path, format, instances(), LimitedRows::Keep) {
                Err(_) => assert_eq!(place.bytes("out"), damaged),
                Ok(output) => {
                    let found = batch.run(instances(), output, &Control::new()).unwrap();
                    assert!(found.resumed >= right.rows() - 1, "{format} {bit}");
                    assert_eq!(found.moves, right.moves, "{format} {bit}");
                    assert_eq!(found.unsolvable, right.unsolvable, "{format} {bit}");
                }
            }
        }
    }
}

#[test]
fn a_proven_bound_stays_until_there_is_a_better_one() {
    let place = Place::new();
    place.write("in", format!("8 6 7/2 5 4/3 0 1\n{HARD_BOARD}\n"));
    let batch = "batch in --output out.json --heuristic manhattan --threads 1";
    place
        .run(&format!("{batch} --node-limit 1000"))
        .exits(LIMIT);
    let first = place.read("out.json");

    let retry = format!("{batch} --resume --retry-limits");
    place.run(&format!("{retry} --node-limit 1")).exits(LIMIT);
    let bounds = |text: &str| column(text, "lower_bound");
    assert_eq!(bounds(&place.read("out.json")), bounds(&first));

    let killed = place.start(&retry);
    wait_until(|| place.read("out.json").contains("solved"));
    signal(killed.id(), Signal::KILL);
    Ran::of(killed);
    place.run(&format!("{batch} --resume")).exits(LIMIT);
    let last = place.read("out.json");
    assert_eq!(column(&last, "status"), ["solved", "limit"]);
    assert_eq!(bounds(&last)[1], bounds(&first)[1]);
}

#[test]
fn boards_that_a_partition_did_not_fit_are_tried_again() {
    let place = Place::new();
    place.write("in", "1 2 3/4 0 5/7 8 6\n");
    let batch = "batch in --output out.json --resume";
    place
        .run(&format!("{batch} --partition 5-5-5"))
        .exits(BAD_INPUT);
    place.run(batch).exits(DONE);
    assert_eq!(column(&place.read("out.json"), "length"), [2]);
}

/// A batch that is given its boards one at a time.
struct Fed(Child);

impl Fed {
    fn give(&mut self, board: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{board}").unwrap();
    }

    fn answer(&mut self, board: &str) -> String {
        self.give(board);
        let mut row = String::new();
        let mut rows = BufReader::new(self.0.stdout.as_mut().unwrap());
        rows.read_line(&mut row).unwrap();
        row
    }
}

#[test]
fn an_output_that_is_removed_or_replaced_loses_no_row() {
    let disturbed = |disturbance: &str| {
        let place = Place::new();
        let mut batch = Fed(place.start("batch - --output out.json"));
        batch.give("1 2/0 3");
        wait_until(|| place.read("out.json").contains('\n'));
        place.shell(disturbance).exits(DONE);
        batch.give("0 1/3 2");
        (Ran::of(batch.0), place)
    };
    let (ran, place) = disturbed("rm out.json");
    ran.exits(DONE);
    assert_eq!(column(&place.read("out.json"), "length"), [1, 2]);

    let (ran, place) = disturbed("rm out.json; echo other > out.json");
    ran.exits(FAULT).reports("the rows are in");
    assert_eq!(place.read("out.json"), "other\n");
    assert_eq!(column(&place.read(&place.list(".")[1]), "length"), [1, 2]);

    let (ran, _) = disturbed(": > out.json");
    ran.exits(FAULT).reports("changed by another program");
}

#[test]
fn standard_output_by_name_is_a_stream() {
    let place = Place::new();
    place.write("in", "1 2/0 3\n");
    place
        .shell("$0 batch in -o /dev/stdout > log 2>&1")
        .exits(DONE);
    let log = place.read("log");
    let starts: Vec<&str> = log.lines().map(|line| &line[..2]).collect();
    assert_eq!(starts, ["id", "1\t", "sl"]);
}

#[test]
fn a_table_that_is_written_to_answers_no_more() {
    let overwrite = |table: &File| {
        let bytes = table.metadata().unwrap().len() - TABLE_HEADER_BYTES;
        let zeros = vec![0; bytes as usize];
        table.write_all_at(&zeros, TABLE_HEADER_BYTES).unwrap();
    };
    let overwrite_by_stealth = |table: &File| {
        let modified = table.metadata().unwrap().modified().unwrap();
        overwrite(table);
        table.set_modified(modified).unwrap();
    };
    let truncate = |table: &File| table.set_len(0).unwrap();
    let board = "8 6 7/2 5 4/3 0 1";

    for spoil in [
        &overwrite as &dyn Fn(&File),
        &overwrite_by_stealth,
        &truncate,
    ] {
        for flag in ["", "--no-build"] {
            let place = Place::new();
            place.output("pdb build --size 3");
            let mut batch =
                Fed(place.start(&format!("batch - --heuristic pdb --format json {flag}")));
            assert_eq!(column(&batch.answer(board), "length"), [31]);
            fs::set_permissions(place.path(TABLE), Permissions::from_mode(OWNER_WRITES)).unwrap();
            spoil(&File::options().write(true).open(place.path(TABLE)).unwrap());
            let row = batch.answer(board);
            let ran = Ran::of(batch.0).reports("changed while it was in use");
            if flag.is_empty() {
                assert_eq!(column(&row, "length"), [31]);
            } else {
                assert_eq!((&*row, ran.code), ("", Some(FAULT)));
            }
        }
    }
}

#[test]
fn a_table_that_is_only_removed_goes_on_serving() {
    let place = Place::new();
    let mut batch = Fed(place.start("batch - --heuristic pdb --format json"));
    batch.answer("1 2 3/4 0 5/7 8 6");
    fs::remove_file(place.path(TABLE)).unwrap();
    assert_eq!(column(&batch.answer("8 6 7/2 5 4/3 0 1"), "length"), [31]);
    assert!(!Ran::of(batch.0).exits(DONE).err.contains("changed"));
}

/// Whether a signal is in one of the sets that Linux lists for a process.
fn is_in_signal_set(child: &Child, name: &str, signal: Signal) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let set = status.lines().find_map(|line| line.strip_prefix(name));
    let set = u64::from_str_radix(set.unwrap().trim(), 16).unwrap();
    set & (1 << (signal.as_raw() - 1)) != 0
}

/// Waits until a process catches SIGTERM, which is the last signal that it sets up.
fn wait_for_handlers(child: &Child) {
    wait_until(|| is_in_signal_set(child, "SigCgt:", Signal::TERM));
}

#[test]
fn a_lost_page_of_a_table_is_an_error_and_no_crash() {
    let place = Place::new();
    let search = place.start(&format!("solve '{HARD_BOARD}' --heuristic misplaced"));
    wait_for_handlers(&search);
    signal(search.id(), Signal::BUS);
    Ran::of(search).refuses(FAULT, "a table's file was cut short");
}

#[test]
fn a_signal_stops_a_run_that_is_kept_waiting() {
    let place = Place::new();
    place.write("in", place.output("scramble 2x3 --count 5000 --seed 1"));
    place.shell("mkfifo fifo").exits(DONE);
    for line in [
        "batch in --output fifo",
        "batch fifo",
        "batch in",
        "scramble 4 --count 100000000 --seed 1",
        "scramble 4 --walk 1000000000 --seed 1",
    ] {
        // Nobody reads its output, so that the pipe fills up.
        let mut child = place.start(line);
        wait_for_handlers(&child);
        std::thread::sleep(std::time::Duration::from_millis(200));
        signal(child.id(), Signal::TERM);
        wait_until(|| child.try_wait().unwrap().is_some());
        assert_eq!(child.wait().unwrap().code(), Some(TERMINATED), "{line}");
    }
}

#[test]
fn on_a_terminal_ctrl_c_is_passed_on_to_the_shell() {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&master).unwrap();
    unlockpt(&master).unwrap();
    let name = ptsname(&master, Vec::new()).unwrap();
    let terminal = File::open(name.to_str().unwrap()).unwrap();

    let place = Place::new();
    place.write("in", format!("1 2/0 3\n{HARD_BOARD}\n"));
    let line = "batch in --output out.json --heuristic misplaced";
    let mut command = place.command(BINARY);
    let child = command.args(words(line)).stdin(terminal).spawn().unwrap();
    wait_until(|| place.read("out.json").contains('\n'));
    signal(child.id(), Signal::INT);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(Signal::INT.as_raw()));
    assert!(String::from_utf8_lossy(&output.stderr).contains("stopped by a signal"));
}

#[test]
fn a_tight_limit_on_memory_never_aborts() {
    let place = Place::new();
    let search =
        format!("solve '{HARD_BOARD}' --algorithm astar --heuristic misplaced --memory 8G");
    for limit in ["-v 60000", "-v 100000", "-d 30000"] {
        let ran = place.shell(&format!("ulimit -c 0 {limit}; $0 {search}"));
        let ran = ran.exits(LIMIT);
        assert!((ran.out + &ran.err).contains("memory"));
    }
}

#[test]
fn a_hang_up_stops_a_run_unless_it_was_ignored_at_the_start() {
    let place = Place::new();
    let search = format!("solve '{HARD_BOARD}' --heuristic misplaced");
    let start = |prelude: &str| {
        let line = format!("{prelude} exec $0 {search}");
        let mut shell = place.command("bash");
        let child = shell.args(["-c", &line, BINARY]).spawn().unwrap();
        let program = format!("/proc/{}/comm", child.id());
        wait_until(|| fs::read_to_string(&program).unwrap() == "slidetile\n");
        wait_for_handlers(&child);
        child
    };
    let hearing = start("");
    signal(hearing.id(), Signal::HUP);
    Ran::of(hearing).exits(HUNG_UP);

    let ignoring = start("trap '' HUP INT;");
    for number in [Signal::HUP, Signal::INT] {
        assert!(is_in_signal_set(&ignoring, "SigIgn:", number));
    }
    signal(ignoring.id(), Signal::TERM);
    Ran::of(ignoring).exits(TERMINATED);
}

#[test]
fn a_second_batch_is_kept_off_the_output() {
    let place = Place::new();
    let mut first = Fed(place.start("batch - --output out.json"));
    first.give("1 2/0 3");
    wait_until(|| place.read("out.json").contains('\n'));
    assert!(place.path("out.json.lock.holder").exists());
    let second = place.feed("batch - --output out.json --force", "0 1/3 2\n");
    second.refuses(FAULT, "in use");
    Ran::of(first.0).exits(DONE);
    assert_eq!(column(&place.read("out.json"), "length"), [1]);
    assert_eq!(place.list("."), ["out.json"]);
}

#[test]
fn a_resume_drops_duplicate_rows_only_if_they_agree() {
    let place = Place::new();
    place.write("in", "1 2/0 3\n0 1/3 2\n");
    let resume = "batch in --output out.json --resume";
    place.output(resume);
    let rows = place.read("out.json");
    place.write("out.json", rows.repeat(2));
    place.output(resume);
    assert_eq!(place.read("out.json"), rows);

    let contradiction = rows.clone() + &rows.replace(r#""length":2"#, r#""length":4"#);
    place.write("out.json", &contradiction);
    place.run(resume).reports("which disagree");
    assert_eq!(place.read("out.json"), contradiction);
}

#[test]
fn tables_are_read_only() {
    let place = Place::new();
    place.output("pdb build --size 3");
    let permissions = fs::metadata(place.path(TABLE)).unwrap().permissions();
    assert!(permissions.readonly());
}

#[test]
fn long_texts_and_large_samples_keep_to_the_memory_limit() {
    let place = Place::new();
    place.write("in", place.output("scramble 60 --seed 1"));
    let batch = "batch in --algorithm fast --effort 0 --notation number --format json --memory 4M";
    let ran = place
        .run(batch)
        .exits(LIMIT)
        .prints("over the memory limit");
    assert_eq!(ran.column("status"), ["limit"]);
    let walk = place.run("scramble 4 --walk 1000000 --as-moves --memory 1M --seed 1");
    walk.refuses(LIMIT, "over the memory limit");
    let sample = place.run("scramble 4 --distance 20 --count 1000000 --memory 4M --seed 1");
    sample.refuses(LIMIT, "do not fit in");
}
