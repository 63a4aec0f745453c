//! Information sets and backward inference.

use std::collections::{BTreeMap, BTreeSet};

use hindsolve_tree::{ErrorKind, Model, Options, Report};
use serde_json::{Value as Json, json};

use crate::{backward, example, family, forward, model, refusal, report, report_with, unsolved};

fn possible(model: &Model, options: &Options) -> Json {
    report_with(model, options, |report| report)["possible_payoffs"].clone()
}

/// A node of a game for two, with two actions everywhere. Chance is a fair coin.
enum Node {
    Leaf([i64; 2]),
    Coin(Box<[Node; 2]>),
    Move(Set, Box<[Node; 2]>),
}

/// A player, and all that they have seen and done.
type Set = (usize, String);

/// Each move is hidden from the other player, and each toss from either, with probability `hidden`.
fn grow(rng: &mut fastrand::Rng, depth: usize, seen: [String; 2], hidden: f64, spread: i64) -> Node {
    if depth == 0 || (depth < 3 && rng.u8(..4) == 0) {
        return Node::Leaf([rng.i64(0..spread), rng.i64(0..spread)]);
    }
    let (mover, sees) = (rng.usize(..5) / 2, [(); 2].map(|()| rng.f64() >= hidden));
    let next = Box::new([0, 1].map(|action| {
        let seen = [0, 1].map(|player| match (player == mover, sees[player]) {
            (true, _) => format!("{}m{action}", seen[player]),
            (false, true) => format!("{}s{action}", seen[player]),
            (false, false) => seen[player].clone(),
        });
        grow(rng, depth - 1, seen, hidden, spread)
    }));
    if mover == 2 { Node::Coin(next) } else { Node::Move((mover, seen[mover].clone()), next) }
}

impl Node {
    fn yaml(&self) -> String {
        match self {
            Self::Leaf(payoffs) => format!("{payoffs:?}"),
            Self::Coin(next) => {
                format!(
                    "{{chance: {{h: {{p: 1/2, then: {}}}, t: {{p: 1/2, then: {}}}}}}}",
                    next[0].yaml(),
                    next[1].yaml()
                )
            }
            Self::Move((player, seen), next) => {
                format!("{{set: x{seen}, P{player}: {{l: {}, r: {}}}}}", next[0].yaml(), next[1].yaml())
            }
        }
    }

    fn model(&self) -> Model {
        model(&format!("players: [P0, P1]\ngame: {}", self.yaml()))
    }

    fn plays(&self, moves: Vec<(Set, usize)>, weight: i64) -> Vec<Play> {
        match self {
            Self::Leaf(payoffs) => vec![Play { moves, weighted: payoffs.map(|payoff| payoff * weight) }],
            Self::Coin(next) => next.iter().flat_map(|node| node.plays(moves.clone(), weight / 2)).collect(),
            Self::Move(set, next) => {
                (0..2).flat_map(|it| next[it].plays([&moves[..], &[(set.clone(), it)]].concat(), weight)).collect()
            }
        }
    }
}

/// The players' moves on the way to a leaf, and its payoffs times its probability in sixteenths.
struct Play {
    moves: Vec<(Set, usize)>,
    weighted: [i64; 2],
}

type Strategy = BTreeMap<Set, usize>;

impl Play {
    fn passes(&self, place: &Option<Set>) -> bool {
        place.as_ref().is_none_or(|place| self.moves.iter().any(|(set, _)| set == place))
    }

    fn fits(&self, strategy: &Strategy) -> bool {
        self.moves.iter().all(|(set, action)| strategy.get(set).is_none_or(|own| own == action))
    }
}

