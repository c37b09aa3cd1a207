//! One step of a frontier search: scatter the children into buckets, and deduplicate each bucket in the cache.

use super::packing::{Packing, Whereabouts};
use crate::{
    control::Stop,
    puzzle::{Move, Position, Size},
    store::BitArray,
};
use rayon::prelude::*;
use std::collections::BTreeMap;

const BUCKET_ITEMS: usize = 8192;
const MAX_BUCKETS: usize = 2048;

/// The states at one distance.
pub(crate) struct Frontier<P: Packing> {
    pub depth: usize,
    pub states: u64,
    /// For each cell of the blank, its states in pieces.
    lists: BTreeMap<usize, Vec<Vec<P::Item>>>,
}

impl<P: Packing> Frontier<P> {
    pub fn start(packing: &P, home: usize) -> Self {
        Frontier {
            depth: 0,
            states: 1,
            lists: BTreeMap::from([(home, vec![vec![packing.start()]])]),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.states * size_of::<P::Item>() as u64
    }

    pub fn holds(&self, packing: &P, position: &Position) -> bool {
        let at = Whereabouts {
            blank: position.blank,
            depth: self.depth,
        };
        self.lists.get(&at.blank).is_some_and(|pieces| {
            pieces
                .par_iter()
                .any(|items| packing.holds(items, position, at))
        })
    }
}

/// States that make one move.
type Source<'a, P> = (&'a [<P as Packing>::Item], Whereabouts, Move);

/// Runs on the current rayon pool.
pub(crate) struct Expander<'a, P: Packing> {
    packing: &'a P,
    size: Size,
    scratch: Option<BitArray>,
}

impl<'a, P: Packing> Expander<'a, P> {
    pub fn new(packing: &'a P, size: Size) -> Self {
        Expander {
            packing,
            size,
            scratch: None,
        }
    }

    /// The next layer, within `memory` bytes; unless `keep` is set, it is only counted. `poll` is told of each cell's
    /// children before they are sorted out, and may stop the search.
    pub fn expand(
        &mut self,
        layer: &Frontier<P>,
        keep: bool,
        memory: u64,
        poll: &dyn Fn(u64) -> Result<(), Stop>,
    ) -> Result<Frontier<P>, Stop> {
        if layer.depth == P::MAX_DEPTH {
            return Err(Stop::Memory);
        }
        let mut sources = BTreeMap::<usize, Vec<Source<P>>>::new();
        for (&blank, pieces) in &layer.lists {
            let at = Whereabouts {
                blank,
                depth: layer.depth,
            };
            for (way, cell) in self.size.neighbours(blank) {
                sources
                    .entry(cell)
                    .or_default()
                    .extend(pieces.iter().map(|items| (&items[..], at, way)));
            }
        }
        let mut next = Frontier {
            depth: layer.depth + 1,
            states: 0,
            lists: BTreeMap::new(),
        };
        for (blank, sources) in sources {
            let room = memory.saturating_sub(if keep { next.bytes() } else { 0 });
            let pieces = self.arrive(
                &sources,
                Whereabouts {
                    blank,
                    depth: next.depth,
                },
                keep,
                room,
                poll,
            )?;
            next.states += pieces.iter().map(|piece| piece.0 as u64).sum::<u64>();
            next.lists.insert(
                blank,
                pieces
                    .into_iter()
                    .map(|piece| piece.1)
                    .filter(|items| !items.is_empty())
                    .collect(),
            );
        }
        Ok(next)
    }

    #[inline(always)]
    fn each_child(packing: &P, sources: &[Source<P>], mut visit: impl FnMut(P::Item)) {
        let mut open = [packing.start(); 256];
        for &(items, at, way) in sources {
            for items in items.chunks(open.len()) {
                // Whether a move is marked cannot be predicted, so the states are filtered without a branch.
                let mut count = 0;
                for &item in items {
                    open[count % 256] = item;
                    count += usize::from(P::marks(item) >> way as u8 & 1 == 0);
                }
                open[..count]
                    .iter()
                    .for_each(|&item| visit(packing.child(item, at, way)));
            }
        }
    }

