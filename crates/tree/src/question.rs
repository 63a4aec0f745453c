//! All that the command line or Python can ask of a game, and the report that answers it.

use crate::analysis::evolution::Populations;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;
use crate::model::Model;
use crate::number::Number;
use crate::report::Report;
use crate::solution::Solution;
use crate::solve::Options;

/// The options of `hindsolve tree`.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Question {
    pub options: Options,
    /// Each goes to every game that has the parameter.
    pub settings: Vec<(String, String)>,
    pub all: bool,
    pub steps: bool,
    pub normal_form: bool,
    pub threats: bool,
    pub doubt: Option<Number>,
    pub sweep: Option<(String, Number, Number)>,
    pub evolve: Option<Populations>,
    /// Whether a picture will be made of the report, and whether anything else will.
    pub is_drawn: bool,
    pub is_written: bool,
}

impl Question {
    /// Hands the report on a game, compared with the `other` if there is one, to `take`.
    pub fn ask<T>(&self, mut model: Model, mut other: Option<Model>, take: impl FnOnce(&Report) -> T) -> Result<T> {
        for (name, value) in &self.settings {
            if other.as_mut().is_none_or(|other| other.set(name, value).is_err()) || model.parameters().contains(name) {
                model.set(name, value)?;
            }
        }
        if self.steps && self.options.unsolved {
            return Err(Error::input("steps cannot be combined with a game that is left unsolved"));
        }
        let game = model.game()?;
        let solution = self.solve(&game, other.is_some())?;
        let other = other.map(|other| other.game()).transpose()?;
        let other = other.as_ref().map(|other| other.solve(&self.options)).transpose()?;

        let mut report = Report::new(&solution);
        if self.all {
            report = report.unabridged();
        }
        if self.steps {
            report = report.with_steps();
        }
        if self.normal_form {
            report = report.with_normal_form()?;
        }
        if self.threats {
            report = report.with_threats()?;
        }
        if let Some(probability) = &self.doubt {
            report = report.with_doubt(probability)?;
        }
        if let Some(other) = &other {
            report = report.with_comparison(other)?;
        }
        if let Some((parameter, from, to)) = &self.sweep {
            report = report.with_sweep(model.sweep_for(self.is_drawn, parameter, from, to, &self.options)?);
        }
        if let Some(populations) = &self.evolve {
            report = report.with_evolution(populations)?;
        }
        Ok(take(&report))
    }

    /// Leaves a game unsolved if backward induction does not apply, and what was asked for can do without it.
    fn solve<'g>(&self, game: &'g Game, is_compared: bool) -> Result<Solution<'g>> {
        let Options { level, tremble, forward, backward, .. } = &self.options;
        let is_other_play = level.is_some() || tremble.is_some() || *forward || *backward;
        let needs_answer = is_other_play || is_compared || self.steps || self.sweep.is_some();
        let can_do_without = self.evolve.is_some() || self.normal_form || (!self.is_written && game.has_hidden_moves());
        match game.solve(&self.options) {
            Err(error) if error.kind() == ErrorKind::Unsupported && can_do_without && !needs_answer => {
                game.solve(&Options { unsolved: true, ..Options::default() })
            }
            solved => solved,
        }
    }
}
