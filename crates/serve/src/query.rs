//! `GET /tables/NAME/query`.

use std::time::Instant;

use hindsolve_query::Answer;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::lane::Lane;
use crate::limits;
use crate::reply::{Json, Reply};
use crate::tables::Job;

/// A misspelt `position` must not be answered as the start, so unknown names are refused.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    position: String,
    line: Flag,
}

impl Parameters {
    pub fn lane(&self) -> Lane {
        if self.line.0 { Lane::Long } else { Lane::Quick }
    }
}

/// A yes or no in a URL. Its name alone means yes.
#[derive(Clone, Copy, Default)]
pub struct Flag(pub bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.to_lowercase().as_str() {
            "" | "1" | "true" | "yes" => Ok(Self(true)),
            "0" | "false" | "no" => Ok(Self(false)),
            other => Err(D::Error::custom(format!("{other:?} is neither true nor false"))),
        }
    }
}

#[derive(Serialize)]
struct WithLine {
    #[serde(flatten)]
    answer: Answer,
    best_line: Vec<String>,
    best_line_finished: bool,
}

pub fn answer(job: &Job<'_>, parameters: &Parameters) -> Reply {
    let table = job.table;
    let position = table.parse(&parameters.position)?;
    job.admit(&position)?;
    let answer = table.answer(&position)?;
    if !parameters.line.0 {
        return Ok(Json::of(&answer));
    }
    let begun = Instant::now();
    let line = table.best_line_while(&position, &|| begun.elapsed() <= limits::WORK && job.go_on().is_ok())?;
    Ok(Json::of(&WithLine { answer, best_line: line.moves, best_line_finished: line.finished }))
}
