//! Finds the substrings of moves to refuse, by a breadth-first search from every cell at once, and
//! links them as Aho and Corasick link words.

use super::branch::{Branch, Fork};
use crate::{
    puzzle::{Move, Size},
    rank::PADDED_CELLS,
};
use hashbrown::HashMap;

/// Which paths a depth-first search leaves out.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) enum Pruning {
    /// Only paths that undo their last move.
    Parent,
    /// Paths with a substring that a shorter one replaces. Every optimal solution is kept.
    Longer,
    /// Also all but the first of equally long substrings. One optimal solution is kept.
    Duplicates,
    /// Duplicate paths are pruned only if their replacement moves no tile more often. One cheapest
    /// solution is kept, whatever the tiles cost.
    NoCheaper,
}

/// For each cell, how often a substring moves the tile that starts there.
type MoveCounts = [u8; PADDED_CELLS];

/// The effect of a substring on a board: for each cell, the cell that its tile started on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Effect(u128);

impl Effect {
    const CELL_BITS: usize = PADDED_CELLS.ilog2() as usize;

    fn none(size: Size) -> Effect {
        Effect(
            (0..size.cells())
                .map(|cell| (cell as u128) << (Self::CELL_BITS * cell))
                .sum(),
        )
    }

    fn swapped(self, one: usize, other: usize) -> Effect {
        let [one, other] = [one, other].map(|cell| Self::CELL_BITS * cell);
        let differing = ((self.0 >> one) ^ (self.0 >> other)) % PADDED_CELLS as u128;
        Effect(self.0 ^ (differing << one) ^ (differing << other))
    }
}

/// How an earlier substring with the same effect compares with the one being looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Replacement {
    Shorter,
    AsLong,
}

/// An index into the trie, or a refusal. An `Option` would double the largest trie's size.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Link(u32);

impl Link {
    const REFUSED: Link = Link(u32::MAX);

