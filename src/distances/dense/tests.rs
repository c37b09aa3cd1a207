use super::{
    count::DenseCount,
    fill::Fill,
    geometry::Geometry,
    mover::{Mover, Sources},
};
use crate::{
    control::Control,
    distances::{Distribution, exchange::Alone},
    error::{ErrorKind, Result},
    machine::{Kernel, Pool},
    puzzle::{Board, Position, mix},
    rank::Word,
    store::{
        Cadence, Volume,
        simulated::{LOSSES, Loss, Simulated},
    },
    truth::{distances_within, goal_with_home, last, layers, size},
};
use std::{cell::RefCell, collections::HashMap};

fn search(
    goal: &Board,
    volume: Option<&dyn Volume>,
    change: impl FnOnce(&mut DenseCount),
) -> Result<Distribution> {
    let mut count = DenseCount {
        goal,
        max_depth: None,
        volume,
        streams: None,
        checkpoint_ratio: Cadence::ALWAYS,
        halo_bytes: 0,
        kernel: Kernel::best(),
        pool: &Pool::new(2)?,
        exchange: &Alone,
        control: &Control::new(),
    };
    change(&mut count);
    let found = count.run(&|_| {})?;
    Ok(Distribution {
        bytes_moved: (0, 0),
        ..found
    })
}

/// Works through files, on so many `streams`, or else in memory with checkpoints.
fn search_in(volume: &Simulated, goal: &Board, streams: Option<usize>) -> Result<Distribution> {
    search(goal, Some(volume), |count| count.streams = streams)
}

#[test]
fn memory_disk_and_every_kernel_agree() {
    for goal in [
        goal_with_home(size("3x3"), 4),
        last("2x5"),
        goal_with_home(size("3x4"), 5),
    ] {
        let expected = search(&goal, None, |_| {}).unwrap();
        let half_of_all_orders: u64 = (3..=goal.size().cells() as u64).product();
        assert_eq!(expected.total(), half_of_all_orders);
        let through_files = search_in(&Simulated::default(), &goal, Some(2));
        assert_eq!(through_files.unwrap(), expected);
        for kernel in Kernel::available() {
            let found = search(&goal, None, |count| count.kernel = kernel);
            assert_eq!(found.unwrap(), expected);
        }
    }
}

#[test]
fn a_count_resumes_after_a_stop_at_every_write() {
    let goal = last("2x3");
    let expected = search(&goal, None, |_| {}).unwrap();
    for loss in LOSSES {
        for (streams_at_first, streams_then) in [(None, Some(1)), (Some(2), None)] {
            for writes in 0.. {
                let volume = Simulated::failing_after(writes);
                if search_in(&volume, &goal, streams_at_first).is_ok() {
                    assert!(writes > 200);
                    break;
                }
                volume.restart(loss);
                let resumed = search_in(&volume, &goal, streams_then);
                assert_eq!(resumed.unwrap(), expected, "{loss:?} after {writes}");
            }
        }
    }
}

#[test]
fn a_damaged_or_foreign_folder_is_refused_and_left_alone() {
    let goal = last("3x3");
    let begun = || {
        let volume = Simulated::default();
        search(&goal, Some(&volume), |count| count.max_depth = Some(20)).unwrap();
        volume
    };
    for name in begun().list().unwrap() {
        let lost = begun();
        lost.remove(&name).unwrap();
        let damaged = begun();
        damaged.damage(&name);
        for volume in [lost, damaged] {
            let before = volume.list().unwrap();
            let error = search_in(&volume, &goal, None).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Damaged, "{name}");
            assert_eq!(volume.list().unwrap(), before);
        }
    }

    let volume = begun();
    let foreign = search_in(&volume, &goal_with_home(size("3x3"), 0), None);
    assert!(foreign.unwrap_err().to_string().contains("belongs to"));
    volume.restart(Loss::Everything);
    assert_eq!(search_in(&volume, &goal, None).unwrap().radius(), Some(31));
}

/// Empty shards take no room, so the first layers of the largest boards run through files here.
#[test]
fn the_first_layers_of_fifteen_cells_stream_through_files() {
    let goal = last("3x5");
    let found = search(&goal, Some(&Simulated::default()), |count| {
        count.streams = Some(2);
        count.max_depth = Some(3);
    })
    .unwrap();
    assert_eq!(found.layers, layers(&distances_within(&goal, 3)));
}

/// Where a state's bit is.
#[derive(Debug, PartialEq, Eq)]
struct Address {
    frame: usize,
    word: usize,
    lane: usize,
}

/// Ranks a position from the definition.
fn address_of(geometry: &Geometry, position: &Position, depth: usize) -> Address {
    let homes = position.tiles.iter().map(|&tile| usize::from(tile));
    let order: Vec<usize> = homes
        .filter(|&home| home != position.home)
        .map(|home| home - usize::from(home > position.home))
        .collect();
    let place = |tile: usize| order.iter().position(|&other| other == tile);
    let lane_bit = |pair| usize::from(place(2 * pair + 1) < place(2 * pair)) << pair;
    let sequence: Vec<u8> = order.iter().map(|&tile| tile as u8 / 2).collect();
    let rank = geometry.supply.rank(&sequence);

    let groups = geometry.groups();
    let group = groups.partition_point(|group| group.first_word <= rank) - 1;
    let mut slots = geometry.colours[depth % 2].iter();
    let slot = slots.position(|arrivals| arrivals.cell == position.blank);
    Address {
        frame: group * geometry.slots(depth) + slot.unwrap(),
        word: rank - groups[group].first_word,
        lane: (0..geometry.lane_bits).map(lane_bit).sum(),
    }
}

