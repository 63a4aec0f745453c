//! `hindsolve play`.

mod history;
mod keyboard;
mod review;

use std::io::Write;
use std::path::PathBuf;

use hindsolve_query::{Error, ErrorKind, Limit, Position, RankedMove, Skill, Table};

use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure};
use crate::terminal::options::{ColumnOption, SearchOption};
use crate::terminal::output::{Out, Palette};
use crate::terminal::report;
use crate::terminal::signals::SignalGuard;
use history::{History, Seat};
use keyboard::Keyboard;

const HELP: [&str; 5] = [
    "  hint     the value of every move",
    "  moves    the legal moves, without their values",
    "  best     play a best move",
    "  undo     take back your last move and the answer to it",
    "  quit     stop, and see where the game turned",
];

const MOST_KEPT_TURNS: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder or file, or a game, which is solved on the spot if that is quick
    table: PathBuf,
    /// Where to begin [default: the start, or in chess and checkers a long win]
    position: Option<String>,
    /// Your side: first, second, or its name, such as x, o, white or black
    #[arg(long, visible_alias = "as", default_value = "first")]
    side: String,
    /// Show the value of every move before each of yours
    #[arg(long)]
    hints: bool,
    /// The table plays a best move with this probability, and otherwise any move [default: always its best]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    skill: Option<f64>,
    /// Fixes the moves under --skill, and the position in chess and checkers [default: another each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    columns: ColumnOption,
    #[command(flatten)]
    search: SearchOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let skill = args.skill.map(Skill::new).transpose()?;
    let open_options = context.registry.open_options().columns_from_zero(args.columns.is_zero());
    let source = context.locate(&args.table, open_options)?;
    // Caught, so that the folder of a table solved on the spot is deleted.
    let signals = SignalGuard::begin();
    let source = source.within(Limit { stop: Some(signals.flag()), ..args.search.limit() });
    let asked = args.position.as_deref().map(|text| source.table.parse(text)).transpose()?;
    let found = asked.as_ref().map_or_else(|| source.whole_if_worthwhile(), |root| source.covering(root))?;
    let table = &found.table;
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
    let root = asked.map_or_else(|| hindsolve_walk::first_position(table, seed), Ok)?;

    let (seat, name) = choose_seat(table, &root, &args.side)?;
    let history = History::new(table, root, seat)?;
    let side = name.map_or_else(|| format!("move {seat}"), |name| format!("play {name} and move {seat}"));
    writeln!(out, "{}: you {side}.\nType a move, or hint, moves, best, undo or quit.", table.game())?;
    Session { table, history, keyboard: Keyboard::new(signals.flag()), hints: args.hints, skill, seed, out }.play()
}

/// The seat that `--side` means, and the game's name for it.
fn choose_seat(table: &Table, root: &Position, side: &str) -> CommandResult<(Seat, Option<&'static str>)> {
    // The other side shows once the turn has passed, which may take some moves.
    let (first, mut position) = (table.to_move(root)?, root.clone());
    for _ in 0..MOST_KEPT_TURNS {
        if first.is_none() || table.to_move(&position)? != first {
            break;
        }
        let Some(next) = table.moves(&position)?.into_iter().min_by_key(RankedMove::keeps_turn) else { break };
        position = table.play(&position, next.notation())?;
    }
    let second = table.to_move(&position)?.filter(|&second| Some(second) != first);
    let seats = [(Seat::First, first), (Seat::Second, second)];
    let side = side.to_lowercase();
    let is_meant = |(seat, name): &(Seat, Option<&str>)| {
        side == seat.to_string() || name.is_some_and(|name| name.to_lowercase() == side)
    };
    seats.into_iter().find(is_meant).ok_or_else(|| {
        let names: String = seats.iter().filter_map(|(_, name)| *name).map(|name| format!("{name}, ")).collect();
        Failure::bad_request(format!("there is no side {side:?}: choose {names}first or second"))
    })
}

/// What the person did with their turn.
enum Turn {
    Changed,
    Quit,
}

struct Session<'a> {
    table: &'a Table,
    history: History<'a>,
    keyboard: Keyboard,
    hints: bool,
    skill: Option<Skill>,
    seed: u64,
    out: &'a mut Out,
}

