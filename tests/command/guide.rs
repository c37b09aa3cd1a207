//! The commands that the guide and the README show.

use crate::common::{DONE, Place};

const GUIDE: &str = include_str!("../../docs/guide.md");
const README: &str = include_str!("../../README.md");

/// The texts of a page's code blocks in some `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The first word of each line. Times, counts and solutions of equal length may all differ.
fn first_words<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    // A notice may depend on the machine.
    let results = lines.filter(|line| !line.starts_with("slidetile: "));
    results
        .filter_map(|line| line.split_whitespace().next())
        .collect()
}

#[test]
fn the_guide_s_quick_commands_print_what_it_shows() {
    let place = Place::new();
    let mut commands = 0;
    for example in blocks(GUIDE, "console").flat_map(|block| block.split("$ ").skip(1)) {
        let (command, shown) = example.split_once('\n').unwrap();
        let screen = place.screen(command, DONE);
        let printed = first_words(screen.iter().map(String::as_str));
        assert_eq!(printed, first_words(shown.lines()), "{command}");
        commands += 1;
    }
    assert!(commands > 10);

    let (_, first) = blocks(README, "sh")
        .next()
        .unwrap()
        .split_once("&& ")
        .unwrap();
    let shown = first_words(blocks(README, "text").next().unwrap().lines());
    for command in [
        first.trim().to_string(),
        format!("{} 2>&1 | cat", first.trim()),
    ] {
        let screen = place.screen(&command, DONE);
        assert_eq!(first_words(screen.iter().map(String::as_str)), shown);
    }
}
