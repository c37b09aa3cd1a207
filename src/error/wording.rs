//! The phrases of messages that take more than a format string.

/// The characters of a user's text that a message quotes.
const EXCERPT_CHARACTERS: usize = 40;
/// The faulty tiles of one kind that a message lists.
const TILES_LISTED: usize = 5;

/// Text in quotes, cut short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let short: String = text.chars().take(EXCERPT_CHARACTERS).collect();
    let ellipsis = if short.len() < text.len() { "..." } else { "" };
    format!("{short:?}{ellipsis}")
}

/// `4 is repeated and 5 is missing`
pub(super) fn bad_tiles(
    size: &str,
    too_large: &[usize],
    repeated: &[usize],
    missing: &[usize],
) -> String {
    let faults = [
        tiles_that_are(too_large, &format!("too large for a {size} board")),
        tiles_that_are(repeated, "repeated"),
        tiles_that_are(missing, "missing"),
    ];
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    faults.join(" and ")
}

/// `4 is repeated`, or `1, 2, 3, 4, 5 and 7 more are missing`.
fn tiles_that_are(numbers: &[usize], fault: &str) -> Option<String> {
    let name = |&number: &usize| match number {
        0 => "0 (the blank)".into(),
        _ => number.to_string(),
    };
    let names: Vec<String> = numbers.iter().take(TILES_LISTED).map(name).collect();
    let listed = names.join(", ");
    let unlisted = numbers.len() - names.len();
    match numbers.len() {
        0 => None,
        1 => Some(format!("{listed} is {fault}")),
        2..=TILES_LISTED => Some(format!("{listed} are {fault}")),
        _ => Some(format!("{listed} and {unlisted} more are {fault}")),
    }
}

/// Why a board cannot reach its goal, given the steps between the two blanks.
pub(super) fn parity_mismatch(blank_steps: usize) -> String {
    let (swaps, steps) = match blank_steps % 2 {
        0 => ("odd", "even"),
        _ => ("even", "odd"),
    };
    format!(
        "it is an {swaps} number of swaps away while the blank is an {steps} number of steps from \
         home, and every move changes both by one"
    )
}

/// `it reads with the columns board,goal, after line 2`
pub(super) fn options_needed(
    skip: usize,
    size: Option<&str>,
    columns: Option<&str>,
    field: Option<&str>,
) -> String {
    let clauses = [
        size.map(|size| format!("with the size {size}")),
        columns.map(|columns| format!("with the columns {columns}")),
        field.map(|field| format!("with the field {field}")),
        (skip > 0).then(|| format!("after line {skip}")),
    ];
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    format!("the input reads {}", clauses.join(", "))
}
