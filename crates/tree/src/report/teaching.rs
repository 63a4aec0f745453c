//! The text of the steps, the normal form and the threats.

use std::fmt::{self, Formatter};

use unicode_width::UnicodeWidthStr;

use super::Report;
use crate::analysis::normal_form::{Cell, NormalForm};
use crate::analysis::threats::ThreatenedPlay;
use crate::game::{Kind, NodeId, Player};
use crate::prose::{capitalised, joined, listed_up_to, thousands};

/// The most columns of a matrix; a wider game is listed a cell to a line.
const COLUMNS: usize = 16;

impl Report<'_> {
    pub(super) fn write_teaching(&self, f: &mut Formatter) -> fmt::Result {
        if self.has_steps {
            self.write_steps(f)?;
        }
        self.normal_form.iter().try_for_each(|form| self.write_normal_form(f, form))?;
        self.threats.iter().try_for_each(|plays| self.write_threats(f, plays))
    }

    fn write_steps(&self, f: &mut Formatter) -> fmt::Result {
        let levels = self.levels();
        writeln!(f, "\nFolding back, from the last moves to the first")?;
        if self.game.has_loops() {
            writeln!(f, "  A way back round a loop is worth its value in the equilibrium, which these steps confirm.")?;
        }
        // The first steps and the last ones tell the story.
        let skipped = self.most(8)..levels.len().saturating_sub(4);
        for (index, level) in levels.iter().enumerate() {
            if !skipped.contains(&index) {
                writeln!(f, "  Step {}", thousands(index + 1))?;
                self.lines(f, 4, 10, level.iter(), |&node| self.step(node))?;
            } else if index == skipped.start {
                writeln!(f, "  … and {} more; --all shows them.", thousands(skipped.len()))?;
            }
        }
        writeln!(f, "  So {}.", self.result(&self.solution.value))
    }

    fn step(&self, node: NodeId) -> String {
        let (game, options) = (self.game, self.fold.options(node));
        let what = match game.kind(node) {
            Kind::Decision(player) => {
                let (seat, mover) = (game.seats(node)[0], game.say_player(player));
                let weighed = options.iter().enumerate().map(|(action, value)| self.option(node, seat, action, value));
                let tie = match self.fold.is_tied(node) {
                    true if self.solution.is_inferred() => ", one of several choices that are left",
                    true => " by the rule for ties",
                    false => "",
                };
                let pick = self.action(node, seat, self.fold.pick(node));
                format!("{mover} weighs {}, and picks {pick}{tie}", listed_up_to(self.most(6), weighed))
            }
            Kind::Chance(_) => {
                let terms = game.probabilities(node).iter().zip(&options);
                let terms =
                    terms.map(|(probability, value)| format!("{} of {}", probability.percent(), game.say_value(value)));
                format!("chance gives {}", listed_up_to(self.most(6), terms))
            }
            _ => {
                let cells = options
                    .iter()
                    .enumerate()
                    .map(|(cell, value)| format!("{} {}", game.say_branch(node, cell), game.say_value(value)));
                format!("the cells are {}; in equilibrium {}", listed_up_to(self.most(9), cells), self.moves(node))
            }
        };
        format!("{}, {what}. This folds to {}.", capitalised(&self.place(node)), game.say_value(self.fold.value(node)))
    }

    /// A strategy's actions, one for each of the player's decisions.
    pub(super) fn plan(&self, form: &NormalForm, player: Player, strategy: usize) -> Vec<String> {
        let decisions = form.decisions[player.index()].iter();
        decisions.map(|it| self.game.say_action(it.node, it.seat, it.digit.action(strategy))).collect()
    }

    fn write_normal_form(&self, f: &mut Formatter, form: &NormalForm) -> fmt::Result {
        let game = self.game;
        writeln!(f, "\nNormal form (N marks a Nash equilibrium, and S a subgame-perfect one)")?;
        for (player, own) in game.each_player().zip(&form.decisions).filter(|(_, own)| !own.is_empty()) {
            let places = own.iter().map(|decision| match &decision.route[..] {
                _ if game.set(decision.node).is_some() => self.place_of_choice(decision.node),
                [] => "at the start".to_owned(),
                route => {
                    format!("after {}", joined(route.iter().map(|&(node, cell)| game.say_branch(node, cell)), " → "))
                }
            });
            writeln!(
                f,
                "  A strategy of {} says what to do {}.",
                game.say_player(player),
                listed_up_to(self.most(12), places)
            )?;
        }
        let plan = |player, strategy| {
            Some(self.plan(form, player, strategy).join(", ")).filter(|plan| !plan.is_empty()).unwrap_or("-".into())
        };
        let entry = |cell: &Cell| {
            let marks =
                [(cell.is_nash, " N"), (cell.is_perfect, " S")].map(|(holds, mark)| if holds { mark } else { "" });
            game.say_value(&cell.value) + &marks.concat()
        };
        let mut rows: Vec<Vec<String>> = Vec::new();
        match form.seats[..] {
            [a, b] if a.actions.min(b.actions) <= COLUMNS => {
                let (down, across) = if b.actions > a.actions.max(4) { (b, a) } else { (a, b) };
                let corner = format!("{} \\ {}", game.say_player(down.player), game.say_player(across.player));
                rows.push(
                    [corner].into_iter().chain((0..across.actions).map(|column| plan(across.player, column))).collect(),
                );
                for row in 0..down.actions {
                    let cells = across.line(row * down.stride).map(|cell| entry(&form.cells[cell]));
                    rows.push([plan(down.player, row)].into_iter().chain(cells).collect());
                }
            }
            _ => {
                rows.push(
                    game.each_player().map(|player| game.say_player(player)).chain(["Result".to_owned()]).collect(),
                );
                for (index, cell) in form.cells.iter().enumerate() {
                    rows.push(
                        form.seats
                            .iter()
                            .map(|seat| plan(seat.player, seat.action(index)))
                            .chain([entry(cell)])
                            .collect(),
                    );
                }
            }
        }
        let widths: Vec<usize> =
            (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect();
        writeln!(f)?;
        self.lines(f, 2, 65, rows.iter(), |row| {
            let padded =
                row.iter().zip(&widths).map(|(text, width)| format!("{text}{}", " ".repeat(width - text.width())));
            joined(padded, " │ ").trim_end().to_owned()
        })?;
        let [nash, perfect] = [|cell: &&Cell| cell.is_nash, |cell: &&Cell| cell.is_perfect]
            .map(|is: fn(&&Cell) -> bool| form.cells.iter().filter(is).count());
        let order = if game.rankings.is_none() && game.players.len() > 1 {
            format!(" Payoffs are to {}, in that order.", game.say_players())
        } else {
            String::new()
        };
        writeln!(
            f,
            "\n  Cells: {}. Nash: {}. Subgame perfect: {}.{order}",
            thousands(form.cells.len()),
            thousands(nash),
            thousands(perfect)
        )
    }

    fn write_threats(&self, f: &mut Formatter, plays: &[ThreatenedPlay]) -> fmt::Result {
        writeln!(f, "\nNash outcomes that rest on a threat that is not credible")?;
        if plays.is_empty() {
            return writeln!(f, "  None: no pure Nash equilibrium leads anywhere that a subgame-perfect one does not.");
        }
        self.lines(f, 2, 10, plays.iter(), |play| {
            let path = listed_up_to(
                self.most(8),
                play.path.iter().map(|&(node, cell)| {
                    format!("{} \"{}\"", self.game.say_movers(node), self.game.say_branch(node, cell))
                }),
            );
            let threats = play.threats.iter().take(self.most(3)).map(|threat| format!("\n    {}", self.threat(threat)));
            let more = match play.threats.len().saturating_sub(self.most(3)) {
                0 => String::new(),
                more => format!("\n    … and {} more; --all shows them.", thousands(more)),
            };
            format!("With {path}, {}.{}{more}", self.result(&play.value), threats.collect::<String>())
        })
    }
}
