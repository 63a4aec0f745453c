//! Random graphs with cycles, and games that break the rules.

use hindsolve_engine::StatsOptions;
use hindsolve_games::{Value, Verdict, check_index};
use hindsolve_storage::ErrorKind;

use crate::maze::{Maze, Room};
use crate::naive::assert_matches_fixed_point;
use crate::{Solved, with_threads};

#[test]
fn random_graphs_agree_with_a_fixed_point() {
    for seed in 0..60 {
        let maze = Maze::random(seed, 1 + seed as usize % 7, 1 + (seed as usize * 37) % 400);
        check_index(&maze, 10_000, seed).unwrap();
        assert_matches_fixed_point(&Solved::with(maze, &with_threads(1 + seed as usize % 3)).unwrap());
    }
    // Large enough for several segments, and for threads to meet inside a layer.
    let large = Solved::new(Maze::random(7, 5, 30_000));
    assert_eq!(large.table.segments_total(), Some(3));
    assert_matches_fixed_point(&large);
}

fn corridor(length: usize, layer: impl Fn(usize) -> u64) -> Maze {
    let room = |number: usize| {
        let outcome = (number == length).then_some(Value::Loss);
        Room { layer: layer(number), rank: Some(0), outcome, doors: vec![length.min(number + 1)], unmoves: Vec::new() }
    };
    let mut rooms: Vec<Room> = (0..=length).map(room).collect();
    rooms[length].doors.clear();
    Maze::of(rooms)
}

#[test]
fn long_games_keep_their_distances_in_few_files() {
    let solved = Solved::new(corridor(70_001, |room| room as u64 / 100));
    assert_eq!(solved.table.segments_total(), Some(2));
    for room in 0..=70_001_u32 {
        let value = if room % 2 == 0 { Value::Win } else { Value::Loss };
        assert_eq!(solved.table.probe(&(2 * room as usize)).unwrap(), Verdict::new(value, Some(70_001 - room)));
    }
}

#[test]
fn a_position_may_have_thousands_of_moves_inside_its_layer() {
    let mut rooms = corridor(5000, |_| 0).rooms;
    rooms.iter_mut().for_each(|room| room.unmoves.clear());
    rooms[0].doors = (1..5000).step_by(2).chain((1..5000).step_by(2)).collect();
    assert_eq!(Solved::new(Maze::of(rooms)).verdict("0"), Verdict::new(Value::Loss, Some(5000)));
}

#[test]
fn every_broken_rule_is_named() {
    type Break = fn(&mut Maze);
    // Rooms 0 to 3 are layer 0, rooms 4 to 7 layer 1, and room 8 ends the game.
    let cases: [(Break, &str); 12] = [
        (|maze| maze.rooms[2].unmoves.clear(), "unmoves leaves out the move from \"2\" to \"4\""),
        (|maze| maze.rooms[2].unmoves.push(3), "has no move to it"),
        (|maze| maze.rooms[4].unmoves.push(3), "has no move to it"),
        (|maze| maze.rooms[5].doors.push(0), "shallower layer"),
        (|maze| maze.rooms[3].doors.clear(), "no outcome and no moves"),
        (|maze| maze.rooms[5].rank = Some(9), "gives that layer 4 ranks"),
        (|maze| maze.rooms[5].rank = Some(1 << 32 | 1), "gives that layer 4 ranks"),
        (|maze| maze.ranked[1][0] = None, "unrank declines"),
        (|maze| maze.ranked[1][2] = None, "unrank declines"),
        (|maze| (maze.ranked[1][0], maze.rooms[4].rank) = (None, Some(1)), "another position"),
        (|maze| (maze.ranked[1][2], maze.rooms[6].rank) = (None, None), "stays inside a layer"),
        (
            |maze| [4, 5].into_iter().for_each(|room| (maze.ranked[1][room - 4], maze.rooms[room].rank) = (None, None)),
            "two unfinished positions that rank declines",
        ),
    ];
    for (break_rule, cause) in cases {
        let mut maze = corridor(8, |room| room as u64 / 4);
        break_rule(&mut maze);
        assert!(check_index(&maze, 100, 0).is_err(), "{cause}");
        let error = Solved::with(maze, &with_threads(2)).err().expect(cause);
        assert!(error.kind() == ErrorKind::BrokenRule && error.to_string().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn one_wrong_unmove_anywhere_stops_the_solve() {
    for seed in 0..40 {
        let (mut maze, mut random) = (Maze::random(seed, 1, 300), fastrand::Rng::with_seed(seed));
        let room = std::iter::repeat_with(|| random.usize(..300)).find(|&r| !maze.rooms[r].unmoves.is_empty()).unwrap();
        let unmoves = &mut maze.rooms[room].unmoves;
        let (real, false_parent) = (unmoves[0], (0..300).find(|parent| !unmoves.contains(parent)).unwrap());
        unmoves.retain(|&parent| seed % 3 == 0 || parent != real);
        unmoves.extend((seed % 3 != 1).then_some(false_parent));
        let outcome = Solved::in_slices(maze, if seed % 8 == 0 { 128 } else { 512 }, &with_threads(2));
        assert_eq!(outcome.err().map(|error| error.kind()), Some(ErrorKind::BrokenRule));
    }
}

#[test]
fn a_game_with_no_tally_of_its_own_is_counted_by_layer() {
    let solved = Solved::new(corridor(8, |room| room as u64 / 3));
    let rows = |stats: hindsolve_engine::Stats| -> Vec<_> {
        let row = |row: &hindsolve_engine::LayerCounts| {
            (row.layer, row.counts.wins, row.counts.losses, row.finished.unwrap().losses, row.longest_win.unwrap())
        };
        stats.layers.iter().map(row).collect()
    };
    assert_eq!(rows(solved.stats(true)), [(0, 1, 2, 0, 7), (1, 2, 1, 0, 5), (2, 1, 2, 1, 1)]);
    assert_eq!(rows(solved.stats(false)), [(0, 2, 4, 0, 7), (1, 4, 2, 0, 5), (2, 2, 4, 2, 1)]);
    let cut = solved.count(&StatsOptions { to_ply: Some(1), ..StatsOptions::default() });
    assert_eq!((cut.layers.len(), cut.complete, solved.stats(true).complete), (2, false, true));
}
