use super::count::DenseCount;
use crate::{
    control::{Control, Event},
    distances::{
        Distribution,
        communicator::SingleProcess,
        dense::storage::{
            files::{FileKind, ShardName},
            rank_state::Allocation,
        },
        options::{Listing, OnBoard},
        progress::{CountEnd, ProgressReporter},
    },
    error::{Detail, ErrorKind, Result},
    machine::Kernel,
    puzzle::{Board, Metric},
    store::{
        CheckpointTimer, Directory,
        simulated::{LOSSES, Loss, Simulated},
    },
    truth::{distances_in, distances_within, goal_with_home, last, layers, size},
};
use std::{collections::HashSet, ops::RangeInclusive, path::Path};

/// An arena that holds the layers of any board of these tests.
const ROOMY: u64 = 64 << 20;

/// A count with a checkpoint at every layer, if it has a folder.
fn count_of<'a>(
    goal: &'a Board,
    directory: Option<&'a Simulated>,
    arena: u64,
    control: &'a Control,
) -> DenseCount<'a> {
    DenseCount {
        goal: Box::leak(Box::new(goal.into())),
        metric: Metric::SingleTile,
        max_depth: usize::MAX,
        directory: directory.map(|directory| directory as &dyn Directory),
        allocation: Allocation {
            memory: arena,
            arena,
            workers: 2,
            shards_at_once: 2,
            is_disk_short: false,
        },
        checkpoint_ratio: CheckpointTimer::ALWAYS,
        kernel: Kernel::best(),
        exchange: &SingleProcess,
        control,
    }
}

fn run(count: &DenseCount, listing: Option<&mut Listing>) -> Result<Distribution> {
    count.run(
        listing,
        &ProgressReporter::new(count.control, String::new(), CountEnd::DenseDepth),
    )
}

/// A count's result, without the bytes that it moved.
fn search(
    goal: &Board,
    directory: Option<&Simulated>,
    arena: u64,
    change: impl FnOnce(&mut DenseCount),
) -> Result<Distribution> {
    let control = Control::new();
    let mut count = count_of(goal, directory, arena, &control);
    change(&mut count);
    let mut found = run(&count, None)?;
    found.bytes_read = 0;
    found.bytes_written = 0;
    Ok(found)
}

fn in_memory(goal: &Board) -> Distribution {
    search(goal, None, ROOMY, |_| {}).unwrap()
}

fn search_in(directory: &Simulated, goal: &Board, arena: u64) -> Result<Distribution> {
    search(goal, Some(directory), arena, |_| {})
}

/// The layers that a folder has files of.
fn depths_in(directory: &Simulated) -> HashSet<usize> {
    let names = directory.list().unwrap();
    let shards = names.iter().filter_map(|name| ShardName::parse(name));
    shards.map(|name| name.depth).collect()
}

#[test]
fn every_kernel_finds_the_same() {
    for goal in [
        goal_with_home(size("3x3"), 4),
        last("2x5"),
        goal_with_home(size("3x4"), 5),
    ] {
        let expected = in_memory(&goal);
        let half_of_all_orders: u64 = (3..=goal.size().cells() as u64).product();
        assert_eq!(expected.total(), half_of_all_orders);
        for kernel in Kernel::available() {
            let found = search(&goal, None, ROOMY, |count| count.kernel = kernel);
            assert_eq!(found.unwrap(), expected);
        }
    }
}

#[test]
fn less_memory_spills_more_and_finds_the_same() {
    let goal = last("2x5");
    let expected = in_memory(&goal);
    let control = Control::new();
    let written = |arena, is_disk_short| {
        let directory = Simulated::default();
        let mut count = count_of(&goal, Some(&directory), arena, &control);
        count.checkpoint_ratio = CheckpointTimer::NEVER;
        count.allocation.is_disk_short = is_disk_short;
        count.allocation.shards_at_once = 1;
        let found = run(&count, None).unwrap();
        assert_eq!(found.layers, expected.layers);
        assert_eq!(found.antipodes, expected.antipodes);
        assert_eq!(directory.list().unwrap(), ["manifest"]);
        found.bytes_written
    };
    let by_arena = [ROOMY, 150_000, 75_000, 0].map(|arena| written(arena, true));
    assert_eq!(by_arena[0], 0);
    assert!(
        by_arena.is_sorted_by(|less, more| less < more),
        "{by_arena:?}"
    );
    assert!(written(0, false) >= by_arena[3]);
}

