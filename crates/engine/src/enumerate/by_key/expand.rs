//! A game seen as batches of keys, which is all that the engine knows of it. Broken rules are named here.

use std::hash::Hash;

use hindsolve_games::{Effect, Game, GameError, Key, Layer, Value, check_ending, sequel};
use hindsolve_storage::{Error, ErrorKind, Result};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::Address;
use hindsolve_tablebase::instructions::Instructions;

/// The usual [`Batch::room`].
const BATCH_MOVES: usize = 1 << 15;
/// One position in this many has a move's canonical key put to the test.
const AUDIT_EVERY: usize = 256;
/// Rules that only one thread may call are taken to be in an interpreter.
const MOVE_WORK: f64 = 80e-9;
const INTERPRETED_MOVE_WORK: f64 = 4e-6;

/// A key as narrow as the game allows.
pub(super) trait Word: bytemuck::Pod + Ord + Hash + Send + Sync + Into<u128> {
    const MAX: Self;

    fn from_key(key: Key) -> Self;

    fn shifted(byte: u8, shift: u32) -> Self;

    #[inline]
    fn key(self) -> Key {
        Key(self.into())
    }

    /// Whether one address is at or before another. It takes no branch.
    #[inline(always)]
    fn is_in_order(first: (Layer, Self), second: (Layer, Self)) -> bool {
        if size_of::<Self>() > size_of::<u64>() {
            return (first.0 < second.0) | (first.0 == second.0) & (first.1 <= second.1);
        }
        let joined = |(Layer(layer), key): (Layer, Self)| u128::from(layer) << 64 | key.key().0;
        joined(first) <= joined(second)
    }

    /// A hash, all of whose bits depend on the whole key and on the seed.
    #[inline(always)]
    fn hashed(self, seed: u64) -> u64 {
        let Key(key) = self.key();
        let seed = if size_of::<Self>() > size_of::<u64>() { mix(seed ^ (key >> 64) as u64) } else { seed };
        mix(seed ^ key as u64)
    }
}

#[inline(always)]
pub(super) fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

impl Word for u64 {
    const MAX: Self = Self::MAX;

    #[inline]
    fn from_key(key: Key) -> Self {
        key.0 as u64
    }

    #[inline]
    fn shifted(byte: u8, shift: u32) -> Self {
        Self::from(byte) << shift
    }
}

impl Word for u128 {
    const MAX: Self = Self::MAX;

    #[inline]
    fn from_key(key: Key) -> Self {
        key.0
    }

    #[inline]
    fn shifted(byte: u8, shift: u32) -> Self {
        Self::from(byte) << shift
    }
}

/// What became of a position in a batch.
#[derive(Clone, Copy)]
pub(super) enum Parent {
    /// It is finished, or with [`Audit::Skim`] won at once.
    Valued(Code),
    /// Its children are the next so many.
    Moves(u32),
}

/// Some positions, and where their moves lead.
pub(super) struct Batch<K> {
    pub parents: Vec<Parent>,
    /// The canonical key and the layer after each move.
    pub keys: Vec<K>,
    pub layers: Vec<Layer>,
    /// Each move's effect, or none at all if every one is plain.
    pub effects: Vec<Effect>,
    /// The least and the greatest of `layers`, if there are any.
    pub shallowest: Layer,
    pub deepest: Layer,
    /// It stops growing at this many moves, so that it stays in the cache.
    pub room: usize,
}

impl<K> Default for Batch<K> {
    fn default() -> Self {
        let (parents, keys, layers, effects) = Default::default();
        Self { parents, keys, layers, effects, shallowest: Layer(0), deepest: Layer(0), room: BATCH_MOVES }
    }
}

impl<K> Batch<K> {
    #[inline]
    pub fn clear(&mut self) {
        self.parents.clear();
        self.keys.clear();
        self.layers.clear();
        self.effects.clear();
    }
}

/// Whether to test the rules. Discovery does, so later passes need not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audit {
    Check,
    Trust,
    /// Trusts them, and leaves out the moves of a position that the game knows to be won at once.
    Skim,
}

