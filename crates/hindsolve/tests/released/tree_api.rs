//! A client of all that 0.1.0 documents in `hindsolve-tree`.

use hindsolve_tree::{Error, ErrorKind, Game, Model, Number, Options, Report, Solution, Sweep, Ties};

#[test]
fn a_tree_is_read_solved_and_reported() -> Result<(), Error> {
    let mut model = Model::family("centipede:moves=4")?;
    assert!(Model::family_names().any(|name| name == "centipede") && model.parameters().contains(&"moves".to_owned()));
    model.set("moves", "3")?;
    let game: Game = model.clone().game()?;
    let copy = Model::read("copy.efg", game.to_efg()?.to_string().as_bytes())?.game()?;
    assert_eq!((game.players().len(), game.node_count()), (copy.players().len(), copy.node_count()));

    let mut options = Options::default();
    (options.ties, options.tremble, options.skip_count) = (Ties::First, None::<Number>, false);
    let _ = [Ties::Last, Ties::Kind, Ties::Spiteful];
    let (solution, other): (Solution<'_>, _) = (game.solve(&options)?, copy.solve(&options)?);
    let payoffs: &[Number] = solution.payoffs().unwrap();
    assert_eq!((solution.opening(), solution.outcome().is_some()), (other.opening(), other.outcome().is_some()));
    assert_eq!((solution.equilibrium_count(), solution.equilibrium_payoffs()), (Some(1.into()), Some(vec![payoffs])));

    let sweep: Sweep = model.sweep("moves", &2.into(), &4.into(), &options)?;
    let report = Report::new(&solution).unabridged().with_steps().with_normal_form()?.with_threats()?;
    let report = report.with_comparison(&other)?.with_sweep(sweep);
    assert!(report.svg().to_string().contains("<svg") && report.dot().to_string().contains("digraph"));
    assert!(report.csv().to_string().starts_with("node,") && report.to_string().contains(solution.opening().unwrap()));
    assert!(serde_json::to_value(&report).unwrap().is_object());

    let (half, two): (Number, Number) = ("1/2".parse()?, 2i64.into());
    let sum: Number = [&half + &two, &half - &two, &half * &two, -&half].into_iter().sum();
    assert_eq!((sum.to_f64(), half < two, half.to_string().parse::<Number>()?), (1.5, true, half));

    let error = Model::read("bad.yaml", &b"players: ["[..]).unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.line_and_column().is_some());
    let _ = [ErrorKind::Unsupported, ErrorKind::Limit];
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
    Ok(())
}
