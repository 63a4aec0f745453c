//! Seeded random game files, as text and as the plain data that the naive reader plays by.

use fastrand::Rng;

/// Patterns are words, one for each item, so that the naive reader needs no parser.
#[derive(Clone, Default)]
pub struct Rule {
    pub left: Vec<String>,
    pub right: Vec<String>,
    pub along: Vec<&'static str>,
    pub side: Option<usize>,
    pub condition: Option<Condition>,
    /// With `must` or `not`, or neither.
    pub effects: Vec<(Rule, &'static str)>,
    pub forced: bool,
    pub again: bool,
    pub optional: bool,
}

#[derive(Clone)]
pub enum Condition {
    Pattern(Vec<String>),
    Count(&'static str, &'static str, usize),
    Joins(&'static str, Vec<&'static str>),
    Not(Box<Condition>),
}

pub struct End {
    pub result: &'static str,
    pub condition: Condition,
    pub along: Vec<&'static str>,
    pub side: Option<usize>,
}

pub struct File {
    pub rows: Vec<Vec<char>>,
    pub hex: bool,
    pub moves: Vec<Rule>,
    pub ends: Vec<End>,
    pub stuck: &'static str,
    pub points: bool,
    pub solo: bool,
}

fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(str::to_owned).collect()
}

fn along(random: &mut Rng, hex: bool) -> Vec<&'static str> {
    let lists: [&[&str]; 12] = [
        &["all"],
        &["all"],
        &["f"],
        &["f", "fl", "fr"],
        &["s"],
        &["e", "w"],
        &["l", "b"],
        &["ne", "ffr"],
        &["orthogonal"],
        &["orthogonal"],
        &["diagonal"],
        &["knight", "n"],
    ];
    pick(random, &lists[..if hex { 8 } else { 12 }]).to_vec()
}

fn pattern(random: &mut Rng) -> Vec<String> {
    let items = ["x", "x", "x", "o", ".", ".", "?", "[xo]", "[.o]", "K", "[^x]", "%", "x(f)", ".(not e)"];
    let mut pattern: Vec<String> = (0..random.usize(1..=3)).map(|_| pick(random, &items).to_owned()).collect();
    if pattern.len() > 1 && random.u8(..4) == 0 {
        let at = random.usize(..pattern.len());
        pattern[at] += pick(random, &["*", "+"]);
    }
    match random.u8(..8) {
        0 => pattern.push(pick(random, &["|", "[x|]", "[xo|]"]).to_owned()),
        1 => pattern.insert(0, "|".to_owned()),
        _ => {}
    }
    pattern
}

fn rewrite(random: &mut Rng, hex: bool, usual: &[&str]) -> Rule {
    let (left, right) = if random.u8(..3) > 0 {
        pick(random, usual).split_once(" > ").map(|(left, right)| (words(left), words(right))).unwrap()
    } else {
        let left = pattern(random);
        let mut output = |item: &String| match item.contains('|') {
            true => "?".to_owned(),
            false => {
                pick(random, &["x", "x", ".", ".", "o", "?", "K", "%"]).to_owned()
                    + item.matches(['*', '+']).next().unwrap_or("")
            }
        };
        let right = left.iter().map(&mut output).collect();
        (left, right)
    };
    Rule { left, right, along: along(random, hex), ..Rule::default() }
}

fn condition(random: &mut Rng) -> Condition {
    match random.u8(..8) {
        0 | 1 => Condition::Count(
            pick(random, &["x", "o", "[xK]", "."]),
            pick(random, &["<", "<=", "=", ">=", ">"]),
            random.usize(..4),
        ),
        2 => Condition::Joins(
            pick(random, &["x", "[xK]"]),
            pick(random, &[vec!["n", "s"], vec!["l", "r"], vec!["n", "w", "e"]]),
        ),
        3 => Condition::Not(Box::new(Condition::Pattern(pattern(random)))),
        4 => Condition::Pattern(pattern(random)),
        _ => Condition::Pattern(words(pick(random, &["x x x", "x x x", "x |", "x o x", "x x / x x", "x . / ? x"]))),
    }
}

