//! A position as a [`Key`], for tables solved from a position.
//!
//! From the lowest bit: the second man and the first (10 bits each), the kings (6 each), the turn, and whether a pawn
//! may be taken in passing. Five men add the third man, and whether that pawn is the second that could have passed.

use super::geometry::{Colour, Man, Role, Square};
use super::{Material, Position};
use crate::Key;

pub(super) fn bits(material: Material) -> u32 {
    if material.men() < 5 { 34 } else { 45 }
}

#[inline]
pub(super) fn pack(position: &Position) -> Key {
    let kings = u64::from(position.kings[0].0) << 6 | u64::from(position.kings[1].0);
    let [a, b, c] = position.men.map(|man| u64::from(man.0));
    let is_second = |passed| u64::from(passed_squares(position).next() != Some(passed));
    let passing = position.en_passant.map_or(0, |passed| is_second(passed) << 44 | 1 << 33);
    Key((passing | c << 34 | (position.turn as u64) << 32 | kings << 20 | a << 10 | b).into())
}

pub(super) fn unpack(Key(key): Key) -> Position {
    let kings = [26, 20].map(|shift| Square((key >> shift) as u8 & 63));
    let men = [10, 0, 34].map(|shift| Man((key >> shift) as u16 & 0x3ff));
    let position = Position::new(kings, men, Colour::BOTH[(key >> 32) as usize & 1]);
    let passed = (key >> 33 & 1 == 1).then(|| passed_squares(&position).nth((key >> 44) as usize & 1));
    Position { en_passant: passed.flatten(), ..position }
}

/// The squares behind the waiting side's pawns that stand where a double step ends.
pub(super) fn passed_squares(position: &Position) -> impl Iterator<Item = Square> + use<> {
    let (turn, waiter) = (position.turn, position.turn.other());
    let stepped =
        move |man: &Man| man.role() == Role::Pawn && man.colour() == waiter && man.square().seen_by(waiter).row() == 3;
    position.men.into_iter().filter(stepped).map(move |pawn| pawn.square().ahead(turn))
}
