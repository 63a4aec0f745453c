//! Labelling many positions at once.

mod boards;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hindsolve::query::Position;
use hindsolve::{Error, ErrorKind, Result, Table, Value, Verdict};
use numpy::ndarray::ArrayView2;
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::exception;
use crate::running::{check, parallel, stoppable};

/// A value as 1, 0 or -1; its distance or -1; its score or margin; and whether the game is over.
type Label = [i32; 4];

/// For a move that is not legal, and for a row that is masked. It is below every value.
const NO_LABEL: Label = [-2, -1, 0, 0];
/// The most labels in one call: 16 GiB of them.
const MOST_LABELS: usize = 1 << 30;
/// A start with more moves than this, as in Nim with huge heaps, would leave nearly every column empty.
const MOST_FIRST_MOVES: usize = 4096;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    moves: bool,
    /// The moves' columns, if the caller chooses them.
    columns: Option<Vec<String>>,
    mask: bool,
    pub threads: Option<usize>,
}

/// The positions, one to a row.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    Texts(&'a [String]),
    /// Arrays of cells, as [`boards`] reads them, and each one's side to move.
    Boards(ArrayView2<'a, i8>, Option<&'a [i8]>),
}

/// A row that cannot be answered, and why.
type Failure = (usize, Error);

/// For each row, the position's own label and then one for each of the moves named.
pub fn label<'py>(
    py: Python<'py>,
    table: &Table,
    input: Input<'_>,
    threads: usize,
    options: &Options,
) -> PyResult<(Bound<'py, PyArray3<i32>>, Vec<String>)> {
    let stop = Arc::default();
    let table = &stoppable(table, &stop);
    let (rows, texts) = match input {
        Input::Texts(texts) => (texts.len(), texts),
        Input::Boards(boards, _) => (boards.nrows(), &[][..]),
    };
    let (names, labels, failure) = parallel(py, threads, &stop, || {
        let names = match &options.columns {
            Some(columns) => columns.clone(),
            None if options.moves => move_names(table, texts, &stop)?,
            None => Vec::new(),
        };
        if rows.saturating_mul(1 + names.len()) > MOST_LABELS {
            let message =
                format!("{rows} positions with {} moves are too many at once; label them in parts", names.len());
            return Err(Error::new(ErrorKind::BadRequest, message));
        }
        let columns = names.iter().map(String::as_str).zip(0..).collect();
        let has_all_moves = table.rules().all_moves() == names;
        let labeller =
            Labeller { table, columns, has_all_moves, width: 1 + names.len(), mask: options.mask, stop: &stop };
        let mut labels = vec![NO_LABEL; rows * labeller.width];
        let failure = match input {
            Input::Boards(boards, sides) => boards::label(&labeller, boards, sides, &mut labels)?,
            Input::Texts(texts) => (labels.par_chunks_mut(labeller.width).zip(texts).enumerate())
                .find_map_first(|(row, (labels, text))| Some((row, labeller.label(read(table, text), labels)?))),
        };
        Ok((names, labels, failure))
    })?;
    if let Some((row, error)) = failure {
        return Err(exception(py, error.kind().as_str(), format_args!("row {row}: {error}"), Some(row)));
    }
    Ok((PyArray1::from_vec(py, labels.into_flattened()).reshape([rows, 1 + names.len(), 4])?, names))
}

struct Labeller<'a> {
    table: &'a Table,
    /// Each move's place among a row's.
    columns: HashMap<&'a str, usize>,
    /// Whether those are all the game's moves, which need no names.
    has_all_moves: bool,
    /// The labels of a row.
    width: usize,
    mask: bool,
    stop: &'a AtomicBool,
}

impl Labeller<'_> {
    /// Labels a row, or gives the error that ends the call.
    fn label(&self, position: Result<Position>, labels: &mut [Label]) -> Option<Error> {
        let error = check(self.stop).and_then(|()| self.fill(&position?, labels)).err()?;
        labels.fill(NO_LABEL);
        let is_the_rows = matches!(error.kind(), ErrorKind::BadPosition | ErrorKind::OutsideTable);
        (!(self.mask && is_the_rows)).then_some(error)
    }

    fn fill(&self, position: &Position, labels: &mut [Label]) -> Result<()> {
        let (table, verdict) = (self.table, self.table.probe(position)?);
        labels[0] = encode(verdict, table.score(position, verdict), table.outcome(position)?.is_some());
        if self.columns.is_empty() {
            return Ok(());
        }
        if self.has_all_moves {
            return table.rules().visit_moves(position, &mut |place, verdict, ends_game| {
                labels[1 + place] = encode(verdict, table.score(position, verdict), ends_game);
            });
        }
        for ranked in table.moves(position)? {
            let column = self.columns.get(ranked.notation());
            let missing = || format!("its move {} has no column; add it to `moves`", ranked.notation());
            let column = column.ok_or_else(|| Error::new(ErrorKind::BadRequest, missing()))?;
            labels[1 + column] = encode(ranked.verdict(), ranked.score(), ranked.ends_game());
        }
        Ok(())
    }
}

/// A blank is the start where it is typed, but among rows it is one that was left empty.
fn read(table: &Table, text: &str) -> Result<Position> {
    match text.trim() {
        "" => Err(Error::new(ErrorKind::BadPosition, "it holds no position; the start is written `start`")),
        text => table.parse(text),
    }
}

fn encode(verdict: Verdict, score: Option<i32>, is_over: bool) -> Label {
    let value = match verdict.value() {
        Value::Loss => -1,
        Value::Draw => 0,
        Value::Win => 1,
    };
    let plies = verdict.plies_to_end().map_or(-1, |plies| plies.try_into().unwrap_or(i32::MAX));
    [value, plies, score.or(verdict.margin()).unwrap_or(0), is_over.into()]
}

/// The game's moves if it lists them. Otherwise those of its start, which in most games are all that there are, with
/// any other that some row has. A row that cannot be read is met again later.
fn move_names(table: &Table, texts: &[String], stop: &AtomicBool) -> Result<Vec<String>> {
    let rules = table.rules();
    if let Some(all) = [rules.all_moves(), rules.move_columns()].into_iter().find(|all| !all.is_empty()) {
        return Ok(all);
    }
    let moves = |position: Result<Position>| check(stop).and_then(|()| rules.move_names(&position?, usize::MAX));
    let add = |mut names: HashSet<String>, text: &String| {
        names.extend(moves(read(table, text)).unwrap_or_default());
        names
    };
    let mut names: HashSet<String> = texts.par_iter().fold(HashSet::new, add).flatten().collect();
    if let Some(start) = table.start().filter(|start| rules.count_moves(start).is_ok_and(|it| it <= MOST_FIRST_MOVES)) {
        names.extend(moves(Ok(start))?);
    }
    let mut names = Vec::from_iter(names);
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    Ok(names)
}