/// A position as `stats` sees it.
#[derive(Clone, Copy)]
pub(super) struct Census {
    pub finished: bool,
    /// How many positions are symmetric to it, itself included.
    pub images: u64,
    pub to_move: Option<&'static str>,
}

pub(super) trait Expand<K>: Sync {
    fn key_bits(&self) -> u32;

    fn has_points(&self) -> bool;

    /// The [`Method::work`](crate::Method::work) that a move typically brings, in all the passes.
    fn move_work(&self) -> f64 {
        MOVE_WORK
    }

    /// Refills `batch` from the first of these positions: at least one, and not always all. An audit takes them all
    /// to be of `layer`.
    fn expand(&self, layer: Layer, keys: &[K], audit: Audit, batch: &mut Batch<K>) -> Result<()>;

    /// Describes each position. Images are counted only if `apart`.
    fn census(&self, keys: &[K], apart: bool) -> Vec<Census>;

    /// The error for a rule that is broken at this position.
    fn broken(&self, key: K, rule: &str) -> Error;
}

impl<K: Word> dyn Expand<K> + '_ {
    /// Expands all these positions, a batch at a time.
    pub fn for_each_batch(
        &self,
        layer: Layer,
        mut keys: &[K],
        audit: Audit,
        batch: &mut Batch<K>,
        mut visit: impl FnMut(&mut Batch<K>) -> Result<()>,
    ) -> Result<()> {
        while !keys.is_empty() {
            self.expand(layer, keys, audit, batch)?;
            keys = &keys[batch.parents.len()..];
            visit(batch)?;
        }
        Ok(())
    }
}

impl<G: Game, K: Word> Expand<K> for G {
    fn key_bits(&self) -> u32 {
        Game::key_bits(self)
    }

    fn has_points(&self) -> bool {
        Game::has_points(self)
    }

    fn move_work(&self) -> f64 {
        if self.most_threads() == 1 { INTERPRETED_MOVE_WORK } else { MOVE_WORK }
    }

    fn expand(&self, layer: Layer, keys: &[K], audit: Audit, batch: &mut Batch<K>) -> Result<()> {
        Instructions::best().run(
            #[inline(always)]
            || expand(self, layer, keys, audit, batch),
        )
    }

    fn census(&self, keys: &[K], apart: bool) -> Vec<Census> {
        let (mut images, mut distinct) = (Vec::new(), Vec::new());
        let describe = |key: &K| {
            let position = self.position(key.key());
            distinct.clear();
            distinct.push(key.key());
            if apart {
                self.symmetric_images(&position, &mut images);
                distinct.extend(images.drain(..).map(|image| self.key(&image)));
                distinct.sort_unstable();
                distinct.dedup();
            }
            let (finished, to_move) = (self.outcome(&position).is_some(), self.to_move(&position));
            Census { finished, images: distinct.len() as u64, to_move }
        };
        keys.iter().map(describe).collect()
    }

    fn broken(&self, key: K, rule: &str) -> Error {
        broken(self, &self.position(key.key()), rule)
    }
}

