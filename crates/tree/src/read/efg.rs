//! Gambit's .efg format: a header, then the nodes in preorder.

mod lexer;
mod numbered;
mod stages;

use std::borrow::Cow;

use self::lexer::Lexer;
use self::numbered::Numbered;
use self::stages::InformationSets;
use super::wrong_payoff_count;
use crate::builder::Builder;
use crate::error::{Error, Result};
use crate::game::{Branch, Gain, Game, Kind, Label, Naming, NodeId, Player, Value};
use crate::number::Number;

/// Whether text is meant to be one of Gambit's formats, and not YAML.
pub fn is_gambit(text: &str) -> bool {
    let lexer = Lexer::new(text);
    let is_node = matches!(lexer.peek_word(), "p" | "c" | "t");
    is_node || ["EFG", "NFG"].iter().any(|magic| lexer.peek_word().eq_ignore_ascii_case(magic))
}

pub fn read(text: &str) -> Result<Game> {
    let mut lexer = Lexer::new(text);
    let builder = header(&mut lexer)?;
    let reader = Reader {
        lexer,
        builder,
        sets: InformationSets::default(),
        outcomes: Numbered::default(),
        branches: Vec::new(),
        rescaled: 0,
    };
    reader.tree()
}

fn header(lexer: &mut Lexer) -> Result<Builder> {
    if lexer.peek_word().eq_ignore_ascii_case("NFG") {
        return Err(Error::unsupported("this is a strategic-form .nfg file, which has no tree; Gambit solves those"));
    }
    for words in [&["EFG"][..], &["2"], &["R", "D"]] {
        let is_known = |word: &str| words.iter().any(|known| word.eq_ignore_ascii_case(known)).then_some(());
        lexer.word("the header EFG 2 R", is_known)?;
    }
    let title = lexer.text("the title in quotes")?;
    if !lexer.eat(b'{') {
        return Err(lexer.expected("\"{\" and the players"));
    }
    let mut players = vec![lexer.text("a player's name in quotes")?.into_owned()];
    while !lexer.eat(b'}') {
        players.push(lexer.text("a player's name in quotes, or \"}\"")?.into_owned());
    }
    let _comment = lexer.optional_text()?;
    Ok(Builder::new(&title, players, None, Naming::Arbitrary))
}

struct Reader<'t> {
    lexer: Lexer<'t>,
    builder: Builder,
    sets: InformationSets,
    outcomes: Numbered<(Gain, Label)>,
    /// The branches of the node being read.
    branches: Vec<Branch>,
    rescaled: usize,
}

