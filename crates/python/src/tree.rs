//! General-sum game trees.

use hindsolve_tree::{Error, ErrorKind, Model, Options, Report, Ties};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::running::forsakable;

/// A file's name and bytes, or a family with no bytes.
type Source = (String, Option<Vec<u8>>);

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
    count: bool,
    steps: bool,
    normal_form: bool,
    threats: bool,
}

/// The report as JSON, as text and as SVG.
#[pyfunction]
pub fn tree(py: Python<'_>, request: Request) -> PyResult<(String, String, String)> {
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

fn report(request: &Request, ties: Ties) -> Result<(String, String, String), Error> {
    let mut options = Options::default();
    (options.ties, options.skip_count) = (ties, !request.count);
    (options.level, options.forward) = (request.level, request.forward);
    options.tremble = request.tremble.as_deref().map(str::parse).transpose()?;
    let (mut model, mut other) = (read(&request.game)?, request.compare.as_ref().map(read).transpose()?);
    // A setting goes to each game that has the parameter.
    for (name, value) in &request.set {
        if other.as_mut().is_none_or(|other| other.set(name, value).is_err()) || model.parameters().contains(name) {
            model.set(name, value)?;
        }
    }
    let (game, other) = (model.game()?, other.map(|other| other.game()).transpose()?);
    let (solution, other) = (game.solve(&options)?, other.as_ref().map(|other| other.solve(&options)).transpose()?);

    let mut report = Report::new(&solution);
    if request.steps {
        report = report.with_steps();
    }
    if request.normal_form {
        report = report.with_normal_form()?;
    }
    if request.threats {
        report = report.with_threats()?;
    }
    if let Some(doubt) = &request.doubt {
        report = report.with_doubt(&doubt.parse()?)?;
    }
    if let Some(other) = &other {
        report = report.with_comparison(other)?;
    }
    if let Some((parameter, from, to)) = &request.sweep {
        report = report.with_sweep(model.sweep(parameter, &from.parse()?, &to.parse()?, &options)?);
    }
    Ok((serde_json::json!(report).to_string(), report.to_string(), report.svg().to_string()))
}

fn read((name, bytes): &Source) -> Result<Model, Error> {
    bytes.as_ref().map_or_else(|| Model::family(name), |bytes| Model::read(name, &bytes[..]))
}
