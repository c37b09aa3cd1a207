//! Makes the next layer, one cell of the blank at a time: count the children, scatter them into
//! buckets, and find each bucket's distinct states in the cache.

use super::{
    distinct::{Distinct, bucket_of},
    layer::{Frontier, Parents},
    packing::{ListPosition, Packing},
};
use crate::{
    control::Stop,
    puzzle::{Metric, Size},
    store::BitArray,
};
use rayon::prelude::*;
use std::{collections::BTreeMap, ops::Range};

/// With about this many parents for each, a bucket and its table fit in the second-level cache.
const PARENTS_PER_BUCKET: usize = 16_384;
/// With more buckets, scattering would write to more pages than the TLB holds.
const MAX_BUCKETS: usize = 2048;
/// Several, so that no thread is left alone with a long last one.
const TASKS_PER_THREAD: usize = 4;
/// The buckets whose states are held for a viewer at a time.
const LISTED_PER_THREAD: usize = 8;

/// Receives states of a new layer, a few thousand at a time.
pub(crate) type StateListener<'a, P> =
    &'a mut dyn FnMut(&[<P as Packing>::Item], ListPosition) -> Result<(), Stop>;

/// Whether a layer's states are kept, or only counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    States,
    /// Only the number of states, so the layer cannot be expanded in turn.
    Count,
}

/// Watches an expansion, and may stop it.
pub(crate) trait ExpansionObserver {
    /// Is told the number of one cell's children, before duplicates are removed.
    fn generated(&mut self, children: u64) -> Result<(), Stop>;
    /// Is asked whether the expansion may take `bytes` in all, the new layer included.
    fn reserve(&mut self, bytes: u64) -> Result<(), Stop>;
}

/// The children of some parents, by bucket.
struct ChildBuckets<'a, P: Packing> {
    parents: &'a [Parents<'a, P>],
    /// Where each bucket's children start, and last their total.
    starts: Vec<usize>,
}

/// A tray's children, once they are made.
struct FilledBuckets<'a, P: Packing> {
    children: &'a [P::Item],
    starts: &'a [usize],
}

/// The distinct states of one bucket.
struct Piece<P: Packing> {
    count: usize,
    /// The states, if they are kept.
    states: Vec<P::Item>,
}

/// Runs on the current rayon pool.
pub(crate) struct Expander<'a, P: Packing> {
    packing: &'a P,
    size: Size,
    metric: Metric,
    /// Room for one cell's children, kept for the next.
    scratch: Option<BitArray>,
}

impl<'a, P: Packing> Expander<'a, P> {
    pub fn new(packing: &'a P, size: Size, metric: Metric) -> Self {
        Expander {
            packing,
            size,
            metric,
            scratch: None,
        }
    }

    /// The layer after `layer`.
    pub fn expand(
        &mut self,
        layer: &Frontier<P>,
        keep: Keep,
        observer: &mut dyn ExpansionObserver,
    ) -> Result<Frontier<P>, Stop> {
        self.expand_and_list(layer, keep, observer, None)
    }

    /// As [`expand`](Self::expand), and shows `listener` the new states, even if they are not kept.
    /// Their order does not depend on the threads.
    pub fn expand_and_list(
        &mut self,
        layer: &Frontier<P>,
        keep: Keep,
        observer: &mut dyn ExpansionObserver,
        mut listener: Option<StateListener<P>>,
    ) -> Result<Frontier<P>, Stop> {
        if layer.depth == P::MAX_DEPTH {
            return Err(Stop::Memory);
        }
        let mut next = Frontier {
            depth: layer.depth + 1,
            states: 0,
            lists: BTreeMap::new(),
        };
        for (blank, parents) in Parents::by_arrival(layer, self.size, self.metric) {
            let buckets = buckets_for(&parents);
            let known = self.known_at(layer, blank);
            let mut scattered = self.count_children(&known, buckets);
            let known_count = scattered.len();
            scattered.extend(self.count_children(&parents, buckets));
            let children: usize = scattered.iter().map(ChildBuckets::children).sum();
            observer.generated(children as u64)?;

            let bytes = children * size_of::<P::Item>();
            let kept_bytes = match keep {
                Keep::States => next.bytes() + bytes as u64,
                Keep::Count => 0,
            };
            let scratch_bytes = self.reuse_scratch(bytes);
            observer.reserve(scratch_bytes as u64 + kept_bytes)?;

            let at = ListPosition {
                blank,
                depth: next.depth,
            };
            let list = next.lists.entry(blank).or_default();
            let packing = self.packing;
            let filled = self.scatter(&scattered, bytes)?;
            let (copied, at_once) = match listener {
                Some(_) => (
                    Keep::States,
                    LISTED_PER_THREAD * rayon::current_num_threads(),
                ),
                None => (keep, MAX_BUCKETS),
            };
            for first in (0..buckets).step_by(at_once) {
                let some = first..buckets.min(first + at_once);
                for piece in remove_duplicates(packing, &filled, known_count, some, at, copied)? {
                    next.states += piece.count as u64;
                    if let Some(listener) = &mut listener {
                        listener(&piece.states, at)?;
                    }
                    if keep == Keep::States && piece.count > 0 {
                        list.push(piece.states);
                    }
                }
            }
        }
        Ok(next)
    }

