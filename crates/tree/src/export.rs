//! Writes a game in Gambit's .efg format.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::game::{Account, Branch, Game, Kind, NodeId};
use crate::limits;
use crate::prose::{escaped, thousands};

impl Game {
    /// The game in Gambit's .efg format, with shared subgames copied out and all payoffs moved to the leaves.
    ///
    /// A ranking becomes payoffs that count the outcomes ranked lower. Pairwise preferences, loops and a
    /// divisible pie are refused.
    pub fn to_efg(&self) -> Result<impl Display + '_> {
        let refusal = if let Err(refusal) = self.require_whole_tree(".efg") {
            refusal
        } else if self.is_pairwise() {
            Error::unsupported(".efg needs payoffs, and pairwise preferences have none")
        } else if self.unfolded_size() > limits::NODES {
            let limit = thousands(limits::NODES);
            Error::limit(format!(".efg cannot share subgames, and copying them out passes the limit of {limit} nodes"))
        } else {
            return Ok(Efg(self));
        };
        Err(refusal.within(&self.origin))
    }
}

struct Efg<'g>(&'g Game);

struct Quoted<'t>(&'t str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = escaped(self.0);
        // Gambit takes any backslash before the closing quotation mark for an escape.
        let (text, end) = text.strip_suffix('\\').map_or((&*text, ""), |text| (text, "\\\\u{5c}"));
        write!(f, "\"{}{end}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    }
}

/// Text as Gambit allows it in a label: with single spaces, and only between words.
fn label(text: &str) -> String {
    Quoted(&spaced(text)).to_string()
}

fn spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Labels that must all differ, unless they are empty. Holds the last number that was put after each.
#[derive(Default)]
struct Distinct(FxHashMap<String, usize>);

impl Distinct {
    fn label(&mut self, text: &str) -> String {
        let stem = spaced(text);
        let mut text = stem.clone();
        while !text.is_empty() && self.0.contains_key(&text) {
            let number = self.0.entry(stem.clone()).and_modify(|number| *number += 1).or_default();
            text = format!("{stem} #{number}");
        }
        let label = Quoted(&text).to_string();
        self.0.insert(text, 1);
        label
    }
}

/// A node still to be written. A stage is written a seat at a time.
struct Pending {
    node: NodeId,
    account: Account,
    seat: usize,
    cell: usize,
    /// The information set of each seat; empty until the first seat is written.
    sets: Vec<usize>,
}

impl Display for Efg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let game = self.0;
        write!(f, "EFG 2 R {} {{", Quoted(&game.title))?;
        // Gambit keeps this name for its own player.
        let mut players = Distinct(FxHashMap::from_iter([("Chance".to_owned(), 1)]));
        game.players.iter().try_for_each(|name| write!(f, " {}", players.label(name)))?;
        let comment = if game.rankings.is_some() { "Payoffs are ranks: only their order has meaning." } else { "" };
        writeln!(f, " }}\n{}\n", Quoted(comment))?;

        let follow = |account: &Account, branch: &Branch| Pending {
            node: branch.to,
            account: account.after(game, branch),
            seat: 0,
            cell: 0,
            sets: Vec::new(),
        };
        let next = |counter: &mut usize| {
            *counter += 1;
            *counter
        };
        let (mut outcomes, mut chance_sets, mut player_sets) = (0, 0, vec![0; game.players.len()]);
        let (mut names, mut hidden) = (Distinct::default(), FxHashMap::default());
        let mut set_names: Vec<Distinct> = game.each_player().map(|_| Distinct::default()).collect();
        let mut waiting = vec![follow(&Account::new(game), &game.entry)];
        while let Some(Pending { node, account, seat, cell, mut sets }) = waiting.pop() {
            let (name, branches) = (if seat == 0 { game.name(node) } else { "" }, game.branches(node));
            match game.kind(node) {
                Kind::Leaf => {
                    write!(
                        f,
                        "t \"\" {} {} {{",
                        next(&mut outcomes),
                        label(game.outcome(&account.paid).unwrap_or(name))
                    )?;
                    game.each_player().try_for_each(|player| write!(f, " {}", game.score(player, &account.paid)))?;
                    writeln!(f, " }}")?;
                }
                Kind::Chance(_) => {
                    write!(f, "c {} {} \"\" {{", names.label(name), next(&mut chance_sets))?;
                    for (branch, probability) in branches.iter().zip(game.probabilities(node)) {
                        write!(f, " {} {probability}", label(game.label(branch.label)))?;
                    }
                    writeln!(f, " }} 0")?;
                    waiting.extend(branches.iter().rev().map(|branch| follow(&account, branch)));
                }
                Kind::Decision(_) | Kind::Stage(_) => {
                    let seats = game.seats(node);
                    let mut set_name = "\"\"";
                    if let Some(set) = game.set(node) {
                        let (number, name) = hidden.entry(set.nodes[0]).or_insert_with(|| {
                            (next(&mut player_sets[set.player.index()]), set_names[set.player.index()].label(&set.name))
                        });
                        (sets, set_name) = (vec![*number], name);
                    } else if seat == 0 {
                        sets = seats.iter().map(|seat| next(&mut player_sets[seat.player.index()])).collect();
                    }
                    let mover = seats[seat];
                    write!(f, "p {} {} {} {set_name} {{", names.label(name), mover.player.0 + 1, sets[seat])?;
                    (0..mover.actions)
                        .try_for_each(|action| write!(f, " {}", label(game.action(node, mover, action))))?;
                    writeln!(f, " }} 0")?;
                    for cell in (0..mover.actions).rev().map(|action| cell + action * mover.stride) {
                        waiting.push(if seat + 1 == seats.len() {
                            follow(&account, &branches[cell])
                        } else {
                            Pending { node, account: account.clone(), seat: seat + 1, cell, sets: sets.clone() }
                        });
                    }
                }
            }
        }
        Ok(())
    }
}
