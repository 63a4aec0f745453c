//! `hindsolve tree`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hindsolve_tree::{Error, ErrorKind, Example, Model, Number, Options, Populations, Question, Report, Ties};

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
    /// A YAML, JSON or .efg file, - for standard input, an example such as entry, or a family such as centipede:moves=6
    #[arg(value_name = "FILE-OR-NAME", required_unless_present = "examples")]
    game: Option<PathBuf>,
    /// List the built-in examples, or print the one that is named
    #[arg(long, conflicts_with = "format")]
    examples: bool,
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

    /// Draw the tree with no answer on it, to pose the question
    #[arg(long, help_heading = "Teaching")]
    unsolved: bool,
    /// Show the folding back, a level at a time; with --format svg, as pictures in the folder --output
    #[arg(long, help_heading = "Teaching")]
    steps: bool,
    /// The folder for the pictures of --steps
    #[arg(long, short, value_name = "FOLDER", requires = "steps", help_heading = "Teaching")]
    output: Option<PathBuf>,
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
    /// Solve a small game by iterated backward inference, and show each round; moves may be hidden
    #[arg(long, conflicts_with = "steps", help_heading = "Beliefs")]
    backward: bool,

    /// Let each player be a population in which the plans that do well spread; --format svg plots it
    #[arg(long, help_heading = "Evolution")]
    evolve: bool,
    /// Mix even play back in at rate P: one for all, or one for each player, as in 0.01,0.1
    #[arg(long, value_name = "P", value_delimiter = ',', requires = "evolve", help_heading = "Evolution")]
    mutation: Vec<Number>,
    /// Start a player's plans in these proportions; repeat it for other players, or for each in turn with no name
    #[arg(long, value_name = "PLAYER=A,B", value_parser = shares, value_delimiter = ';', requires = "evolve", help_heading = "Evolution")]
    shares: Vec<(Option<String>, Vec<Number>)>,

    /// Give a parameter another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, help_heading = "What if")]
    set: Vec<(String, String)>,
    /// Report where the advice changes as a parameter, or tremble or doubt, goes from A to B; --format svg plots it
    #[arg(long, value_name = "NAME=A..B", value_parser = range, help_heading = "What if")]
    sweep: Option<(String, Number, Number)>,
    /// Show who gains and who loses in another game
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

fn shares(text: &str) -> Result<(Option<String>, Vec<Number>), Error> {
    let (name, list) = text.rsplit_once('=').map_or((None, text), |(name, list)| (Some(name.trim().to_owned()), list));
    Ok((name, list.split(',').map(str::parse).collect::<Result<_, _>>()?))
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
    let Some(game) = args.game.as_deref().filter(|_| !args.examples) else {
        return examples(args.game.as_deref(), out);
    };
    args.check()?;
    let mut model = open(game)?;
    if args.format == Format::Efg {
        args.set.iter().try_for_each(|(name, value)| model.set(name, value))?;
        return Ok(write!(out, "{}", model.game()?.to_efg()?)?);
    }
    let other = args.compare.as_deref().map(open).transpose()?;
    args.question().ask(model, other, |report| match (args.format, &args.output) {
        (_, Some(folder)) => write_steps(report, folder, out),
        (Format::Json, _) => Ok(json_line(out, report)?),
        (Format::Csv, _) => Ok(write!(out, "{}", report.csv())?),
        (Format::Svg, _) => Ok(write!(out, "{}", report.svg())?),
        (Format::Dot, _) => Ok(write!(out, "{}", report.dot())?),
        (Format::Text | Format::Efg, _) => Ok(write!(out, "{report}")?),
    })?
}

fn examples(name: Option<&Path>, out: &mut Out) -> CommandResult {
    let Some(name) = name.map(Path::to_string_lossy) else {
        return Ok(Example::ALL.iter().try_for_each(|it| writeln!(out, "{:22} {}", it.name, it.title()))?);
    };
    let unknown = || Failure::bad_request(format!("no example is called {name:?}; --examples alone lists them"));
    Ok(write!(out, "{}", Example::named(&name).ok_or_else(unknown)?.text)?)
}

