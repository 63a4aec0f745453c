//! Writing a finished table as one file, thinned on the way if it is Connect's.

use std::path::Path;

use hindsolve_games::Game;
use hindsolve_games::connect::Connect;
use hindsolve_storage::{Error, ErrorKind, Result, Store, require_room_for_pack};
use hindsolve_tablebase::MethodName;
use hindsolve_tablebase::diagram::Keep;

use crate::diagram::Thinning;
use crate::{Control, Settings};

/// Writes `table` to `file`, with only the plies that `keep` does and with distances only if `distance` is set.
///
/// A table that is whole and stays whole is copied, and keeps its digest. One that lacks plies or loses anything has
/// its shallow plies listed, and its digest depends only on what it holds.
pub fn pack(table: &Store, file: &Path, keep: Keep, distance: bool, settings: &Settings) -> Result<()> {
    table.require_finished()?;
    let plan = table.plan();
    let is_diagram = MethodName::parse(&plan.method) == Some(MethodName::Diagram);
    if !is_diagram && keep == Keep::default() && distance {
        return copy(table, file, &settings.control);
    }
    if !is_diagram {
        let cause = format!("only Connect's diagram tables can be thinned, and this is {}", plan.describe());
        return Err(Error::new(ErrorKind::BadRequest, format!("{cause}; pack it with no options")));
    }
    let game = plan.game.parse().and_then(|spec| Connect::from_spec(&spec));
    let thinning = Thinning::new(&game.map_err(|cause| plan.unusable(&cause.to_string()))?, table, keep, distance)?;
    if thinning.plan.options.is_empty() && thinning.plan.distance == plan.distance {
        return copy(table, file, &settings.control);
    }
    require_room_for_pack(file, &thinning.plan)?;
    // Beside the file, as the system's temporary folder may be too small.
    let beside = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let work = tempfile::TempDir::with_prefix_in(".hindsolve-pack-", beside);
    let work = work.map_err(|cause| Error::io("write", file, &cause))?;
    copy(&thinning.run(work.path(), settings)?, file, &settings.control)
}

fn copy(table: &Store, file: &Path, control: &Control) -> Result<()> {
    let bytes = table.table_bytes()? as f64;
    control.set_activity("copying");
    control.begin(bytes, bytes);
    table.pack(file, &|bytes| {
        control.advance(bytes as f64);
        control.check()
    })
}
