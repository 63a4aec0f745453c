//! Depth of belief, levels, doubt and forward induction.

use fastrand::Rng;
use hindsolve_tree::{ErrorKind, Model, Options, Report};
use serde_json::{Value as Json, json};

use crate::{column, example, family, forward, level, model, report, report_with, sweep, to_f64, trembling};

#[test]
fn a_centipede_needs_a_level_of_belief_for_each_move() {
    for moves in [1, 6, 1000] {
        assert_eq!(report(&family(&format!("centipede:{moves}")))["depth"], moves);
    }
    assert_eq!(report(&family("repeated-dilemma:1"))["depth"], 1);
    assert_eq!(report(&example("entry.yaml"))["depth"], 2);
    assert_eq!(example("take-away.yaml").game().unwrap().solve(&Options::default()).unwrap().depth(), Some(3));
    assert!(report(&example("outside-option.yaml"))["depth"].is_null());
    let vast = report(&family("centipede:60000"));
    assert!(vast["depth"].is_null() && vast["notes"].to_string().contains("too large to find the depth"));
}

#[test]
fn the_depth_of_a_very_wide_stage_is_dropped() {
    let rows = "{a: {for: {i: 1..8000}, then: {l: [i, 1], r: [-i, 0]}}}";
    let found = report(&model(&format!("players: [A, B]\ngame: {{simultaneous: [A, B], actions: {rows}}}")));
    assert!(found["depth"].is_null() && found["notes"].to_string().contains("too large to find the depth"));
}

#[test]
fn each_level_takes_one_move_sooner() {
    let at = |k| report_with(&family("centipede:6"), &level(k), |report| report);
    for k in 1..=6 {
        assert_eq!(at(k)["path"].as_array().unwrap().last().unwrap()["node"], format!("move {}", 7 - k));
    }
    assert_eq!(
        json!([at(1)["payoffs"], at(3)["payoffs"], at(6)["payoffs"]]),
        json!([["11", "14"], ["7", "10"], ["4", "1"]])
    );
    assert_eq!(at(3)["level"]["levels"][1]["payoffs"], json!(["11", "14"]));
    assert!(at(0)["opening"].is_null() && at(0)["strategy"][0]["probabilities"] == json!(["1/2", "1/2"]));
    assert!(at(3)["claim"] == "best_replies" && at(3)["equilibrium_count"].is_null());
}

#[test]
fn levels_meet_in_a_stage() {
    // The 11-20 game of Arad and Rubinstein: ask for a sum, and get 20 more for asking one less than the other.
    let second = "{ask: {for: {b: 11..20}, then: [a + 20 * (a = b - 1), b + 20 * (b = a - 1)]}}";
    let game = model(&format!(
        "players: [A, B]\ngame: {{simultaneous: [A, B], actions: {{ask: {{for: {{a: 11..20}}, then: {second}}}}}}}"
    ));
    assert_eq!(column(&report_with(&game, &level(3), |report| report)["path"], "action"), json!(["ask 17", "ask 17"]));
}

fn replies(model: &Model, doubt: &str) -> Json {
    report_with(model, &Options::default(), |report| report.with_doubt(&doubt.parse().unwrap()).unwrap())["doubt"]["replies"].clone()
}

#[test]
fn b_passes_exactly_when_the_doubt_is_above_a_ninth() {
    let centipede = family("centipede:6");
    let first = |doubt| replies(&centipede, doubt)[0].clone();
    assert_eq!([&first("1/9")["action"], &first("0.1112")["action"]], ["take", "pass"]);
    assert_eq!([&first("0")["node"], &first("0")["after"]["node"]], ["move 2", "move 1"]);
    assert_eq!(first("0")["changes"], json!([{"above": "1/9", "action": "pass"}]));
    let swept = sweep(&centipede, "doubt", "0", "1");
    assert_eq!((&swept["exact"], &swept["changes_at"]), (&json!(true), &json!(["1/9", "1/5"])));
    assert_eq!(swept["stretches"][0]["to_included"], true);
}

#[test]
fn a_reply_may_change_twice() {
    let test = |sane, odd| format!("{{A: {{sane: [1, {sane}], odd: [0, {odd}]}}}}");
    let tree =
        format!("{{A: {{out: [5, 0], in: {{B: {{safe: [0, 4], bold: {}, wild: {}}}}}}}}}", test(3, 7), test(0, 8));
    let changes = &replies(&model(&format!("players: [A, B]\ngame: {tree}")), "1/2")[0]["changes"];
    assert_eq!(*changes, json!([{"above": "1/4", "action": "bold"}, {"above": "3/4", "action": "wild"}]));
}