impl Reader<'_> {
    fn tree(mut self) -> Result<Game> {
        let (root, gain) = self.node()?;
        let entry = Branch { label: Label::default(), gain, to: root };
        // The branches that still wait for their node, the next one last.
        let mut waiting: Vec<u32> = self.builder.game.nodes[root.index()].branches.clone().rev().collect();
        while let Some(branch) = waiting.pop() {
            let (node, gain) = self.node()?;
            let branch = &mut self.builder.game.branches[branch as usize];
            (branch.to, branch.gain) = (node, gain);
            waiting.extend(self.builder.game.nodes[node.index()].branches.clone().rev());
        }
        if self.lexer.peek().is_some() {
            return Err(self.lexer.expected("the end of the file, since every action already has its node"));
        }
        if self.rescaled > 0 {
            let nodes = crate::prose::counted(self.rescaled, "chance node");
            self.builder.game.notes.push(format!("Rounded probabilities were rescaled to sum to 1 at {nodes}."));
        }
        let (sets, offsets) = self.sets.merge_stages(&mut self.builder)?;
        let mut game = match self.builder.game.stages.is_empty() {
            true => self.builder.finish_in_order(entry),
            false => self.builder.finish_unplaced(entry)?,
        };
        game.hide(sets, |index| self.lexer.locate(offsets[index])).map(|()| game)
    }

    fn node(&mut self) -> Result<(NodeId, Gain)> {
        let start = self.lexer.offset();
        let letter = self.lexer.word("a node (p, c or t) for each action", |word| match word.as_bytes() {
            &[letter @ (b'p' | b'c' | b't')] => Some(letter),
            _ => None,
        })?;
        let name = self.lexer.text("the node's name in quotes")?;
        let node = self.builder.node(&name).map_err(|error| error.at(self.lexer.locate(start)))?;
        match letter {
            b'p' => {
                let player = self.player()?;
                self.moves(node, Some(player), start)?;
            }
            b'c' => self.moves(node, None, start)?,
            _ => {}
        }
        let (gain, outcome) = self.outcome()?;
        if letter == b't' && outcome.start != outcome.end {
            self.builder.game.nodes[node.index()].name = outcome;
        }
        Ok((node, gain))
    }

    fn player(&mut self) -> Result<Player> {
        let (start, players) = (self.lexer.offset(), self.builder.game.players.len() as u64);
        match self.lexer.index("the player's number")? {
            number if (1..=players).contains(&number) => Ok(Player(number as u32 - 1)),
            number => {
                Err(self.lexer.error_at(start, format!("unknown player {number}; the header names 1 to {players}")))
            }
        }
    }

    /// Reads a node's information set. The mover is a player, or else chance.
    fn moves(&mut self, node: NodeId, mover: Option<Player>, start: usize) -> Result<()> {
        let set_start = self.lexer.offset();
        let set = self.lexer.index("the information set's number")?;
        let name = self.lexer.optional_text()?.unwrap_or_default();
        let first = self.sets.join(node, mover, set, &name, start);
        let kind = match (self.lexer.peek() == Some(b'{'), first) {
            (true, _) => self.actions(mover)?,
            (false, Some(first)) => {
                self.branches.clear();
                self.branches.extend_from_slice(self.builder.game.branches(first));
                self.builder.game.kind(first)
            }
            (false, None) => {
                return Err(self.lexer.expected(&format!("\"{{\" and the actions of the new information set {set}")));
            }
        };
        self.builder.define(node, kind, &self.branches)?;
        let game = &self.builder.game;
        let labels = |node| game.branches(node).iter().map(|branch| game.label(branch.label));
        if first.is_some_and(|first| {
            !labels(first).eq(labels(node)) || game.probabilities(first) != game.probabilities(node)
        }) {
            let what = if mover.is_some() { "actions" } else { "actions or probabilities" };
            return Err(self.lexer.error_at(set_start, format!("information set {set} was given other {what} before")));
        }
        Ok(())
    }

    fn actions(&mut self, mover: Option<Player>) -> Result<Kind> {
        let start = self.lexer.offset();
        self.lexer.eat(b'{');
        self.branches.clear();
        let mut written = Vec::new();
        while self.branches.is_empty() || !self.lexer.eat(b'}') {
            let label = self.lexer.text("an action in quotes")?;
            self.branches.push(Branch { label: self.builder.label(&label), gain: Gain::default(), to: NodeId(0) });
            if mover.is_none() {
                let (at, word) = (self.lexer.offset(), self.lexer.peek_word());
                let probability = self.lexer.number("the action's probability")?;
                if probability < Number::ZERO {
                    return Err(self.lexer.error_at(at, "a probability cannot be negative"));
                }
                written.push((probability, word));
                self.lexer.eat(b',');
            }
        }
        match mover {
            Some(player) => Ok(Kind::Decision(player)),
            None => self.chance(&written).map_err(|error| error.at(self.lexer.locate(start))),
        }
    }

    fn chance(&mut self, written: &[(Number, &str)]) -> Result<Kind> {
        let mut total = Number::ZERO;
        for (probability, _) in written {
            total = (&total + probability).within_limit()?.clone();
        }
        if total != Number::ONE {
            if !is_rounding(&total, written.iter().map(|(_, word)| *word)) {
                return Err(Error::input(format!("these probabilities sum to {}, not 1", total.brief())));
            }
            self.rescaled += 1;
        }
        self.builder.chance(&written.iter().map(|(probability, _)| probability / &total).collect::<Value>())
    }

    /// Reads a node's outcome: what it pays, and its name.
    fn outcome(&mut self) -> Result<(Gain, Label)> {
        let start = self.lexer.offset();
        let number = self.lexer.index("the outcome's number")?;
        let name = self.lexer.optional_text()?.unwrap_or(Cow::Borrowed(""));
        let payoffs = if self.lexer.peek() == Some(b'{') { Some(self.payoffs()?) } else { None };
        let known = if number == 0 { Some(Default::default()) } else { self.outcomes.get(number) };
        let complaint = match (known, payoffs) {
            (Some(known), None) => return Ok(known),
            (Some(known), Some(payoffs)) if self.builder.game.gain(known.0) == &payoffs[..] => return Ok(known),
            (None, Some(payoffs)) => {
                let outcome = (self.builder.gain(&payoffs)?, self.builder.label(&name));
                self.outcomes.insert(number, outcome);
                return Ok(outcome);
            }
            (Some(_), Some(_)) if number == 0 => "stands for no payoff; give these payoffs another number",
            (Some(_), Some(_)) => "was given other payoffs before",
            (None, None) => "is new here, so it needs its payoffs",
        };
        Err(self.lexer.error_at(start, format!("outcome {number} {complaint}")))
    }

    fn payoffs(&mut self) -> Result<Value> {
        let (start, players) = (self.lexer.offset(), self.builder.game.players.len());
        self.lexer.eat(b'{');
        let mut payoffs = Value::new();
        while !self.lexer.eat(b'}') {
            payoffs.push(self.lexer.number("a payoff or \"}\"")?);
            self.lexer.eat(b',');
        }
        if payoffs.len() != players {
            return Err(wrong_payoff_count(payoffs.len(), players).at(self.lexer.locate(start)));
        }
        Ok(payoffs)
    }
}

/// Whether rounding explains a sum that is not 1: the longest decimals have three places or more, and
/// each is off by less than one in its last place.
fn is_rounding<'w>(total: &Number, words: impl Iterator<Item = &'w str> + Clone) -> bool {
    let places =
        words.map(|word| word.split_once('.').map_or(0, |(_, end)| end.bytes().take_while(u8::is_ascii_digit).count()));
    let most = places.clone().max().unwrap_or(0);
    let longest = Number::from_count(places.filter(|&places| places == most).count());
    // Floating point prints more places than it gets right.
    let unit = Number::fraction(1, 10i64.pow(most.min(12) as u32));
    let gap = (total - &Number::ONE).abs();
    most >= 3 && gap < &longest * &unit && gap < Number::fraction(1, 100)
}
