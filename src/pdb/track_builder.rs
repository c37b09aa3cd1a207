//! The breadth-first search that makes a table of the multi-tile metric.
//!
//! An entry is a track, and its distance is the crossings from there to the track of the goal's
//! row. Rows and columns take turns, so one bit is enough, as in the other metric. Besides the
//! table the search keeps a bit for each track that it has reached. Before each layer, all the
//! others of its axis are given the layer's bit, so reaching a track writes one bit and not two.

use super::{
    builder::{BuildNeeds, over_memory},
    header::{self, CHUNK, Header},
    one_bit::stored_bit,
    pattern::Pattern,
    table::Table,
};
use crate::{
    control::{Control, Event},
    error::Result,
    machine::{Kernel, prefetch},
    rank::{Axis, Labelling, Track, TrackIndex, members},
    store::{BitArray, checksum},
};
use rayon::prelude::*;
use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

const WORD_BITS: usize = u64::BITS as usize;
/// A thread takes the tracks of so many words at a time.
const WORDS_PER_TASK: usize = 1 << 12;
/// The bits of the tracks that cross about so many are fetched from memory together.
const TRACKS_AT_ONCE: usize = 64;

/// Makes the table of a pattern that has the goal's `labelling`. Runs on the current rayon pool.
pub(super) fn build(
    pattern: Pattern,
    labelling: Labelling,
    memory: u64,
    control: &Control,
) -> Result<Table> {
    let needed = BuildNeeds::of(pattern).in_memory();
    if needed > memory {
        return Err(over_memory(pattern, needed, memory));
    }
    let track_index = TrackIndex::new(pattern.size, labelling);
    let mut payload = BitArray::zeroed(header::payload_bytes(pattern))?;
    let mut reached = BitArray::zeroed(header::payload_bytes(pattern))?;
    let mut search = TrackSearch {
        track_index: &track_index,
        labellings: track_index.permutations.list(),
        stored: payload.words_mut(),
        reached: reached.shared_words(),
        histogram: vec![1],
        control,
    };
    let (line, _) = pattern.size.locate(pattern.blank as usize);
    search.reach(track_index.number(Axis::Row, Track { line, labelling }));
    search.run(&pattern.file_name())?;
    let header = Header {
        pattern,
        histogram: search.histogram,
        checksums: payload.words().par_chunks(CHUNK).map(checksum).collect(),
    };
    Ok(Table::of_tracks(header, payload, track_index))
}

/// A word that has the stored bit of a distance throughout.
fn stored_word(distance: usize) -> u64 {
    u64::MAX * u64::from(stored_bit(distance as u16))
}

struct TrackSearch<'a> {
    track_index: &'a TrackIndex,
    /// The permutations, in the order of their ranks.
    labellings: Vec<Labelling>,
    stored: &'a mut [u64],
    reached: &'a [AtomicU64],
    /// The tracks at each distance so far.
    histogram: Vec<u64>,
    control: &'a Control,
}

