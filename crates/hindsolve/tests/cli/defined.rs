//! Games whose rules are read at run time, and stored in their tables.

use std::fs;
use std::path::Path;

use hindsolve::games::{GameError, Key, Layer, Listing, Spec};
use hindsolve::{ErrorKind, Game, Registry, Solve, Value};

/// A pile from which a move takes from 1 to `most`. Its file is that number, and then any comment.
struct Pile {
    name: String,
    size: u64,
    most: u64,
    text: Option<String>,
}

impl Game for Pile {
    type Position = u64;
    type Move = u64;

    const NAME: &'static str = "pile";
    const LISTINGS: &'static [Listing] = &[
        Listing { name: "pairs", example: "pairs:9", summary: "Take one or two" },
        Listing { name: "triples", example: "triples:9", summary: "Take up to three" },
    ];
    const FILE_ENDINGS: &'static [&'static str] = &[".pile"];

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        let number = |text: &str| text.parse().map_err(|_| GameError::new(format!("{text:?} is no number")));
        let most = match spec.definition() {
            Some(text) => number(text.split_whitespace().next().unwrap_or_default())?,
            None => 2 + u64::from(spec.name() == "triples"),
        };
        let (name, size) = (spec.name().split('@').next().unwrap().to_owned(), number(spec.size().unwrap_or("9"))?);
        Ok(Self { name, size, most, text: spec.definition().map(str::to_owned) })
    }

    fn spec(&self) -> String {
        let digest = self.text.as_ref().map(|_| format!("@{}", self.most)).unwrap_or_default();
        format!("{}{digest}:{}", self.name, self.size)
    }

    fn definition(&self) -> Option<String> {
        self.text.clone()
    }

    fn start(&self) -> Option<u64> {
        Some(self.size)
    }

    fn outcome(&self, left: &u64) -> Option<Value> {
        (*left == 0).then_some(Value::Loss)
    }

    fn moves(&self, left: &u64, moves: &mut Vec<u64>) {
        moves.extend(1..=self.most.min(*left));
    }

    fn play(&self, left: &u64, taken: u64) -> u64 {
        left - taken
    }

    fn layer(&self, left: &u64) -> Layer {
        Layer(255 - left)
    }

    fn key_bits(&self) -> u32 {
        8
    }

    fn key(&self, left: &u64) -> Key {
        Key((*left).into())
    }

    fn position(&self, key: Key) -> u64 {
        key.0 as u64
    }

    fn parse_position(&self, text: &str) -> Result<u64, GameError> {
        text.parse::<u8>().map(u64::from).map_err(|_| GameError::new("no pile"))
    }

    fn format_position(&self, left: &u64) -> String {
        left.to_string()
    }

    fn format_move(&self, _: &u64, taken: u64) -> String {
        taken.to_string()
    }
}

fn registry() -> Registry {
    Registry::builtin().with::<Pile>()
}

/// The game's name, and its value at the start.
fn solve(game: &str, folder: &Path) -> hindsolve::Result<(String, Value)> {
    let table = Solve::new(game).registry(registry()).run(folder)?;
    Ok((table.game().to_owned(), table.probe(&table.parse("start")?)?.value()))
}

fn status(command: &str) -> u8 {
    let arguments: Vec<_> = ["hindsolve"].into_iter().chain(command.split(' ')).map(Into::into).collect();
    hindsolve::run_as(registry(), &arguments, "hindsolve".to_owned(), Vec::new())
}

#[test]
fn one_type_plays_the_games_of_all_its_names() {
    let desk = tempfile::tempdir().unwrap();
    assert_eq!(solve("pairs:9", &desk.path().join("a")).unwrap(), ("pairs:9".to_owned(), Value::Loss));
    assert_eq!(solve("triples:9", &desk.path().join("b")).unwrap(), ("triples:9".to_owned(), Value::Win));
    assert_eq!(solve("pile:9", &desk.path().join("c")).unwrap_err().kind(), ErrorKind::BadGame);
}

#[test]
fn a_table_holds_its_rules_and_outlives_their_file() {
    let desk = tempfile::tempdir().unwrap();
    let (file, folder) = (desk.path().join("Mine.PILE"), desk.path().join("table"));
    let (game, table) = (format!("{}:10", file.display()), folder.display());
    fs::write(&file, "\u{feff}4 at most").unwrap();
    assert_eq!(status(&format!("query {game} 7")), 0);
    assert_eq!(solve(&game, &folder).unwrap(), ("mine@4:10".to_owned(), Value::Loss));

    let plan = fs::read(folder.join("plan")).unwrap();
    fs::write(&file, "4 or fewer").unwrap();
    assert_eq!(solve(&game, &folder).unwrap().1, Value::Loss);
    fs::write(&file, "3").unwrap();
    assert!(solve(&game, &folder).unwrap_err().to_string().contains("holds another table"));
    fs::write(&file, "many").unwrap();
    assert!(solve(&game, &folder).unwrap_err().to_string().ends_with("Mine.PILE: \"many\" is no number"));
    fs::remove_file(&file).unwrap();
    assert!(solve(&game, &folder).unwrap_err().to_string().starts_with("cannot read"));
    assert_eq!(fs::read(folder.join("plan")).unwrap(), plan);

    let mut files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    fs::remove_file(files.find(|path| path.extension().is_some_and(|it| it == "seg")).unwrap()).unwrap();
    for command in ["solve T", "stats T --work-dir T.work", "pack T -o T.hspack", "verify T.hspack --deep"] {
        assert_eq!(status(&command.replace('T', &table.to_string())), 0, "{command}");
    }
}
