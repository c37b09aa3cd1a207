//! Finds the stretches of moves to refuse, by a breadth-first search from every cell at once, and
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
    /// Only those that undo their last move.
    Parent,
    /// Those with a stretch that a shorter one replaces. Every optimal solution is kept.
    Longer,
    /// Also all but the first of equally long stretches. One optimal solution is kept.
    Duplicates,
}

/// What a stretch does to a board: for each cell, the cell that its tile started on.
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

/// How an earlier stretch with the same effect compares with the one being looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rival {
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

/// Some moves of the blank from one cell. The empty stretch on each cell has that cell's index.
struct Stretch {
    /// For each move: the longest stretch in the trie that this one then ends with.
    next: [Link; Move::ALL.len()],
    /// This one without its first move. An empty stretch has none, and no use for one.
    suffix: Link,
    /// This one without its last move.
    prefix: Link,
    /// Where the blank ends.
    cell: u8,
    /// Whether it is empty, or starts a refused stretch.
    is_needed: bool,
}

/// The stretches of one length from one cell.
type Generation = Vec<(Link, Effect)>;

pub(super) struct Trie {
    size: Size,
    pruning: Pruning,
    stretches: Vec<Stretch>,
    /// The effects of the stretches that could replace one in the generation being made.
    rivals: HashMap<Effect, Rival>,
}

impl Trie {
    /// Looks at stretches of up to `depth` moves.
    pub fn new(size: Size, pruning: Pruning, depth: usize) -> Trie {
        let empty = |cell| Stretch {
            next: [Link::REFUSED; _],
            suffix: Link::to(cell),
            prefix: Link::to(cell),
            cell: cell as u8,
            is_needed: true,
        };
        let mut trie = Trie {
            size,
            pruning,
            stretches: (0..size.cells()).map(empty).collect(),
            rivals: HashMap::new(),
        };
        // For each cell of origin, the generations of the last two lengths.
        let first = |cell| {
            [
                Generation::new(),
                vec![(Link::to(cell), Effect::none(size))],
            ]
        };
        let mut generations: Vec<[Generation; 2]> = (0..size.cells()).map(first).collect();
        for length in 1..=depth {
            for last_two in &mut generations {
                let [older, newer] = std::mem::take(last_two);
                let mut longer = Generation::new();
                // A stretch of the full depth starts no refused one, so its suffix serves for it.
                trie.extend(&older, &newer, (length < depth).then_some(&mut longer));
                *last_two = [newer, longer];
            }
        }
        trie
    }

    /// Links each move after the stretches of `newer`. Those that are not refused become stretches
    /// of their own, if there is a generation `longer` to take them.
    fn extend(
        &mut self,
        older: &Generation,
        newer: &Generation,
        mut longer: Option<&mut Generation>,
    ) {
        self.rivals.clear();
        self.rivals
            .extend(older.iter().map(|&(_, effect)| (effect, Rival::Shorter)));
        for &(link, effect) in newer {
            let cell = usize::from(self.stretches[link.index()].cell);
            for (way, to) in self.size.neighbours(cell) {
                let suffix = self.suffix_after(link, way, to);
                let effect = effect.swapped(cell, to);
                let next = if suffix == Link::REFUSED {
                    Link::REFUSED
                } else if self.is_replaced(effect) {
                    self.mark_needed(link);
                    Link::REFUSED
                } else if let Some(longer) = &mut longer {
                    let added = Link::to(self.stretches.len());
                    longer.push((added, effect));
                    self.stretches.push(Stretch {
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
                self.stretches[link.index()].next[way as usize] = next;
            }
        }
    }

    /// The suffix of a stretch with one more move, which takes the blank to `cell`.
    fn suffix_after(&self, link: Link, way: Move, cell: usize) -> Link {
        let is_empty = link.index() < self.size.cells();
        if is_empty {
            return Link::to(cell);
        }
        let suffix = self.stretches[link.index()].suffix;
        self.stretches[suffix.index()].next[way as usize]
    }

    /// Whether an earlier stretch makes one with this effect needless. If there is none, this one
    /// is the rival of those to come.
    fn is_replaced(&mut self, effect: Effect) -> bool {
        match self.rivals.try_insert(effect, Rival::AsLong) {
            Ok(_) => false,
            Err(known) => *known.entry.get() == Rival::Shorter || self.pruning != Pruning::Longer,
        }
    }

    fn mark_needed(&mut self, mut link: Link) {
        while !self.stretches[link.index()].is_needed {
            let stretch = &mut self.stretches[link.index()];
            stretch.is_needed = true;
            link = stretch.prefix;
        }
    }

    /// The branches of each state of the automaton. Only the needed stretches are states, since any
    /// other acts as its suffix does.
    pub fn forks(&self) -> Vec<Fork> {
        let mut state_of: Vec<u32> = Vec::with_capacity(self.stretches.len());
        let mut count = 0;
        for stretch in &self.stretches {
            if stretch.is_needed {
                state_of.push(count);
                count += 1;
            } else {
                state_of.push(state_of[stretch.suffix.index()]);
            }
        }
        assert!(count < Branch::STATES, "a state fits in a branch");
        let branch = |(way, next): (Move, Link)| {
            let cell = self.stretches[next.index()].cell;
            Branch::new(way, cell.into(), state_of[next.index()])
        };
        let state = |stretch: &Stretch| {
            let links = Move::ALL.into_iter().zip(stretch.next);
            Fork::new(links.filter(|&(_, next)| next != Link::REFUSED).map(branch))
        };
        self.stretches
            .iter()
            .filter(|stretch| stretch.is_needed)
            .map(state)
            .collect()
    }
}
