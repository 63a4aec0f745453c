//! `hindsolve tree`.

use crate::cli::Context;
use crate::failure::{Failure, Outcome};
use crate::output::Out;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: &Args, _: &Context, _: &mut Out) -> Outcome {
    Err(Failure::bad_request("this command is not built yet"))
}
