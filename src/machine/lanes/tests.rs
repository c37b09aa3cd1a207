//! Every kernel's operations against the portable ones, and those against single numbers.

use super::*;
use proptest::prelude::*;

type Vector = [u32; LANES];

#[derive(Clone, Copy)]
struct Operands {
    one: Vector,
    other: Vector,
    table: ByteTable,
}

/// The result of each operation.
impl LaneWork for Operands {
    type Output = Vec<Vector>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<Vector> {
        let one = L::load(&self.one);
        let other = L::load(&self.other);
        let counts = (other & L::splat(0x8000_013f)) - L::splat(8);
        let mask = (one >> 1).exceeds(other >> 1);
        let results = [
            one + other,
            one - other,
            one & other,
            one | other,
            one ^ other,
            one << 7,
            one.shift_left(counts),
            one.shift_right(counts),
            one.count_ones(),
            (one >> 31).equals(other >> 31),
            mask.select(one, other),
            L::splat(mask.lane_set().into()),
            one.permute(other),
            (other & L::splat(0x1f1f_1f1f)).look_up(&self.table),
        ];
        let mut stored = vec![[0; LANES]; results.len()];
        for (result, values) in results.into_iter().zip(&mut stored) {
            result.store(values);
        }
        stored
    }
}

proptest! {
    #![proptest_config(crate::truth::seeded(500))]

    #[test]
    fn every_kernel_agrees_with_the_portable_one(one: Vector, other: Vector, table: ByteTable) {
        let operands = Operands { one, other, table };
        let expected = operands.run::<portable::Portable>();
        for kernel in Kernel::available() {
            prop_assert_eq!(&kernel.run_on_lanes(operands), &expected, "{:?}", kernel);
        }
    }
}

#[test]
fn a_packing_lists_the_kept_lanes_in_order() {
    for kept in 0..=LaneSet::MAX {
        let lanes = (0..LANES as u32).filter(|lane| (kept >> lane) & 1 == 1);
        let expected: Vec<u32> = lanes.collect();
        assert!(PACKINGS.0[usize::from(kept)].starts_with(&expected));
    }
}
