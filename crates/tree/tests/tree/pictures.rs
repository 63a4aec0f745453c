use hindsolve_tree::{Example, Options, Report};

use crate::{example, model, unsolved, written};

#[test]
fn an_unsolved_game_gives_nothing_away() {
    for example in Example::ALL {
        let game = model(example.text).game().unwrap();
        let solution = game.solve(&unsolved()).unwrap();
        let report = Report::new(&solution);
        let all = format!("{report}{}{}", report.svg(), report.dot());
        for mark in ["▶", "▷", "worth ", "ends in", " in all", "a tie", "#0b57d0", "penwidth", " z\"", "Payoffs to"]
        {
            assert!(!all.contains(mark), "{}: {mark}", example.name);
        }
        let json = serde_json::to_value(&report).unwrap();
        assert!(["opening", "payoffs", "outcome", "claim", "depth", "endings"].iter().all(|key| json[key].is_null()));
        assert!(json["path"][0].is_null() && json["strategy"][0].is_null());
    }
}

#[test]
fn each_step_adds_its_choices_and_moves_nothing() {
    let game = crate::family("centipede:4").game().unwrap();
    let solution = game.solve(&Options::default()).unwrap();
    let report = Report::new(&solution).with_steps();
    let steps: Vec<_> = report.step_pictures().collect();
    let boxes = |svg: &str| svg.lines().filter(|line| line.starts_with("<rect")).collect::<String>();
    for (step, svg) in &steps[..4] {
        // The legend has an arrowhead too.
        assert_eq!((svg.matches(" z\"").count(), boxes(svg)), (step + 1, boxes(&steps[4].1)));
    }
    assert_eq!(steps[4..], [(4, report.svg().to_string())]);
}

#[test]
fn a_sweep_is_plotted_with_its_stretches() {
    let model = example("investment.yaml");
    let sweep = || model.sweep("penalty", &0.into(), &500.into(), &Options::default()).unwrap();
    let svg = written(&model, |report| report.with_sweep(sweep()).svg().to_string());
    assert!(svg.contains("2. If penalty is above 250") && svg.contains(">Fredo<") && !svg.contains("NaN"));
}
