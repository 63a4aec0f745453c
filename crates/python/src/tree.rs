//! General-sum game trees.

use hindsolve_tree::{Error, ErrorKind, Example, Model, Number, Options, Populations, Question, Ties};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::running::forsakable;

/// A file's name and bytes, or a built-in name with no bytes.
type Source = (String, Option<Vec<u8>>);
/// The report as JSON, as text and as SVG, and a picture for each step.
type Reported = (String, String, String, Vec<String>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    game: Source,
    compare: Option<Source>,
    set: Vec<(String, String)>,
    sweep: Option<(String, String, String)>,
    ties: String,
    tremble: Option<String>,
    level: Option<usize>,
    doubt: Option<String>,
    forward: bool,
    backward: bool,
    unsolved: bool,
    evolve: bool,
    mutation: Vec<String>,
    shares: Vec<(Option<String>, Vec<String>)>,
    count: bool,
    steps: bool,
    normal_form: bool,
    threats: bool,
}

/// The name and the YAML of each built-in example.
#[pyfunction]
pub fn tree_examples() -> Vec<(&'static str, &'static str)> {
    Example::ALL.iter().map(|example| (example.name, example.text)).collect()
}

#[pyfunction]
pub fn tree(py: Python<'_>, request: Request) -> PyResult<Reported> {
    let rules = [
        ("first", Ties::First),
        ("last", Ties::Last),
        ("kind", Ties::Kind),
        ("spiteful", Ties::Spiteful),
        ("cautious", Ties::Cautious),
    ];
    let ties = rules.into_iter().find(|(name, _)| *name == request.ties).map(|(_, ties)| ties);
    let refusal = "ties is 'first', 'last', 'kind', 'spiteful' or 'cautious'";
    let ties = ties.ok_or_else(|| exception(py, "bad_request", refusal, None))?;
    forsakable(py, move || report(&request, ties))?.map_err(|error| {
        let kind = match error.kind() {
            ErrorKind::Unsupported => "unsupported_game",
            ErrorKind::Limit => "limit",
            _ => "bad_request",
        };
        exception(py, kind, error, None)
    })
}

fn report(request: &Request, ties: Ties) -> Result<Reported, Error> {
    let mut options = Options::default();
    (options.ties, options.skip_count) = (ties, !request.count);
    (options.level, options.forward) = (request.level, request.forward);
    options.tremble = request.tremble.as_deref().map(str::parse).transpose()?;
    (options.backward, options.unsolved) = (request.backward, request.unsolved);
    let numbers = |texts: &[String]| texts.iter().map(|text| text.parse()).collect::<Result<Vec<Number>, Error>>();
    let mut populations = Populations::default();
    populations.mutation = numbers(&request.mutation)?;
    for (player, shares) in &request.shares {
        populations.shares.push((player.clone(), numbers(shares)?));
    }
    let question = Question {
        options,
        settings: request.set.clone(),
        all: false,
        steps: request.steps,
        normal_form: request.normal_form,
        threats: request.threats,
        doubt: request.doubt.as_deref().map(str::parse).transpose()?,
        sweep: match &request.sweep {
            Some((parameter, from, to)) => Some((parameter.clone(), from.parse()?, to.parse()?)),
            None => None,
        },
        evolve: request.evolve.then_some(populations),
        is_drawn: true,
        is_written: true,
    };
    question.ask(read(&request.game)?, request.compare.as_ref().map(read).transpose()?, |report| {
        let steps = report.step_pictures().map(|(_, picture)| picture).collect();
        (serde_json::json!(report).to_string(), report.to_string(), report.svg().to_string(), steps)
    })
}

fn read((name, bytes): &Source) -> Result<Model, Error> {
    bytes.as_ref().map_or_else(|| Model::built_in(name), |bytes| Model::read(name, &bytes[..]))
}