    /// The distinct children whose blank is at `at`: each bucket's count and, if kept, its states.
    #[allow(clippy::type_complexity)]
    fn arrive(
        &mut self,
        sources: &[Source<P>],
        at: Whereabouts,
        keep: bool,
        memory: u64,
        poll: &dyn Fn(u64) -> Result<(), Stop>,
    ) -> Result<Vec<(usize, Vec<P::Item>)>, Stop> {
        let (packing, parents) = (
            self.packing,
            sources.iter().map(|source| source.0.len()).sum::<usize>(),
        );
        let buckets = (parents / 2 / BUCKET_ITEMS)
            .next_power_of_two()
            .min(MAX_BUCKETS);
        let bucket = |item: P::Item| (P::hash(item) >> 40) as usize & (buckets - 1);
        let tasks: Vec<_> = sources
            .chunks(
                sources
                    .len()
                    .div_ceil(buckets.min(4 * rayon::current_num_threads()))
                    .max(1),
            )
            .collect();
        let count = |sources: &&[Source<P>]| {
            let mut counts = vec![0; buckets + 1];
            Self::each_child(packing, sources, |child| counts[bucket(child) + 1] += 1);
            (0..buckets).for_each(|index| counts[index + 1] += counts[index]);
            counts
        };
        let starts: Vec<Vec<usize>> = tasks.par_iter().map(count).collect();
        let children: usize = starts.iter().map(|starts| starts[buckets]).sum();
        poll(children as u64)?;

        let bytes = children * size_of::<P::Item>();
        let old = self
            .scratch
            .take()
            .filter(|scratch| scratch.words::<u8>().len() >= bytes);
        if (old.as_ref().map_or(bytes, |old| old.words::<u8>().len())
            + if keep { bytes } else { 0 }) as u64
            > memory
        {
            return Err(Stop::Memory);
        }
        let scratch = self.scratch.insert(
            old.map_or_else(|| BitArray::zeroed(bytes), Ok)
                .map_err(|_| Stop::Memory)?,
        );
        let mut rest = scratch.words_mut::<P::Item>();
        let mut regions: Vec<_> = starts
            .iter()
            .map(|starts| rest.split_off_mut(..starts[buckets]).unwrap_or_default())
            .collect();
        regions
            .par_iter_mut()
            .zip(&tasks)
            .zip(&starts)
            .for_each(|((region, sources), starts)| {
                let mut ends = starts.clone();
                Self::each_child(packing, sources, |child| {
                    let end = &mut ends[bucket(child)];
                    region[*end] = child;
                    *end += 1;
                });
            });

        let deduplicate = |(table, distinct): &mut (Vec<u32>, Vec<P::Item>), bucket: usize| {
            let runs = regions
                .iter()
                .zip(&starts)
                .map(|(region, starts)| &region[starts[bucket]..starts[bucket + 1]]);
            let mask = (4 * runs.clone().map(<[_]>::len).sum::<usize>()).next_power_of_two() - 1;
            table.clear();
            table.resize(mask + 1, u32::MAX);
            distinct.clear();
            for run in runs {
                for &item in run {
                    let mut slot = (P::hash(item) >> 12) as usize & mask;
                    loop {
                        match distinct.get_mut(table[slot] as usize) {
                            Some(known) if packing.same(*known, item, at) => {
                                break *known = P::marked(*known, P::marks(item));
                            }
                            Some(_) => slot = (slot + 1) & mask,
                            None => {
                                table[slot] = distinct.len() as u32;
                                break distinct.push(item);
                            }
                        }
                    }
                }
            }
            let mut kept = Vec::new();
            if keep {
                kept.try_reserve_exact(distinct.len())
                    .map_err(|_| Stop::Memory)?;
                kept.extend_from_slice(distinct);
            }
            Ok((distinct.len(), kept))
        };
        (0..buckets)
            .into_par_iter()
            .map_init(Default::default, deduplicate)
            .collect()
    }
}
