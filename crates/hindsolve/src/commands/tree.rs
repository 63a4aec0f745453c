//! `hindsolve tree`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hindsolve_tree::{Error, ErrorKind, Model, Number, Options, Report, Ties};

use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::output::{Out, json_line};

const AFTER_HELP: &str = "\
A game in YAML:
  players: [Charlie, Fredo]
  game:
    Charlie:
      Invest:
        Fredo:
          Abscond: [-100, 500]
          Honor: [150, 250]
      Don't: [0, 0]

The families:
  centipede:moves=6[,large=4,small=1,step=2,factor=1]
  repeated-dilemma:rounds=3[,end=0,temptation=5,reward=3,punishment=1,sucker=0]
  truel:turns=4[,end=0]
  bargaining:rounds=3[,pie=100,discount=0.9,discount_b=0.9,divisible=1]
  risk-order:chances=0.9+0.5+0.8[,costs=1+1+1,prize=100,need=3]
With rounds=inf or turns=inf there is no last move; give an end or a discount too.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// A YAML, JSON or .efg file, - for standard input, or a family such as centipede:moves=6
    #[arg(value_name = "FILE-OR-FAMILY")]
    game: PathBuf,
    /// How to write the result; efg exports the game without solving it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Summarise nothing, and draw more of a large tree
    #[arg(long)]
    all: bool,
    /// Which of several equally good actions to report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    ties: TieRule,
    /// Find one equilibrium without counting the others, for games with too many tied payoffs
    #[arg(long)]
    no_count: bool,

    /// Show the folding back, a level at a time
    #[arg(long, help_heading = "Teaching")]
    steps: bool,
    /// Show a small game's strategies and payoff matrix, marking Nash and subgame-perfect cells
    #[arg(long, help_heading = "Teaching")]
    normal_form: bool,
    /// List the Nash outcomes that are not subgame perfect, with the threats that hold them up
    #[arg(long, help_heading = "Teaching")]
    threats: bool,

    /// Have all play level K: level 0 plays at random, and each higher one best replies to the one below
    #[arg(long, value_name = "K", conflicts_with_all = ["forward", "steps"], help_heading = "Beliefs")]
    level: Option<usize>,
    /// Show the best replies to a move that is ruled out, if its player goes on so with probability Q
    #[arg(long, value_name = "Q", allow_negative_numbers = true, help_heading = "Beliefs")]
    doubt: Option<Number>,
    /// Solve a small game by forward induction, and show each round
    #[arg(long, conflicts_with = "steps", help_heading = "Beliefs")]
    forward: bool,

    /// Give a parameter another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, help_heading = "What if")]
    set: Vec<(String, String)>,
    /// Report where the advice changes as a parameter, or tremble or doubt, goes from A to B
    #[arg(long, value_name = "NAME=A..B", value_parser = range, help_heading = "What if")]
    sweep: Option<(String, Number, Number)>,
    /// Show who gains and who loses in another file or family
    #[arg(long, value_name = "OTHER", help_heading = "What if")]
    compare: Option<PathBuf>,
    /// Have each player err with probability P, as all foresee
    #[arg(long, value_name = "P", allow_negative_numbers = true, help_heading = "What if")]
    tremble: Option<Number>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Svg,
    Dot,
    Efg,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum TieRule {
    #[default]
    First,
    Last,
    Kind,
    Spiteful,
    Cautious,
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, as in penalty=300")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn range(text: &str) -> Result<(String, Number, Number), String> {
    let parts = text.split_once('=').and_then(|(name, ends)| Some((name, ends.split_once("..")?)));
    let (name, (from, to)) =
        parts.filter(|_| !text.contains("...")).ok_or("expected NAME=A..B, as in penalty=0..500")?;
    let number = |text: &str| text.parse().map_err(|error: Error| error.to_string());
    Ok((name.trim().to_owned(), number(from)?, number(to)?))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Unsupported => Self::new(Status::BadRequest, "unsupported_game", error),
            ErrorKind::Limit => Self::new(Status::BadRequest, "limit", error),
            _ => Self::bad_request(error),
        }
    }
}

