//! The table's bytes: the same however they were made, repaired when lost, and readable for good.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use hindsolve_engine::enumerate::by_key::ByKey;
use hindsolve_engine::{Request, Settings, StatsOptions, count};
use hindsolve_games::Game;
use hindsolve_games::connect::Connect;
use hindsolve_games::mnk::{Mnk, TicTacToe};
use hindsolve_games::nim::Nim;
use hindsolve_games::takeaway::Takeaway;
use hindsolve_storage::{Access, ErrorKind, Store};
use hindsolve_tablebase::enumerate::by_key;

use crate::{Solved, cramped, game, roomy, settings, solve_into, unfinished};

#[test]
fn threads_and_memory_do_not_change_the_bytes() {
    let game = game::<Mnk>("mnk:4x4,k=3");
    let digest = |settings| Solved::with(&game, &Request::default(), &settings).digest();
    let plain = digest(settings(1, 1 << 30));
    for settings in [settings(3, 1 << 30), settings(3, 28 << 20), cramped(2)] {
        assert_eq!(digest(settings), plain);
    }
}

#[test]
fn an_unfinished_table_answers_what_it_has_and_is_repaired() {
    let solved = Solved::new(&game::<Mnk>("mnk:4x4,k=3"));
    let (game, path, digest) = (&solved.game, solved.store.path(), solved.digest());
    let names = solved.store.segment_names().unwrap();
    fs::remove_file(path.join("manifest")).unwrap();
    fs::remove_file(path.join("values-000-000.seg")).unwrap();

    let store = Store::open(path, Access::Mapped).unwrap();
    let table = by_key::open(game.clone(), store.clone()).unwrap();
    let late = game.parse_position("a1,b1,c1,d1,b2,a2,d2,c2,a4,b4,d4").unwrap();
    assert_eq!(table.probe(&game.start().unwrap()).unwrap_err().kind(), ErrorKind::Unfinished);
    assert!(table.probe(&late).is_ok());
    let work = solved.folder.path().join("work");
    let stats = count(&ByKey, &**game, &store, &StatsOptions::default(), &work, &roomy()).unwrap();
    assert!(!stats.complete && stats.layers[0].layer > 0);

    for name in [names.last().unwrap(), &names[0]] {
        fs::write(path.join(name), "damaged").unwrap();
        let repaired = solve_into(&**game, &Request::default(), path, &roomy()).unwrap();
        assert_eq!(repaired.manifest().unwrap().digest(), digest);
    }
}

#[test]
fn a_table_from_a_position_holds_what_follows_it() {
    // Its keys need more than 64 bits.
    let wide = game::<Connect>("connect:10x7");
    let columns = ["xxooxxooxx", "ooxxooxxoo"].repeat(3);
    let root = wide.parse_position(&format!("........../{}", columns.join("/"))).unwrap();
    let solved =
        Solved::with(&wide, &Request { from: Some(wide.format_position(&root)), ..Request::default() }, &roomy());
    let best =
        crate::children(&*wide, &root).iter().map(|child| solved.table.probe(child).unwrap().before_move()).max();
    assert_eq!(solved.table.probe(&root).ok(), best);
    let error = solved.table.probe(&wide.start().unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutsideTable, "{error}");
}

#[test]
fn what_keys_cannot_hold_is_refused() {
    let (small, folder) = (game::<Nim>("nim:3+4"), tempfile::tempdir().unwrap());
    let beyond = Request { from: Some("9,9".to_owned()), ..Request::default() };
    for (game, request) in [(small, beyond), (game("nim:1000000000000+1"), Request::default())] {
        assert_eq!(solve_into(&*game, &request, folder.path(), &roomy()).err().unwrap().kind(), ErrorKind::BadRequest);
    }
}

#[test]
fn a_game_that_no_disk_holds_is_refused_at_the_start() {
    let (game, folder) = (game::<Takeaway>("takeaway:1000000000000000000"), tempfile::tempdir().unwrap());
    let error = solve_into(&*game, &Request::default(), folder.path(), &Settings::default()).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::WillNotFit, "{error}");
}

#[test]
fn the_golden_tables_are_still_read() {
    let solved = Solved::new(&game::<TicTacToe>("tictactoe"));
    for name in ["tictactoe.hs", "tictactoe-3.hs"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name);
        let store = Store::open(&path, Access::Positioned { cache_bytes: 1 << 20 }).unwrap();
        let golden = by_key::open(solved.game.clone(), store).unwrap();
        for position in unfinished(&*solved.game) {
            assert_eq!(golden.probe(&position).unwrap(), solved.table.probe(&position).unwrap());
        }
        let stored =
            (0..766).filter_map(|number| golden.numbered(number).unwrap()).map(|position| solved.game.key(&position));
        assert_eq!(stored.collect::<HashSet<_>>().len(), 765);
    }
}

#[test]
fn a_table_of_an_earlier_encoding_is_repaired_to_its_own_bytes() {
    let (golden, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/tictactoe.hs"), tempfile::tempdir().unwrap());
    let names: Vec<_> = golden.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    for name in names.iter().filter(|name| !name.to_string_lossy().starts_with("values")) {
        std::fs::copy(golden.join(name), folder.path().join(name)).unwrap();
    }
    solve_into(&*game::<TicTacToe>("tictactoe"), &Request::default(), folder.path(), &Settings::default()).unwrap();
    for name in &names {
        assert!(
            std::fs::read(golden.join(name)).unwrap() == std::fs::read(folder.path().join(name)).unwrap(),
            "{name:?}"
        );
    }
}

#[test]
fn moves_to_very_many_layers_survive_a_table_that_is_always_spilling() {
    let solved = Solved::with(&game::<Takeaway>("takeaway:2500,take=1-2200"), &Request::default(), &cramped(2));
    for pile in unfinished(&*solved.game) {
        assert_eq!(Some(solved.table.probe(&pile).unwrap().value()), solved.game.known_value(&pile));
    }
}
