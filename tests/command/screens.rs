//! What people see on a terminal of 80 columns, and work that must neither hang nor stay silent.

use crate::common::{BAD_INPUT, DONE, HARD_BOARD, LIMIT, Place, SCREEN_WIDTH};

const MAX_HELP_LINES: usize = 40;

#[track_caller]
fn assert_fits(lines: &[String]) {
    for line in lines {
        assert!(line.chars().count() <= SCREEN_WIDTH, "{line}");
        assert!(!line.contains(['\t', '\u{1b}']), "{line:?}");
    }
}

#[test]
fn tables_on_a_terminal_are_aligned_and_fit() {
    let place = Place::new();
    place.write("boards", place.output("scramble 4x4 --count 12 --seed 1"));
    place.output("batch boards --partition 5-5-5 --output results.csv");
    for (command, last_right_aligned) in [
        ("batch boards --partition 5-5-5", "time"),
        (
            "batch boards --partition 5-5-5 --plan --shard 1/6",
            "total time",
        ),
        ("evaluate boards --partition 5-5-5", "pdb"),
        (
            "check --file results.csv --optimal --partition 5-5-5",
            "excess",
        ),
        (
            "compare boards --partition 5-5-5 --partition 6-6-3",
            "tables",
        ),
        (
            "compare --sizes 3,4 --walk 12 --starts 2 --seed 1 --heuristic manhattan,misplaced --out small",
            "median time",
        ),
        ("pdb build --size 5x5 --partition 5x5-large --plan", "disk"),
        ("pdb list", "size"),
    ] {
        let mut lines = place.screen(&format!("slidetile {command}"), DONE);
        lines.retain(|line| !line.starts_with("slidetile: "));
        assert_fits(&lines);
        let end = lines[0].find(last_right_aligned).unwrap() + last_right_aligned.len();
        assert!(lines.len() > 2, "{command}");
        for line in &lines {
            let mut letters = line.chars().skip(end - 1);
            let (last, next) = (letters.next().unwrap(), letters.next().unwrap_or(' '));
            assert!(
                last != ' ' && next == ' ',
                "{command}\n{}",
                lines.join("\n")
            );
        }
    }
    assert_fits(&place.screen(
        "slidetile distances 3x5 --plan --ranks 4 --memory 64G --list 40 f",
        DONE,
    ));
}

#[test]
fn an_id_cannot_act_on_the_terminal() {
    let place = Place::new();
    place.write(
        "boards",
        "{\"id\":\"\\u001b[2J\",\"board\":\"1 2/0 3\",\"moves\":\"R\"}\n",
    );
    for command in ["batch", "batch --plan", "evaluate", "check --file"] {
        assert_fits(&place.screen(&format!("slidetile {command} boards"), DONE));
    }
}

#[test]
fn short_help_fits_a_screen() {
    let place = Place::new();
    for command in [
        "",
        "solve",
        "batch",
        "evaluate",
        "scramble",
        "check",
        "distances",
        "compare",
        "pdb",
        "pdb build",
        "pdb remove",
    ] {
        let help = place.on_terminal(&format!("slidetile {command} -h"), "", DONE);
        let lines: Vec<String> = help.lines().map(String::from).collect();
        assert!(lines.len() <= MAX_HELP_LINES, "{help}");
        assert_fits(&lines);
    }
}

#[test]
fn a_batch_s_progress_has_the_boards_done_and_the_slow_one() {
    let place = Place::new();
    place.write("boards", format!("quick 1 2/0 3\nslow {HARD_BOARD}\n"));
    let text = place.on_terminal(
        "slidetile batch boards --heuristic misplaced --time-limit 3",
        "",
        LIMIT,
    );
    assert!(
        text.contains("1 of 2 boards done; board slow: bound "),
        "{text}"
    );
}

#[test]
fn no_timer_is_drawn_into_the_prompts() {
    let text = Place::new().on_terminal("slidetile solve --algorithm bfs", "1 2/0 3\n\n", DONE);
    assert!(
        text.contains("Finished!") && !text.contains("00:0"),
        "{text}"
    );
}

#[test]
fn a_large_board_gets_its_page_without_a_proof() {
    let place = Place::new();
    let board = place.output("scramble 7x7 --seed 1");
    let moves = place
        .feed("solve - --algorithm fast --effort 0 --format json", &board)
        .column("moves");
    let check = format!(
        "check '{}' {} --html play.html",
        board.trim(),
        moves[0].as_str().unwrap()
    );
    place
        .run(&check)
        .exits(DONE)
        .prints("--optimal asks for it");
    assert!(place.read("play.html").contains("\"better\":\""));
}

