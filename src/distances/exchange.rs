//! What a count needs of the other processes that share it.

/// The ranks of a job. Every rank makes the same calls in the same order, from the thread that
/// started the count.
pub(crate) trait Exchange {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn ranks(&self) -> usize;

    /// Replaces each value by its sum over all ranks. No rank returns before all have called.
    fn sum(&self, values: &mut [u64]);

    /// Sends `out` to rank `to` while filling `into` from rank `from`.
    fn swap(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]);

    /// Whether this is the rank that does what only one may, such as writing the manifest.
    fn leads(&self) -> bool {
        self.rank() == 0
    }

    /// The sum of one value over all ranks.
    fn total(&self, value: u64) -> u64 {
        let mut values = [value];
        self.sum(&mut values);
        values[0]
    }

    /// Whether the condition holds on any rank.
    fn any(&self, condition: bool) -> bool {
        self.total(condition.into()) > 0
    }

    /// Waits for all ranks to get here.
    fn barrier(&self) {
        self.total(0);
    }

    /// Every rank's values, one rank after another.
    fn gather(&self, values: &[u64]) -> Vec<u64> {
        let mut counts = vec![0; self.ranks()];
        counts[self.rank()] = values.len() as u64;
        self.sum(&mut counts);
        let before: u64 = counts[..self.rank()].iter().sum();
        let total: u64 = counts.iter().sum();
        let mut all = vec![0; total as usize];
        all[before as usize..][..values.len()].copy_from_slice(values);
        self.sum(&mut all);
        all
    }
}

/// A job of one process.
pub(super) struct Alone;

impl Exchange for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn ranks(&self) -> usize {
        1
    }

    fn sum(&self, _: &mut [u64]) {}

    fn swap(&self, _: usize, out: &[u8], _: usize, into: &mut [u8]) {
        into.copy_from_slice(out);
    }
}
