//! Users' files of positions and games, as people, programs and spreadsheets save them, and the rows that answer them.
//!
//! Bytes become lines, and a [`Form`] turns each line into [`Record`]s as it comes. A new form is a file in `forms/`
//! and a line in [`FORMS`]. A new column of output is a line in `columns.rs`.
#![forbid(unsafe_code)]

mod auto;
mod cells;
mod columns;
mod dialect;
mod file;
mod forms;
mod game;
mod lines;
mod record;
mod row;
mod writer;

pub use auto::AUTO;
pub use cells::whole_number;
pub use columns::Columns;
pub use dialect::{Form, Purpose};
pub use file::{Event, PositionFile};
pub use forms::FORMS;
pub use game::parse_game;
pub use record::{Expected, Record};
pub use row::Row;
pub use writer::csv_row;
