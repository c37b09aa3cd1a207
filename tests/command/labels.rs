//! Labels, scrambles at a distance, and the judging of solutions, against plain searches.

use crate::{
    common::*,
    plain::{self, last},
};
use serde_json::{Value, json};
use slidetile::{Board, Move, Notation, Scrambler};

const EASY: &str = "'1 2 3/4 0 5/7 8 6'";
/// Each of its three moves starts a solution of 31.
const FARTHEST: &str = "'8 6 7/2 5 4/3 0 1'";

#[test]
fn best_moves_come_last_and_only_when_asked_for() {
    let place = Place::new();
    let best = |flags: &str| {
        place
            .run(&format!("solve {FARTHEST} --format json {flags}"))
            .column("best_moves")
    };
    assert_eq!(best("--best-moves"), ["ULR"]);
    assert_eq!(best("--best-moves --notation tile"), ["DLR"]);
    assert_eq!(best("--fields best_moves --notation number"), ["5 3 1"]);
    assert_eq!(best(""), [Value::Null]);
    place
        .run(&format!("solve {EASY} --best-moves --format csv"))
        .prints(",version,best_moves\n");
    place
        .run(&format!("solve {EASY} --best-moves --algorithm fast"))
        .refuses(BAD_INPUT, "--best-moves need proven lengths");
}

#[test]
fn rows_with_best_moves_resume_only_with_them() {
    let place = Place::new();
    place.write("one", "1 2/0 3\n");
    place.write("two", "1 2/0 3\n0 1/3 2\n");
    for name in ["rows.csv", "rows.json", "rows.txt"] {
        place.output(&format!(
            "batch one -o {name} --best-moves --notation number"
        ));
        let before = place.read(name);
        let resume = format!("batch two -o {name} --resume --notation number");
        place
            .run(&resume)
            .refuses(BAD_INPUT, "its rows have best moves");
        assert_eq!(place.read(name), before);
        place
            .run(&format!("{resume} --best-moves"))
            .exits(DONE)
            .reports("1 from the earlier run");
        place
            .run(&format!("check --file {name}"))
            .reports("2 replayed");

        place.output(&format!("batch one -o {name} --force"));
        place
            .run(&format!("batch two -o {name} --resume --best-moves"))
            .refuses(BAD_INPUT, "no best moves");
    }
}

#[test]
fn chosen_fields_come_in_their_order() {
    let place = Place::new();
    place.write("boards", "1 2/0 3\n0 1/3 2\n");
    assert_eq!(
        place.output("batch boards --fields length,id"),
        "length\tid\n1\t1\n2\t2\n"
    );
    assert_eq!(
        place.output("evaluate boards --fields manhattan --format json"),
        "{\"manhattan\":1}\n{\"manhattan\":2}\n"
    );
    let to_file = "batch boards --fields board,length --output labels.csv";
    place.output(to_file);
    let labels = "board,length\n1 2/0 3,1\n0 1/3 2,2\n";
    assert_eq!(place.read("labels.csv"), labels);
    place.run(to_file).refuses(BAD_INPUT, "add --force");
    place
        .run(&format!("{to_file} --resume"))
        .refuses(BAD_INPUT, "cannot go with --fields");
    place
        .run("batch boards --fields lenght -o labels.csv --force")
        .refuses(BAD_INPUT, "\"lenght\" is not one of");
    assert_eq!(place.read("labels.csv"), labels);
}

#[test]
fn no_output_that_is_named_as_an_array_gets_text() {
    let place = Place::new();
    place.write("boards", "1 2/0 3\n");
    for line in [
        "batch boards --output out.npy",
        "batch boards --output out.NPZ --resume",
        "batch boards --output out.npy --fields length",
        "distances 2x2 --list 3 out.npy",
        "distances 2x2 --antipodes out.npz",
        "solve '1 2/0 3' --html out.npy",
    ] {
        place
            .run(line)
            .refuses(BAD_INPUT, "would not be a NumPy array");
    }
    assert_eq!(place.list("."), ["boards"]);

    place.output("batch boards --output old.txt");
    std::fs::rename(place.path("old.txt"), place.path("old.npy")).unwrap();
    place
        .run("batch boards --output old.npy --resume")
        .reports("1 from the earlier run");
}

