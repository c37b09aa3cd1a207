//! Every kernel's operations, against the same on single numbers.

use super::*;
use proptest::prelude::*;

type Vector = [u32; MAX_LANES];

/// These make counts to shift by of which some are in range, some a little above, and some huge.
const COUNT_BITS: u32 = 0x8000_013f;
const COUNT_OFFSET: u32 = 8;
const BYTE_INDICES: u32 = 0x1f1f_1f1f;

#[derive(Clone, Copy)]
struct Operands {
    one: Vector,
    other: Vector,
    bytes: ByteTable,
    set: LaneSet,
}

fn numbers<L: Lanes>(vector: L) -> Vec<u32> {
    let mut numbers = vec![0; L::COUNT];
    vector.store(&mut numbers);
    numbers
}

fn mask(is_set: bool) -> u32 {
    if is_set { u32::MAX } else { 0 }
}

impl Operands {
    fn check_lane_by_lane<L: Lanes>(&self) {
        let check = |name: &str, found: L, of_lane: &dyn Fn(u32, u32) -> u32| {
            let lanes = (0..L::COUNT).map(|lane| of_lane(self.one[lane], self.other[lane]));
            assert_eq!(numbers(found), Vec::from_iter(lanes), "{name}");
        };
        let one = L::load(&self.one);
        let other = L::load(&self.other);
        check("+", one + other, &u32::wrapping_add);
        check("-", one - other, &u32::wrapping_sub);
        check("*", one * other, &u32::wrapping_mul);
        check("&", one & other, &|a, b| a & b);
        check("|", one | other, &|a, b| a | b);
        check("^", one ^ other, &|a, b| a ^ b);
        check("<<", one << 7, &|a, _| a << 7);
        check(">>", one >> 7, &|a, _| a >> 7);
        check("count_ones", one.count_ones(), &|a, _| a.count_ones());

        let counts = (other & L::splat(COUNT_BITS)) - L::splat(COUNT_OFFSET);
        let count = |b: u32| (b & COUNT_BITS).wrapping_sub(COUNT_OFFSET);
        check("shift_left", one.shift_left(counts), &|a, b| {
            a.unbounded_shl(count(b))
        });
        check("shift_right", one.shift_right(counts), &|a, b| {
            a.unbounded_shr(count(b))
        });

        let equal = (one >> 31).equals(other >> 31);
        check("equals", equal, &|a, b| mask(a >> 31 == b >> 31));
        let greater = (one >> 1).exceeds(other >> 1);
        check("exceeds", greater, &|a, b| mask(a >> 1 > b >> 1));
        check("select", greater.select(one, other), &|a, b| {
            if a >> 1 > b >> 1 { a } else { b }
        });

        check("permute", one.permute(other), &|_, b| {
            self.one[b as usize % L::COUNT]
        });
        let byte = |index: u8| self.bytes[usize::from(index)];
        let bytes = |a: u32, _| u32::from_le_bytes((a & BYTE_INDICES).to_le_bytes().map(byte));
        check(
            "look_up",
            (one & L::splat(BYTE_INDICES)).look_up(&self.bytes),
            &bytes,
        );
    }

    fn check_sets<L: Lanes>(&self) {
        let set = self.set & L::first(L::COUNT);
        let has = |lane: &usize| (set >> lane) & 1 == 1;
        let expected_mask = (0..L::COUNT).map(|lane| mask(has(&lane)));
        assert_eq!(numbers(L::mask(set)), Vec::from_iter(expected_mask));
        assert_eq!(L::mask(set).lane_set(), set);

        let one = L::load(&self.one);
        let kept = (0..L::COUNT).filter(has).map(|lane| self.one[lane]);
        let packed = one.permute(L::packing(set));
        assert!(numbers(packed).starts_with(&Vec::from_iter(kept)));
        let unpacked = packed.permute(L::unpacking(set));
        assert_eq!(
            numbers(unpacked & L::mask(set)),
            numbers(one & L::mask(set))
        );
    }
}

impl LaneWork for Operands {
    type Output = ();

    fn run<L: Lanes>(self) {
        self.check_lane_by_lane::<L>();
        self.check_sets::<L>();
    }
}

proptest! {
    #![proptest_config(crate::truth::seeded(500))]

    #[test]
    fn every_kernel_agrees_with_single_numbers(
        one: Vector,
        other: Vector,
        bytes: ByteTable,
        set: LaneSet,
    ) {
        for kernel in Kernel::available() {
            kernel.run_on_lanes(Operands { one, other, bytes, set });
        }
    }
}
