//! Groups the laid-out rules into shapes that can each be tested on the whole board at once.

use std::collections::{BTreeMap, HashMap};

use super::{Action, Choices, Ending, Referee, Sequel, Tier};
use crate::Value;
use crate::file::grid::CellId;
use crate::file::layout::{Class, Event, Layout, Path, Rewrite, Rule};
use crate::file::matcher::{Check, Patch, Shape};
use crate::file::rules::Side;
use crate::file::weights::Weights;

impl Referee {
    pub fn new(layout: &Layout, weights: Box<Weights>) -> Self {
        let Layout { pieces, stuck, has_points, is_solo, .. } = *layout;
        let endings = Side::BOTH.map(|side| {
            let ends = layout.ends[if is_solo { side } else { side.other() } as usize].iter();
            let value = |value: Value| if is_solo { value } else { value.opposite() };
            ends.map(|end| Ending { entry: end.entry, value: value(end.value), checks: Check::all(&end.conditions) })
                .collect()
        });
        let (actions, sequels, choices) = Default::default();
        let mut referee = Self { actions, sequels, choices, endings, weights, pieces, stuck, has_points, is_solo };
        for stage in &layout.stages {
            let choices = Side::BOTH.map(|side| {
                let (forced, free) = stage.rules[side as usize].iter().partition(|rule| rule.riders.is_forced);
                let tiers = [forced, free].into_iter().filter(|rules: &Vec<&Rule>| !rules.is_empty());
                Choices {
                    tiers: tiers.map(|it| referee.add_tier(layout, side, &it)).collect(),
                    is_optional: stage.is_optional,
                }
            });
            referee.choices.push(choices);
        }
        referee
    }

    fn add_tier(&mut self, layout: &Layout, side: Side, rules: &[&Rule]) -> Tier {
        let mut tier = Tier { rules: Vec::new(), needs_trial: needs_trial(rules, layout.any()) };
        for Rule { entry, events, riders, .. } in rules {
            let sequel = (!riders.effects.is_empty() || riders.next.is_some()).then(|| {
                let compiled = |it: &Rewrite| (Shape::new(1, &it.tests), Patch::new(it));
                let effects = riders.effects.iter().map(|(need, by_anchor)| {
                    (*need, by_anchor.iter().map(|matches| matches.iter().map(compiled).collect()).collect())
                });
                let mut later = riders.next.iter().flat_map(|&next| &layout.stages[next].rules[side as usize]);
                let is_focused = later.any(|rule| rule.events.iter().any(|(event, _)| event.origin.is_some()));
                self.sequels.push(Sequel {
                    effects: effects.collect(),
                    next: riders.next.map(|it| it as u8),
                    is_focused,
                });
                self.sequels.len() - 1
            });
            let (first, mut known) = (self.actions.len(), BTreeMap::new());
            for (event, path) in events {
                let gain = self.gain(&event.rewrite, layout.any()).filter(|_| sequel.is_none());
                let (start, event, path) = from_start(event, *path);
                let action = *known.entry((event, path)).or_insert_with_key(|(event, _)| {
                    let (shape, patch) = (Shape::new(0, &event.rewrite.tests), Patch::new(&event.rewrite));
                    let Event { origin, anchor, .. } = *event;
                    self.actions.push(Action { shape, patch, origin, anchor, path, entry: *entry, sequel, gain });
                    self.actions.len() - 1
                });
                let action = &mut self.actions[action];
                (action.shape.starts, action.gain) =
                    (action.shape.starts | 1 << start, gain.filter(|_| gain == action.gain));
            }
            tier.rules.push((Check::all(&riders.conditions), first..self.actions.len()));
        }
        tier
    }

    /// What a rewrite adds to the layer, if it knows all that it overwrites.
    fn gain(&self, rewrite: &Rewrite, any: Class) -> Option<u32> {
        rewrite
            .writes
            .iter()
            .try_fold(0_u32, |gain, &(cell, new)| {
                let (weights, old) = (&self.weights[usize::from(cell)], rewrite.class(cell, any).0);
                let old = old.is_power_of_two().then(|| old.ilog2() as usize)?;
                Some(gain.wrapping_add(weights[usize::from(new)]).wrapping_sub(weights[old]))
            })
            .filter(|_| rewrite.copies.is_empty())
    }
}

/// An event's lowest cell, and the event with its cells counted from there.
fn from_start(event: &Event, path: Path) -> (CellId, Event, Path) {
    let Event { rewrite: Rewrite { tests, writes, copies }, origin, anchor } = event;
    let cells =
        tests.iter().map(|it| it.0).chain(writes.iter().map(|it| it.0)).chain(copies.iter().map(|it| it.0.min(it.1)));
    let start = cells.chain(*origin).chain(*anchor).fold(path.to, CellId::min);
    let lower = |cell: Option<CellId>| cell.map(|cell| cell - start);
    let rewrite = Rewrite {
        tests: tests.iter().map(|&(cell, class)| (cell - start, class)).collect(),
        writes: writes.iter().map(|&(cell, content)| (cell - start, content)).collect(),
        copies: copies.iter().map(|&(target, source)| (target - start, source - start)).collect(),
    };
    (
        start,
        Event { rewrite, origin: lower(*origin), anchor: lower(*anchor) },
        Path { from: lower(path.from), to: path.to - start },
    )
}

/// Matches need no trial if each write is sure to change its cell, and no two that write alike can both match.
fn needs_trial(rules: &[&Rule], any: Class) -> bool {
    const MOST_COMPARED: usize = 16;
    let mut alike: HashMap<_, Vec<&Rewrite>> = HashMap::new();
    rules.iter().any(|rule| !rule.riders.effects.is_empty())
        || rules.iter().flat_map(|rule| &rule.events).any(|(Event { rewrite, .. }, _)| {
            let earlier = alike.entry(&rewrite.writes).or_default();
            let may_repeat = earlier.len() > MOST_COMPARED || earlier.iter().any(|other| !rewrite.excludes(other));
            earlier.push(rewrite);
            may_repeat
                || !rewrite.copies.is_empty()
                || rewrite.writes.iter().any(|it| rewrite.class(it.0, any).has(it.1))
        })
}
