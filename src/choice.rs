//! Choices that people make by name.

use crate::error::{Error, Result, excerpt};

/// The one of `choices` whose name is `text`, in any letter case. `subject` is what is chosen.
pub(crate) fn parse<T>(subject: &'static str, choices: &[T], text: &str) -> Result<T>
where
    T: Copy + Into<&'static str>,
{
    let name = |&choice: &T| choice.into();
    let named = |choice: &&T| name(choice).eq_ignore_ascii_case(text);
    let unknown = || {
        let names = match Vec::from_iter(choices.iter().map(name))[..] {
            [one, other] => format!("neither {one} nor {other}"),
            ref names => format!("not one of {}", names.join(", ")),
        };
        Error::input(format!("the {subject} {} is {names}", excerpt(text)))
    };
    choices.iter().find(named).copied().ok_or_else(unknown)
}