#[test]
fn scrambles_as_moves_read_back_as_the_same_boards() {
    let place = Place::new();
    for source in ["", "--walk 0..3", "--distance 9"] {
        let scramble = format!("scramble 2x4 --goal spiral --count 12 --seed 1 {source}");
        let boards = place
            .run(&format!("{scramble} --format json"))
            .column("board");
        for notation in ["blank", "tile", "number"] {
            let moves = place.output(&format!("{scramble} --as-moves --notation {notation}"));
            let read =
                format!("batch - --size 2x4 --columns moves --notation {notation} --format json");
            assert_eq!(
                place.feed(&read, &moves).exits(DONE).column("board"),
                boards
            );
        }
    }
    let numbered = "batch - --size 3 --columns moves --notation number --format json";
    assert_eq!(place.feed(numbered, "6\n6 5\n").column("length"), [1, 2]);
    let moves = place.output("scramble 3x3 --count 3 --seed 1 --as-moves");
    place
        .feed("batch - --size 3", &moves)
        .exits(BAD_INPUT)
        .reports("read with --columns moves");
}

#[test]
fn a_seed_keeps_its_boards_at_a_distance() {
    let place = Place::new();
    let draw = |size_and_distance: &str| {
        place
            .run(&format!("scramble {size_and_distance} --seed 1 -q"))
            .exits(DONE)
    };
    let listed = draw("3x3 --distance 20");
    assert_eq!((&*listed.out, &*listed.err), ("2 3 1/7 8 6/0 4 5\n", ""));
    let searched = draw("4x4 --distance 17");
    assert_eq!(searched.out, "1 3 6 4/0 5 7 8/9 14 10 12/2 13 11 15\n");
    let without_pruner = draw("3x9 --distance 12");
    assert_eq!(
        without_pruner.out,
        "1 2 3 4 5 15 6 7 9/10 11 12 13 14 16 25 8 18/19 20 0 21 22 23 24 17 26\n"
    );
    let rare = draw("4x4 --distance 32 --partition 5-5-5");
    assert_eq!(rare.out, "0 1 10 6/5 7 4 3/2 9 12 11/13 14 8 15\n");
    let filtered = draw("4x4 --distance 40 --partition 5-5-5");
    assert_eq!(
        (&*filtered.out, &*filtered.err),
        ("1 11 2 7/6 14 3 12/9 10 8 4/5 15 13 0\n", "")
    );
    let walked = draw("6x6 --distance 30").reports("not uniform");
    assert_eq!(
        walked.out,
        "7 1 2 3 4 5/14 0 9 10 11 6/8 13 22 15 17 12/21 20 27 16 23 18/19 32 26 28 29 24/25 31 33 34 35 30\n"
    );
}

#[test]
fn wasted_moves_equal_a_plain_search() {
    let goal = last("3x3");
    let truth = plain::distances(&goal);
    let mut scrambler = Scrambler::new(&goal, 1);
    let mut answers = String::new();
    let mut expected = Vec::new();
    for id in 1..=300 {
        let scramble = scrambler.walk_moves(0..=60);
        let board = goal.play(&scramble).unwrap();
        let mut moves: Vec<Move> = scramble.iter().rev().map(|way| way.opposite()).collect();
        // Every third answer stops short.
        let is_whole = id % 3 != 0;
        moves.truncate(if is_whole {
            moves.len()
        } else {
            moves.len() / 2
        });
        let after = |made: usize| truth[&board.play(&moves[..made]).unwrap()];
        let wasted = (1..=moves.len()).filter(|&number| after(number) > after(number - 1));
        let is_solved = after(moves.len()) == 0;
        expected.push(json!({
            "status": if is_solved { "solved" } else { "wrong" },
            "optimum": after(0),
            "excess": is_solved.then(|| moves.len() - after(0)),
            "wasted": Vec::from_iter(wasted),
        }));
        let answer = json!({ "board": board.to_string(), "length": after(0), "moves": Notation::Blank.write(&moves) });
        answers += &format!("{answer}\n");
    }
    let check = "check --file - --optimal --format json --fields status,optimum,excess,wasted";
    let ran = Place::new().feed(check, &answers).exits(CONTRADICTION);
    assert_eq!(ran.rows(), expected);
}

