//! The list of forms.

pub(crate) mod boards;
mod csv;
mod json;
mod pgn;
pub(crate) mod plain;
mod pons;
mod uci;

use crate::dialect::Form;

/// Every form. A line is in the first that claims it, and the last claims any.
pub const FORMS: [Form; 7] = [json::FORM, pgn::FORM, csv::FORM, boards::FORM, uci::FORM, pons::FORM, plain::FORM];
