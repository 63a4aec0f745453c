//! The games that are built in by name.

/// A built-in game, which [`Model::built_in`](crate::Model::built_in) makes from its name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Example {
    /// As in `entry`.
    pub name: &'static str,
    /// The game in YAML. It opens with a comment on what it shows.
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal),*) => {
        &[$(Example { name: $name, text: include_str!(concat!("../games/", $name, ".yaml")) }),*]
    };
}

impl Example {
    /// In the order of their names.
    pub const ALL: &[Self] = examples![
        "agenda",
        "entry",
        "hidden-entry",
        "inspection",
        "investment",
        "line-item-veto",
        "matching-pennies",
        "money-pump",
        "money-pump-persistent",
        "outside-option",
        "pay-up-front",
        "pirates",
        "repeated-investment",
        "search",
        "short-centipede",
        "stackelberg",
        "surprise-exam",
        "take-away",
        "two-point",
        "ultimatum-minigame",
        "uneven-truel",
        "veto"
    ];

    /// The example with this name, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|example| example.name.eq_ignore_ascii_case(name))
    }

    /// The game's title.
    pub fn title(&self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix("title: ")).unwrap_or(self.name)
    }
}
