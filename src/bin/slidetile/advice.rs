//! The library's facts in the command's words: which flag to give, or which command to run.

use slidetile::{
    Algorithm, Amount, Board, Cost, Error, Goal, Instance, Limit, Metric, Options, Outcome, Remark,
    Status, Topic, Warning,
    batch::{RowStyle, Wording},
    error::{Detail, SingleTileFeature, WantedTables},
    units,
};
use std::sync::Arc;

/// An error, with what to do about it.
pub fn explain(error: &Error) -> String {
    let locations = error.locations().iter();
    let prefix: String = locations.map(|location| format!("{location}: ")).collect();
    let detail = error.detail();
    match (in_terms_of_flags(detail), remedy(detail)) {
        (Some(reworded), _) => format!("{prefix}{reworded}"),
        (None, Some(remedy)) => format!("{error}; {remedy}"),
        (None, None) => error.to_string(),
    }
}

/// A warning, with what to do about it.
pub fn explain_warning(warning: &Warning) -> String {
    match warning {
        Warning::TableNotStored(error) => format!(
            "{}; this table is kept in memory only (--tables DIR names a folder that can keep it)",
            explain(error)
        ),
        _ => warning.to_string(),
    }
}

/// A reader's remark, with the flag that would have it read otherwise.
pub fn explain_remark(remark: &Remark) -> String {
    let advice = match &remark.topic {
        Topic::Lines => "--columns, --size and --blank say otherwise".into(),
        Topic::Square => "--size says otherwise".into(),
        Topic::Sides(size) => format!("--size {}x{} says otherwise", size.columns(), size.rows()),
        Topic::Grids | Topic::SeveralOnLine => "--columns board,goal reads them in pairs".into(),
        Topic::Fields => "--field WHAT=NAME says otherwise".into(),
        Topic::Encoding => "if it does, save the input as UTF-8".into(),
        Topic::IgnoredBoard(name) if name.is_empty() => "if it is the goal, name it so".into(),
        Topic::IgnoredBoard(name) => {
            let as_goal = command_line(["--field", &format!("goal={name}")]);
            let as_nothing = command_line(["--field", &format!("_={name}")]);
            format!("if it is the goal, add {as_goal}, and if not, {as_nothing}")
        }
        Topic::PossibleHeader(line) => {
            format!("if it is, add --skip {line}, and if not, --columns board")
        }
        _ => return remark.to_string(),
    };
    format!("{remark}; {advice}")
}

/// The advice to add to the library's message.
fn remedy(detail: &Detail) -> Option<String> {
    let remedy = match detail {
        Detail::AmbiguousSize { .. } => "give --size, or put / between rows",
        Detail::AmbiguousSides { .. } | Detail::SizeNeeded => "give --size",
        Detail::AmbiguousColumns { .. } => {
            "settle it with --size and --columns id,board,length (leaving out what is not there)"
        }
        Detail::SecondBoard { .. } => {
            "`slidetile batch` takes many, and --columns board,goal takes it as the goal"
        }
        Detail::TooManyStates { .. } => "--max-depth, without --dir, gives its first layers",
        Detail::ForeignCount { .. } => "choose another --dir",
        Detail::ForeignMetric { .. } => "give that --metric, or choose another --dir",
        Detail::ForeignSearch { .. } => "remove that folder, or save this search elsewhere",
        Detail::FileExists { .. } => "choose another name, or add --force",
        Detail::DiskFull { .. } => "free some disk space and run the same command again",
        Detail::ThreadsRefused { .. } => "lower --threads",
        Detail::TableMissing { wanted, .. } => {
            return Some(format!("build it with: {}", build_command(wanted)));
        }
        Detail::TableUnusable { wanted, .. } => {
            return Some(format!("rebuild it with: {}", build_command(wanted)));
        }
        _ => return None,
    };
    Some(remedy.into())
}