impl Session<'_> {
    fn play(mut self) -> CommandResult {
        loop {
            while self.history.ending()?.is_none() && !self.history.is_persons_turn() {
                self.play_for("The table plays", self.skill)?;
            }
            self.show_position()?;
            let is_over = self.history.ending()?.is_some();
            if is_over {
                review::write(self.out, &self.history)?;
                // At a terminal there is still the chance to try the game another way.
                if !self.keyboard.is_terminal() || !self.history.can_undo() {
                    return Ok(());
                }
                writeln!(self.out, "Type undo to go back, or press Enter to leave.")?;
            } else if self.hints {
                self.show_hint()?;
            }
            if let Turn::Quit = self.take_turn(is_over)? {
                return if is_over { Ok(()) } else { review::write(self.out, &self.history) };
            }
        }
    }

    fn take_turn(&mut self, is_over: bool) -> CommandResult<Turn> {
        loop {
            let Some(typed) = self.keyboard.ask(self.out, if is_over { "> " } else { "Your move: " })? else {
                return Ok(Turn::Quit);
            };
            // A move comes first: a game of the user's own may have one called `u`.
            let refusal = match self.history.play(&typed) {
                Err(error) if error.kind() == ErrorKind::BadPosition => error,
                played => return Ok(played.map(|()| Turn::Changed)?),
            };
            match typed.to_lowercase().as_str() {
                "undo" | "u" | "back" if self.history.can_undo() => {
                    self.history.undo();
                    return Ok(Turn::Changed);
                }
                "undo" | "u" | "back" => writeln!(self.out, "You have made no move to take back.")?,
                "quit" | "q" | "exit" | "resign" => return Ok(Turn::Quit),
                "" if is_over => return Ok(Turn::Quit),
                "help" | "?" => writeln!(self.out, "{}", HELP.join("\n"))?,
                _ if is_over => writeln!(self.out, "The game is over: type undo or quit.")?,
                "hint" | "h" => self.show_hint()?,
                "moves" | "m" | "" => self.show_legal_moves()?,
                "best" | "b" => return self.play_for("You play", None).map(|()| Turn::Changed),
                _ => writeln!(self.out, "{refusal}. Type help for the commands.")?,
            }
        }
    }

    /// Makes a move of this skill, or with none the table's best.
    fn play_for(&mut self, announcement: &str, skill: Option<Skill>) -> CommandResult {
        let position = self.history.position();
        let chosen = match skill {
            Some(skill) => self.table.choose(position, skill, self.seed)?,
            None => self.table.best_move(position)?.map(|best| best.notation().to_owned()),
        };
        let chosen = chosen.ok_or_else(|| Error::new(ErrorKind::BrokenRule, "an unfinished position has no moves"))?;
        writeln!(self.out, "{announcement} {chosen}.")?;
        Ok(self.history.play(&chosen)?)
    }

    fn show_position(&mut self) -> CommandResult {
        let position = self.history.position();
        writeln!(self.out)?;
        report::write_board(self.out, self.table, position, &[])?;
        let written = self.table.format(position)?;
        // A grid only repeats the picture, but heaps and rows are easier to read as numbers than to count.
        if !written.contains('/') || self.table.board(position)?.is_none() {
            writeln!(self.out, "Position: {}", report::abridged(&written))?;
        }
        Ok(())
    }

    fn show_hint(&mut self) -> CommandResult {
        let answer = self.table.answer(self.history.position())?;
        let palette = Palette::for_stdout();
        writeln!(self.out, "{}", report::summary(self.table.to_move(self.history.position())?, &answer, palette))?;
        answer.explanation().map(|why| report::write_wrapped(self.out, "", why.split(' '))).transpose()?;
        Ok(report::write_moves(self.out, answer.moves(), palette)?)
    }

    fn show_legal_moves(&mut self) -> CommandResult {
        const MOST_LISTED: usize = 200;
        let moves = self.table.moves(self.history.position())?;
        let mut names: Vec<&str> = moves.iter().map(RankedMove::notation).collect();
        // They come best first, which would give the game away.
        names.sort_by_key(|name| (name.len(), *name));
        report::write_wrapped(self.out, "  ", names.iter().copied().take(MOST_LISTED))?;
        if names.len() > MOST_LISTED {
            writeln!(self.out, "  and {} more", names.len() - MOST_LISTED)?;
        }
        Ok(())
    }
}