#[test]
fn an_impossible_distance_is_refused_before_any_table_is_built() {
    let place = Place::new();
    for (size, distance, farthest) in [
        ("4x4", 81, "80"),
        ("3x5", 85, "84"),
        ("5x5", 100_000, "2000"),
    ] {
        let ran = place.run(&format!("scramble {size} --distance {distance} --seed 1"));
        ran.refuses(BAD_INPUT, &format!("none is farther than {farthest}"));
    }
    assert!(place.list("cache").is_empty());
}

#[test]
fn a_draw_shows_its_progress() {
    let text = Place::new().on_terminal("slidetile scramble 6x6 --distance 30 --seed 1", "", DONE);
    assert!(text.contains("0 of 1 board drawn, not uniformly"), "{text}");
}

#[test]
fn a_plan_counts_its_list_and_its_network() {
    let place = Place::new();
    let plan = |flags: &str| {
        place
            .run(&format!("distances {flags} --plan --format json"))
            .rows()
            .remove(0)
    };
    let expected = plan("3x4 --list 33 list.txt")["list_bytes"]
        .as_f64()
        .unwrap();
    let layers = place.run("distances 3x4 --format json").column("states");
    let row = "10000000\t1 2 3 4/5 6 7 8/9 10 11 0\t33\n";
    let real = layers[33].as_f64().unwrap() * row.len() as f64;
    assert!((0.5..2.0).contains(&(expected / real)), "{expected} {real}");

    let seconds = |ranks: u32| {
        plan(&format!("3x5 --ranks {ranks} --threads 16 --memory 64G"))["expected_seconds"]
            .as_f64()
            .unwrap()
    };
    assert!(seconds(4) > seconds(1) / 2.0);
}

#[test]
fn an_output_named_dash_is_standard_output() {
    let place = Place::new();
    for (line, start) in [
        (
            "distances 2x3 --antipodes -",
            "# The 2x3 boards that are farthest",
        ),
        ("distances 2x3 --list 4 -", "# The 2x3 boards at distance 4"),
        ("distances 2x3 --plot -", "<svg"),
        ("solve '1 2/0 3' --html -", "<!doctype"),
        ("check '1 2/0 3' R --html -", "<!doctype"),
    ] {
        let ran = place.run(line).exits(DONE);
        assert!(ran.out.starts_with(start) && !ran.err.is_empty(), "{ran:?}");
    }
    for line in [
        "distances 2x3 --antipodes - --plot -",
        "distances 2x3 --dir -",
        "pdb pack table -o -",
        "compare --out -",
    ] {
        place.run(line).refuses(BAD_INPUT, "standard output");
    }
    assert!(!place.path("-").exists());
}

#[test]
fn tables_are_listed_with_their_partitions_and_removed() {
    let place = Place::new();
    for flags in ["--partition 5-5-5", "--partition 6-6-3", "--size 3x3"] {
        place.output(&format!("pdb build {flags}"));
    }
    let users = || {
        let mut users = place.run("pdb list --format json").column("partitions");
        users.sort_by_key(ToString::to_string);
        users.dedup();
        serde_json::to_string(&users).unwrap()
    };
    assert_eq!(users(), r#"[["5-5-5"],["6-6-3"],["9-6","6-6-3"],["auto"]]"#);
    place
        .run("pdb remove --partition 6-6-3")
        .exits(DONE)
        .prints("MB");
    assert_eq!(users(), r#"[["5-5-5"],["auto"]]"#);
    let small = place
        .list("cache")
        .into_iter()
        .find(|name| name.starts_with("3x3"))
        .unwrap();
    place
        .run(&format!("pdb remove {small}"))
        .exits(DONE)
        .prints("removed 1 table");
    assert_eq!(users(), r#"[["5-5-5"]]"#);

    place.write("cache/notes.txt", "mine");
    place
        .run("pdb remove notes.txt")
        .refuses(BAD_INPUT, "is not a table");
    std::fs::create_dir(place.path("cache/4x4-8tiles-ff-8.v1.pdb.build")).unwrap();
    place.run("pdb remove --all").exits(DONE);
    assert_eq!(place.list("cache"), ["notes.txt"]);
}
