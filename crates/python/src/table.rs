//! An open table.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use hindsolve::balance::Trial;
use hindsolve::count::{count, fields};
use hindsolve::locate::{Found, Located};
use hindsolve::query::Position;
use hindsolve::{Error, ErrorKind, Export, Result, Sampling, Skill, Value};
use hindsolve_engine::{Control, Settings, StatsOptions};
use hindsolve_walk::AuditOptions;
use numpy::{PyArray3, PyReadonlyArray1, PyReadonlyArray2};
use once_cell::race::OnceBox;
use pyo3::prelude::*;
use serde_json::json;

use crate::label::Input;
use crate::owned::Owned;
use crate::rows::Rows;
use crate::running::{Interpreter, check, detached, parallel, stoppable, watched};
use crate::{REGISTRY, game, label};

/// A board's rows, top first, and the labels of its columns.
type Board = (Vec<Vec<String>>, Vec<String>);

/// A table with one way of counting Connect's columns.
#[pyclass(frozen, module = "hindsolve._native")]
pub struct Table {
    located: Located<'static>,
    /// How to find it again.
    name: (PathBuf, bool),
    /// For queries, which a theorem may answer, and for what needs files.
    answering: OnceBox<Result<Arc<Owned>>>,
    stored: OnceBox<Result<Arc<Owned>>>,
    /// For what needs distances, if `answering` has none.
    exact: OnceBox<Result<Arc<Owned>>>,
}

/// No lock is held while `find` runs: it may wait for the interpreter's.
fn remember(cell: &OnceBox<Result<Arc<Owned>>>, find: impl FnOnce() -> Result<Found>) -> Result<Arc<Owned>> {
    if let Some(known) = cell.get() {
        return known.clone();
    }
    let found = find().map(|found| Arc::new(Owned::new(found)));
    cell.get_or_init(|| found.into()).clone()
}

fn locate((name, from_zero): &(PathBuf, bool)) -> Result<Located<'static>> {
    Located::find(&Interpreter, name, REGISTRY.open_options().columns_from_zero(*from_zero))
}

impl Table {
    fn rules(&self) -> &hindsolve::Table {
        &self.located.table
    }

    fn whole(&self) -> Result<Arc<Owned>> {
        remember(&self.answering, || self.located.whole_if_worthwhile())
    }

    fn stored(&self) -> Result<Arc<Owned>> {
        let whole = self.whole()?;
        if whole.table.store().is_some() { Ok(whole) } else { remember(&self.stored, || self.located.whole()) }
    }

    fn with_distances(&self) -> Result<Arc<Owned>> {
        match self.whole() {
            Ok(whole) if whole.table.has_distances() || whole.table.has_points() => Ok(whole),
            _ => remember(&self.exact, || locate(&self.name)?.with_distances()?.whole_if_worthwhile()),
        }
    }

    /// Asks the whole table, or one that is solved for this position if the whole game is too large for that.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        position: &Position,
        question: impl Fn(&hindsolve::Table) -> Result<T> + Sync,
    ) -> PyResult<T> {
        let found = detached(py, || match self.whole() {
            Err(error) if error.kind() == ErrorKind::Unfinished => self.located.covering(position),
            whole => whole.map(|whole| Found::lasting(whole.table.clone())),
        })?;
        if found.table.searches() {
            let stop = Arc::default();
            return watched(py, &stop, |_| Ok(()), || question(&stoppable(&found.table, &stop)));
        }
        let beyond = |refusal| question(&self.located.beyond(&found.table, position, refusal)?.table);
        detached(py, || question(&found.table).or_else(beyond))
    }

    /// The position that these moves lead to.
    fn position(&self, from: &str, moves: &[String]) -> Result<Position> {
        let play = |position, (done, notation): (usize, &String)| {
            let played = self.rules().play(&position, notation);
            played.map_err(|error| Error::new(error.kind(), format!("move {}: {error}", done + 1)))
        };
        moves.iter().enumerate().try_fold(self.rules().parse(from)?, play)
    }

    /// Rules in Python run under the interpreter's lock, which more threads would only fight over.
    fn threads(&self, asked: Option<usize>) -> usize {
        if game::is_python(self.rules().game()) { 1 } else { asked.unwrap_or(0) }
    }
}