/// A word of a made-up layer, with a quarter of its bits set.
fn noise<W: Word>(frame: usize, word: usize) -> W {
    let bits = mix(((frame as u64) << u32::BITS) | word as u64);
    W::truncate(bits & mix(bits))
}

fn has_lane(word: impl Word, lane: usize) -> bool {
    (word.into() >> lane) & 1 == 1
}

/// Whether a state at `depth` has a neighbour in the made-up layer before it.
fn is_next_to_noise<W: Word>(geometry: &Geometry, address: &Address, depth: usize) -> bool {
    let position = geometry.position(depth, address.frame, address.word, address.lane);
    assert!(position.is_solvable());
    assert_eq!(&address_of(geometry, &position, depth), address);
    position.size.neighbours(position.blank).any(|(way, _)| {
        let mut neighbour = position.clone();
        neighbour.slide(way);
        let Address { frame, word, lane } = address_of(geometry, &neighbour, depth - 1);
        has_lane(noise::<W>(frame, word), lane)
    })
}

/// Makes a few groups of one shard from noise, and checks a sample of their states one at a time.
fn check_groups<W: Word>(geometry: &Geometry, kernel: Kernel, depth: usize) {
    const GROUPS: usize = 3;
    const SAMPLE_STEP: usize = 7;

    let shard = geometry.shards.len() * 2 / 3;
    let crossing = geometry.crossing_frames(shard, depth);
    let frames = RefCell::new(HashMap::new());
    let words = |frame: usize| -> &[W] {
        let (owner, words) = geometry.locate(frame, depth - 1);
        assert!(owner == shard || crossing.contains(&frame));
        let make = || &*Vec::leak((0..words.len()).map(|word| noise(frame, word)).collect());
        frames.borrow_mut().entry(frame).or_insert_with(make)
    };
    let sources = Sources {
        depth: depth - 1,
        fills: &vec![Fill::Partial; geometry.group_count() * geometry.slots(depth - 1)],
        words,
    };

    let mut checked = 0;
    let check = |frame: usize, made: &[W]| {
        for word in (0..made.len()).step_by(SAMPLE_STEP) {
            let lane = word % W::BITS as usize;
            let expected = is_next_to_noise::<W>(geometry, &Address { frame, word, lane }, depth);
            assert_eq!(has_lane(made[word], lane), expected, "{kernel:?}");
            checked += 1;
        }
        Ok(())
    };
    let groups = &geometry.shards[shard].groups;
    let middle = groups.start.midpoint(groups.end);
    let mut fills = vec![Fill::Empty; GROUPS * geometry.slots(depth)];
    Mover::new(geometry, kernel)
        .advance(middle..middle + GROUPS, &sources, &mut fills, check)
        .unwrap();
    assert!(checked > 1000);
}

fn check_kernels<W: Word>(board: &str) {
    let geometry = Geometry::new(&goal_with_home(size(board), 1));
    for kernel in Kernel::available() {
        for depth in [1, 2] {
            check_groups::<W>(&geometry, kernel, depth);
        }
    }
}

#[test]
fn the_kernels_of_fourteen_to_sixteen_cells_agree_with_single_moves() {
    check_kernels::<u32>("7x2");
    for board in ["5x3", "4x4", "8x2"] {
        check_kernels::<u64>(board);
    }
}

/// The numbers of shards and of groups, and a checksum of all that a checkpoint's files depend on:
/// each shard's frames, each frame's words, and the states that a sample of bits stand for.
fn fingerprint(board: &str) -> (usize, usize, u64) {
    /// A prime, so that the sample falls on every slot and lane.
    const SAMPLE_STEP: usize = 1009;
    let geometry = Geometry::new(&last(board));
    let mut bytes = Vec::new();
    let mut add = |number: usize| bytes.extend((number as u64).to_le_bytes());
    for depth in 0..2 {
        for shard in 0..geometry.shards.len() {
            let frames = geometry.frames(shard, depth);
            add(frames.len());
            for frame in frames {
                let (_, words) = geometry.locate(frame, depth);
                add(words.end);
                if frame % SAMPLE_STEP == 0 {
                    let lane = frame % (1 << geometry.lane_bits);
                    let state = geometry.position(depth, frame, frame % words.len(), lane);
                    state.tiles.iter().for_each(|&tile| add(tile.into()));
                }
            }
        }
    }
    (
        geometry.shards.len(),
        geometry.group_count(),
        crate::store::checksum(&bytes),
    )
}

/// Version 1 of the manifest does not record the geometry, so it may never change.
#[test]
fn the_large_boards_are_cut_up_as_in_version_1_checkpoints() {
    assert_eq!(fingerprint("2x7"), (48, 11_970, 0xd724_85c9_050e_f2e1));
    assert_eq!(fingerprint("3x5"), (336, 83_790, 0x3460_cb7b_af13_095f));
    assert_eq!(
        fingerprint("4x4"),
        (25_200, 6_055_560, 0x2f4c_4fa6_e543_e543)
    );
}
