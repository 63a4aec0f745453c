//! Which men each side has: the name of an ending.

use std::fmt;
use std::str::FromStr;

use super::LIMITS;
use super::geometry::{Colour, Man, Role, Square};
use crate::GameError;

/// Every order of three slots.
pub(super) const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// By colour, the roles beside the king, the greater first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Material([[Role; 3]; 2]);

impl Material {
    pub fn of(men: [Man; 3]) -> Self {
        let roles = |colour| men.map(|man| if man.colour() == colour { man.role() } else { Role::Absent });
        Self(Colour::BOTH.map(|colour| greatest_first(roles(colour))))
    }

    pub fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    /// How many men there are, kings included.
    pub fn men(self) -> u64 {
        2 + self.0.as_flattened().iter().filter(|&&role| role != Role::Absent).count() as u64
    }

    /// Whether captures and promotions can turn these men into those, with either colour.
    pub fn leads_to(self, later: Self) -> bool {
        let becomes = |from: Role, to: Role| from == to || from == Role::Pawn || to == Role::Absent;
        let side = |from: [Role; 3], to: [Role; 3]| {
            ORDERS.iter().any(|order| (0..3).all(|slot| becomes(from[slot], to[order[slot]])))
        };
        [later, later.swapped()].iter().any(|later| side(self.0[0], later.0[0]) && side(self.0[1], later.0[1]))
    }
}

impl FromStr for Material {
    type Err = GameError;

    /// Reads `kqvkr`, or `kqkr`.
    fn from_str(text: &str) -> Result<Self, GameError> {
        let shown = text.to_uppercase().replace('V', "v");
        let refuse = |cause: &str| GameError::new(format!("the ending {shown:?} {cause}"));
        let (white, black) =
            text.strip_prefix('k').and_then(|rest| rest.split_once("vk").or_else(|| rest.split_once('k'))).ok_or_else(
                || refuse("is not White's men, a v and Black's men, each side's king first, as in chess:KQvKR"),
            )?;
        let mut men = Vec::new();
        for (colour, letters) in Colour::BOTH.into_iter().zip([white, black]) {
            for letter in letters.chars() {
                let role = Role::from_letter(letter).filter(|&role| role != Role::King).ok_or_else(|| {
                    refuse(&format!("has {:?} where one of Q, R, B, N and P belongs", letter.to_ascii_uppercase()))
                })?;
                men.push(Man::new(role, colour, Square(0)));
            }
        }
        Ok(Self::of(slots(&men).ok_or_else(|| refuse(&format!("has {} men; {LIMITS}", men.len() + 2)))?))
    }
}

/// The men beside the kings, if there are at most three.
pub(super) fn slots(men: &[Man]) -> Option<[Man; 3]> {
    (men.len() <= 3).then(|| [0, 1, 2].map(|slot| men.get(slot).copied().unwrap_or(Man::ABSENT)))
}

#[inline]
pub(super) fn greatest_first<T: Ord + Copy>([a, b, c]: [T; 3]) -> [T; 3] {
    let (high, low) = (a.max(b), a.min(b));
    [high.max(c), high.min(c).max(low), low.min(c)]
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, black] = self.0.map(|side| {
            let present = side.into_iter().filter(|&role| role != Role::Absent);
            present.map(|role| role.letter().to_ascii_uppercase()).collect::<String>()
        });
        write!(f, "K{white}vK{black}")
    }
}
