//! The views that a solver has for each size and home of the blank.

use super::Options;
use crate::{
    control::{Control, lock},
    error::Result,
    heuristic::{PlaneGroups, View},
    pdb::{Building, Partition, Pattern, Placed, Shelf},
    puzzle::Size,
};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock},
};

/// A partition fitted to one size and home.
pub(super) struct Fitted {
    pub name: String,
    pub both_directions: bool,
    /// The most parts in a view of either direction.
    pub most_parts: usize,
    size: Size,
    home: usize,
    placed: Vec<Vec<Placed>>,
    views: OnceLock<Arc<Vec<View>>>,
}

impl Fitted {
    pub fn is_open(&self) -> bool {
        self.views.get().is_some()
    }

    /// Whether it needs no table that `other` does not.
    pub fn is_served_by(&self, other: &Fitted) -> bool {
        self.patterns()
            .all(|pattern| other.patterns().any(|known| known == pattern))
    }

    fn patterns(&self) -> impl Iterator<Item = Pattern> {
        self.placed.iter().flatten().map(|placed| placed.pattern)
    }
}

pub(super) struct Tables {
    pub shelf: Shelf,
    options: Options,
    fitted: Mutex<HashMap<(Size, usize), Arc<Fitted>>>,
    /// Only the last is kept, since there is no end to the sizes and homes of large boards.
    plane: Mutex<Option<(Size, usize, Arc<PlaneGroups>)>>,
}

impl Tables {
    pub fn new(options: &Options, threads: usize, memory: u64) -> Tables {
        let shelf = Shelf::new(options.tables.clone(), threads, memory);
        Tables {
            shelf,
            options: options.clone(),
            fitted: Mutex::default(),
            plane: Mutex::default(),
        }
    }

    pub fn plane(&self, size: Size, home: usize) -> Arc<PlaneGroups> {
        let mut plane = lock(&self.plane);
        let kept = plane.take().filter(|kept| (kept.0, kept.1) == (size, home));
        plane
            .insert(kept.unwrap_or_else(|| (size, home, Arc::new(PlaneGroups::new(size, home)))))
            .2
            .clone()
    }

    pub fn fit(&self, size: Size, home: usize) -> Result<Arc<Fitted>> {
        let mut known = lock(&self.fitted);
        if let Some(fitted) = known.get(&(size, home)) {
            return Ok(fitted.clone());
        }
        let partition = self
            .options
            .partition
            .clone()
            .map_or_else(|| Partition::default_for(size, home), Ok)?;
        let fitted = Fitted {
            name: partition.name().into(),
            both_directions: partition.both_directions(),
            most_parts: partition.most_parts(),
            size,
            home,
            placed: partition.fit(size, home, self.options.mirror)?,
            views: OnceLock::new(),
        };
        Ok(known
            .entry((size, home))
            .or_insert(Arc::new(fitted))
            .clone())
    }

    pub fn are_at_hand(&self, fitted: &Fitted) -> bool {
        fitted.patterns().all(|pattern| self.shelf.has(pattern))
    }

    /// The views, once their tables are opened or built. `goal` is how a user would name the goal.
    pub fn views(
        &self,
        fitted: &Fitted,
        goal: &dyn Fn() -> String,
        control: &Control,
    ) -> Result<Arc<Vec<View>>> {
        if let Some(views) = fitted.views.get() {
            return Ok(views.clone());
        }
        let quoted = |text: String| {
            let is_plain = text
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "-_./".contains(letter));
            if is_plain {
                text
            } else {
                format!("'{}'", text.replace('\'', r"'\''"))
            }
        };
        let mut command = format!(
            "slidetile pdb build --size {} --goal {}",
            fitted.size,
            quoted(goal())
        );
        command.extend(
            self.options
                .partition
                .iter()
                .map(|partition| format!(" --partition {}", quoted(partition.name().into()))),
        );
        command.extend(
            self.options
                .tables
                .iter()
                .map(|folder| format!(" --tables {}", quoted(folder.display().to_string()))),
        );
        let building = if self.options.build_tables {
            Building::Automatic
        } else {
            Building::Never
        };
        let mut tables = self
            .shelf
            .get(
                &fitted.patterns().collect::<Vec<_>>(),
                building,
                &command,
                control,
            )?
            .into_iter();
        let view = |placed: &Vec<Placed>| {
            View::new(fitted.size, placed.iter().copied().zip(tables.by_ref()))
        };
        let views = fitted.placed.iter().map(view).collect();
        Ok(fitted.views.get_or_init(|| Arc::new(views)).clone())
    }

    /// Every table that searches for this goal may use, each once.
    pub fn patterns(&self, fitted: &Fitted) -> Vec<Pattern> {
        let homes =
            (0..fitted.size.cells()).filter(|&home| home != fitted.home && fitted.both_directions);
        let mut patterns: Vec<Pattern> = fitted.patterns().collect();
        homes
            .filter_map(|home| self.fit(fitted.size, home).ok())
            .for_each(|backward| patterns.extend(backward.patterns()));
        patterns.sort_by_key(|pattern| (pattern.tiles(), *pattern));
        patterns.dedup();
        patterns
    }
}
