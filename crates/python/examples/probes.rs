//! The Rust loop that `benches/python.py` compares `label` with: `probes TABLE FILE`, with a position on each line.
//!
//! Prints the processor seconds of a pass for values alone, and of one with every move's, and the sum of the values.

use std::error::Error;
use std::hint::black_box;

use cpu_time::ProcessTime;
use hindsolve::Table;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [table, file] = &arguments[..] else { return Err("usage: probes TABLE FILE".into()) };
    let (table, text) = (Table::open(table)?, std::fs::read_to_string(file)?);
    let positions = text.lines().map(|line| table.parse(line)).collect::<Result<Vec<_>, _>>()?;
    let pass = |with_moves: bool| -> hindsolve::Result<(f64, i64)> {
        let (start, mut sum) = (ProcessTime::now(), 0);
        for position in &positions {
            sum += table.probe(position)?.value() as i64 - 1;
            black_box(with_moves.then(|| table.moves(position)).transpose()?);
        }
        Ok((start.elapsed().as_secs_f64(), sum))
    };
    let (_, sum) = pass(false)?;
    println!("{} {} {sum}", pass(false)?.0.min(pass(false)?.0), pass(true)?.0);
    Ok(())
}