    fn to(index: usize) -> Link {
        Link(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// Some moves of the blank from one cell. The empty substring on each cell has that cell's index.
struct Substring {
    /// For each move: the longest substring in the trie that this one then ends with.
    next: [Link; Move::ALL.len()],
    /// The substring without its first move. An empty substring has none, and no use for one.
    suffix: Link,
    /// The substring without its last move.
    prefix: Link,
    /// Where the blank ends.
    cell: u8,
    /// Whether it is empty, or starts a refused substring.
    is_needed: bool,
}

/// The substrings of one length from one cell.
type SameLength = Vec<(Link, Effect)>;

pub(super) struct Trie {
    size: Size,
    pruning: Pruning,
    substrings: Vec<Substring>,
    /// The effects of the substrings that could replace one in the generation being made.
    replacements: HashMap<Effect, Replacement>,
    /// For [`Pruning::NoCheaper`], the move counts of each such substring.
    move_counts: HashMap<Effect, Vec<MoveCounts>>,
}

impl Trie {
    /// Looks at substrings of up to `depth` moves.
    pub fn new(size: Size, pruning: Pruning, depth: usize) -> Trie {
        let empty = |cell| Substring {
            next: [Link::REFUSED; _],
            suffix: Link::to(cell),
            prefix: Link::to(cell),
            cell: cell as u8,
            is_needed: true,
        };
        let mut trie = Trie {
            size,
            pruning,
            substrings: (0..size.cells()).map(empty).collect(),
            replacements: HashMap::new(),
            move_counts: HashMap::new(),
        };
        // For each cell of origin, the generations of the last two lengths.
        let first = |cell| {
            [
                SameLength::new(),
                vec![(Link::to(cell), Effect::none(size))],
            ]
        };
        let mut generations: Vec<[SameLength; 2]> = (0..size.cells()).map(first).collect();
        for length in 1..=depth {
            for last_two in &mut generations {
                let [older, newer] = std::mem::take(last_two);
                let mut longer = SameLength::new();
                // A substring of the full depth starts no refused one, so its suffix serves for it.
                trie.extend(&older, &newer, (length < depth).then_some(&mut longer));
                *last_two = [newer, longer];
            }
        }
        trie
    }

    /// Links each move after the substrings of `newer`. Those that are not refused become
    /// substrings of their own, if there is a generation `longer` to take them.
    fn extend(
        &mut self,
        older: &SameLength,
        newer: &SameLength,
        mut longer: Option<&mut SameLength>,
    ) {
        self.replacements.clear();
        self.replacements.extend(
            older
                .iter()
                .map(|&(_, effect)| (effect, Replacement::Shorter)),
        );
        self.move_counts.clear();
        if self.pruning == Pruning::NoCheaper {
            for &(link, effect) in older {
                let counts = self.count_moves(link, None);
                self.move_counts.entry(effect).or_default().push(counts);
            }
        }
        for &(link, effect) in newer {
            let cell = usize::from(self.substrings[link.index()].cell);
            for (way, to) in self.size.neighbours(cell) {
                let suffix = self.suffix_after(link, way, to);
                let effect = effect.swapped(cell, to);
                let next = if suffix == Link::REFUSED {
                    Link::REFUSED
                } else if self.is_replaced(effect, link, to) {
                    self.mark_needed(link);
                    Link::REFUSED
                } else if let Some(longer) = &mut longer {
                    let added = Link::to(self.substrings.len());
                    longer.push((added, effect));
                    self.substrings.push(Substring {
                        next: [Link::REFUSED; _],
                        suffix,
                        prefix: link,
                        cell: to as u8,
                        is_needed: false,
                    });
                    added
                } else {
                    suffix
                };
                self.substrings[link.index()].next[way as usize] = next;
            }
        }
    }

    /// The suffix of a substring with one more move, which takes the blank to `cell`.
    fn suffix_after(&self, link: Link, way: Move, cell: usize) -> Link {
        let is_empty = link.index() < self.size.cells();
        if is_empty {
            return Link::to(cell);
        }
        let suffix = self.substrings[link.index()].suffix;
        self.substrings[suffix.index()].next[way as usize]
    }

    /// Whether an earlier substring makes one with this effect needless. If there is none, this one
    /// may replace later ones. It is `link`, with one more move to the cell `to`.
    fn is_replaced(&mut self, effect: Effect, link: Link, to: usize) -> bool {
        if self.pruning == Pruning::NoCheaper {
            let own = self.count_moves(link, Some(to));
            let earlier = self.move_counts.entry(effect).or_default();
            let is_no_dearer =
                |other: &MoveCounts| other.iter().zip(own).all(|(&it, own)| it <= own);
            let is_replaced = earlier.iter().any(is_no_dearer);
            earlier.extend((!is_replaced).then_some(own));
            return is_replaced;
        }
        match self.replacements.try_insert(effect, Replacement::AsLong) {
            Ok(_) => false,
            Err(known) => {
                *known.entry.get() == Replacement::Shorter || self.pruning != Pruning::Longer
            }
        }
    }

    /// The move counts of a substring, which may go on to one more cell.
    fn count_moves(&self, link: Link, last_cell: Option<usize>) -> MoveCounts {
        let prefix = |link: &Link| {
            let is_empty = link.index() < self.size.cells();
            (!is_empty).then(|| self.substrings[link.index()].prefix)
        };
        let links = std::iter::successors(Some(link), prefix);
        let cells = links.map(|link| usize::from(self.substrings[link.index()].cell));
        let backwards: Vec<usize> = last_cell.into_iter().chain(cells).collect();
        let mut origins: [usize; PADDED_CELLS] = std::array::from_fn(|cell| cell);
        let mut counts = MoveCounts::default();
        for step in backwards.windows(2).rev() {
            counts[origins[step[0]]] += 1;
            origins.swap(step[0], step[1]);
        }
        counts
    }

    fn mark_needed(&mut self, mut link: Link) {
        while !self.substrings[link.index()].is_needed {
            let substring = &mut self.substrings[link.index()];
            substring.is_needed = true;
            link = substring.prefix;
        }
    }

    /// The branches of each state of the automaton. Only the needed substrings are states, since
    /// any other acts as its suffix does.
    pub fn forks(&self) -> Vec<Fork> {
        let mut state_of: Vec<u32> = Vec::with_capacity(self.substrings.len());
        let mut count = 0;
        for substring in &self.substrings {
            if substring.is_needed {
                state_of.push(count);
                count += 1;
            } else {
                state_of.push(state_of[substring.suffix.index()]);
            }
        }
        assert!(count < Branch::STATES, "a state fits in a branch");
        let branch = |(way, next): (Move, Link)| {
            let cell = self.substrings[next.index()].cell;
            Branch::new(way, cell.into(), state_of[next.index()])
        };
        let state = |substring: &Substring| {
            let links = Move::ALL.into_iter().zip(substring.next);
            Fork::new(links.filter(|&(_, next)| next != Link::REFUSED).map(branch))
        };
        self.substrings
            .iter()
            .filter(|substring| substring.is_needed)
            .map(state)
            .collect()
    }
}