#[test]
fn a_file_of_answers_is_summed_up() {
    let place = Place::new();
    let board = EASY.trim_matches('\'');
    let answers = format!(
        "board,length,moves\n{board},2,RD\n{board},2,UDUDRD\n{board},2,\n{board},2,RR\n2 1/3 0,,\n"
    );
    let ran = place
        .feed("check --file - --optimal --format json", &answers)
        .exits(CONTRADICTION);
    assert_eq!(
        ran.column("status"),
        ["solved", "solved", "wrong", "wrong", "wrong"]
    );
    ran.reports(
        "4 answers: 2 solved (50.0%), 1 optimal (25.0%), mean excess 2.00 moves; 1 more for",
    );

    place
        .run(&format!("check {EASY} UDRD --optimal"))
        .exits(DONE)
        .prints("2 more than the optimum of 2; wasted: move 1");
    place
        .run(&format!("check {EASY} 5 7 --notation number"))
        .exits(CONTRADICTION)
        .prints("tile 7 is not beside");
    let solution = place
        .run(&format!("solve {FARTHEST} --format json"))
        .column("moves");
    let limited = format!(
        "check {FARTHEST} {} --optimal --node-limit 5 --format json",
        solution[0].as_str().unwrap()
    );
    assert_eq!(
        place.run(&limited).exits(LIMIT).column("optimum"),
        [Value::Null]
    );
}

#[test]
fn partitions_are_compared_on_the_boards_of_a_file() {
    let place = Place::new();
    let boards = place.output("scramble 3x3 --count 40 --seed 1");
    place.write("boards", format!("{boards}2 1 3/4 5 6/7 8 0\n"));
    place.write("halves", "a a a\na b b\nb b 0\n");
    place.write("whole", "a a a\na a a\na a 0\n");
    let compare = "compare boards --partition halves --partition whole --format json";
    let ran = place
        .run(compare)
        .exits(DONE)
        .reports("line 41 is left out");

    let truth = plain::distances(&last("3x3"));
    let lengths = boards
        .lines()
        .map(|line| truth[&line.parse::<Board>().unwrap()]);
    let mean = lengths.sum::<usize>() as f64 / 40.0;
    assert_eq!(ran.column("mean_length"), [mean, mean]);
    let [halves, whole] = &ran.rows()[..] else {
        panic!("{ran:?}")
    };
    assert_eq!(whole["mean_estimate"], mean);
    assert!(halves["mean_estimate"].as_f64() < Some(mean));
    assert!(halves["mean_generated"].as_u64() > whole["mean_generated"].as_u64());
    assert!(whole["build_seconds"].is_number());
    assert_eq!(
        place.list("comparison"),
        [
            "compared-boards.csv",
            "estimates.svg",
            "lengths.svg",
            "nodes.svg",
            "report.html",
            "results.csv",
            "time.svg"
        ]
    );
    place
        .run("check --file comparison/results.csv")
        .reports("80 replayed");

    place.run(compare).refuses(BAD_INPUT, "--force");
    place
        .run("compare boards --partition 7-8 --out other")
        .refuses(BAD_INPUT, "4x4");
    place
        .run("compare --size 3")
        .refuses(BAD_INPUT, "give --sizes");
}

#[test]
fn parts_are_the_values_of_the_tables_that_serve_them() {
    let place = Place::new();
    place.write("halves", "a a a\na b b\nb b 0\n");
    let built = place.run("pdb build --partition halves --format json");
    assert!(
        built
            .column("serves")
            .iter()
            .any(|groups| groups.as_array().unwrap().contains(&json!([1, 2, 3, 4])))
    );
    let evaluate = "evaluate - --partition halves --parts --no-mirror --fields parts --format";
    let ran = place.feed(&format!("{evaluate} json"), "1 2 3/0 4 5/7 8 6\n");
    assert_eq!(
        ran.reports("the tiles 1,2,3,4 + 5,6,7,8").column("parts"),
        [json!([[1, 2]])]
    );
    place
        .feed(&format!("{evaluate} csv"), "1 2 3/0 4 5/7 8 6\n")
        .prints("\n1+2\n");
}