#[test]
fn trembles_can_be_swept() {
    let model = model("players: [A, B]\ngame: {A: {trust: {B: {keep: [1, 1], slip: [-99, 0]}}, stay: [0, 0]}}");
    assert_eq!(sweep(&model, "tremble", "0", "0.4")["changes_at"], json!(["1/100"]));
}

#[test]
fn an_outside_option_forgone_is_a_signal() {
    let found = report_with(&example("outside-option.yaml"), &forward(), |report| report);
    assert_eq!(column(&found["path"], "action"), json!(["In", "Opera", "Opera"]));
    assert_eq!(found["payoffs"], json!(["3", "1"]));
    let struck =
        found["forward"]["rounds"].as_array().unwrap().iter().map(|round| column(&round[0]["moves"], "action"));
    assert_eq!(struck.collect::<Json>(), json!([["In", "Ballet"], ["Ballet"], ["Out"]]));
}

#[test]
fn the_short_centipede_keeps_its_outcome_but_not_its_reply() {
    let found = report_with(&example("short-centipede.yaml"), &forward(), |report| report);
    assert_eq!((&found["payoffs"], &found["strategy"][1]["action"]), (&json!(["3", "0"]), &json!("pass")));
    assert_eq!(report(&example("short-centipede.yaml"))["strategy"][1]["action"], "take");
}

#[test]
fn a_shared_subgame_is_read_by_the_way_into_it() {
    // Ben-Porath and Dekel's burning of money: being able to burn is enough.
    let battle =
        "{simultaneous: [A, B], actions: {hers: {hers: [5, 1], his: [0, 0]}, his: {hers: [0, 0], his: [1, 5]}}}";
    let burning = model(&format!(
        "players: [A, B]\nsubgames: {{battle: {battle}}}\ngame: {{A: {{burn: {{pay: [-2, 0], then: battle}}, keep: battle}}}}"
    ));
    let found = report_with(&burning, &forward(), |report| report);
    assert_eq!(
        (&found["opening"], column(&found["forward"]["results"], "payoffs")),
        (&json!("keep"), json!([["5", "1"]]))
    );
}

#[test]
fn a_mixture_can_dominate() {
    let rows = "{up: {l: [3, 0], r: [0, 0]}, middle: {l: [1, 0], r: [1, 0]}, down: {l: [0, 0], r: [3, 0]}}";
    let found = report_with(
        &model(&format!("players: [A, B]\ngame: {{simultaneous: [A, B], actions: {rows}}}")),
        &forward(),
        |it| it,
    );
    assert_eq!(found["forward"]["rounds"][0][0]["moves"][0]["action"], "middle");
}

/// A tree with no ties: a mover, or payoffs that no other leaf has.
struct Tree {
    mover: usize,
    payoffs: Vec<i64>,
    children: Vec<Tree>,
}

impl Tree {
    fn random(rng: &mut Rng, players: usize, depth: usize) -> Self {
        let fan = if depth == 0 || rng.u8(..4) == 0 { 0 } else { rng.choice([2, 2, 2, 3]).unwrap() };
        let children = (0..fan).map(|_| Self::random(rng, players, depth - 1)).collect();
        Self {
            mover: rng.usize(..players),
            payoffs: (0..players).map(|_| rng.i64(0..1_000_000_000)).collect(),
            children,
        }
    }

    fn write(&self) -> Json {
        let actions = self.children.iter().enumerate().map(|(index, child)| (format!("a{index}"), child.write()));
        if self.children.is_empty() {
            json!(self.payoffs)
        } else {
            json!({format!("P{}", self.mover): actions.collect::<Json>()})
        }
    }

    fn to_model(&self) -> Model {
        let players: Json = (0..self.payoffs.len()).map(|player| format!("P{player}")).collect();
        model(&json!({"players": players, "game": self.write()}).to_string())
    }

    fn best(&self) -> Option<&Self> {
        self.children.iter().max_by_key(|child| child.backward()[self.mover])
    }

    fn backward(&self) -> &[i64] {
        self.best().map_or(&self.payoffs, Self::backward)
    }

