//! `GET /tables/NAME/move`.

use std::hash::{BuildHasher, RandomState};

use hindsolve_query::Skill;
use serde::Deserialize;
use serde_json::json;

use crate::reply::{Json, Reply};
use crate::tables::Job;

/// A misspelt `skill` must not be played as a perfect one, so unknown names are refused.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    position: String,
    skill: Option<f64>,
    seed: Option<u64>,
}

pub fn answer(job: &Job<'_>, parameters: &Parameters) -> Reply {
    let skill = parameters.skill.map_or(Ok(Skill::PERFECT), Skill::new)?;
    let seed = parameters.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let position = job.table.parse(&parameters.position)?;
    job.admit(&position)?;
    let chosen = job.table.choose(&position, skill, seed)?;
    let after = chosen.as_ref().map(|chosen| job.table.format(&job.table.play(&position, chosen)?)).transpose()?;
    Ok(Json::of(&json!({ "move": chosen, "after": after })))
}