#[inline(always)]
fn expand<G: Game, K: Word>(game: &G, layer: Layer, keys: &[K], audit: Audit, batch: &mut Batch<K>) -> Result<()> {
    batch.parents.clear();
    batch.effects.clear();
    let (mut moves, mut count) = (Vec::new(), 0);
    let too_wide = u128::MAX.checked_shl(game.key_bits()).unwrap_or(0);
    let (mut all_bits, mut shallowest, mut deepest) = (0, Layer(u64::MAX), layer);
    for (number, &key) in keys.iter().enumerate() {
        let position = game.position(key.key());
        if audit == Audit::Check && Address::of(game, &position) != (Address { layer, key: key.key() }) {
            return Err(broken(game, &position, "its key does not round-trip to the same canonical key and layer"));
        }
        let broken_here = |rule: GameError| broken(game, &position, &rule.to_string());
        if let Some(outcome) = game.outcome(&position) {
            check_ending(game, &position, outcome).map_err(broken_here)?;
            batch.parents.push(Parent::Valued(Code::finished(game, &position, outcome)?));
            continue;
        }
        if audit == Audit::Skim && game.wins_at_once(&position) {
            batch.parents.push(Parent::Valued(Code::new(Value::Win, 1)));
            continue;
        }
        moves.clear();
        game.moves(&position, &mut moves);
        if moves.is_empty() {
            return Err(broken(game, &position, "the position is unfinished, but has no move"));
        }
        // Pushing would read and write each vector's length in memory, for every move.
        let (first, end) = (count, count + moves.len());
        if end > batch.keys.len() {
            batch.keys.resize(end + end / 8, K::MAX);
            batch.layers.resize(end + end / 8, layer);
        }
        let slots = batch.keys[first..end].iter_mut().zip(&mut batch.layers[first..end]);
        for (&chosen, (child_key, child_layer)) in moves.iter().zip(slots) {
            let after = game.play(&position, chosen);
            let child = Address::of(game, &after);
            let effect = Effect::of(game, &position, chosen, &after);
            if audit == Audit::Check {
                effect.check(game, &position, chosen, &after).map_err(broken_here)?;
            }
            if effect != Effect::PLAIN {
                batch.effects.resize(count, Effect::PLAIN);
                batch.effects.push(effect);
            }
            all_bits |= child.key.0;
            (shallowest, deepest) = (shallowest.min(child.layer), deepest.max(child.layer));
            (*child_key, *child_layer, count) = (K::from_key(child.key), child.layer, count + 1);
        }
        batch.parents.push(Parent::Moves(moves.len() as u32));
        if shallowest < layer || all_bits & too_wide != 0 {
            moves.iter().try_for_each(|&chosen| check_move(game, &position, chosen))?;
        }
        if audit == Audit::Check && number % AUDIT_EVERY == 0 {
            check_symmetry(game, &game.play(&position, moves[key.key().0 as usize % moves.len()]))?;
        }
        if count >= batch.room {
            break;
        }
    }
    batch.keys.truncate(count);
    batch.layers.truncate(count);
    (batch.shallowest, batch.deepest) = (shallowest, deepest);
    if !batch.effects.is_empty() {
        batch.effects.resize(batch.keys.len(), Effect::PLAIN);
    }
    Ok(())
}

#[inline]
pub(super) fn fits(key: Key, bits: u32) -> bool {
    key.0.checked_shr(bits).unwrap_or(0) == 0
}

/// The address of a position that no move led to.
pub(super) fn checked_address<G: Game>(game: &G, position: &G::Position) -> Result<Address> {
    check_width(game, position)?;
    check_symmetry(game, position)?;
    Ok(Address::of(game, position))
}

#[cold]
fn broken<G: Game>(game: &G, position: &G::Position, rule: &str) -> Error {
    let message = format!("{} breaks a rule at {}: {rule}", game.spec(), game.format_position(position));
    Error::new(ErrorKind::BrokenRule, message)
}

#[cold]
fn check_move<G: Game>(game: &G, position: &G::Position, chosen: G::Move) -> Result<()> {
    let child = game.play(position, chosen);
    let (Layer(from), Layer(to)) = (game.layer(position), game.layer(&child));
    if to < from {
        let name = game.format_move(position, chosen);
        return Err(broken(
            game,
            position,
            &format!("the move {name} leads to a shallower layer, from {from} to {to}"),
        ));
    }
    check_width(game, &child)
}

fn check_width<G: Game>(game: &G, position: &G::Position) -> Result<()> {
    if fits(game.canonical_key(position), game.key_bits()) {
        return Ok(());
    }
    Err(broken(game, position, &format!("its key is wider than the {} bits of `key_bits`", game.key_bits())))
}

/// A key that loses something, or a false symmetry, would give wrong values and no other sign.
#[inline(never)]
fn check_symmetry<G: Game>(game: &G, position: &G::Position) -> Result<()> {
    let stored = game.position(game.canonical_key(position));
    if stored == *position || sequel(game, &stored) == sequel(game, position) {
        return Ok(());
    }
    let rule = format!(
        "its key does not round-trip: it unpacks to {}, which plays differently",
        game.format_position(&stored)
    );
    Err(broken(game, position, &rule))
}
