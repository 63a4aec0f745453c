//! The library, through its public interface.

mod advice;
mod beliefs;
mod brute_force;
mod efg;
mod evolution;
mod examples;
mod families;
mod hidden;
mod limits;
mod loops;
mod pictures;
mod random_loops;
mod reports;
mod shorthand;
mod sweeps;
mod yaml;

use std::fs;
use std::path::PathBuf;

use hindsolve_tree::{Error, Model, Number, Options, Report, Ties};
use serde_json::Value as Json;

fn dataset(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../datasets/trees", name].iter().collect()
}

fn example(name: &str) -> Model {
    match name.strip_suffix(".yaml") {
        Some(name) => Model::built_in(name).unwrap(),
        None => Model::read(name, &fs::read(dataset(name)).unwrap()[..]).unwrap(),
    }
}

fn model(text: &str) -> Model {
    Model::read("game", text.as_bytes()).unwrap()
}

fn family(spec: &str) -> Model {
    Model::family(spec).unwrap()
}

/// The JSON report, with whatever `extend` adds to it.
fn report_with(model: &Model, options: &Options, extend: impl Fn(Report) -> Report) -> Json {
    let game = model.game().unwrap();
    serde_json::to_value(extend(Report::new(&game.solve(options).unwrap()))).unwrap()
}

fn report(model: &Model) -> Json {
    report_with(model, &Options::default(), |report| report)
}

fn refusal(text: &str) -> Error {
    let solve = || Model::read("game", text.as_bytes())?.game()?.solve(&Options::default()).map(drop);
    solve().expect_err(text)
}

fn trembling(probability: &str) -> Options {
    let mut options = Options::default();
    options.tremble = Some(probability.parse().unwrap());
    options
}

fn ties(rule: Ties) -> Options {
    let mut options = Options::default();
    options.ties = rule;
    options
}

fn level(level: usize) -> Options {
    let mut options = Options::default();
    options.level = Some(level);
    options
}

fn forward() -> Options {
    let mut options = Options::default();
    options.forward = true;
    options
}

fn backward() -> Options {
    let mut options = Options::default();
    options.backward = true;
    options
}

fn unsolved() -> Options {
    let mut options = Options::default();
    options.unsolved = true;
    options
}

fn written(model: &Model, write: impl Fn(Report) -> String) -> String {
    write(Report::new(&model.game().unwrap().solve(&Options::default()).unwrap()))
}

fn text(model: &Model) -> String {
    written(model, |report| report.to_string())
}

fn sweep(model: &Model, name: &str, from: &str, to: &str) -> Json {
    let sweep = || model.sweep(name, &from.parse().unwrap(), &to.parse().unwrap(), &Options::default()).unwrap();
    report_with(model, &Options::default(), |report| report.with_sweep(sweep()))["sweep"].clone()
}

fn to_f64(number: &Json) -> f64 {
    number.as_str().unwrap().parse::<Number>().unwrap().to_f64()
}

/// One field of each object in a list.
fn column(list: &Json, field: &str) -> Json {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