/// The text to show in place of the library's message, where that speaks of a setting.
fn in_terms_of_flags(detail: &Detail) -> Option<String> {
    Some(match detail {
        Detail::GoalConflict { stated, given, .. } => {
            format!("the input's goal is {stated}, which conflicts with --goal {given}")
        }
        Detail::OptionsNeeded {
            fault,
            skip,
            size,
            columns,
            field,
            ..
        } => {
            let skip = (*skip > 0).then(|| skip.to_string());
            let flags = [
                ("--skip", &skip),
                ("--size", size),
                ("--columns", columns),
                ("--field", field),
            ];
            let needed = flags
                .into_iter()
                .filter_map(|(flag, value)| Some([flag, value.as_ref()?]));
            format!(
                "{fault}; the input can be read with {}",
                command_line(needed.flatten())
            )
        }
        Detail::CannotListAll { .. } => {
            "--all lists optimal solutions, so it needs --algorithm idastar and no --weight".into()
        }
        Detail::CannotProve { .. } => {
            "--optimal and --best-moves need proven lengths, which neither --algorithm fast nor \
             --weight gives"
                .into()
        }
        Detail::NotTableSearch { .. } => {
            "--plan and --dir are for --algorithm idastar with --heuristic pdb and no --weight, on \
             boards of up to 25 cells"
                .into()
        }
        Detail::SingleTileOnly { subject, .. } => {
            let flag = flag_for(*subject)?;
            format!("{flag} rests on single-tile moves, so it cannot go with --metric mtm")
        }
        Detail::UninformedAlgorithm { algorithm, .. } => {
            format!("--algorithm {algorithm} takes no heuristic, partition or weight")
        }
        Detail::PartitionUnused { heuristic, .. } => {
            format!("a partition is for --heuristic pdb, not {heuristic}")
        }
        Detail::LayerNeedsMemory {
            could_spill: true, ..
        } => format!("{detail}: raise --memory, or add --dir DIR to work through files"),
        Detail::LayerNeedsMemory { .. } => format!("{detail}: raise --memory or lower --max-depth"),
        Detail::CountNeedsMemory {
            needed,
            allowed,
            through_files,
            cost,
            ..
        } => {
            let needed = units::bytes(*needed);
            let allowed = units::bytes(*allowed);
            let remedy = if *through_files {
                "raise --memory"
            } else {
                "add --dir DIR to work through files"
            };
            format!("this needs {needed} of memory and may use {allowed}: {remedy}. {cost}")
        }
        Detail::NotResults { path, .. } => {
            let path = path.display();
            format!("cannot resume {path}: it is not a result file in this --format")
        }
        Detail::RowDiffers {
            path, line, field, ..
        } => {
            let path = path.display();
            let what = match *field {
                "solutions" => "setting of --all",
                field => field,
            };
            format!("cannot resume {path}: its row for the board on line {line} has another {what}")
        }
        _ => return None,
    })
}

fn flag_for(feature: SingleTileFeature) -> Option<String> {
    Some(match feature {
        SingleTileFeature::Algorithm(name) => format!("--algorithm {name}"),
        SingleTileFeature::Heuristic(name) => format!("--heuristic {name}"),
        SingleTileFeature::Partition => "--partition".into(),
        SingleTileFeature::Weight => "--weight".into(),
        SingleTileFeature::BestMoves => "--best-moves".into(),
        SingleTileFeature::Forecast => "--plan".into(),
        _ => return None,
    })
}

/// The command line that builds some tables.
fn build_command(wanted: &WantedTables) -> String {
    let folder = wanted
        .folder
        .as_ref()
        .map(|folder| folder.to_string_lossy());
    let mut words = vec!["slidetile", "pdb", "build"];
    words.extend(["--size", &wanted.size]);
    words.extend(["--goal", &wanted.goal]);
    if let Some(partition) = &wanted.partition {
        words.extend(["--partition", partition]);
    }
    if let Some(metric) = wanted.metric {
        words.extend(["--metric", metric]);
    }
    if let Some(cost) = wanted.cost {
        words.extend(["--cost", cost]);
    }
    if let Some(folder) = &folder {
        words.extend(["--tables", folder]);
    }
    command_line(words)
}

/// Words as a shell needs them. `=` and `,` within a word need no quotes, though `shlex` adds them.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted = |word: &'a str| {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "=,._-/".contains(letter);
        if !word.is_empty() && word.chars().all(is_plain) {
            return word.into();
        }
        // Only a zero byte cannot be quoted, and no argument can hold one.
        shlex::try_quote(word).unwrap_or_default()
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// The advice for an answer that `auto` has left unproven.
pub fn proof_advice(options: &Options) -> &'static str {
    match (options.metric, options.cost) {
        (Metric::MultiTile, _) => "multi-tile optima stop at 16 cells",
        (_, Cost::Unit) => "--optimal proves the shortest, if that is within reach",
        _ => "--optimal searches for the cheapest, which above 16 cells may take very long",
    }
}