/// Whether some weights, none negative, make every form positive or, if not `is_strict`, none negative and their sum
/// positive. By Fourier and Motzkin's elimination.
fn can_gain(forms: Vec<Vec<i128>>, is_strict: bool) -> bool {
    let width = forms[0].len();
    let total = (0..width).map(|index| forms.iter().map(|form| form[index]).sum()).collect();
    let signs = (0..width).map(|index| ((0..width).map(|it| i128::from(it == index)).collect(), false));
    let mut system: BTreeSet<(Vec<i128>, bool)> =
        forms.into_iter().map(|form| (form, is_strict)).chain([(total, true)]).chain(signs).collect();
    for index in 0..width {
        let mut next: BTreeSet<_> = system.iter().filter(|(form, _)| form[index] == 0).cloned().collect();
        for (a, is_a_strict) in system.iter().filter(|(form, _)| form[index] > 0) {
            for (b, is_b_strict) in system.iter().filter(|(form, _)| form[index] < 0) {
                let sum: Vec<i128> = a.iter().zip(b).map(|(x, y)| y * a[index] - x * b[index]).collect();
                let divisor = sum.iter().fold(0, |divisor, &entry| gcd(divisor, entry)).max(1);
                next.insert((sum.iter().map(|entry| entry / divisor).collect(), *is_a_strict || *is_b_strict));
            }
        }
        system = next;
    }
    system.iter().all(|(_, is_strict)| !is_strict)
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The stated procedure, on whole strategies and the list of plays; `None` if the game is too large for that.
fn naive(plays: &[Play], is_forward: bool) -> Option<BTreeSet<[i64; 2]>> {
    let sets: BTreeSet<&Set> = plays.iter().flat_map(|play| &play.moves).map(|(set, _)| set).collect();
    let strategies = [0, 1].map(|player| {
        let own: Vec<&Set> = sets.iter().copied().filter(|set| set.0 == player).collect();
        let strategy = |code: usize| own.iter().enumerate().map(|(bit, &set)| (set.clone(), code >> bit & 1)).collect();
        (0..1 << own.len()).map(strategy).collect::<Vec<Strategy>>()
    });
    let worth = |place: &Option<Set>, a: &Strategy, b: &Strategy, player: usize| -> i64 {
        plays.iter().filter(|it| it.passes(place) && it.fits(a) && it.fits(b)).map(|it| it.weighted[player]).sum()
    };
    let mut left: BTreeMap<Option<Set>, [Vec<&Strategy>; 2]> = BTreeMap::new();
    for place in sets.iter().map(|&set| Some(set.clone())).chain([None]) {
        let allows = |strategy: &&Strategy| plays.iter().any(|play| play.passes(&place) && play.fits(strategy));
        left.insert(place.clone(), strategies.each_ref().map(|all| all.iter().filter(allows).collect()));
    }
    for round in 1.. {
        let mut struck = Vec::new();
        for (place, here) in &left {
            let Some((player, _)) = *place else { continue };
            let row = |own| here[1 - player].iter().map(|other| worth(place, own, other, player)).collect::<Vec<_>>();
            let rows: BTreeSet<Vec<i64>> = here[player].iter().map(|own| row(own)).collect();
            if rows.len() > 5 {
                return None;
            }
            for &own in here[player].iter().filter(|_| !here[1 - player].is_empty()) {
                let margins =
                    |(column, own): (usize, i64)| rows.iter().map(|it| i128::from(it[column] - own)).collect();
                if can_gain(row(own).into_iter().enumerate().map(margins).collect(), is_forward || round > 1) {
                    struck.push((place.clone(), player, own));
                }
            }
        }
        if struck.is_empty() {
            break;
        }
        for (place, player, strategy) in struck {
            for (other, there) in &mut left {
                if is_forward || plays.iter().all(|play| !play.passes(&place) || play.passes(other)) {
                    there[player].retain(|&it| it != strategy);
                }
            }
        }
    }
    let [firsts, seconds] = &left[&None];
    Some(firsts.iter().flat_map(|a| seconds.iter().map(|b| [0, 1].map(|player| worth(&None, a, b, player)))).collect())
}

#[test]
fn inference_agrees_with_the_stated_procedure_done_naively() {
    let (mut rng, mut compared, mut differing) = (fastrand::Rng::with_seed(31), 0, 0);
    for _ in 0..600 {
        let depth = rng.usize(3..5);
        let tree = grow(&mut rng, depth, Default::default(), 0.8, 5);
        let (model, plays) = (tree.model(), tree.plays(Vec::new(), 16));
        let game = model.game().unwrap();
        let Some(expected) = naive(&plays, false).zip(naive(&plays, true)).filter(|_| game.has_hidden_moves()) else {
            continue;
        };
        // In .efg, some of the sets are read as simultaneous stages.
        for game in [&game, &crate::model(&game.to_efg().unwrap().to_string()).game().unwrap()] {
            let found = [backward(), forward()].map(|options| {
                let solution = game.solve(&options).unwrap();
                let all = solution.possible_payoffs().unwrap();
                assert!(all.contains(&solution.payoffs().unwrap()), "{}", tree.yaml());
                all.iter().map(|payoffs| [0, 1].map(|it| (16.0 * payoffs[it].to_f64()) as i64)).collect::<BTreeSet<_>>()
            });
            assert_eq!((&found[0], &found[1]), (&expected.0, &expected.1), "{}", tree.yaml());
        }
        compared += 1;
        differing += usize::from(expected.0 != expected.1);
    }
    assert!(compared > 200 && differing > 30, "{compared} {differing}");
}

#[test]
fn with_perfect_information_and_no_ties_only_backward_induction_is_left() {
    let mut rng = fastrand::Rng::with_seed(32);
    for _ in 0..300 {
        let depth = rng.usize(2..6);
        let model = grow(&mut rng, depth, Default::default(), 0.0, 1_000_000_000).model();
        let (plain, found) = (report(&model), report_with(&model, &backward(), |report| report));
        assert_eq!(found["possible_payoffs"], json!([plain["payoffs"]]));
        assert_eq!(found["strategy"], plain["strategy"]);
    }
}

#[test]
fn an_outside_option_says_nothing_looking_backward() {
    let model = example("outside-option.yaml");
    assert_eq!(possible(&model, &backward()), json!([["0", "0"], ["2", "2"], ["3", "1"]]));
    assert_eq!(possible(&model, &forward()), json!([["3", "1"]]));
    assert_eq!(report_with(&model, &backward(), |report| report)["claim"], "backward_inference");
    let text = Report::new(&model.game().unwrap().solve(&backward()).unwrap()).to_string();
    assert!(
        text.contains("\"Out\", one of several choices that are left.") && text.contains("Out (one of several left)")
    );
    assert!(!text.contains("a tie") && !text.contains("for ties"), "{text}");
}

#[test]
fn a_set_is_named_beside_its_decisions_wherever_they_are_used() {
    let text = "players: [A, B]\nsubgames:\n  guess(x): {set: 'half(floor(x / 2))', B: {odd: [0, x], even: [0, 1]}}\n\
                game: {A: {pick: {for: {x: 0..3}, then: {pay: [1, 0], then: guess(x)}}}}";
    let found = report_with(&model(text), &unsolved(), |report| report);
    assert_eq!(found["information_sets"][1], json!({"name": "half(1)", "player": "B", "nodes": [7, 10]}));
    let shared = "players: [A, B]\nsubgames: {s: {set: i, B: {l: [1, 0], r: [0, 1]}}}\ngame: {A: {x: s, y: s}}";
    assert_eq!(
        report_with(&model(shared), &unsolved(), |report| report)["information_sets"][0]["nodes"],
        json!([1, 4])
    );
    let turned =
        "players: [A, B]\ngame: {A: {x: {set: i, B: {l: [0, 1], r: [1, 0]}}, y: {set: i, B: {r: [3, 0], l: [2, 1]}}}}";
    assert_eq!(possible(&model(turned), &backward()), json!([["2", "1"]]));
    assert!(refusal(&turned.replacen("set: i", "set: I", 1)).to_string().contains("\"i\" is nearly \"I\""));
    assert!(refusal(&turned.replace("r: [3", "m: [3")).to_string().contains("the same throughout the set \"i\""));
}

#[test]
fn forgetting_and_too_many_plans_are_refused_by_name() {
    let error = refusal("players: [A]\ngame: {A: {x: {set: lost, A: {l: 1, r: 0}}, y: {set: lost, A: {l: 0, r: 1}}}}");
    assert!(
        ["game:2:", "perfect recall", "set \"lost\""].iter().all(|word| error.to_string().contains(word)),
        "{error}"
    );
    let error = family("repeated-dilemma:4").game().unwrap().solve(&backward()).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("4,096 plans"), "{error}");
}

#[test]
fn the_normal_form_of_a_stage_is_the_same_when_it_is_written_as_a_set() {
    let text = "players: [Ann, Bob]\ngame: {Ann: {Out: [2, 2], In: {Ann: {\
        Ballet: {set: i, Bob: {Ballet: [1, 3], Opera: [0, 0]}}, Opera: {set: i, Bob: {Ballet: [0, 0], Opera: [3, 1]}}}}}}";
    let cells = |model: &Model| {
        report_with(model, &unsolved(), |report: Report| report.with_normal_form().unwrap())["normal_form"]["cells"]
            .clone()
    };
    assert_eq!(cells(&model(text)), cells(&example("outside-option.yaml")));
}
