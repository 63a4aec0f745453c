//! Options that several commands share, and the sizes and times that they take.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hindsolve_engine::{Control, Options, Problem, Request, Resources, Settings, methods};
use hindsolve_files::{AUTO, FORMS, Form};
use hindsolve_query::{Limit, Result, Value};
use hindsolve_storage::Locking;

use crate::Registry;
use crate::terminal::signals::SignalGuard;

/// What a table is to hold.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct RequestOptions {
    /// The game, such as connect:7x6, or a file of rules; `hindsolve games` lists them
    pub game: String,
    /// Keep the number of plies to the end, as well as win, draw or loss
    #[arg(long)]
    pub distance: bool,
    /// Solve only what can follow this position
    #[arg(long, value_name = "POSITION")]
    pub from: Option<String>,
    #[arg(long, value_name = "M", help = format!("{} [default: the game's fastest]", methods::names()))]
    pub method: Option<String>,
    #[command(flatten)]
    pub options: MethodOptions,
    #[command(flatten)]
    pub columns: ColumnOption,
}

impl RequestOptions {
    pub fn request(&self) -> Request {
        let Self { game, distance, from, method, options, .. } = self.clone();
        Request { game: game.into(), distance, from, method, options: options.0 }
    }

    pub fn pose(&self, registry: &Registry) -> Result<Box<dyn Problem>> {
        registry.pose(&self.request(), self.columns.is_zero())
    }
}

/// The options that the methods list.
#[derive(Clone, Debug, Default)]
pub(crate) struct MethodOptions(pub Options);

impl clap::Args for MethodOptions {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(methods::all().into_iter().flat_map(|method| {
            method.options.iter().map(|option| {
                let argument = clap::Arg::new(option.name).long(option.name).value_name(option.value_name);
                argument.value_parser(clap::value_parser!(u32)).help(format!("For {}: {}", method.games, option.help))
            })
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for MethodOptions {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(methods::options().filter_map(|it| Some((it.name.to_owned(), *matches.get_one(it.name)?))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}

/// How Connect's columns are numbered.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct ColumnOption {
    /// Count Connect's columns from 0 or from 1
    #[arg(long, value_name = "0|1", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=1))]
    pub first_column: u8,
}

impl ColumnOption {
    pub fn is_zero(self) -> bool {
        self.first_column == 0
    }
}

/// The `--input` option.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct InputOption {
    /// The form of the file of positions
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = form_parser())]
    pub input: Form,
}

fn form_parser() -> impl TypedValueParser<Value = Form> {
    let names = [AUTO].into_iter().chain(FORMS).map(|form| PossibleValue::new(form.name).help(form.help));
    PossibleValuesParser::new(names)
        .map(|typed| FORMS.into_iter().find(|form| form.name.eq_ignore_ascii_case(&typed)).unwrap_or(AUTO))
}

/// How long a search of Connect may take.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct SearchOption {
    /// Give up a search of Connect after this long, such as 500ms or 2m, with status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl SearchOption {
    pub fn limit(self) -> Limit {
        Limit { each: self.time_limit, ..Limit::default() }
    }
}

/// The `--value` option.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct ValueOption {
    /// Only the positions with this value for the side to move: win, draw or loss
    #[arg(long, value_name = "V", value_parser = parse_value)]
    pub value: Option<Value>,
}

fn parse_value(text: &str) -> Result<Value, &'static str> {
    let values = [Value::Win, Value::Draw, Value::Loss];
    values.into_iter().find(|value| value.as_str().eq_ignore_ascii_case(text.trim())).ok_or("give win, draw or loss")
}

/// What long work may use.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct RunOptions {
    /// How many threads compute [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// The most memory to use, such as 512M or 4G [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,
    /// Stop cleanly after this long, such as 90s or 1h30m; the same command resumes
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Start even if the work does not seem to fit the memory or the disk
    #[arg(long)]
    pub force: bool,
    /// Do not lock the folder, on a file system that has no locks
    #[arg(long)]
    pub no_lock: bool,
}

impl RunOptions {
    /// The time limit starts now.
    pub fn settings(&self, signals: &SignalGuard) -> Result<Settings> {
        Ok(Settings {
            resources: Resources::new(self.threads, self.memory)?,
            force: self.force,
            locking: if self.no_lock { Locking::NoLock } else { Locking::Lock },
            control: Control::new(signals.flag(), self.time_limit),
            ..Settings::default()
        })
    }
}

/// Reads `4G`, `512MiB` or `1.5 GB`. Every unit is a power of 1024, and a bare number is bytes.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = split_number(&lower);
    let unit = unit.strip_suffix("ib").or_else(|| unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t", "p"].iter().position(|known| *known == unit);
    let bytes = number.zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes.map(|bytes| bytes as u64).ok_or_else(|| format!("{text:?} is not a size such as 512M or 4G"))
}

/// Reads `8h`, `1h30m` or `0.5s`. A bare number is seconds.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let bad = || format!("{text:?} is not a time such as 90s, 45m or 1h30m");
    let lower = text.trim().to_lowercase();
    let (mut rest, mut seconds) = (lower.as_str(), 0.0);
    loop {
        let (number, after) = split_number(rest);
        let (unit, later) = after.split_at(after.find(|letter: char| !letter.is_alphabetic()).unwrap_or(after.len()));
        let scale = match unit {
            "" if rest == lower && later.is_empty() => 1.0,
            "ms" => 0.001,
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
            "h" | "hr" | "hour" | "hours" => 3600.0,
            "d" | "day" | "days" => 86_400.0,
            _ => return Err(bad()),
        };
        seconds += number.ok_or_else(bad)? * scale;
        rest = later.trim_start();
        if rest.is_empty() {
            return Duration::try_from_secs_f64(seconds).map_err(|_| bad());
        }
    }
}

fn split_number(text: &str) -> (Option<f64>, &str) {
    let end = text.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(text.len());
    (text[..end].parse().ok(), text[end..].trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_are_read_as_people_write_them() {
        assert_eq!(["4G", "4 gib", "4096MB", "4294967296"].map(parse_size), [const { Ok(4 << 30) }; 4]);
        for text in ["1h30m", "90 min", "1.5H", "5400", "1h 29m 60s"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(5400)), "{text}");
        }
        for text in ["", "G", "-1G", "4X", "1.2.3", "1h30", "nan"] {
            assert!(parse_size(text).is_err() && parse_duration(text).is_err(), "{text}");
        }
        assert!(parse_duration("99999999999999999999999d").is_err());
    }
}
