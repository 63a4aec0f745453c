//! Files of positions, in each form.
#![no_main]

use std::io::{self, Read};

use hindsolve_query::Error;
use hindsolve_query::positions::{Event, Form, PositionFile};

const GAMES: &[&str] = &["connect:4x4,k=3", "connect:7x6", "tictactoe", "chess:KRvK", "checkers:4"];
const FORMS: [Form; 8] =
    [Form::Auto, Form::Auto, Form::Lines, Form::Csv, Form::Pons, Form::Uci, Form::Pgn, Form::Boards];

/// Gives its bytes a few at a time, as a pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..61])
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((rules, [form, text @ ..])) = hindsolve_fuzz::choose_game(GAMES, input) else { return };
    let records = |source: &mut dyn Read| {
        let mut records = Vec::new();
        let file = PositionFile::new("input", source, FORMS[usize::from(*form) % FORMS.len()], &rules);
        let outcome = file.read(&mut |event| -> Result<(), Error> {
            if let Event::Record(record) = event {
                records.push((record.line, record.parse(&rules).is_ok(), record.typed));
            }
            Ok(())
        });
        outcome.ok().map(|()| records)
    };
    let whole = records(&mut &*text);
    assert!(whole.iter().all(|records| records.is_sorted_by_key(|(line, ..)| *line)), "{whole:?}");
    assert_eq!(records(&mut Trickle(text)), whole);
});
