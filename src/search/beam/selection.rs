//! Selects a beam's next layer: about the best of many keys, and no recent duplicates. The keys are
//! not sorted, so they keep their order.

/// The bins for each key that is to be kept, within limits that keep clearing them cheap.
const BINS_PER_KEY: usize = 2;
const MIN_BINS: usize = 128;
const MAX_BINS: usize = 8192;

pub(super) struct Selection {
    width: u32,
    histogram: Vec<u32>,
    picked: Vec<u32>,
}

impl Selection {
    /// The selection will pick `width` keys, and perhaps a leader.
    pub fn new(width: usize) -> Selection {
        let bins = (BINS_PER_KEY * width).next_power_of_two();
        Selection {
            width: width as u32,
            histogram: vec![0; bins.clamp(MIN_BINS, MAX_BINS)],
            picked: Vec::new(),
        }
    }

    /// The indices of the lowest keys and of any `leader`, ascending. Where keys share the last bin
    /// that has room, the first are taken.
    #[inline(always)]
    pub fn pick(&mut self, keys: &[i32], leader: Option<usize>) -> &[u32] {
        let mut least = i32::MAX;
        let mut most = i32::MIN;
        for &key in keys {
            least = least.min(key);
            most = most.max(key);
        }
        let range_bits = u32::BITS - most.abs_diff(least).leading_zeros();
        let coarseness = range_bits.saturating_sub(self.histogram.len().ilog2());
        let bin_of = |key: i32| (key.abs_diff(least) >> coarseness) as usize;
        self.histogram.fill(0);
        for &key in keys {
            self.histogram[bin_of(key)] += 1;
        }

        let mut last_bin = 0;
        let mut room = self.width;
        while let Some(&count) = self.histogram.get(last_bin)
            && count < room
        {
            room -= count;
            last_bin += 1;
        }

        // Which keys are good enough cannot be predicted, so they are listed without a branch.
        self.picked.resize(self.picked.len().max(keys.len()), 0);
        let picked = self.picked.as_mut_slice();
        let mut count = 0;
        for (index, &key) in keys.iter().enumerate() {
            let bin = bin_of(key);
            let takes_room = (bin == last_bin) & (room > 0);
            room -= u32::from(takes_room);
            picked[count] = index as u32;
            count += usize::from((bin < last_bin) | takes_room | (Some(index) == leader));
        }
        &picked[..count]
    }
}

/// The hashes of recent boards, by which a beam drops duplicates.
pub(super) struct RecentHashes {
    slots: Vec<u64>,
    /// Takes a hash to its slot.
    shift: u32,
}

impl RecentHashes {
    /// The slots for each node of a beam's width, and the fewest in all.
    pub const SLOTS_PER_NODE: usize = 8;
    const MIN_SLOTS: usize = 1 << 10;

    /// `max_slots` must be a power of two, or else more than any width needs.
    pub fn new(width: usize, max_slots: usize) -> RecentHashes {
        let wanted = (Self::SLOTS_PER_NODE * width).next_power_of_two();
        let count = wanted.clamp(Self::MIN_SLOTS, max_slots);
        RecentHashes {
            slots: vec![0; count],
            shift: u64::BITS - count.ilog2(),
        }
    }

    /// The slot of a hash, which holds that hash if its board was the last to be stored there.
    #[inline(always)]
    pub fn slot(&mut self, hash: u64) -> &mut u64 {
        &mut self.slots[(hash >> self.shift) as usize]
    }
}
