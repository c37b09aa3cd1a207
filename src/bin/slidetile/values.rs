//! The values of flags.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use slidetile::{Algorithm, Heuristic, Notation, Partition, internal};
use std::{ops::RangeInclusive, path::Path, time::Duration};

const MEMORY: RangeInclusive<f64> = (1u64 << 20) as f64..=(1u64 << 50) as f64;
const MAX_WALK: usize = 1_000_000_000;

fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let find = move |text: String| {
        values
            .iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&text))
            .ok_or("unknown name")
    };
    PossibleValuesParser::new(values.iter().map(|&value| PossibleValue::new(name(value))))
        .try_map(find)
}

pub fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    one_of(
        &[
            Algorithm::Auto,
            Algorithm::IdaStar,
            Algorithm::AStar,
            Algorithm::Bfs,
            Algorithm::Fast,
        ],
        Algorithm::name,
    )
}

pub fn informed_algorithm() -> impl TypedValueParser<Value = Algorithm> {
    one_of(&[Algorithm::AStar, Algorithm::IdaStar], Algorithm::name)
}

pub const HEURISTICS: &str = "misplaced,manhattan,linear-conflict,pdb";

pub fn heuristic() -> impl TypedValueParser<Value = Heuristic> {
    one_of(
        &[
            Heuristic::Misplaced,
            Heuristic::Manhattan,
            Heuristic::LinearConflict,
            Heuristic::Pdb,
        ],
        Heuristic::name,
    )
}

pub fn notation() -> impl TypedValueParser<Value = Notation> {
    one_of(&[Notation::Blank, Notation::Tile], Notation::name)
}

/// A list without its repeats.
pub fn distinct<T: PartialEq + Copy>(values: &[T]) -> Vec<T> {
    values
        .iter()
        .enumerate()
        .filter(|&(index, value)| !values[..index].contains(value))
        .map(|(_, &value)| value)
        .collect()
}

pub fn goal(text: &str) -> slidetile::Result<String> {
    internal::check_goal(text).map(|()| text.into())
}

pub fn partition(text: &str) -> slidetile::Result<Partition> {
    Partition::named(text).or_else(|unknown| {
        if Path::new(text).exists() {
            Partition::read(Path::new(text))
        } else {
            Err(unknown)
        }
    })
}

pub fn threads(text: &str) -> Result<usize, String> {
    let count = text.parse().map_err(|_| {
        format!(
            "give a whole number from 1 to {}",
            internal::machine::MAX_THREADS
        )
    })?;
    internal::machine::threads(Some(count)).map_err(|error| error.to_string())
}

/// `512M`, `1.5G`, `2TiB`. The units are powers of 1024.
pub fn memory(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_uppercase();
    let number = upper.trim_end_matches('B').trim_end_matches('I');
    let (number, power) = (1..)
        .zip(['K', 'M', 'G', 'T', 'P'])
        .find_map(|(power, unit)| Some((number.strip_suffix(unit)?, power)))
        .unwrap_or((number, 0));
    let bytes = number
        .trim()
        .parse::<f64>()
        .map(|number| number * 1024f64.powi(power));
    bytes
        .ok()
        .filter(|bytes| MEMORY.contains(bytes))
        .map(|bytes| bytes as u64)
        .ok_or_else(|| "give a size from 1M to 1024T, such as 512M or 16G".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "give a number of seconds, 0 or more".into())
}

/// `40` or `36..40`, which includes both ends.
pub fn walk(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match (
        least.trim().parse(),
        most.trim_start_matches('=').trim().parse(),
    ) {
        (Ok(least), Ok(most)) if least <= most && most <= MAX_WALK => Ok(least..=most),
        _ => Err(format!("give MOVES or MIN..MAX, of at most {MAX_WALK}")),
    }
}

/// The seed given, or else a new one, which is reported.
pub fn seed_or_new(seed: Option<u64>, console: &crate::console::Console) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) >> 32;
        console.warn(&format!("seed {seed}; --seed {seed} repeats these boards"));
        seed
    })
}