#[pymethods]
impl Table {
    #[new]
    fn new(py: Python<'_>, name: PathBuf, from_zero: bool) -> PyResult<Self> {
        let (name, (answering, stored, exact)) = ((name, from_zero), Default::default());
        Ok(Self { located: detached(py, || locate(&name))?, name, answering, stored, exact })
    }

    #[getter]
    fn game(&self) -> &str {
        self.rules().game()
    }

    /// The folder or file that the table was found in.
    #[getter]
    fn path(&self) -> Option<PathBuf> {
        self.rules()
            .store()
            .map(|store| store.path())
            .filter(|path| Path::exists(path))
            .and_then(|it| path::absolute(it).ok())
    }

    /// A board's rows and columns, in a game that reads arrays.
    #[getter]
    fn shape(&self) -> Option<(usize, usize)> {
        self.rules().rules().array_shape()
    }

    /// Whether moves are a board's columns, as in Connect.
    #[getter]
    fn has_columns(&self) -> bool {
        self.shape().is_some() && !self.rules().rules().all_moves().is_empty()
    }

    /// Whether verdicts have distances, and whether they have margins.
    fn holds(&self, py: Python<'_>) -> PyResult<(bool, bool)> {
        detached(py, || {
            self.whole()
                .map(|whole| (whole.table.has_distances() && !whole.table.has_points(), whole.table.has_points()))
        })
    }

