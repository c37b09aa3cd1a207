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

#[test]
fn memory_disk_and_every_kernel_agree() {
    for goal in [
        goal_with_home(size("3x3"), 4),
        last("2x5"),
        goal_with_home(size("3x4"), 5),
    ] {
        let expected = search(&goal, None, |_| {}).unwrap();
        assert_eq!(
            expected.total(),
            (3..=goal.size().cells() as u64).product::<u64>()
        );
        assert_eq!(
            search(&goal, Some(&Simulated::default()), |count| count.streams =
                Some(2))
            .unwrap(),
            expected
        );
        for kernel in Kernel::available() {
            assert_eq!(
                search(&goal, None, |count| count.kernel = kernel).unwrap(),
                expected
            );
        }
    }
}

#[test]
fn a_count_resumes_after_a_stop_at_every_write() {
    let goal = last("2x3");
    let expected = search(&goal, None, |_| {}).unwrap();
    for (loss, (first, then)) in LOSSES
        .into_iter()
        .flat_map(|loss| [(loss, (None, Some(1))), (loss, (Some(2), None))])
    {
        for writes in 0.. {
            let volume = Simulated::failing_after(writes);
            if search(&goal, Some(&volume), |count| count.streams = first).is_ok() {
                assert!(writes > 200);
                break;
            }
            volume.restart(loss);
            assert_eq!(
                search(&goal, Some(&volume), |count| count.streams = then).unwrap(),
                expected,
                "{loss:?} after {writes}"
            );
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
        for is_lost in [false, true] {
            let volume = begun();
            if is_lost {
                volume.remove(&name).unwrap()
            } else {
                volume.damage(&name)
            }
            let before = volume.list().unwrap();
            assert_eq!(
                search(&goal, Some(&volume), |_| {}).unwrap_err().kind(),
                ErrorKind::Damaged,
                "{name}"
            );
            assert_eq!(volume.list().unwrap(), before);
        }
    }
    let volume = begun();
    assert!(
        search(&goal_with_home(size("3x3"), 0), Some(&volume), |_| {})
            .unwrap_err()
            .to_string()
            .contains("belongs to")
    );
    volume.restart(Loss::Everything);
    assert_eq!(
        search(&goal, Some(&volume), |_| {}).unwrap().radius(),
        Some(31)
    );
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

/// Ranks a position from its definition: its frame, its word there, and its lane.
fn rank(geometry: &Geometry, position: &Position, depth: usize) -> (usize, usize, usize) {
    let tiles = position
        .tiles
        .iter()
        .map(|&tile| usize::from(tile))
        .filter(|&tile| tile != position.home);
    let tiles: Vec<usize> = tiles
        .map(|tile| tile - usize::from(tile > position.home))
        .collect();
    let place = |tile: usize| tiles.iter().position(|&other| other == tile);
    let lane = (0..geometry.lane_bits)
        .map(|pair| usize::from(place(2 * pair + 1) < place(2 * pair)) << pair)
        .sum();
    let word = geometry
        .supply
        .rank(&tiles.iter().map(|&tile| tile as u8 / 2).collect::<Vec<_>>());
    let group = geometry
        .groups()
        .partition_point(|group| group.first_word <= word)
        - 1;
    let slot = geometry.colours[depth % 2]
        .iter()
        .position(|arrivals| arrivals.cell == position.blank)
        .unwrap();
    (
        group * geometry.slots(depth) + slot,
        word - geometry.groups()[group].first_word,
        lane,
    )
}

/// Makes part of one shard from sparse noise, and checks states of it by moving them one at a time.
fn a_shard_agrees_with_single_moves<W: Word>(board: &str) {
    let geometry = Geometry::new(&goal_with_home(size(board), 1));
    let noise = |frame: usize, word: usize| {
        let bits = mix(((frame as u64) << u32::BITS) | word as u64);
        W::truncate(bits & mix(bits))
    };
    let shard = geometry.shards.len() * 2 / 3;
    let most_slots = geometry.slots(0).max(geometry.slots(1));
    let fills = vec![Fill::Partial; geometry.group_count() * most_slots];
    for (kernel, depth) in Kernel::available()
        .into_iter()
        .flat_map(|kernel| [(kernel, 1), (kernel, 2)])
    {
        let crossing = geometry.crossing_frames(shard, depth);
        let made = RefCell::new(HashMap::new());
        let words = |frame: usize| -> &[W] {
            let (owner, words) = geometry.locate(frame, depth - 1);
            assert!(owner == shard || crossing.contains(&frame));
            made.borrow_mut().entry(frame).or_insert_with(|| {
                &*Vec::leak((0..words.len()).map(|word| noise(frame, word)).collect())
            })
        };
        let groups = &geometry.shards[shard].groups;
        let middle = groups.start + groups.len() / 2;
        let mut checked = 0;
        let check = |frame: usize, made: &[W]| {
            for word in (0..made.len()).step_by(7) {
                let lane = word % W::BITS as usize;
                let mut position = geometry.position(depth, frame, word, lane);
                assert!(
                    position.is_solvable()
                        && rank(&geometry, &position, depth) == (frame, word, lane)
                );
                let is_reached =
                    position
                        .size
                        .neighbours(position.blank)
                        .fold(0, |reached, (way, _)| {
                            position.slide(way);
                            let (frame, word, lane) = rank(&geometry, &position, depth - 1);
                            position.slide(way.opposite());
                            reached | noise(frame, word).into() >> lane & 1
                        });
                assert_eq!(
                    made[word].into() >> lane & 1,
                    is_reached,
                    "{board} {kernel:?}"
                );
                checked += 1;
            }
            Ok(())
        };
        let sources = Sources {
            depth: depth - 1,
            fills: &fills,
            words,
        };
        let mut new_fills = vec![Fill::Empty; 3 * geometry.slots(depth)];
        Mover::new(&geometry, kernel)
            .advance(middle..middle + 3, &sources, &mut new_fills, check)
            .unwrap();
        assert!(checked > 1000);
    }
}

#[test]
fn the_kernels_of_fourteen_to_sixteen_cells_agree_with_single_moves() {
    a_shard_agrees_with_single_moves::<u32>("7x2");
    ["5x3", "4x4", "8x2"]
        .into_iter()
        .for_each(a_shard_agrees_with_single_moves::<u64>);
}

/// The numbers of shards and of groups, and a checksum of all that a checkpoint's files depend on:
/// each shard's frames, each frame's words, and the states that a sample of bits stand for.
fn fingerprint(board: &str) -> (usize, usize, u64) {
    /// A prime, so that the sample falls on every slot and lane.
    const SAMPLE_STEP: usize = 1009;
    let geometry = Geometry::new(&last(board));
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let mut add = |number: usize| hasher.update(&(number as u64).to_le_bytes());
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
        hasher.digest(),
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
