//! Choices that people make by name.

use crate::error::{Detail, Result};

/// The one of `choices` whose name is `text`, in any letter case. `subject` is what is chosen.
pub(crate) fn parse<T>(subject: &'static str, choices: &[T], text: &str) -> Result<T>
where
    T: Copy + Into<&'static str>,
{
    let name = |&choice: &T| choice.into();
    let named = |choice: &&T| name(choice).eq_ignore_ascii_case(text);
    let unknown = || Detail::UnknownName {
        subject,
        name: text.into(),
        choices: choices.iter().map(name).collect(),
    };
    Ok(*choices.iter().find(named).ok_or_else(unknown)?)
}
