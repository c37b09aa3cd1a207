//! The values of flags.

use crate::exit::{Failure, Result};
use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use slidetile::{
    Algorithm, Cost, Error, Existing, Heuristic, Metric, MoveStyle, Partition, ReadOptions,
    Resources, results::Format,
};
use std::{
    ffi::OsString,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

/// From 1M to 1024T.
const MEMORY_BYTES: RangeInclusive<u64> = 1 << 20..=1 << 50;
const MAX_WALK: usize = 1_000_000_000;

/// The path that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";

/// The command line. A board that starts with the blank `-` would be taken for a flag, so it gets
/// another mark for the blank.
pub fn arguments() -> impl Iterator<Item = OsString> {
    let mut may_be_flag = true;
    std::env::args_os().map(move |argument| {
        may_be_flag &= argument != "--";
        match argument.to_str().and_then(|text| text.strip_prefix('-')) {
            Some(rest) if may_be_flag && is_rest_of_board(rest) => format!("_{rest}").into(),
            _ => argument,
        }
    })
}

fn is_rest_of_board(text: &str) -> bool {
    /// The tiles of a 2x2.
    const MIN_DIGITS: usize = 3;
    let is_in_board = |letter: char| {
        letter.is_ascii_hexdigit() || letter.is_whitespace() || ",;|/-\\n".contains(letter)
    };
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    digits >= MIN_DIGITS && text.chars().all(is_in_board)
}

/// A parser whose names are listed in help and in completions.
fn one_of<T>(
    names: impl IntoIterator<Item: Into<PossibleValue>>,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

pub fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    one_of(Algorithm::ALL.iter().map(|algorithm| algorithm.name()))
}

pub fn informed_algorithm() -> impl TypedValueParser<Value = Algorithm> {
    one_of([Algorithm::AStar, Algorithm::IdaStar].map(Algorithm::name))
}

pub fn heuristic() -> impl TypedValueParser<Value = Heuristic> {
    one_of(Heuristic::ALL.iter().map(|heuristic| heuristic.name()))
}

pub fn metric() -> impl TypedValueParser<Value = Metric> {
    one_of([
        PossibleValue::new(Metric::SingleTile.name()).help("A move slides one tile"),
        PossibleValue::new(Metric::MultiTile.name()).help("A move pushes any tiles of one line"),
    ])
}

pub fn cost() -> impl TypedValueParser<Value = Cost> {
    one_of([
        PossibleValue::new(Cost::Unit.name()).help("Every move costs 1"),
        PossibleValue::new(Cost::Heavy.name()).help("Moving tile t costs t"),
        PossibleValue::new(Cost::Inverse.name()).help("Moving tile t costs 1/t"),
    ])
}

pub fn notation() -> impl TypedValueParser<Value = MoveStyle> {
    one_of(MoveStyle::ALL.iter().map(|style| style.name()))
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    one_of([
        PossibleValue::new(Format::Text.name()).help("For people"),
        PossibleValue::new(Format::Json.name()).help("One object a line"),
        PossibleValue::new(Format::Csv.name()).help("With a header"),
    ])
}

/// A goal stays text, since its shape may follow from each board's.
pub fn goal(text: &str) -> Result<String> {
    let mut options = ReadOptions::default();
    options.goal = Some(text.into());
    options.check()?;
    Ok(text.into())
}

pub fn partition(text: &str) -> Result<Partition> {
    Ok(Partition::named_or_read(text)?)
}

/// The name of an output that is no array.
pub fn non_array_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| check_is_no_array(&path).map(|()| path))
}

/// The name of a new table.
pub fn table_file() -> impl TypedValueParser<Value = PathBuf> {
    non_array_file().try_map(|path| not_standard_output(path, "a table"))
}

pub fn folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| not_standard_output(path, "a folder"))
}

fn not_standard_output(path: PathBuf, what: &str) -> Result<PathBuf> {
    if path == Path::new(STANDARD_STREAM) {
        return Err(Failure::usage(format!(
            "- is standard output, which cannot be {what}"
        )));
    }
    Ok(path)
}

/// Refuses a name that promises an array of NumPy's.
pub fn check_is_no_array(path: &Path) -> Result<()> {
    if has_ending(path, "npy") || has_ending(path, "npz") {
        return Err(Failure::usage(format!(
            "{} would not be a NumPy array: give it another ending. Arrays come from the Python \
             package, and from `slidetile pdb export`",
            path.display()
        )));
    }
    Ok(())
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    let own = path.extension();
    own.is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

pub fn threads(text: &str) -> Result<usize> {
    let most = Resources::MAX_THREADS;
    let wanted = |_| Failure::usage(format!("give a whole number from 1 to {most}"));
    let count = text.parse().map_err(wanted)?;
    Ok(Resources::new(Some(count), None)?.threads())
}

/// `512M`, `1.5G`, `2TiB`. Every unit is a power of 1024.
pub fn memory(text: &str) -> Result<u64> {
    // The parser wants a digit first, which `.5G` and `+1G` lack.
    let size = format!("0{}", text.trim().trim_start_matches('+'));
    match parse_size::Config::new().with_binary().parse_size(size) {
        Ok(bytes) if MEMORY_BYTES.contains(&bytes) => Ok(bytes),
        _ => Err(Failure::usage(
            "give a size from 1M to 1024T, such as 512M or 16G",
        )),
    }
}

pub fn seconds(text: &str) -> Result<Duration> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) => Ok(duration),
        _ => Err(Failure::usage("give a number of seconds, 0 or more")),
    }
}

/// `40`, or `36..40`, which includes both ends.
pub fn walk(text: &str) -> Result<RangeInclusive<usize>> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let least = least.trim().parse();
    let most = most.trim_start_matches('=').trim().parse();
    match (least, most) {
        (Ok(least), Ok(most)) if least <= most && most <= MAX_WALK => Ok(least..=most),
        _ => Err(Failure::usage(format!(
            "give MOVES or MIN..MAX, of at most {MAX_WALK}"
        ))),
    }
}

/// Whether an existing file is replaced, by the flag `--force`.
pub fn existing(force: bool) -> Existing {
    if force {
        Existing::Replace
    } else {
        Existing::Refuse
    }
}

/// A list without its repeats.
pub fn distinct<T: PartialEq + Copy>(values: &[T]) -> Vec<T> {
    let mut kept = Vec::new();
    for value in values {
        if !kept.contains(value) {
            kept.push(*value);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_in_powers_of_1024() {
        for text in ["512M", "512 MiB", "0.5G", ".5G", "+512m"] {
            assert_eq!(memory(text).ok(), Some(512 << 20), "{text}");
        }
        for text in ["", "G", "-1G", "1K", "2000T"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }
}
