//! Saturation: the value of every board, by a recurrence over decision diagrams.
//!
//! Leaves are in the order of the first side's liking, so the first side takes the greatest and the second the least.
//! Fix a sub-game's top cell, and what is left is a sub-game again, whose only *news* from above is the best that each
//! side gets by ending the game or by a move up there. So its values are a function of two diagrams, which a
//! transposition table remembers, and each node is made once, finished.

use hindsolve_games::file::Side;

use super::cache;
use super::kernel::{Kernel, Pair};
use super::moves::{Branch, ContextId, IDLE};
use super::nodes::{Id, Made, halves, joined};
use super::offers::{Frames, Offer};
use crate::control::lock;

/// Sub-games are solved side by side, so that their offers make large batches.
const BATCH: usize = 128;
/// A sub-game with fewer cells is too quick to be worth sharing out.
const LEAST_CELLS_TO_SHARE: usize = 18;

/// A sub-game with its news.
pub(super) type SubGame = (ContextId, Pair);

impl<const K: usize> Kernel<'_, K> {
    /// Gives each sub-game the values of all its boards.
    pub fn solve_all(&self, games: &[SubGame], values: &mut [Pair], frames: &mut Frames) -> Made<()> {
        for (games, values) in games.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            for &(context, news) in games {
                cache::touch(self.nodes.solved.bucket(context, joined(news)));
                news.into_iter().for_each(|id| self.children.touch(id));
            }
            let mut new = Vec::new();
            for (&game, values) in games.iter().zip(&mut *values) {
                match self.known(game) {
                    Some(known) => *values = known,
                    None => new.push((game, values)),
                }
            }
            if new.is_empty() {
                continue;
            }
            new.sort_unstable_by_key(|(game, _)| *game);
            let distinct: Vec<SubGame> = new.chunk_by(|one, other| one.0 == other.0).map(|run| run[0].0).collect();
            let mut solved = vec![[0; 2]; distinct.len()];
            self.solve_new(&distinct, &mut solved, frames)?;
            for (run, solved) in new.chunk_by_mut(|one, other| one.0 == other.0).zip(solved) {
                run.iter_mut().for_each(|(_, values)| **values = solved);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn known(&self, (context, news): SubGame) -> Option<Pair> {
        let has_won = [self.cannot_improve(false, news[0]), self.cannot_improve(true, news[1])];
        // Where one side wins whatever the cells hold, the other's moves only matter for how long that takes.
        if context == IDLE || has_won == [true; 2] || has_won.contains(&true) && !self.leaves.has_distances() {
            return Some(news);
        }
        cache::get(self.nodes.solved.bucket(context, joined(news)), joined(news)).map(|values| halves(!values))
    }

    fn solve_new(&self, games: &[SubGame], values: &mut [Pair], frames: &mut Frames) -> Made<()> {
        if games.len() > 1 && self.moves.contexts[games[0].0 as usize].cells >= LEAST_CELLS_TO_SHARE && self.has_help()
        {
            let ((own, theirs), (early, late)) =
                (games.split_at(games.len() / 2), values.split_at_mut(games.len() / 2));
            return self.shared(
                || self.solve_new(own, early, frames),
                |it| it.solve_new(theirs, late, &mut Frames::default()),
            );
        }
        // Each child begins as the news under its content, and ends as the values there.
        let mut children: Vec<[[Id; K]; 2]> = games.iter().map(|game| game.1.map(|id| self.children.of(id))).collect();
        let mut finished = Vec::new();
        let solved = (0..)
            .map_while(|round| self.solve_round(games, round, &mut children, &mut finished, frames))
            .collect::<Made<()>>();
        let made = solved.and_then(|()| {
            children.as_flattened().iter().for_each(|children| self.nodes.touch_slot(children));
            children.as_flattened().iter().for_each(|children| self.nodes.touch_equal(children));
            for ((&(context, news), children), values) in games.iter().zip(&children).zip(values) {
                *values = [self.node(&children[0])?, self.node(&children[1])?];
                cache::put(self.nodes.solved.bucket(context, joined(news)), joined(news), !joined(*values));
            }
            Ok(())
        });
        made.inspect_err(|_| lock(&self.run.salvaged).extend(finished))
    }

    /// Solves the sub-games under those contents of the top cell whose moves lead only to contents of earlier rounds.
    /// `None` once there are no more.
    fn solve_round(
        &self,
        games: &[SubGame],
        round: usize,
        children: &mut [[[Id; K]; 2]],
        finished: &mut Vec<super::kernel::Solved>,
        frames: &mut Frames,
    ) -> Option<Made<()>> {
        let rounds = games
            .iter()
            .enumerate()
            .filter_map(|(game, it)| Some((game, self.moves.contexts[it.0 as usize].rounds.get(round)?)));
        let branches: Vec<(usize, &Branch)> =
            rounds.flat_map(|(game, round)| round.iter().map(move |branch| (game, branch))).collect();
        let passes = branches.iter().flat_map(|(_, branch)| &branch.offers).map(Vec::len).max()?;
        let mut news: Vec<Pair> =
            branches.iter().map(|&(game, it)| children[game].map(|side| side[usize::from(it.content)])).collect();
        let mut solve = || {
            let (mut offers, cells) = (Vec::new(), self.moves.contexts[games[0].0 as usize].cells - 1);
            for pass in 0..passes {
                for (number, &(game, branch)) in branches.iter().enumerate() {
                    offers.extend(Side::BOTH.into_iter().filter_map(|side| {
                        let &(to, state) = branch.offers[side as usize].get(pass)?;
                        let after = children[game][side.other() as usize][usize::from(to)];
                        Some(Offer::new(side, state, news[number][side as usize], after, 2 * number + side as usize))
                    }));
                }
                self.offer_all(cells, &mut offers, news.as_flattened_mut(), frames)?;
            }
            let below: Vec<SubGame> = branches.iter().zip(&news).map(|(branch, &news)| (branch.1.next, news)).collect();
            self.solve_all(&below, &mut news, frames)?;
            for ((&(game, branch), below), values) in branches.iter().zip(below).zip(&news) {
                [0, 1].into_iter().for_each(|side| children[game][side][usize::from(branch.content)] = values[side]);
                finished.push((below.0, below.1, *values));
            }
            Ok(())
        };
        Some(solve())
    }
}