/// Writes a file for each step, and lists them. The pictures of an earlier run are neither replaced nor mixed with these.
fn write_steps(report: &Report, folder: &Path, out: &mut Out) -> CommandResult {
    let failure = |cause: io::Error| io::Error::other(format!("{}: {cause}", folder.display()));
    fs::create_dir_all(folder).map_err(failure)?;
    let is_step = |name: &str| name.starts_with("step-") && name.ends_with(".svg");
    if fs::read_dir(folder).map_err(failure)?.flatten().any(|entry| is_step(&entry.file_name().to_string_lossy())) {
        let folder = folder.display();
        return Err(Failure::bad_request(format!(
            "{folder} has pictures of steps already; remove them or name another folder"
        )));
    }
    let pictures: Vec<(usize, String)> = report.step_pictures().collect();
    let digits = pictures.last().map_or(0, |(step, _)| step.to_string().len());
    let mut paths = Vec::new();
    for (step, picture) in pictures {
        let path = folder.join(format!("step-{step:0digits$}.svg"));
        fs::write(&path, picture).map_err(failure)?;
        paths.push(path);
    }
    Ok(paths.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?)
}

impl Args {
    fn is_written(&self) -> bool {
        matches!(self.format, Format::Text | Format::Json)
    }

    /// Refuses an option that the format has no place for, which would otherwise be dropped in silence.
    fn check(&self) -> CommandResult {
        use Format::{Csv, Dot, Efg, Svg};
        let places: [(&str, bool, &[Format]); 12] = [
            ("--steps", self.steps, &[Svg]),
            ("--sweep", self.sweep.is_some(), &[Svg]),
            ("--evolve", self.evolve, &[Svg]),
            ("--normal-form", self.normal_form, &[]),
            ("--threats", self.threats, &[]),
            ("--compare", self.compare.is_some(), &[]),
            ("--tremble", self.tremble.is_some(), &[Csv, Svg, Dot]),
            ("--level", self.level.is_some(), &[Csv, Svg, Dot]),
            ("--forward", self.forward, &[Csv, Svg, Dot]),
            ("--backward", self.backward, &[Csv, Svg, Dot]),
            ("--doubt", self.doubt.is_some(), &[Svg, Dot]),
            ("--unsolved", self.unsolved, &[Svg, Dot, Efg]),
        ];
        let misplaced = places.iter().find(|(_, is_asked, formats)| *is_asked && !formats.contains(&self.format));
        let pictures = [self.steps, self.sweep.is_some(), self.evolve].into_iter().filter(|&is_asked| is_asked);
        Err(Failure::bad_request(match misplaced {
            Some((flag, ..)) if !self.is_written() => format!("{flag} needs --format text or json"),
            _ if self.format == Svg && pictures.count() > 1 => {
                "--steps, --sweep and --evolve each have their own picture; ask for one".to_owned()
            }
            _ if (self.steps && self.format == Svg) != self.output.is_some() => {
                "the pictures of --steps need both --format svg and --output FOLDER".to_owned()
            }
            _ => return Ok(()),
        }))
    }

    fn question(&self) -> Question {
        let mut populations = Populations::default();
        (populations.mutation, populations.shares) = (self.mutation.clone(), self.shares.clone());
        Question {
            options: self.options(),
            settings: self.set.clone(),
            all: self.all,
            steps: self.steps,
            normal_form: self.normal_form,
            threats: self.threats,
            doubt: self.doubt.clone(),
            sweep: self.sweep.clone(),
            evolve: self.evolve.then_some(populations),
            is_drawn: matches!(self.format, Format::Svg | Format::Dot),
            is_written: self.is_written() || self.format == Format::Csv,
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
        (options.backward, options.unsolved) = (self.backward, self.unsolved);
        // Pictures and CSV show one equilibrium only.
        options.skip_count = self.no_count || !(self.is_written() || self.evolve);
        options
    }
}

/// An existing file wins over a built-in name.
fn open(path: &Path) -> CommandResult<Model> {
    let name = path.to_string_lossy();
    if name == "-" {
        return Ok(Model::read("<stdin>", io::stdin().lock())?);
    }
    let stem = name.split([':', ',']).next().unwrap_or_default().trim();
    let is_built_in = Example::named(stem).is_some() || Model::family_names().any(|it| it.eq_ignore_ascii_case(stem));
    if is_built_in && !path.is_file() {
        return Ok(Model::built_in(&name)?);
    }
    match File::open(path) {
        Ok(file) => Ok(Model::read(&name, file)?),
        Err(cause) => Err(Failure::bad_request(match Model::built_in(stem) {
            Err(unknown) if !stem.contains(['.', '/', '\\']) => format!("{name} is not a file, and is an {unknown}"),
            _ => format!("cannot read {name}: {cause}"),
        })),
    }
}
