use hindsolve::games::conformance;
use hindsolve::{Game, Registry, Solve, Value, Verdict};

use crate::notation::parse;
use crate::rules::Dobutsu;

/// Each move, and the position that it leads to.
fn moves(text: &str) -> Vec<(String, String)> {
    let (position, mut moves) = (parse(text).unwrap(), Vec::new());
    Dobutsu.moves(&position, &mut moves);
    let after = |chosen| Dobutsu.format_position(&Dobutsu.play(&position, chosen));
    moves.into_iter().map(|chosen| (Dobutsu.format_move(&position, chosen), after(chosen))).collect()
}

#[test]
fn the_rules_conform() {
    conformance::check(&Dobutsu).unwrap();
}

#[test]
fn the_start_has_four_moves() {
    let mut names: Vec<String> = moves("gle/.c./.C./ELG b -").into_iter().map(|(name, _)| name).collect();
    names.sort();
    assert_eq!(names, ["b3b2", "b4a3", "b4c3", "c4c3"]);
}

#[test]
fn a_chick_is_promoted_by_a_step_but_not_by_a_drop_and_a_hen_is_taken_as_a_chick() {
    for (before, name, after) in [
        ("g.l/C../.../ELG b Ce", "a2a1", "H.l/.../.../ELG w CGe"),
        ("g.l/C../.../ELG b Ce", "C*b1", "gCl/C../.../ELG w e"),
        ("Hl./.../.../ELG w CGe", "b1a1", "l../.../.../ELG b CGce"),
    ] {
        assert!(moves(before).contains(&(name.to_owned(), after.to_owned())), "{name} in {before}");
    }
}

#[test]
fn a_lion_on_the_far_rank_wins_only_if_it_is_safe() {
    let outcome = |text| Dobutsu.outcome(&parse(text).unwrap());
    assert_eq!(outcome("L.l/.../.../... w CEGceg"), Some(Value::Loss));
    assert_eq!(outcome("Lgl/.../.../... w CEGce"), Some(Value::Win));
}

#[test]
fn mistakes_are_named() {
    for (text, cause) in [
        ("gle/.c./.C./ELG", "b or w"),
        ("gle/.c./.C./EL b G", "four rows"),
        ("gle/.c./.C./ELK b -", "'K'"),
        ("gle/.c./.../ELG b H", "in hand"),
        ("gle/.c./.C./ELG b C", "two each"),
        ("gLe/.c./.C./ELG b -", "a lion for each side"),
    ] {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Nearly all of the game can be reached from any unfinished position, which is too much for a test.
#[test]
fn the_solver_takes_the_game_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let solve = Solve::new("dobutsu").registry(Registry::builtin().with::<Dobutsu>());
    let table = solve.from_position("L.l/.../.../... w CEGceg").run(folder.path()).unwrap();
    assert_eq!(table.probe(&table.start().unwrap()).unwrap(), Verdict::finished(Value::Loss));
}