/// The default style of rows, with the command's advice in them.
pub fn advising_style() -> RowStyle {
    let mut style = RowStyle::default();
    style.wording = Arc::new(Advice);
    style
}

struct Advice;

impl Wording for Advice {
    fn error(&self, error: &Error) -> String {
        explain(error)
    }

    fn reason(&self, board: &Board, outcome: &Outcome) -> Option<String> {
        let reason = outcome.reason.as_ref()?;
        let remedy = match (outcome.status, outcome.algorithm) {
            (Status::Unsolvable, _) => reachable_goal(board),
            _ if outcome.limit == Some(Limit::Cancelled) => None,
            _ if outcome.limit == Some(Limit::OutOfReach) => {
                Some("with --time-limit, it raises the bound for that long".into())
            }
            (_, Algorithm::Bfs | Algorithm::AStar) => Some(low_memory_advice(board).into()),
            _ => None,
        };
        Some(match remedy {
            Some(remedy) => format!("{reason}; {remedy}"),
            None => reason.clone(),
        })
    }
}

/// The board may have been meant for another of the usual goals.
fn reachable_goal(board: &Board) -> Option<String> {
    let is_reachable = |goal: &&Goal| {
        goal.board(board.size())
            .is_ok_and(|goal| board.can_reach(&goal))
    };
    let goal = Goal::NAMED.iter().find(is_reachable)?;
    Some(format!("--goal {goal} can be reached"))
}

fn low_memory_advice(board: &Board) -> &'static str {
    if board.size().cells() <= Algorithm::AUTO_OPTIMAL_CELLS {
        "--algorithm idastar solves this board optimally in little memory"
    } else {
        "--algorithm idastar needs little memory, and --algorithm fast always answers"
    }
}

/// `move`, or `multi-tile move`.
pub fn move_noun(metric: Metric) -> &'static str {
    match metric {
        Metric::MultiTile => "multi-tile move",
        _ => "move",
    }
}

/// `18 multi-tile moves`
pub fn counted_moves(length: usize, metric: Metric) -> String {
    units::counted(length as u64, move_noun(metric))
}

/// The line of a file of boards that says what its lengths count, if it needs one.
pub fn metric_line(metric: Metric) -> String {
    match metric {
        Metric::SingleTile => String::new(),
        other => format!("# metric: {other}\n"),
    }
}

/// `461`, or `4501/360 (12.5028)`
pub fn amount_in_words(amount: Amount) -> String {
    match amount.fraction() {
        (_, 1) => amount.to_string(),
        (numerator, denominator) => format!("{numerator}/{denominator} ({amount:.4})"),
    }
}

/// A whole number, or a decimal of four places.
pub fn amount_in_brief(amount: Amount) -> String {
    match amount.whole() {
        Some(whole) => whole.to_string(),
        None => format!("{amount:.4}"),
    }
}

/// The notice for an instance whose known value is in another metric or cost than the `options`.
pub fn unchecked_length(instance: &Instance, options: &Options) -> Option<String> {
    let kind = instance.cost_kind;
    if instance.expected_cost.is_some() && kind != options.cost {
        return Some(format!(
            "the input's values are {kind} costs, and are not checked; --cost {kind} solves for those"
        ));
    }
    if instance.expected.is_some() && options.cost != Cost::Unit {
        return Some(format!(
            "the input's values are taken for lengths, and are not checked; a first line \
             \"# cost: {}\" says otherwise",
            options.cost
        ));
    }
    let solved_in = options.metric;
    let given_in = instance.metric.unwrap_or_default();
    instance.expected.filter(|_| given_in != solved_in)?;
    Some(match instance.metric {
        Some(_) => format!(
            "the input's lengths are in the metric {given_in}, and are not checked; --metric \
             {given_in} solves in that"
        ),
        None => format!(
            "the input's lengths are taken for single-tile moves, and are not checked; a first \
             line \"{}\" says otherwise",
            metric_line(solved_in).trim_end()
        ),
    })
}
