//! The settings of the top few cells. Each is a sub-game, and those between which no move leads are solved together.

use hindsolve_games::file::layout::Content;

use super::moves::{ContextId, IDLE, Moves, NONE, StateId};

/// What the top cells hold, with the top cell's content as the highest digit.
pub(super) type SettingId = usize;

pub(super) struct Setting {
    pub contents: Vec<Content>,
    pub context: ContextId,
    /// For each side, the moves that change a top cell: the setting that they lead to, and what else they do.
    pub offers: [Vec<(SettingId, StateId)>; 2],
}

pub(super) fn settings(moves: &Moves, arity: usize, top_cells: usize) -> Vec<Setting> {
    let mut settings = vec![Setting { contents: Vec::new(), context: moves.root, offers: Default::default() }];
    for _ in 0..top_cells {
        let longer = |(id, content): (SettingId, Content)| {
            let above: &Setting = &settings[id];
            let mut branches = moves.contexts[above.context as usize].rounds.iter().flatten();
            let branch = branches.find(|branch| branch.content == content);
            let offers = [0, 1].map(|side| {
                let earlier = above.offers[side].iter().flat_map(|&(target, state)| {
                    let arcs =
                        moves.states[state as usize].iter().filter(move |arc| arc.from == content && arc.next != NONE);
                    arcs.map(move |arc| (target, arc.to, arc.next))
                });
                let new = branch.iter().flat_map(|branch| &branch.offers[side]).map(|&(to, state)| (id, to, state));
                earlier.chain(new).map(|(target, to, state)| (target * arity + usize::from(to), state)).collect()
            });
            Setting {
                contents: [&above.contents[..], &[content]].concat(),
                context: branch.map_or(IDLE, |it| it.next),
                offers,
            }
        };
        settings = (0..settings.len())
            .flat_map(|id| (0..arity as Content).map(move |content| (id, content)))
            .map(longer)
            .collect();
    }
    settings
}

/// Every setting once. Moves lead only into earlier waves.
pub(super) fn waves(settings: &[Setting]) -> Vec<Vec<SettingId>> {
    let (mut waiting, mut is_done, mut waves) =
        (Vec::from_iter(0..settings.len()), vec![false; settings.len()], Vec::new());
    while !waiting.is_empty() {
        let is_ready = |&id: &SettingId| settings[id].offers.iter().flatten().all(|offer| is_done[offer.0]);
        let (wave, later): (Vec<_>, _) = waiting.into_iter().partition(is_ready);
        wave.iter().for_each(|&id| is_done[id] = true);
        waves.push(wave);
        waiting = later;
    }
    waves
}