impl TrackSearch<'_> {
    fn run(&mut self, subject: &str) -> Result<()> {
        let all = self.track_index.count(Axis::Row) + self.track_index.count(Axis::Column);
        while let states @ 1.. = self.next_layer()? {
            self.histogram.push(states);
            self.control.send(Event::Layer {
                subject,
                depth: self.histogram.len() - 1,
                states,
                reached: self.histogram.iter().sum(),
                total: Some(all),
                is_recalled: false,
                time_left: None,
            });
        }
        Axis::BOTH
            .into_iter()
            .for_each(|axis| self.set_unreached(axis, 0));
        Ok(())
    }

    /// Reaches the next layer from whichever end has fewer tracks to try, and returns its size.
    fn next_layer(&mut self) -> Result<u64> {
        let depth = self.histogram.len();
        let axis = Axis::at(depth);
        self.set_unreached(axis, stored_word(depth));
        let backwards = || self.histogram.iter().rev();
        let unreached = self.track_index.count(axis) - backwards().skip(1).step_by(2).sum::<u64>();
        // The table cannot tell the last layer from every fourth before it.
        let sources: u64 = backwards().step_by(4).sum();
        let reached = |word: usize| self.reached[word].load(Relaxed);
        if sources < unreached {
            let is_source = |word| reached(word) & !(self.stored[word] ^ stored_word(depth - 1));
            self.sweep(axis.other(), is_source, |_, crossing| {
                let new = crossing.iter().filter(|&&number| self.reach(number));
                new.count() as u64
            })
        } else {
            self.sweep(
                axis,
                |word| !reached(word),
                |number, crossing| {
                    let or_reached = |any, &number: &usize| any | self.is_reached(number);
                    u64::from(crossing.iter().fold(false, or_reached) && self.reach(number))
                },
            )
        }
    }

    fn words(&self, axis: Axis) -> Range<usize> {
        let numbers = self.track_index.numbers(axis);
        numbers.start / WORD_BITS..numbers.end / WORD_BITS
    }

    /// Copies the bits of a `word` to the entries of an axis that have not been reached.
    fn set_unreached(&mut self, axis: Axis, word: u64) {
        let words = self.words(axis);
        let stored = self.stored[words.clone()].par_chunks_mut(WORDS_PER_TASK);
        let reached = self.reached[words].par_chunks(WORDS_PER_TASK);
        stored.zip(reached).for_each(|(stored, reached)| {
            for (stored, reached) in stored.iter_mut().zip(reached) {
                let reached = reached.load(Relaxed);
                *stored = (*stored & reached) | (word & !reached);
            }
        });
    }

    #[inline(always)]
    fn is_reached(&self, number: usize) -> bool {
        self.reached[number / WORD_BITS].load(Relaxed) >> (number % WORD_BITS) & 1 == 1
    }

    /// Marks a track, and says whether it is new.
    #[inline(always)]
    fn reach(&self, number: usize) -> bool {
        let bit = 1 << (number % WORD_BITS);
        !self.is_reached(number)
            && self.reached[number / WORD_BITS].fetch_or(bit, Relaxed) & bit == 0
    }

    /// Sums what `visit` makes of some tracks of an axis, which `chosen` gives for each word. It
    /// gets a track's number, and the numbers of all that cross it.
    fn sweep(
        &self,
        axis: Axis,
        chosen: impl Fn(usize) -> u64 + Sync,
        visit: impl Fn(usize, &[usize]) -> u64 + Sync,
    ) -> Result<u64> {
        let words = self.words(axis);
        let task = |first: usize| {
            self.control.check()?;
            let own = first..words.end.min(first + WORDS_PER_TASK);
            Ok(Kernel::best().run(
                #[inline(always)]
                || self.sweep_words(axis, own, &chosen, &visit),
            ))
        };
        let firsts = words.clone().into_par_iter().step_by(WORDS_PER_TASK);
        firsts.map(task).sum()
    }

    #[inline(always)]
    fn sweep_words(
        &self,
        axis: Axis,
        words: Range<usize>,
        chosen: impl Fn(usize) -> u64,
        visit: impl Fn(usize, &[usize]) -> u64,
    ) -> u64 {
        let track_index = self.track_index;
        let axis_index = track_index.axis_index(axis);
        let mut numbers = Vec::new();
        let mut crossing = Vec::new();
        let mut sum = 0;
        for word in words.clone() {
            let bits = chosen(word);
            if bits != 0 {
                let within_axis = word * WORD_BITS - track_index.numbers(axis).start;
                let line = within_axis / track_index.stride;
                let first_rank = within_axis % track_index.stride;
                for bit in members(bits).map(|bit| bit as usize) {
                    let Some(&labelling) = self.labellings.get(first_rank + bit) else {
                        break;
                    };
                    let crossings = axis_index.crossings(Track { line, labelling });
                    numbers.push(word * WORD_BITS + bit);
                    for along in 0..axis_index.length {
                        let number = track_index.number(axis.other(), crossings.at(along));
                        prefetch(self.reached, number / WORD_BITS);
                        crossing.push(number);
                    }
                }
            }
            if numbers.len() >= TRACKS_AT_ONCE || word + 1 == words.end {
                for (&number, crossing) in numbers.iter().zip(crossing.chunks(axis_index.length)) {
                    sum += visit(number, crossing);
                }
                numbers.clear();
                crossing.clear();
            }
        }
        sum
    }
}
