//! The table of an instance, and its answers.

use std::cell::RefCell;
use std::sync::Arc;

use hindsolve_query::{Limit, OpenOptions, Position, Result, Skill, Table};
use hindsolve_view::{Host, table_name};
use serde_json::to_vec;

use crate::abi::File;
use crate::request::{Question, Refusal, Request};

/// How many of a request's last positions, and how many moves of each, are read ahead.
const POSITIONS_READ_AHEAD: usize = 16;
const MOVES_READ_AHEAD: usize = 256;

#[derive(Default)]
pub struct Session {
    file: Arc<File>,
    table: Option<Table>,
    /// The positions that the request under way is about.
    positions: RefCell<Vec<Position>>,
}

impl Session {
    /// The JSON of the answer, or of the refusal.
    pub fn respond(&mut self, request: &[u8]) -> Vec<u8> {
        let reply = self.answer(request).or_else(|refusal| to_vec(&refusal)).unwrap_or_default();
        let positions = self.positions.take();
        if let Some(table) = self.table.as_ref().filter(|_| self.file.take_miss()) {
            for position in positions.iter().rev().take(POSITIONS_READ_AHEAD) {
                let _ = read_ahead(table, position);
            }
        }
        self.file.take_miss();
        reply
    }

    fn answer(&mut self, request: &[u8]) -> Result<Vec<u8>, Refusal> {
        let Request(name, question) = serde_json::from_slice(request)?;
        let table = match &self.table {
            Some(table) => table.clone(),
            None => self.table.insert(OpenOptions::new().open_medium(&name, self.file.clone())?).clone(),
        };
        let parse = |text: &str| {
            let position = table.parse(text)?;
            self.admit(&position).map(|()| position)
        };
        Ok(match question {
            Question::Info => to_vec(&table.info()?),
            Question::Query(position) => to_vec(&table.answer(&parse(&position)?)?),
            Question::Play(position, played) => to_vec(&table.format(&table.play(&parse(&position)?, &played)?)?),
            Question::Move(position, skill, seed) => {
                to_vec(&table.choose(&parse(&position)?, Skill::new(skill)?, seed)?)
            }
            Question::View(request) => to_vec(&hindsolve_view::view(&*self, &table, *request)?),
            Question::Verify => to_vec(&verify(&table)?),
            Question::Name(file, taken) => {
                // Some hosts' files are the same in either case.
                to_vec(&table_name(&file, |name| taken.iter().any(|it| it.to_lowercase() == name.to_lowercase())))
            }
        }?)
    }
}

/// JavaScript ends work that takes too long by ending the worker.
impl Host for Session {
    type Refusal = Refusal;

    fn too_large(error: String) -> Refusal {
        Refusal { error, kind: "too_large" }
    }

    fn admit(&self, position: &Position) -> Result<(), Refusal> {
        self.positions.borrow_mut().push(position.clone());
        Ok(())
    }

    fn go_on(&self) -> Result<(), Refusal> {
        Ok(())
    }

    fn is_overdue(&self) -> bool {
        false
    }
}

/// An answer stops at its first miss. This goes on to each move's, so that their bytes are fetched side by side.
fn read_ahead(table: &Table, position: &Position) -> Result<()> {
    let table = table.within(&Limit { stop: Some(Arc::new(true.into())), ..Limit::default() });
    let _ = table.probe(position);
    for number in 0..table.guidance().count_moves(position)?.min(MOVES_READ_AHEAD) {
        let _ = table.successor(position, number as u64)?.map(|next| table.probe(&next));
    }
    Ok(())
}

fn verify(table: &Table) -> Result<()> {
    let Some(store) = table.store() else { return Ok(()) };
    store.segment_names()?.iter().try_for_each(|name| store.verify(name).map(drop))
}
