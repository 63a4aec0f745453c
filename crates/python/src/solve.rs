//! Solving, and predicting a solve.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hindsolve::Result;
use hindsolve::estimate::Forecast;
use hindsolve::locate::default_folder;
use hindsolve_engine::{Control, Problem, Resources, Settings};
use pyo3::prelude::*;

use crate::REGISTRY;
use crate::running::{detached, watched_for};

/// A table, and what its solve may use.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    game: String,
    folder: Option<PathBuf>,
    distance: bool,
    start: Option<String>,
    from_zero: bool,
    method: Option<String>,
    /// The method's own, by their names on the command line.
    options: BTreeMap<String, u32>,
    threads: Option<usize>,
    memory: Option<u64>,
}

impl Request {
    fn pose(&self) -> Result<(Box<dyn Problem>, Resources)> {
        let request = hindsolve_engine::Request {
            game: self.game.as_str().into(),
            distance: self.distance,
            from: self.start.clone(),
            method: self.method.clone(),
            options: self.options.clone(),
        };
        Ok((REGISTRY.pose(&request, self.from_zero)?, Resources::new(self.threads, self.memory)?))
    }
}

/// Solves, resumes or repairs, and gives the folder. `progress` is called ten times a second.
#[pyfunction]
pub fn solve(
    py: Python<'_>,
    request: Request,
    time_limit: Option<Duration>,
    force: bool,
    progress: Py<PyAny>,
) -> PyResult<PathBuf> {
    let (problem, resources) = detached(py, || request.pose())?;
    let folder = request.folder.unwrap_or_else(|| default_folder(problem.request()));
    let stop = Arc::default();
    let settings =
        Settings { resources, force, control: Control::new(Arc::clone(&stop), time_limit), ..Settings::default() };
    let control = settings.control.clone();
    let show = |py: Python<'_>| {
        let now = control.progress();
        progress.call1(py, (now.fraction, now.activity, now.seconds_left, control.take_notes())).map(drop)
    };
    watched_for(py, time_limit, &stop, show, || problem.solve(&folder, &settings).map(drop))?;
    show(py).map(|()| folder)
}

#[pyfunction]
pub fn estimate(py: Python<'_>, request: Request) -> PyResult<String> {
    detached(py, || {
        let (problem, resources) = request.pose()?;
        Ok(Forecast::new(&*problem, request.folder.clone(), resources)?.fields().to_string())
    })
}
