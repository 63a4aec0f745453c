//! Finding the positions whose mirror images can be reached too, from a root that need not be symmetric.

use hindsolve_tablebase::diagram::{Diagram, Layout, Profile, Side, Square};

use super::kernel::{Kernel, Operand, Precision, Result};

fn root_stones(layout: &Layout) -> impl Iterator<Item = (Square, Side)> {
    let column = |column| (0..layout.game.height()).map(move |row| Square { column, row });
    (0..layout.game.width()).flat_map(column).filter_map(|square| Some((square, layout.owner_in_root(square)?)))
}

/// Whether a position of this profile can have the stones of both the root and its mirror image.
pub fn may_pair(layout: &Layout, profile: &Profile) -> bool {
    let fits = |twin, owner: Side| profile.holds(twin) && layout.owner_in_root(twin) != Some(owner.other());
    root_stones(layout).all(|(square, owner)| fits(layout.twin(square), owner))
}

/// The colourings of `set` whose mirror images are in `images`, which is a set of the mirrored profile.
pub fn paired(
    kernel: &mut Kernel,
    layout: &Layout,
    profile: &Profile,
    set: &Diagram,
    images: &Diagram,
) -> Result<Diagram> {
    let mut squares: Vec<_> = layout.order(&profile.mirrored()).squares().iter().map(|&one| layout.twin(one)).collect();
    let mut mirrored = Operand::of(images);
    for (square, owner) in
        root_stones(layout).filter(|&(square, _)| layout.owner_in_root(layout.twin(square)).is_none())
    {
        if let Some(level) = squares.iter().position(|&other| other == square) {
            mirrored = mirrored.fixing(level, owner).requiring(level, owner);
            squares[level] = layout.twin(square);
        }
    }
    let (mirrored, order) = (kernel.best_of(&[mirrored], Side::First, Precision::Set)?, layout.order(profile));
    let mirrored = kernel.reorder(&mirrored, squares.iter().map(|&square| order.level(square)).collect())?;
    kernel.best_of(&[set, &mirrored].map(Operand::of), Side::Second, Precision::Set)
}

/// One of each pair of distinct mirror images in a symmetric profile: the one in which, where they first differ, the
/// earlier level's stone is the first player's. Stones across from the root's are the same in both of a reachable pair.
pub fn after_their_images(kernel: &mut Kernel, layout: &Layout, profile: &Profile) -> Result<Diagram> {
    // Until that is settled, the state has a bit for each later level whose twin is the first player's.
    const LATER: u128 = u128::MAX;
    const EARLIER: u128 = u128::MAX - 1;
    let order = layout.order(profile);
    let step = |level: usize| {
        let twin = layout.twin(order.squares()[level]);
        let twin = if layout.owner_in_root(twin).is_some() { level } else { order.level(twin) };
        move |state: u128| match state {
            _ if state >= EARLIER || twin == level => [state, state],
            _ if twin > level => [state, state | 1 << twin],
            _ if state >> level & 1 == 1 => [LATER, state ^ 1 << level],
            _ => [state, EARLIER],
        }
    };
    kernel.unfold(order.squares().len(), 0, step, |state| state == LATER)
}