/// The two widest layers of the 3x4 take 26 MB together, when packed.
#[test]
fn a_layer_gives_its_room_to_the_next_or_the_count_says_that_it_does_not_fit() {
    let goal = last("3x4");
    let one_shard_at_once = |count: &mut DenseCount| count.allocation.shards_at_once = 1;
    let found = search(&goal, None, 20 << 20, one_shard_at_once).unwrap();
    assert_eq!(found.radius(), Some(53));
    let error = search(&goal, None, 4 << 20, |_| {}).unwrap_err();
    assert!(matches!(
        error.detail(),
        Detail::LayerNeedsMemory {
            could_spill: true,
            ..
        }
    ));
}

/// Stops `first` at each of its writes in turn, and checks what `then` makes of the folder. Returns
/// the number of writes.
fn stop_at_every_write(
    prepared: impl Fn() -> Simulated,
    first: impl Fn(&Simulated) -> Result<Distribution>,
    then: impl Fn(&Simulated) -> Result<Distribution>,
    expected: &Distribution,
) -> usize {
    let mut writes = 0;
    loop {
        let stopped = prepared();
        stopped.fail_after(writes);
        if first(&stopped).is_ok() {
            return writes;
        }
        for loss in LOSSES {
            let directory = stopped.duplicate();
            directory.restart(loss);
            assert_eq!(
                &then(&directory).unwrap(),
                expected,
                "{loss:?} after {writes}"
            );
        }
        writes += 1;
    }
}

/// Room for a few chunks of the 2x3, so that a checkpoint adds to files that have spills.
const CRAMPED: u64 = 700;

#[test]
fn a_count_resumes_after_a_stop_at_every_write() {
    let goal = last("2x3");
    let first = |directory: &Simulated| search_in(directory, &goal, CRAMPED);
    let then = |directory: &Simulated| {
        search(&goal, Some(directory), ROOMY, |count| {
            count.checkpoint_ratio = CheckpointTimer::NEVER;
            count.allocation.workers = 1;
            count.allocation.shards_at_once = 1;
        })
    };
    let writes = stop_at_every_write(Simulated::default, first, then, &in_memory(&goal));
    assert!(writes > 200);
}

#[test]
fn a_stopped_count_resumes_with_more_memory_or_less() {
    let goal = last("2x3");
    let to_layer_4 = |directory: &Simulated, arena| {
        search(&goal, Some(directory), arena, |count| count.max_depth = 4)
    };
    for (arena_at_first, arena_then) in [(ROOMY, 0), (CRAMPED, ROOMY), (0, CRAMPED)] {
        let writes = stop_at_every_write(
            Simulated::default,
            |directory| to_layer_4(directory, arena_at_first),
            |directory| to_layer_4(directory, arena_then),
            &to_layer_4(&Simulated::default(), ROOMY).unwrap(),
        );
        assert!(writes > 20);
    }
}

fn folder_of_version_1() -> Simulated {
    let directory = Simulated::default();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/count");
    for entry in fixture.read_dir().unwrap().map(Result::unwrap) {
        let file = directory
            .create(entry.file_name().to_str().unwrap())
            .unwrap();
        file.write_at(0, &std::fs::read(entry.path()).unwrap())
            .unwrap();
        file.sync().unwrap();
    }
    directory.sync().unwrap();
    directory
}

#[test]
fn a_folder_of_version_1_survives_a_stop_at_every_write_of_its_upgrade() {
    let goal = last("2x4");
    let to_layer_14 =
        |directory: &Simulated| search(&goal, Some(directory), 0, |count| count.max_depth = 14);
    let expected = to_layer_14(&Simulated::default()).unwrap();
    let writes = stop_at_every_write(folder_of_version_1, to_layer_14, to_layer_14, &expected);
    assert!(writes > 20);

    let directory = folder_of_version_1();
    to_layer_14(&directory).unwrap();
    let names = directory.list().unwrap();
    let mut shards = names.iter().filter_map(|name| ShardName::parse(name));
    assert!(shards.all(|name| name.kind == FileKind::Count));
    assert_eq!(
        search_in(&directory, &goal, ROOMY).unwrap(),
        in_memory(&goal)
    );
}

