//! The messages between a count and the other processes that share it.

const LEADER: usize = 0;

/// The ranks of a job. Every rank makes the same calls in the same order, from the thread that
/// started the count.
pub(crate) trait Communicator {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn ranks(&self) -> usize;

    /// Replaces each value by its sum over all ranks. No rank returns before all have called.
    fn sum(&self, values: &mut [u64]);

    /// Sends `out` to rank `to` while filling `into` from rank `from`. An empty side is no
    /// message at all.
    fn swap(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]);

    /// Whether this is the rank that does what only one may, such as writing the manifest.
    fn leads(&self) -> bool {
        self.rank() == LEADER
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

    /// The leader's values, on every rank.
    fn broadcast(&self, values: &[u64]) -> Vec<u64> {
        let own = if self.leads() { values } else { &[] };
        let mut shared = own.to_vec();
        shared.resize(self.total(own.len() as u64) as usize, 0);
        self.sum(&mut shared);
        shared
    }

    /// Sends values to the leader, which must [`receive_from`](Self::receive_from) this rank. No
    /// other rank takes part.
    fn send_to_leader(&self, values: &[u64]) {
        let count = values.len() as u64;
        self.swap(LEADER, &count.to_le_bytes(), LEADER, &mut []);
        self.swap(LEADER, bytemuck::cast_slice(values), LEADER, &mut []);
    }

    fn receive_from(&self, rank: usize) -> Vec<u64> {
        let mut count = [0; size_of::<u64>()];
        self.swap(rank, &[], rank, &mut count);
        let mut values = vec![0; u64::from_le_bytes(count) as usize];
        self.swap(rank, &[], rank, bytemuck::cast_slice_mut(&mut values));
        values
    }
}

/// A job of one process.
pub(super) struct SingleProcess;

impl Communicator for SingleProcess {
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