impl File {
    /// With `plain`, it has two players and no `then`, `if`, `forced`, `again`, pass or points.
    pub fn random(seed: u64, plain: bool) -> Self {
        let random = &mut Rng::with_seed(seed);
        let (width, height) = pick(random, &[(3, 3), (3, 3), (2, 3), (4, 2), (3, 2), (5, 1), (2, 4)]);
        let (hex, solo) = (random.u8(..4) == 0, !plain && random.u8(..8) == 0);
        let cells = pick(random, &[".", "....xo", "xo.", "......xoKk%_"]).as_bytes();
        let mut rows: Vec<Vec<char>> =
            (0..height).map(|_| (0..width).map(|_| char::from(pick(random, cells))).collect()).collect();
        rows[0][0] = pick(random, &['.', '.', 'x']);
        if random.bool() {
            rows.iter_mut().for_each(|row| (0..width / 2).for_each(|column| row[width - 1 - column] = row[column]));
        }
        let side = |random: &mut Rng| (!solo && random.u8(..5) == 0).then(|| random.usize(..2));
        let moves = [
            ". > x",
            ". > x",
            "x . > . x",
            "x o > . x",
            "x [.o] > . x",
            "x .* . > . .* x",
            "x o . > . . x",
            ". . > % %",
            ". [xo|] > x ?",
            "x | > K |",
            "| x ?* | > | $ . |",
            ". . / ? . > x ? / ? x",
        ];
        let effects = ["x o+ x > x x+ x", "x o > x .", "x o . > x . o", "x [xo] > ? x", "x . > . x"];
        let mut one_move = |_| {
            let mut rule = Rule { side: side(random), ..rewrite(random, hex, &moves) };
            let is_anchored =
                rule.right.iter().any(|it| it.starts_with(if rule.side == Some(1) { ['o', 'k'] } else { ['x', 'K'] }));
            if !plain {
                rule.condition = (random.u8(..5) == 0).then(|| condition(random));
                rule.forced = random.u8(..6) == 0;
                rule.again = is_anchored && random.u8(..6) == 0;
                rule.optional = rule.again && random.bool();
                let count = if is_anchored { pick(random, &[0, 0, 0, 1, 1, 2]) } else { 0 };
                rule.effects = (0..count)
                    .map(|_| (rewrite(random, hex, &effects), pick(random, &["", "", "", "must", "not"])))
                    .collect();
            }
            rule
        };
        let moves = (0..1 + seed % 3).map(&mut one_move).collect();
        let points = !plain && random.u8(..6) == 0;
        let count = if points { 0 } else { pick(random, &[0, 1, 1, 2]) };
        let end = |_| End {
            result: pick(random, &["win", "win", "loss", "draw"]),
            condition: condition(random),
            along: along(random, hex),
            side: side(random),
        };
        let ends = (0..count).map(end).collect();
        let stuck = pick(random, &["loss", "win", "draw", "pass"][..if plain { 3 } else { 4 }]);
        Self { rows, hex, moves, ends, stuck, points, solo }
    }

    pub fn text(&self) -> String {
        let side =
            |side: Option<usize>| side.map(|side| format!(", side: {}", ["first", "second"][side])).unwrap_or_default();
        let change =
            |rule: &Rule| format!("do: '{} -> {}', along: {:?}", rule.left.concat(), rule.right.concat(), rule.along);
        let mut text = format!("pieces: [xK, ok]\nstuck: {}\nstart: |\n", self.stuck);
        text.extend(self.rows.iter().map(|row| format!("  {}\n", String::from_iter(row))));
        let keys = [
            (self.hex, "grid: hex\n"),
            (self.points, "points: pieces\n"),
            (self.solo, "players: 1\n"),
            (true, "moves:\n"),
        ];
        text.extend(keys.iter().filter(|key| key.0).map(|key| key.1));
        for rule in &self.moves {
            let effect = |(effect, kind): &(Rule, &str)| match *kind {
                "not" => format!("{{not: '{}', along: {:?}}}", effect.left.concat(), effect.along),
                _ => format!("{{{}, must: {}}}", change(effect), *kind == "must"),
            };
            let effects = rule.effects.iter().map(effect).collect::<Vec<_>>().join(", ");
            let condition = rule.condition.as_ref().map(|it| format!(", if: '{}'", it.text())).unwrap_or_default();
            let flags = format!("forced: {}, again: {}, optional: {}", rule.forced, rule.again, rule.optional);
            text += &format!("  - {{{}{}{condition}, then: [{effects}], {flags}}}\n", change(rule), side(rule.side));
        }
        text += "ends:\n";
        for end in &self.ends {
            text += &format!(
                "  - {{{}: '{}', along: {:?}{}}}\n",
                end.result,
                end.condition.text(),
                end.along,
                side(end.side)
            );
        }
        text
    }
}

impl Condition {
    fn text(&self) -> String {
        match self {
            Self::Pattern(items) => items.concat(),
            Self::Count(item, sign, number) => format!("{item} {sign} {number}"),
            Self::Joins(item, edges) => format!("{item} joins {}", edges.join(" ")),
            Self::Not(condition) => format!("not {}", condition.text()),
        }
    }
}