/// A count that saves only because it is cancelled, which happens as layer `depth` is reported.
fn cancelled_at(goal: &Board, directory: &Simulated, depth: usize) -> Result<Distribution> {
    let stop = Control::new();
    let control = stop.clone().on_event(move |event| {
        if matches!(event, Event::Layer { depth: ended, .. } if *ended == depth) {
            stop.cancel();
        }
    });
    let mut count = count_of(goal, Some(directory), ROOMY, &control);
    count.checkpoint_ratio = CheckpointTimer::NEVER;
    run(&count, None)
}

#[test]
fn a_cancelled_count_saves_its_last_layer() {
    const LAST: usize = 12;
    let goal = last("3x3");
    let directory = Simulated::default();
    let error = cancelled_at(&goal, &directory, LAST).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert_eq!(depths_in(&directory), HashSet::from([LAST]));
    assert_eq!(search_in(&directory, &goal, 0).unwrap(), in_memory(&goal));
}

#[test]
fn a_count_that_is_cancelled_with_only_its_antipodes_left_finishes() {
    const RADIUS: usize = 31;
    let goal = last("3x3");
    let found = cancelled_at(&goal, &Simulated::default(), RADIUS - 1).unwrap();
    assert_eq!(found, in_memory(&goal));
}

fn counted_to(goal: &Board, depth: usize) -> Simulated {
    let directory = Simulated::default();
    search(goal, Some(&directory), ROOMY, |count| {
        count.max_depth = depth
    })
    .unwrap();
    directory
}

#[test]
fn a_damaged_or_foreign_folder_is_refused_and_left_alone() {
    let goal = last("2x4");
    let of_today = || counted_to(&goal, 20);
    for begun in [&of_today as &dyn Fn() -> Simulated, &folder_of_version_1] {
        for name in begun().list().unwrap() {
            let lost = begun();
            lost.remove(&name).unwrap();
            let damaged = begun();
            damaged.damage(&name);
            for directory in [lost, damaged] {
                let before = directory.list().unwrap();
                let error = search_in(&directory, &goal, ROOMY).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Damaged, "{name}");
                assert_eq!(directory.list().unwrap(), before);
            }
        }
    }

    let directory = of_today();
    let foreign = search_in(&directory, &goal_with_home(size("2x4"), 0), ROOMY);
    assert!(foreign.unwrap_err().to_string().contains("belongs to"));
    directory.restart(Loss::Everything);
    assert_eq!(
        search_in(&directory, &goal, ROOMY).unwrap().radius(),
        Some(36)
    );
}

fn listed(count: &DenseCount, depths: RangeInclusive<usize>) -> Vec<(usize, Board)> {
    let mut boards = Vec::new();
    let collect: OnBoard = &mut |depth, board| {
        boards.push((depth, board.clone()));
        Ok(())
    };
    run(count, Some(&mut Listing::new(count.goal, depths, collect))).unwrap();
    boards
}

#[test]
fn a_list_is_the_same_whatever_the_memory_and_wherever_the_folder_has_got_to() {
    const DEPTHS: RangeInclusive<usize> = 10..=12;
    let goal = last("2x4");
    let control = Control::new();
    let whole = in_memory(&goal);
    let expected = listed(&count_of(&goal, None, ROOMY, &control), DEPTHS);
    assert_eq!(
        expected.len() as u64,
        whole.layers[DEPTHS].iter().sum::<u64>()
    );
    for saved_depth in [0, 8, 9, 10, 12, 20, 99] {
        for arena in [0, ROOMY] {
            let directory = counted_to(&goal, saved_depth);
            let found = listed(&count_of(&goal, Some(&directory), arena, &control), DEPTHS);
            assert_eq!(found, expected, "from layer {saved_depth}");
            assert_eq!(directory.list().unwrap(), ["manifest"]);
            assert_eq!(search_in(&directory, &goal, arena).unwrap(), whole);
        }
    }
}

