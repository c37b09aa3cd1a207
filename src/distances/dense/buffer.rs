//! Room for packed frames, which is used over and over.

/// As a `Vec`, but what it grows into is not cleared again each time.
#[derive(Default)]
pub(super) struct UnitBuffer {
    units: Vec<u32>,
    length: usize,
}

impl UnitBuffer {
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn units(&self) -> &[u32] {
        &self.units[..self.length]
    }

    /// So many units after the end, with whatever they last held.
    #[inline(always)]
    pub fn room(&mut self, count: usize) -> &mut [u32] {
        let end = self.length + count;
        if self.units.len() < end {
            self.units.resize(end, 0);
        }
        &mut self.units[self.length..end]
    }

    /// Takes in so many units of the last [`room`](Self::room).
    #[inline(always)]
    pub fn grow(&mut self, count: usize) {
        self.length += count;
    }

    /// Grows by so many units, and returns them to be written.
    pub fn extend(&mut self, count: usize) -> &mut [u32] {
        let start = self.length;
        self.room(count);
        self.grow(count);
        &mut self.units[start..self.length]
    }
}
