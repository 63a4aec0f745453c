//! Which plies a table keeps.

use hindsolve_storage::{Error, ErrorKind, Plan, Result};

/// Which plies a table keeps. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keep {
    /// One ply in this many, starting with the root's. A probe looks ahead to the next.
    pub every: Option<u32>,
    /// None past this one, which [`Keep::checked`] makes a kept one. A probe searches there.
    pub to: Option<u32>,
}

impl Keep {
    /// The most plies from one kept ply to the next.
    pub const MOST_EVERY: u32 = 4;
    /// The name of [`Keep::every`] in plans and requests.
    pub const EVERY: &str = "keep-every";
    /// The name of [`Keep::to`].
    pub const TO: &str = "keep-to";
    /// Both.
    pub const OPTIONS: [&str; 2] = [Self::EVERY, Self::TO];

    /// What a plan records.
    pub fn of_plan(plan: &Plan) -> Result<Self> {
        let number =
            |name| plan.option(name).map(str::parse).transpose().map_err(|_| plan.unusable("it keeps no plies"));
        Ok(Self { every: number(Self::EVERY)?, to: number(Self::TO)? })
    }

    /// Adds the options to a plan.
    pub fn record(self, plan: Plan) -> Plan {
        self.options().fold(plan, |plan, (name, number)| plan.with_option(name, number))
    }

    /// The options that are set, named as on the command line.
    pub fn options(self) -> impl Iterator<Item = (&'static str, u32)> {
        Self::OPTIONS.into_iter().zip([self.every, self.to]).filter_map(|(name, number)| Some((name, number?)))
    }

    /// The one spelling of this for a table of the plies from `first` to `last`, or why it cannot be.
    pub fn checked(self, first: usize, last: usize) -> Result<Self> {
        let cause = if self.every.is_some_and(|every| !(1..=Self::MOST_EVERY).contains(&every)) {
            format!("--keep-every takes a number from 1 to {}", Self::MOST_EVERY)
        } else if self.to.is_some_and(|to| (to as usize) < first) {
            format!("--keep-to counts stones from the empty board, and the table starts with {first} of them")
        } else {
            let to =
                self.to.filter(|&to| (to as usize) < last).map(|to| to - (to - first as u32) % self.stride() as u32);
            return Ok(Self { every: self.every.filter(|&every| every > 1), to });
        };
        Err(Error::new(ErrorKind::BadRequest, cause))
    }

    /// The plies from one kept ply to the next.
    #[inline]
    pub fn stride(self) -> usize {
        self.every.unwrap_or(1) as usize
    }
}
