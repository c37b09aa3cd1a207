//! Duplicate-path pruning (Taylor and Korf, 1993): an automaton over the blank's path that refuses a path once it ends
//! in a stretch which a shorter or earlier stretch can replace.
//!
//! Never combine it with a closed list: together they lose optimal paths.

use crate::{
    control::lock,
    puzzle::{Move, Size},
};
use hashbrown::HashMap;
use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock},
};

/// Which paths a depth-first search leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pruning {
    /// Only those that undo their last move.
    Parent,
    /// Those with a stretch that a shorter one replaces. Every optimal solution is kept.
    Longer,
    /// Also all but the first of equally long stretches. One optimal solution is kept.
    Duplicates,
}

/// The longest stretches looked at, each with the nodes of an iteration after which that automaton is worth making:
/// up to 16 cells, and above that, where there are many more stretches.
const DEPTHS: [[(usize, u64); 3]; 2] = [
    [(9, 0), (11, 1), (13, 300_000)],
    [(9, 0), (12, 2_400_000), (14, 160_000_000)],
];
const REFUSED: u32 = u32::MAX;

/// A move that the automaton allows: `state << 14 | cell << 9 | move << 7`. The low seven bits are the user's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Branch(pub u32);

impl Branch {
    pub const FREE_BITS: u32 = 7;

    /// What a search starts from when the blank is on `cell`.
    pub fn start(cell: usize) -> Branch {
        Branch((cell << 14 | cell << 9) as u32)
    }

    /// `4 * cell + move`
    #[inline(always)]
    pub fn arrival(self) -> usize {
        (self.0 >> 7 & 127) as usize
    }

    #[inline(always)]
    pub fn way_bits(self) -> u32 {
        self.0 >> 7 & 3
    }

    /// The automaton's state after the move.
    #[inline(always)]
    pub fn state(self) -> u32 {
        self.0 >> 14
    }

    /// The blank's cell after the move.
    #[inline(always)]
    pub fn cell(self) -> usize {
        (self.0 >> 9 & 31) as usize
    }

    #[inline(always)]
    pub fn way(self) -> Move {
        Move::from_bits(self.0 as usize >> 7)
    }
}

/// For boards of up to 25 cells. State `cell` is the start for a blank on `cell`.
pub(crate) struct Pruner {
    /// Each state's branches, with their number in the free bits of the first.
    pub branches: Vec<[u32; 4]>,
}

struct Stretch {
    next: [u32; 4],
    /// The state of the stretch without its first move.
    suffix: u32,
    parent: u32,
    cell: u8,
    /// Whether it starts a refused stretch.
    needed: bool,
}

impl Pruner {
    /// The automaton for a board, made once. It is deeper if the last iteration had many `nodes`.
    pub fn of(size: Size, pruning: Pruning, nodes: u64) -> &'static Pruner {
        type Key = (Size, Pruning, usize);
        static ALL: Mutex<BTreeMap<Key, &OnceLock<Pruner>>> = Mutex::new(BTreeMap::new());
        let depths = DEPTHS[usize::from(size.cells() > 16)];
        let depth = if pruning == Pruning::Parent {
            2
        } else {
            depths[depths.partition_point(|depth| depth.1 <= nodes) - 1].0
        };
        let slot = *lock(&ALL)
            .entry((size, pruning, depth))
            .or_insert_with(|| Box::leak(Box::default()));
        slot.get_or_init(|| Pruner::new(size, pruning, depth))
    }

    #[inline(always)]
    pub fn branches(&self, state: u32) -> impl Iterator<Item = Branch> {
        let branches = self.branches[state as usize];
        branches
            .into_iter()
            .take(branches[0] as usize & 7)
            .map(Branch)
    }

    /// Searches breadth first from every cell at once, and builds the automaton as Aho and Corasick's.
    fn new(size: Size, pruning: Pruning, depth: usize) -> Pruner {
        let root = |cell: usize| Stretch {
            next: [REFUSED; 4],
            suffix: REFUSED,
            parent: 0,
            cell: cell as u8,
            needed: true,
        };
        let mut trie: Vec<Stretch> = (0..size.cells()).map(root).collect();
        // For each cell of origin, the stretches of the last two lengths. A board has five bits for each cell's tile.
        let solved = (0..size.cells())
            .map(|cell| (cell as u128) << (5 * cell))
            .sum::<u128>();
        let mut layers: Vec<[Vec<(u32, u128)>; 2]> = (0..size.cells() as u32)
            .map(|cell| [Vec::new(), vec![(cell, solved)]])
            .collect();
        let mut is_shorter = HashMap::<u128, bool>::new();
        for (length, origin) in
            (0..depth).flat_map(|length| (0..size.cells()).map(move |origin| (length, origin)))
        {
            let ([before, layer], mut longer) = (std::mem::take(&mut layers[origin]), Vec::new());
            is_shorter.clear();
            is_shorter.extend(before.into_iter().map(|(_, board)| (board, true)));
            for &(state, board) in &layer {
                let (cell, suffix) = (
                    usize::from(trie[state as usize].cell),
                    trie[state as usize].suffix,
                );
                for (way, to) in size.neighbours(cell) {
                    let fallback = if length == 0 {
                        to as u32
                    } else {
                        trie[suffix as usize].next[way as usize]
                    };
                    trie[state as usize].next[way as usize] = fallback;
                    if fallback == REFUSED {
                        continue;
                    }
                    let differing = (board >> (5 * cell) ^ board >> (5 * to)) & 31;
                    let moved = board ^ differing << (5 * cell) ^ differing << (5 * to);
                    if is_shorter
                        .try_insert(moved, false)
                        .is_err_and(|first| *first.entry.get() || pruning != Pruning::Longer)
                    {
                        trie[state as usize].next[way as usize] = REFUSED;
                        let mut prefix = state as usize;
                        while !std::mem::replace(&mut trie[prefix].needed, true) {
                            prefix = trie[prefix].parent as usize;
                        }
                    } else if length + 1 < depth {
                        // A stretch of the full depth starts no refused one, so its suffix serves for it.
                        trie[state as usize].next[way as usize] = trie.len() as u32;
                        longer.push((trie.len() as u32, moved));
                        trie.push(Stretch {
                            next: [REFUSED; 4],
                            suffix: fallback,
                            parent: state,
                            cell: to as u8,
                            needed: false,
                        });
                    }
                }
            }
            layers[origin] = [layer, longer];
        }
        Pruner::reduced(&trie)
    }

    /// Keeps only the stretches that start a refused one. Any other acts as its suffix does.
    fn reduced(trie: &[Stretch]) -> Pruner {
        let (mut names, mut count) = (Vec::<u32>::with_capacity(trie.len()), 0);
        for stretch in trie {
            names.push(if stretch.needed {
                count
            } else {
                names[stretch.suffix as usize]
            });
            count += u32::from(stretch.needed);
        }
        assert!(count < 1 << 18, "a state fits in a branch");
        let branches = |stretch: &Stretch| {
            let mut branches = [0; 4];
            for (way, &next) in stretch
                .next
                .iter()
                .enumerate()
                .filter(|(_, next)| **next != REFUSED)
            {
                let index = branches[0] as usize & 7;
                branches[index] |= names[next as usize] << 14
                    | u32::from(trie[next as usize].cell) << 9
                    | (way as u32) << 7;
                branches[0] += 1;
            }
            branches
        };
        Pruner {
            branches: trie
                .iter()
                .filter(|stretch| stretch.needed)
                .map(branches)
                .collect(),
        }
    }
}