    fn info(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || Ok(json!(self.stored()?.table.info()?).to_string()))
    }

    /// The answer for the position that these moves lead to, with its board and on request its best line.
    fn query(&self, py: Python<'_>, position: &str, moves: Vec<String>, line: bool) -> PyResult<String> {
        let position = detached(py, || self.position(position, &moves))?;
        self.ask(py, &position, |table| {
            let mut answer = json!(table.answer(&position)?);
            if line {
                let line = table.best_line(&position)?;
                (answer["best_line"], answer["best_line_finished"]) = (json!(line.moves), json!(line.finished));
            }
            Ok(answer.to_string())
        })
    }

    fn choose(
        &self,
        py: Python<'_>,
        position: &str,
        moves: Vec<String>,
        skill: f64,
        seed: u64,
    ) -> PyResult<Option<String>> {
        let (skill, position) = detached(py, || Ok((Skill::new(skill)?, self.position(position, &moves)?)))?;
        self.ask(py, &position, |table| table.choose(&position, skill, seed))
    }

    fn board(&self, py: Python<'_>, position: &str) -> PyResult<Option<Board>> {
        let board = detached(py, || self.rules().board(&self.rules().parse(position)?))?;
        Ok(board.map(|board| {
            let mut rows: Vec<Vec<String>> =
                board.rows.iter().map(|row| row.iter().map(char::to_string).collect()).collect();
            board.numbers.iter().for_each(|(cell, number)| rows[cell.row][cell.column] = number.to_string());
            (rows, board.column_labels)
        }))
    }

    fn label_boards<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray2<'py, i8>,
        sides: Option<PyReadonlyArray1<'py, i8>>,
        options: label::Options,
    ) -> PyResult<(Bound<'py, PyArray3<i32>>, Vec<String>)> {
        let (whole, boards) = (detached(py, || self.whole())?, boards.as_array());
        let sides = sides.as_ref().map(|sides| sides.as_slice()).transpose()?;
        label::label(py, &whole.table, Input::Boards(boards, sides), self.threads(options.threads), &options)
    }

    fn label_texts<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<String>,
        options: label::Options,
    ) -> PyResult<(Bound<'py, PyArray3<i32>>, Vec<String>)> {
        let whole = detached(py, || self.whole())?;
        label::label(py, &whole.table, Input::Texts(&texts), self.threads(options.threads), &options)
    }

    /// Reviews a line of text, or else these moves from that position.
    fn review(&self, py: Python<'_>, text: &str, moves: Option<Vec<String>>) -> PyResult<String> {
        let (from, moves) = detached(py, || match moves {
            Some(moves) => Ok((self.rules().parse(text)?, moves)),
            None => hindsolve::positions::parse_game(self.rules(), text),
        })?;
        self.ask(py, &from, |table| Ok(json!(table.review(&from, &moves)?).to_string()))
    }

    /// Checks every checksum, and values against their moves' values. Gives how many positions were checked.
    fn verify(&self, py: Python<'_>, samples: Option<u64>) -> PyResult<u64> {
        let (stored, stop) = (detached(py, || self.stored())?, Arc::default());
        let audit = parallel(py, self.threads(None), &stop, || {
            if let Some(store) = stored.table.store() {
                store
                    .segment_names()?
                    .iter()
                    .try_for_each(|name| check(&stop).and_then(|()| store.verify(name)).map(drop))?;
            }
            hindsolve_walk::audit(
                &stoppable(&stored.table, &stop),
                &AuditOptions { samples, ..AuditOptions::default() },
            )
        })?;
        let Some(wrong) = audit.examples.first() else { return Ok(audit.checked) };
        let message = format!("{}: the table says {}, its moves {}", wrong.position, wrong.stored, wrong.derived);
        Err(crate::errors::exception(py, "mismatch", message, None))
    }

    fn sample(&self, py: Python<'_>, count: u64, options: SampleOptions) -> PyResult<Rows> {
        let SampleOptions { ply, seed, unique, value, min_distance, skill, distance, only_move } = options;
        detached(py, || {
            let sampling = Sampling::new(count).ply(ply).seed(seed).unique(unique).value(read_value(value)?);
            let sampling = sampling.min_distance(min_distance).skill(skill).distance(distance).only_move(only_move);
            let table = if sampling.needs_distances() { self.with_distances() } else { self.whole() };
            Rows::of_samples(table?, self.threads(None), sampling)
        })
    }

    fn count(&self, py: Python<'_>, to_ply: Option<u64>, up_to_symmetry: bool) -> PyResult<String> {
        let (stored, stop) = (detached(py, || self.stored())?, Arc::default());
        let options = StatsOptions { to_ply, up_to_symmetry, bars: false };
        let settings = Settings { control: Control::new(Arc::clone(&stop), None), ..Settings::default() };
        let stats = watched(py, &stop, |_| Ok(()), || count(&REGISTRY, &stored.table, &options, None, &settings))?;
        Ok(json!(fields::Report(&fields::summary(&stored.table, &options, &stats), &stats)).to_string())
    }

    fn balance(&self, py: Python<'_>, games: Option<u64>, skills: Vec<f64>, seed: u64) -> PyResult<String> {
        let (trial, whole) = detached(py, || Ok((Trial::new(games, &skills, seed)?, self.whole()?)))?;
        let stop = Arc::default();
        let (table, control) = (stoppable(&whole.table, &stop), Control::new(Arc::clone(&stop), None));
        parallel(py, self.threads(None), &stop, || Ok(json!(trial.run(&table, &control)?).to_string()))
    }

    fn export(&self, py: Python<'_>, value: Option<String>, ply: Option<u32>, moves: bool) -> PyResult<Rows> {
        detached(py, || {
            Rows::of_export(self.stored()?, self.threads(None), Export::new().value(read_value(value)?).ply(ply), moves)
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct SampleOptions {
    ply: Option<u32>,
    seed: u64,
    unique: bool,
    value: Option<String>,
    min_distance: u32,
    distance: Option<u32>,
    only_move: bool,
    skill: f64,
}

fn read_value(name: Option<String>) -> Result<Option<Value>> {
    let read = |name: String| {
        let found = [Value::Win, Value::Draw, Value::Loss].into_iter().find(|value| value.as_str() == name);
        found.ok_or_else(|| Error::new(ErrorKind::BadRequest, format!("a value is win, draw or loss, not {name:?}")))
    };
    name.map(read).transpose()
}