/// Empty frames take no room, so the first layers of the largest boards are quick.
#[test]
fn the_first_layers_of_fourteen_and_fifteen_cells_are_those_of_a_plain_search() {
    const LAST: usize = 7;
    let control = Control::new();
    for goal in [
        goal_with_home(size("2x7"), 3),
        goal_with_home(size("3x5"), 7),
    ] {
        let truth = distances_within(&goal, LAST);
        let directory = Simulated::default();
        let mut count = count_of(&goal, Some(&directory), 0, &control);
        count.max_depth = LAST;
        count.checkpoint_ratio = CheckpointTimer::NEVER;
        let found = listed(&count, 0..=LAST);
        assert_eq!(found.len(), truth.len());
        assert!(found.iter().all(|(depth, board)| truth[board] == *depth));
        assert_eq!(run(&count, None).unwrap().layers, layers(&truth));
    }
}

fn in_pushes(count: &mut DenseCount) {
    count.metric = Metric::MultiTile;
}

#[test]
fn every_kernel_finds_the_same_in_pushes() {
    for goal in [
        goal_with_home(size("2x5"), 6),
        goal_with_home(size("3x4"), 5),
    ] {
        let with = |kernel| {
            let found = search(&goal, None, ROOMY, |count| {
                in_pushes(count);
                count.kernel = kernel;
            });
            found.unwrap()
        };
        let found: Vec<Distribution> = Kernel::available().into_iter().map(with).collect();
        let truth = layers(&distances_in(Metric::MultiTile, &goal, 11));
        assert!(found[0].complete && found[0].layers.starts_with(&truth));
        assert!(found.iter().all(|other| *other == found[0]));
    }
}

#[test]
fn a_count_of_pushes_resumes_after_a_stop_at_every_write() {
    let goal = goal_with_home(size("2x2"), 1);
    let first = |directory: &Simulated| search(&goal, Some(directory), CRAMPED, in_pushes);
    let then = |directory: &Simulated| {
        search(&goal, Some(directory), ROOMY, |count| {
            in_pushes(count);
            count.checkpoint_ratio = CheckpointTimer::NEVER;
            count.allocation.workers = 1;
            count.allocation.shards_at_once = 1;
        })
    };
    let expected = search(&goal, None, ROOMY, in_pushes).unwrap();
    assert!(stop_at_every_write(Simulated::default, first, then, &expected) > 50);
}

/// Its states are not stored until they are listed, so a checkpoint may be without them.
#[test]
fn a_list_of_pushes_is_the_same_wherever_the_folder_has_got_to() {
    const DEPTHS: RangeInclusive<usize> = 6..=7;
    let goal = last("3x4");
    let truth = distances_in(Metric::MultiTile, &goal, *DEPTHS.end());
    let control = Control::new();
    for saved_depth in 3..=8 {
        let directory = Simulated::default();
        let mut count = count_of(&goal, Some(&directory), 0, &control);
        in_pushes(&mut count);
        count.max_depth = saved_depth;
        run(&count, None).unwrap();
        count.max_depth = *DEPTHS.end();
        let found = listed(&count, DEPTHS);
        assert_eq!(
            found.len() as u64,
            layers(&truth)[DEPTHS].iter().sum::<u64>()
        );
        assert!(found.iter().all(|(depth, board)| truth[board] == *depth));
    }
}

#[test]
fn the_first_pushes_of_fourteen_and_fifteen_cells_are_those_of_a_plain_search() {
    const LAST: usize = 6;
    let control = Control::new();
    for goal in [
        goal_with_home(size("2x7"), 1),
        goal_with_home(size("3x5"), 13),
    ] {
        let truth = distances_in(Metric::MultiTile, &goal, LAST);
        let mut count = count_of(&goal, None, 4 * ROOMY, &control);
        in_pushes(&mut count);
        count.max_depth = LAST;
        let found = listed(&count, 0..=LAST);
        assert_eq!(found.len(), truth.len());
        assert!(found.iter().all(|(depth, board)| truth[board] == *depth));
    }
}
