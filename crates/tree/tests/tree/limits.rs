use hindsolve_tree::{ErrorKind, Options, Report};

use crate::{family, model, refusal, report};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn nested_aliases_are_shared_and_never_copied() {
    let levels = lines(200, |n| format!("  s{}: &s{} {{A: {{l: *s{n}, r: *s{n}}}}}", n + 1, n + 1));
    let model = model(&format!("players: [A]\nsubgames:\n  s0: &s0 [1]\n{levels}game: *s200"));
    let found = report(&model);
    assert_eq!(found["strategy"].as_array().unwrap().len(), 200);
    assert!(found["equilibrium_count"].is_null() && found["notes"].to_string().contains("out of reach"));
    let game = model.game().unwrap();
    assert_eq!(game.to_efg().err().unwrap().kind(), ErrorKind::Limit);
    assert_eq!(
        Report::new(&game.solve(&Options::default()).unwrap()).with_normal_form().unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn aliases_that_must_be_copied_are_limited() {
    let (wide, uses) = (lines(1000, |n| format!("a{n}: [1],")), lines(1000, |n| format!("b{n}: {{A: *wide}},")));
    let error = refusal(&format!("{{players: [A], game: {{A: {{first: {{A: &wide {{{wide}}}}}, {uses}}}}}}}"));
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("aliases"), "{error}");
}

#[test]
fn too_many_tied_payoffs_are_refused_unless_counting_is_skipped() {
    let draws = lines(32, |n| format!("    d{n}: {{p: 1/32, then: {{A: {{l: [0, 0], r: [0, 2^{n}]}}}}}}"));
    let text = format!("players: [A, B]\ngame:\n  chance:\n{draws}");
    assert!(refusal(&text).to_string().contains("more than 10,000 different equilibrium payoffs"));
    let mut options = Options::default();
    options.skip_count = true;
    assert_eq!(crate::report_with(&model(&text), &options, |report| report)["truncated"], true);
}

#[test]
fn trembles_drop_a_count_that_is_out_of_reach() {
    let found = crate::report_with(&family("bargaining"), &crate::trembling("1%"), |report| report);
    assert!(found["equilibrium_count"].is_null() && found["truncated"] == true && found["opening"].is_string());
}

#[test]
fn numbers_that_grow_without_end_are_refused() {
    assert_eq!(family("centipede:1000000,factor=1e100").game().unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(refusal("players: [A]\ngame: [1e999999999]").kind(), ErrorKind::Limit);
    assert_eq!(refusal(&"[".repeat(100_000)).kind(), ErrorKind::Limit);
}

#[test]
fn a_long_chain_of_subgames_needs_no_stack() {
    let levels = lines(30_000, |n| format!("  s{n}: {{A: {{stop: [0], go: s{}}}}}", n + 1));
    let game = model(&format!("players: [A]\ngame: s0\nsubgames:\n{levels}  s30000: [1]")).game().unwrap();
    assert_eq!(game.solve(&Options::default()).unwrap().payoffs().unwrap(), [1.into()]);
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let names = [
        "inspection.yaml",
        "money-pump.yaml",
        "veto.yaml",
        "surprise-exam.yaml",
        "uneven-truel.yaml",
        "repeated-investment.yaml",
        "agenda.yaml",
        "two-point.yaml",
        "efg/orange_bowl.efg",
        "efg/pd3_simultaneous.efg",
    ];
    let (files, mut solved) = (names.map(|name| std::fs::read(crate::dataset(name)).unwrap()), 0);
    for _ in 0..6000 {
        let mut bytes = rng.choice(&files).unwrap().clone();
        for _ in 0..rng.usize(1..3) {
            let at = rng.usize(..bytes.len());
            bytes.splice(at..at + rng.usize(..2), rng.choice(b"012 \n\"{}[]:,-&*\\/\xc3p>".iter().copied()));
        }
        let Ok(game) = hindsolve_tree::Model::read("game", &bytes[..]).and_then(|model| model.game()) else { continue };
        let Ok(solution) = game.solve(&Options::default()) else { continue };
        let report = Report::new(&solution).with_steps();
        solved += usize::from(format!("{report}{}{}", report.svg(), report.dot()).contains("Assumptions"));
    }
    assert!(solved > 500, "{solved}");
}

#[test]
fn a_recursion_that_ends_is_not_blamed_for_lacking_a_condition() {
    let text = "players: [A]\nsubgames:\n  s(n): {if: n < 1000000, then: {A: {a: s(n + 1)}}, else: 0}\ngame: s(0)";
    let error = refusal(text).to_string();
    assert!(error.contains("limit of 1,000,000 entries") && !error.contains("`if`"), "{error}");
}

#[test]
fn a_count_that_is_out_of_reach_leaves_the_payoffs() {
    let game = crate::family(&format!("risk-order:chances={},need=5", ["1/2"; 10].join("+"))).game().unwrap();
    let solution = game.solve(&Options::default()).unwrap();
    assert_eq!(solution.equilibrium_count(), None);
    assert_eq!(solution.equilibrium_payoffs(), solution.payoffs().map(|payoffs| vec![payoffs]));
}
