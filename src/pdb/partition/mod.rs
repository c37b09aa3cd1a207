//! Partitions of a board's tiles into patterns.

mod compact;
mod grid;

use super::{pattern::Pattern, projection::Placed};
use crate::{
    error::{Error, IoContext, Location, Result},
    input::Bytes,
    puzzle::Size,
    rank::MAX_CELLS,
};
use grid::{Directions, Grid};
use rayon::prelude::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::Read,
    path::Path,
    str::FromStr,
};

/// Each name with its text.
const SHIPPED: [(&str, &str); 11] = [
    (AUTO, include_str!("../../../pdb/7-8.txt")),
    ("7-8", include_str!("../../../pdb/7-8.txt")),
    ("9-6", include_str!("../../../pdb/9-6.txt")),
    ("6-6-3", include_str!("../../../pdb/6-6-3.txt")),
    ("5-5-5", include_str!("../../../pdb/5-5-5.txt")),
    ("6-6-6-6", include_str!("../../../pdb/6-6-6-6.txt")),
    ("5x5-small", include_str!("../../../pdb/5x5-small.txt")),
    ("5x5-large", include_str!("../../../pdb/5x5-large.txt")),
    (POOLED, include_str!("../../../pdb/6-6-6-6.txt")),
    ("8-8-8", include_str!("../../../pdb/8-8-8.txt")),
    (
        "8-8-8-mspiegel",
        include_str!("../../../pdb/8-8-8-mspiegel.txt"),
    ),
];
/// The partition that is chosen for each board, and its name for the 5x5 alone.
const AUTO: &str = "auto";
const POOLED: &str = "5x5-all";
/// Larger boards than this gain from a pool.
const MAX_CELLS_WITHOUT_POOL: usize = 16;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Whether a grid that fits a board in several ways is used in all of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mirror {
    Used,
    Unused,
}

/// One or more ways to split a board's tiles into patterns. Several make a *catalogue*, from which
/// the search chooses the tightest for each board.
///
/// It parses from a [name](Self::named), or from grids with empty lines between them. A grid has a
/// letter for each pattern and `0` at the blank's home, and is turned or reflected to fit the goal.
///
/// ```
/// use slidetile::Partition;
///
/// let halves: Partition = "0 a a\n a a b\n b b b".parse()?;
/// assert_eq!(halves.size().to_string(), "3x3");
/// assert_eq!("7-8".parse::<Partition>()?, Partition::named("7-8")?);
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    name: String,
    grids: Vec<Grid>,
    directions: Directions,
    /// Whether a long search may take any compact partition instead of its grids.
    has_pool: bool,
}

impl Partition {
    /// A partition that comes with the crate: `7-8`, `9-6`, `6-6-3` or `5-5-5` for the 4x4, and
    /// `6-6-6-6`, `5x5-small`, `5x5-large`, `5x5-all`, `8-8-8` or `8-8-8-mspiegel` for the 5x5.
    /// `auto` is the default for each board of up to 25 cells, which above 16 is chosen for the board.
    pub fn named(name: &str) -> Result<Partition> {
        match SHIPPED
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        {
            Some(&(POOLED, text)) => Ok(Partition::from_grids(POOLED, text)?.with_pool(POOLED)),
            Some((name, text)) => Partition::from_grids(name, text),
            None => {
                let names = SHIPPED.map(|(name, _)| name).join(", ");
                let fault =
                    format!("no partition is named {name:?}: give a file, or one of {names}");
                Err(Error::input(fault))
            }
        }
    }

