//! Files of positions, in each form.
#![no_main]

use std::io::{self, Read};

use hindsolve_files::{AUTO, Event, FORMS, PositionFile, Purpose};
use hindsolve_query::Error;

const GAMES: &[&str] = &["connect:4x4,k=3", "connect:7x6", "tictactoe", "chess:KRvK", "checkers:4"];

/// Gives its bytes a few at a time, as a pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..61])
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((rules, [form, text @ ..])) = hindsolve_fuzz::choose_game(GAMES, input) else { return };
    let purpose = [Purpose::Positions, Purpose::Claims, Purpose::Games][usize::from(*form) / 16 % 3];
    let records = |source: &mut dyn Read| {
        let mut records = Vec::new();
        let file = PositionFile::new("input", source, *FORMS.get(usize::from(*form) % 16).unwrap_or(&AUTO), &rules);
        let outcome = file.read(purpose, &mut |event| -> Result<(), Error> {
            if let Event::Record(record) = event {
                records.push((
                    record.line,
                    record.parse(&rules).is_ok(),
                    record.parse_game(&rules).is_ok(),
                    record.typed,
                ));
            }
            Ok(())
        });
        outcome.ok().map(|()| records)
    };
    let whole = records(&mut &*text);
    assert!(whole.iter().all(|records| records.is_sorted_by_key(|(line, ..)| *line)), "{whole:?}");
    assert_eq!(records(&mut Trickle(text)), whole);
});