pub(crate) fn run(args: &Args, _: &Context, out: &mut Out) -> CommandResult {
    args.check()?;
    let (model, other_model) = args.models()?;
    let game = model.game()?;
    if args.format == Format::Efg {
        return Ok(write!(out, "{}", game.to_efg()?)?);
    }
    let options = args.options();
    let solution = game.solve(&options)?;
    let other_game = other_model.map(|model| model.game()).transpose()?;
    let other_solution = other_game.as_ref().map(|game| game.solve(&options)).transpose()?;

    let mut report = Report::new(&solution);
    if args.all {
        report = report.unabridged();
    }
    if args.steps {
        report = report.with_steps();
    }
    if args.normal_form {
        report = report.with_normal_form()?;
    }
    if args.threats {
        report = report.with_threats()?;
    }
    if let Some(probability) = &args.doubt {
        report = report.with_doubt(probability)?;
    }
    if let Some(other) = &other_solution {
        report = report.with_comparison(other)?;
    }
    if let Some((parameter, from, to)) = &args.sweep {
        report = report.with_sweep(model.sweep(parameter, from, to, &options)?);
    }
    Ok(match args.format {
        Format::Json => json_line(out, &report),
        Format::Csv => write!(out, "{}", report.csv()),
        Format::Svg => write!(out, "{}", report.svg()),
        Format::Dot => write!(out, "{}", report.dot()),
        Format::Text | Format::Efg => write!(out, "{report}"),
    }?)
}

impl Args {
    /// Refuses an option that the format has no place for, which would otherwise be dropped in silence.
    fn check(&self) -> CommandResult {
        let sections = [
            ("--steps", self.steps),
            ("--normal-form", self.normal_form),
            ("--threats", self.threats),
            ("--sweep", self.sweep.is_some()),
            ("--compare", self.compare.is_some()),
            ("--tremble", self.tremble.is_some() && self.format == Format::Efg),
            ("--level", self.level.is_some() && self.format == Format::Efg),
            ("--forward", self.forward && self.format == Format::Efg),
            ("--doubt", self.doubt.is_some() && matches!(self.format, Format::Efg | Format::Csv)),
        ];
        match sections.iter().find(|(_, is_asked)| *is_asked && !matches!(self.format, Format::Text | Format::Json)) {
            Some((flag, _)) => Err(Failure::bad_request(format!("{flag} needs --format text or json"))),
            None => Ok(()),
        }
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.ties = match self.ties {
            TieRule::First => Ties::First,
            TieRule::Last => Ties::Last,
            TieRule::Kind => Ties::Kind,
            TieRule::Spiteful => Ties::Spiteful,
            TieRule::Cautious => Ties::Cautious,
        };
        options.tremble.clone_from(&self.tremble);
        (options.level, options.forward) = (self.level, self.forward);
        // Pictures and CSV show one equilibrium only.
        options.skip_count = self.no_count || !matches!(self.format, Format::Text | Format::Json);
        options
    }

    /// The game and the one to compare it with. A setting goes to each that has the parameter.
    fn models(&self) -> CommandResult<(Model, Option<Model>)> {
        let (mut model, mut other) = (open(&self.game)?, self.compare.as_deref().map(open).transpose()?);
        for (name, value) in &self.set {
            let is_set_in_other = other.as_mut().is_some_and(|other| other.set(name, value).is_ok());
            if !is_set_in_other || model.parameters().contains(name) {
                model.set(name, value)?;
            }
        }
        Ok((model, other))
    }
}

/// An existing file wins over a family's name.
fn open(path: &Path) -> CommandResult<Model> {
    let name = path.to_string_lossy();
    if name == "-" {
        return Ok(Model::read("<stdin>", io::stdin().lock())?);
    }
    let stem = name.split([':', ',']).next().unwrap_or_default().trim();
    if Model::family_names().any(|family| family.eq_ignore_ascii_case(stem)) && !path.is_file() {
        return Ok(Model::family(&name)?);
    }
    match File::open(path) {
        Ok(file) => Ok(Model::read(&name, file)?),
        Err(cause) => Err(Failure::bad_request(match Model::family(stem) {
            Err(unknown) if !stem.contains(['.', '/', '\\']) => format!("{name} is not a file, and is an {unknown}"),
            _ => format!("cannot read {name}: {cause}"),
        })),
    }
}
