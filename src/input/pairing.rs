//! Gives a board the goal that is written beside it, as another board.

use super::{
    labels::{Label, Role},
    lines::Line,
    record::{Quantity, Record},
    remark::Remark,
    scanner::Scanner,
    size_hint::SizeHint,
    tokens,
};
use crate::{
    error::{Error, Location, Result},
    puzzle::Size,
};

/// The next record, with the goal that a label gives it.
pub(super) fn next_labelled(scanner: &mut Scanner) -> Result<Option<Record>> {
    let mut role = role_ahead(scanner);
    while role == Some(Role::Goal) {
        let line = scanner.skip_to_data().unwrap_or(0);
        let goal = take_labelled_goal(scanner, None)?;
        scanner.goals_lead |= scanner.is_at_first;
        let fault = match goal {
            Ok(_) if scanner.goals_lead && scanner.skip_to_data().is_none() => {
                Error::input("no board follows this goal")
            }
            Ok(goal) if scanner.goals_lead => {
                scanner.goals.state(&goal);
                role = role_ahead(scanner);
                continue;
            }
            Ok(_) => Error::input("this goal follows a board that has no label, such as Start:"),
            Err(error) => error.at(Location::Goal),
        };
        return Ok(Some(Record::of(Err(fault)).on(line)));
    }
    let is_labelled = role == Some(Role::Start);
    let label = is_labelled.then(|| take_lone_label(scanner)).flatten();
    let Some(start) = scanner.next_unlabelled(scanner.hint())? else {
        if let Some(label) = label {
            scanner
                .remarks
                .add(Remark::ignored_text(label.number, &label.text));
        }
        return Ok(None);
    };
    // Looking past any other board would keep a program waiting for its answer.
    let may_wait = is_labelled || scanner.bare.quantity == Quantity::One;
    let wants_goal = start.goal.is_none() && !scanner.goals_lead;
    if may_wait && wants_goal && role_ahead(scanner) == Some(Role::Goal) {
        let goal = take_labelled_goal(scanner, start.size())?;
        return Ok(Some(start.with_goal(goal)));
    }
    Ok(Some(start))
}

/// The next record, whose goal is the board after it unless it has one.
pub(super) fn next_pair(scanner: &mut Scanner) -> Result<Option<Record>> {
    let Some(start) = next_labelled(scanner)? else {
        return Ok(None);
    };
    if start.goal.is_some() {
        return Ok(Some(start));
    }
    let goal = take_goal_board(scanner, start.size())?;
    Ok(Some(start.with_goal(goal)))
}

fn role_ahead(scanner: &mut Scanner) -> Option<Role> {
    if scanner.is_in_list() {
        return None;
    }
    scanner.skip_to_data()?;
    Some(Label::of(scanner.lines.text(0)?)?.role)
}

/// Takes the next line, if it is nothing but a label.
fn take_lone_label(scanner: &mut Scanner) -> Option<Line> {
    let is_lone = Label::of(scanner.lines.text(0)?)?.rest.is_empty();
    is_lone.then(|| scanner.lines.next())?
}

/// The text of the goal that the next line's label announces.
fn take_labelled_goal(scanner: &mut Scanner, likely: Option<Size>) -> Result<Result<String>> {
    let label = scanner.lines.text(0).and_then(Label::of);
    let rest = label.map_or("", |label| tokens::content(label.rest).trim());
    if rest.is_empty() || rest.contains('[') {
        take_lone_label(scanner);
        return take_goal_board(scanner, likely);
    }
    let goal = rest.into();
    scanner.lines.skip(1);
    Ok(Ok(goal))
}

/// The text of the next board, which is a goal.
fn take_goal_board(scanner: &mut Scanner, likely: Option<Size>) -> Result<Result<String>> {
    let hint = scanner.hint();
    let likely = likely.or(hint.likely);
    Ok(
        match scanner.next_unlabelled(SizeHint { likely, ..hint })? {
            Some(goal) => goal.board.map(|board| board.to_string()),
            None => Err(Error::input("the input ends before it")),
        },
    )
}