    /// The names of the partitions that come with the crate.
    pub fn names() -> impl Iterator<Item = &'static str> {
        SHIPPED.into_iter().map(|(name, _)| name)
    }

    /// Every table that it may use on a board of some `size`, for any goal. There are none if it
    /// does not fit that size.
    pub fn tables(&self, size: Size) -> BTreeSet<Pattern> {
        let of_goal = |(size, home): (Size, usize)| {
            let partition = self.for_board(size, home).ok()?;
            let mut views = partition.fit(size, home, Mirror::Used).ok()?;
            views.extend(partition.pool(size, home));
            Some(BTreeSet::from_iter(
                views.iter().flatten().map(|placed| placed.pattern),
            ))
        };
        let sizes = BTreeSet::from([size, size.transposed()]).into_par_iter();
        let goals = sizes.flat_map(|size| {
            (0..size.cells())
                .into_par_iter()
                .map(move |home| (size, home))
        });
        goals.filter_map(of_goal).flatten().collect()
    }

    /// The partition of that [name](Self::named), or else the one in the file of that name.
    pub fn named_or_read(text: &str) -> Result<Partition> {
        match Partition::named(text) {
            Err(_) if Path::new(text).exists() => Partition::read(Path::new(text)),
            named => named,
        }
    }

    /// Reads a file of grids.
    pub fn read(path: &Path) -> Result<Partition> {
        let in_file = |error: Error| error.at(Location::File(path.into()));
        let file = File::open(path).doing("read", path)?;
        let mut bytes = Vec::new();
        let (text, _) = Bytes::new(file).doing("read", path)?.into_text();
        text.take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)
            .doing("read", path)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(in_file(Error::input(
                "a partition file may hold at most 1 MiB",
            )));
        }
        let text = String::from_utf8_lossy(&bytes);
        Partition::from_grids(&path.to_string_lossy(), &text).map_err(in_file)
    }

    fn from_grids(name: &str, text: &str) -> Result<Partition> {
        let (grids, directions) = grid::parse(text)?;
        Ok(Partition {
            name: name.into(),
            grids,
            directions,
            has_pool: false,
        })
    }

    fn with_pool(self, name: &str) -> Partition {
        Partition {
            name: name.into(),
            directions: Directions::Both,
            has_pool: true,
            ..self
        }
    }

    /// The partition itself, unless it is `auto`, which stands for the board's default.
    pub(crate) fn for_board(&self, size: Size, home: usize) -> Result<Partition> {
        if self.is_auto() {
            return Partition::default_for(size, home);
        }
        Ok(self.clone())
    }

    /// The partition used when none is asked for.
    pub(crate) fn default_for(size: Size, home: usize) -> Result<Partition> {
        let fixed = Partition::fixed_for(size, home)?;
        if size.cells() <= MAX_CELLS_WITHOUT_POOL {
            return Ok(fixed);
        }
        Ok(fixed.with_pool(AUTO))
    }

    /// The grids that a board's default starts with, and no pool.
    pub(crate) fn fixed_for(size: Size, home: usize) -> Result<Partition> {
        let grid = match (size.rows(), size.columns()) {
            (4, 4) => return Partition::named("7-8"),
            (5, 5) => return Partition::named("6-6-6-6"),
            _ if size.cells() <= MAX_CELLS_WITHOUT_POOL => Grid::snake(size, home),
            _ if size.cells() <= MAX_CELLS => Grid {
                size,
                home,
                patterns: compact::best_small_partition(size, home),
            },
            _ => {
                let fault = format!("tables are for boards of up to {MAX_CELLS} cells, not {size}");
                return Err(Error::input(fault));
            }
        };
        let tiles = grid
            .patterns
            .iter()
            .map(|cells| cells.count_ones().to_string());
        Ok(Partition {
            name: tiles.collect::<Vec<_>>().join("-"),
            grids: vec![grid],
            directions: Directions::Forward,
            has_pool: false,
        })
    }

    /// The partition's name in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of the first grid. For `auto` it is 4x4.
    pub fn size(&self) -> Size {
        self.grids[0].size
    }

    /// Whether the search may run from the goal to the start, with the grids that fit the start.
    pub(crate) fn both_directions(&self) -> bool {
        self.directions == Directions::Both
    }

    /// The patterns of each **view** of a board: each distinct way in which a grid fits it. It is
    /// an error if none does.
    pub(crate) fn fit(&self, size: Size, home: usize, mirror: Mirror) -> Result<Vec<Vec<Placed>>> {
        let ways_per_grid = match mirror {
            Mirror::Used => usize::MAX,
            Mirror::Unused => 1,
        };
        let mut views: Vec<Vec<u32>> = Vec::new();
        for grid in &self.grids {
            for patterns in grid.turned_to_fit(size, home).take(ways_per_grid) {
                if !views.contains(&patterns) {
                    views.push(patterns);
                }
            }
        }
        if views.is_empty() {
            return Err(self.misfit(size, home));
        }
        Ok(placed(&views, size, home))
    }

    pub(crate) fn has_pool(&self) -> bool {
        self.has_pool
    }

    /// Whether it is the one that is chosen for each board.
    pub(crate) fn is_auto(&self) -> bool {
        self.name == AUTO && Partition::named(AUTO).is_ok_and(|auto| *self == auto)
    }

    /// The patterns of each view in its **pool**, for a board that it fits. Those of its grids are
    /// among them, unless it has no pool.
    pub(crate) fn pool(&self, size: Size, home: usize) -> Vec<Vec<Placed>> {
        if !self.has_pool {
            return Vec::new();
        }
        let mut views: BTreeSet<_> = compact::partitions(size, home).into_iter().collect();
        views.extend(
            self.grids
                .iter()
                .flat_map(|grid| grid.turned_to_fit(size, home)),
        );
        placed(&Vec::from_iter(views), size, home)
    }

    fn misfit(&self, size: Size, home: usize) -> Error {
        let has_size = |grid: &Grid| grid.size == size || grid.size == size.transposed();
        let cause = if self.grids.iter().any(has_size) {
            let (row, column) = size.locate(home);
            format!(
                "no grid can be turned to put its 0 on the blank's home, row {}, column {}",
                row + 1,
                column + 1
            )
        } else {
            format!("it is for a {} board, not {size}", self.size())
        };
        Error::input(format!("partition {} does not fit: {cause}", self.name))
    }
}

/// Finds the tables of some `views`, each of which has the home cells of its patterns.
pub(crate) fn placed(views: &[Vec<u32>], size: Size, home: usize) -> Vec<Vec<Placed>> {
    let mut known = BTreeMap::new();
    let mut place = |&cells: &u32| {
        let find = || Placed::canonical(size, cells, home);
        *known.entry(cells).or_insert_with(find)
    };
    let place_all = |view: &Vec<u32>| view.iter().map(&mut place).collect();
    views.iter().map(place_all).collect()
}

impl FromStr for Partition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Partition> {
        Partition::named(text).or_else(|_| Partition::from_grids("custom", text))
    }
}
