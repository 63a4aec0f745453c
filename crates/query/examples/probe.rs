//! Opens a table, ranks a position's moves, and shares the table between threads.
//!
//! `cargo run -p hindsolve-query --example probe [TABLE [POSITION]]`; with no arguments it uses a tiny table.

use std::{env, thread};

use hindsolve_query::{Result, Table};

const TINY_TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/connect-4x3-k3-distance.hs");

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let table = Table::open(arguments.next().as_deref().unwrap_or(TINY_TABLE))?;
    let position = table.parse(arguments.next().as_deref().unwrap_or("start"))?;
    println!("{} {}: {}", table.game(), table.format(&position)?, table.probe(&position)?);

    let moves = table.moves(&position)?;
    let lines = thread::scope(|scope| {
        let play_out = |notation| table.best_line(&table.play(&position, notation)?);
        let threads: Vec<_> = moves.iter().map(|ranked| scope.spawn(move || play_out(ranked.notation()))).collect();
        threads.into_iter().map(|thread| thread.join().expect("a probe does not panic")).collect::<Result<Vec<_>>>()
    })?;
    for (ranked, line) in moves.iter().zip(lines) {
        println!("  {}  {:<18} then {}", ranked.notation(), ranked.verdict(), line.moves.join(" "));
    }
    Ok(())
}