    /// The actions, and then the endings, that are left after some rounds of striking out.
    fn left(&self, rounds: usize) -> Vec<&Self> {
        let Some(before) = rounds.checked_sub(1) else { return self.children.iter().collect() };
        let own = |child: &Self| child.endings(before).iter().map(|payoffs| payoffs[self.mover]).collect::<Vec<_>>();
        let sure = self.children.iter().map(|child| own(child).into_iter().min()).max().flatten();
        self.children.iter().filter(|child| own(child).into_iter().max() >= sure).collect()
    }

    fn endings(&self, rounds: usize) -> Vec<&[i64]> {
        if self.children.is_empty() {
            vec![&self.payoffs]
        } else {
            self.left(rounds).iter().flat_map(|it| it.endings(rounds)).collect()
        }
    }

    /// What P1 expects from the best plan, if P0 is odd with probability `doubt`, by Bayes' rule at each move of P0.
    fn doubting(&self, doubt: f64) -> f64 {
        let Some(best) = self.best() else { return self.payoffs[1] as f64 };
        if self.mover == 1 {
            return self.children.iter().map(|child| child.doubting(doubt)).fold(0.0, f64::max);
        }
        let odd: f64 =
            self.children.iter().filter(|&child| !std::ptr::eq(child, best)).map(|child| child.doubting(1.0)).sum();
        (1.0 - doubt) * best.doubting(0.0) + doubt * odd / (self.children.len() - 1) as f64
    }
}

#[test]
fn forward_induction_gives_the_backward_outcome_where_nothing_ties() {
    let (mut solved, mut with_other_replies) = (0, 0);
    for seed in 0..600 {
        let tree = Tree::random(&mut Rng::with_seed(seed), 2 + seed as usize % 2, 3 + seed as usize % 3 / 2);
        let game = tree.to_model().game().unwrap();
        let found = match game.solve(&forward()) {
            Ok(solution) => serde_json::to_value(Report::new(&solution)).unwrap(),
            Err(error) if error.kind() == ErrorKind::Limit => continue,
            Err(error) => panic!("seed {seed}: {error}"),
        };
        let expected: Json = tree.backward().iter().map(i64::to_string).collect();
        assert_eq!(
            (&found["payoffs"], column(&found["forward"]["results"], "payoffs")),
            (&expected, json!([expected])),
            "seed {seed}"
        );
        solved += 1;
        with_other_replies += usize::from(found["forward"]["backward"]["differing"] != json!([]));
    }
    assert!(solved > 580 && with_other_replies > 0, "{solved} solved, {with_other_replies} with other replies");
}

#[test]
fn depth_levels_and_doubt_agree_with_their_definitions() {
    let mut changed = 0;
    for seed in 0..400 {
        let tree = Tree::random(&mut Rng::with_seed(seed), 2, 4);
        let (model, doubt) = (tree.to_model(), f64::from(seed as u8 % 8) / 8.0);
        let found = report(&model);
        assert_eq!(found["depth"], json!((0..).find(|&rounds| tree.left(rounds).len() <= 1)), "seed {seed}");
        assert_eq!(report_with(&model, &level(4), |report| report)["payoffs"], found["payoffs"], "seed {seed}");
        let replies = replies(&model, &doubt.to_string());
        for reply in
            replies.as_array().unwrap().iter().filter(|reply| reply["after"]["node"] == 0 && reply["player"] == "P1")
        {
            let next = &tree.children[reply["after"]["action_index"].as_u64().unwrap() as usize];
            assert_eq!(
                next.children[reply["action_index"].as_u64().unwrap() as usize].doubting(doubt),
                next.doubting(doubt),
                "seed {seed}"
            );
            changed +=
                usize::from(reply["changes"].as_array().unwrap().iter().any(|change| to_f64(&change["above"]) < doubt));
        }
    }
    assert!(changed > 5, "{changed}");
}

#[test]
fn what_cannot_be_weighed_is_refused() {
    let refused = |spec: Model, options: Options| spec.game().unwrap().solve(&options).unwrap_err();
    assert_eq!(refused(family("bargaining"), forward()).kind(), ErrorKind::Limit);
    assert_eq!(refused(family("repeated-dilemma:4"), forward()).kind(), ErrorKind::Limit);
    assert_eq!(refused(family("centipede"), level(usize::MAX)).kind(), ErrorKind::Limit);
    assert_eq!(refused(example("veto.yaml"), level(1)).kind(), ErrorKind::Unsupported);
    let mut both = trembling("0.1");
    both.level = Some(1);
    assert_eq!(refused(family("centipede"), both).kind(), ErrorKind::Input);
}