    /// The states of `layer` that may turn up again among the children on one cell.
    fn known_at<'l>(&self, layer: &'l Frontier<P>, blank: usize) -> Vec<Parents<'l, P>> {
        match self.metric {
            Metric::SingleTile => Vec::new(),
            Metric::MultiTile => Parents::staying(layer, blank),
        }
    }

    /// Shares the parents among tasks, and counts each task's children by bucket.
    fn count_children<'p>(
        &self,
        parents: &'p [Parents<'p, P>],
        buckets: usize,
    ) -> Vec<ChildBuckets<'p, P>> {
        let packing = self.packing;
        let tasks = buckets.min(TASKS_PER_THREAD * rayon::current_num_threads());
        let count = |parents| {
            let mut starts = vec![0; buckets + 1];
            Parents::each_child(packing, parents, |child| {
                starts[bucket_of::<P>(child, buckets) + 1] += 1
            });
            for bucket in 0..buckets {
                starts[bucket + 1] += starts[bucket];
            }
            ChildBuckets { parents, starts }
        };
        let per_task = parents.len().div_ceil(tasks).max(1);
        parents.par_chunks(per_task).map(count).collect()
    }

    /// Frees the scratch if it is smaller than `bytes`, and returns the size that it will have.
    fn reuse_scratch(&mut self, bytes: usize) -> usize {
        let size = |scratch: &BitArray| scratch.words::<u8>().len();
        self.scratch.take_if(|scratch| size(scratch) < bytes);
        self.scratch.as_ref().map_or(bytes, size)
    }

    /// Makes the children, which take `bytes`, and gives each tray's.
    fn scatter<'s>(
        &'s mut self,
        scattered: &'s [ChildBuckets<P>],
        bytes: usize,
    ) -> Result<Vec<FilledBuckets<'s, P>>, Stop> {
        let packing = self.packing;
        let scratch = match self.scratch.take() {
            Some(scratch) => scratch,
            None => BitArray::zeroed(bytes).map_err(|_| Stop::Memory)?,
        };
        let mut rest = self.scratch.insert(scratch).words_mut::<P::Item>();
        let cut = |child_buckets: &ChildBuckets<P>| {
            rest.split_off_mut(..child_buckets.children())
                .unwrap_or_default()
        };
        let rooms: Vec<&mut [P::Item]> = scattered.iter().map(cut).collect();
        let fill = |(children, child_buckets): (&'s mut [P::Item], &'s ChildBuckets<P>)| {
            child_buckets.scatter(packing, children);
            FilledBuckets {
                children,
                starts: &child_buckets.starts,
            }
        };
        Ok(rooms.into_par_iter().zip(scattered).map(fill).collect())
    }
}

fn buckets_for<P: Packing>(parents: &[Parents<P>]) -> usize {
    let states: usize = parents.iter().map(|parents| parents.items.len()).sum();
    (states / PARENTS_PER_BUCKET)
        .next_power_of_two()
        .min(MAX_BUCKETS)
}

/// The new states of each of some buckets. The first `known_count` hold states that are not new.
fn remove_duplicates<P: Packing>(
    packing: &P,
    scattered: &[FilledBuckets<P>],
    known_count: usize,
    buckets: Range<usize>,
    at: ListPosition,
    keep: Keep,
) -> Result<Vec<Piece<P>>, Stop> {
    let piece = |distinct: &mut Distinct<P>, bucket: usize| {
        let pieces = scattered.iter().map(|child_buckets| {
            &child_buckets.children[child_buckets.starts[bucket]..child_buckets.starts[bucket + 1]]
        });
        let known: usize = pieces.clone().take(known_count).map(<[_]>::len).sum();
        let found = &distinct.among(packing, pieces, at)[known..];
        let mut states = Vec::new();
        if keep == Keep::States {
            states
                .try_reserve_exact(found.len())
                .map_err(|_| Stop::Memory)?;
            states.extend_from_slice(found);
        }
        Ok(Piece {
            count: found.len(),
            states,
        })
    };
    buckets
        .into_par_iter()
        .map_init(Distinct::new, piece)
        .collect()
}

impl<P: Packing> ChildBuckets<'_, P> {
    fn buckets(&self) -> usize {
        self.starts.len() - 1
    }

    fn children(&self) -> usize {
        self.starts[self.buckets()]
    }

    /// Writes each child into its bucket's part of `room`.
    fn scatter(&self, packing: &P, room: &mut [P::Item]) {
        let buckets = self.buckets();
        let mut ends = self.starts.clone();
        Parents::each_child(packing, self.parents, |child| {
            let end = &mut ends[bucket_of::<P>(child, buckets)];
            room[*end] = child;
            *end += 1;
        });
    }
}
