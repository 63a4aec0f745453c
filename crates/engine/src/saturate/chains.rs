//! The boards on which a chain joins some edges.
//!
//! All that matters of the cells so far is, for each chain among them, which edges it touches and which later cells it
//! is linked to. Boards that agree on that share a node.

use hindsolve_games::file::grid::{CellId, MOST_CELLS};
use hindsolve_games::file::layout::{Class, Content};
use rustc_hash::FxHashMap;

use super::kernel::Kernel;
use super::nodes::{Halt, Id, Made};

/// A chain's links to later cells, and the edges that it touches.
type Chain = (u64, u128);

struct Joining<'a, const K: usize> {
    kernel: &'a Kernel<'a, K>,
    class: Class,
    cells: u64,
    /// The chain that each cell makes alone.
    alone: [Chain; MOST_CELLS],
    all_edges: u128,
    known: FxHashMap<(usize, Vec<Chain>), Id>,
}

/// `fixed` are the blocks that belong to chains on every board.
pub(super) fn joining<const K: usize>(
    kernel: &Kernel<'_, K>,
    class: Class,
    cells: u64,
    fixed: &[CellId],
    links: &[(CellId, CellId)],
    edges: &[u64],
) -> Made {
    let mut alone = [(0, 0); MOST_CELLS];
    for &(one, other) in links {
        alone[usize::from(one)].0 |= 1 << other;
        alone[usize::from(other)].0 |= 1 << one;
    }
    for (cell, chain) in alone.iter_mut().enumerate() {
        chain.1 = edges.iter().fold(0, |touched, edge| touched << 1 | u128::from(edge >> cell & 1));
    }
    let all_edges = edges.iter().fold(0, |all, _| all << 1 | 1);
    let mut joining = Joining { kernel, class, cells, alone, all_edges, known: FxHashMap::default() };
    let mut later = kernel.moves.order.iter().chain(fixed).fold(0, |later, cell| later | 1 << cell) & cells;
    let chains = fixed.iter().try_fold(Vec::new(), |chains, &cell| {
        later &= !(1 << cell);
        joining.with(&chains, cell, true, later)
    });
    chains.map_or(Ok(kernel.leaves.last()), |chains| joining.boards(0, chains, later))
}

impl<const K: usize> Joining<'_, K> {
    fn boards(&mut self, level: usize, chains: Vec<Chain>, later: u64) -> Made {
        let kernel = self.kernel;
        let Some(&cell) = kernel.moves.order.get(level) else { return Ok(0) };
        let key = (level, chains);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        } else if self.known.len() > kernel.nodes.most() / 4 {
            return Err(Halt::Full);
        }
        let (later, mut children) = (later & !(1 << cell), [0; 2]);
        for (child, is_filled) in children.iter_mut().zip([false, self.cells >> cell & 1 == 1]) {
            *child = self
                .with(&key.1, cell, is_filled, later)
                .map_or(Ok(kernel.leaves.last()), |it| self.boards(level + 1, it, later))?;
        }
        let node = kernel.node_of(|content| Ok(children[usize::from(self.class.has(content as Content))]))?;
        self.known.insert(key, node);
        Ok(node)
    }

    /// The chains once one more cell is known, or `None` if one then touches every edge.
    fn with(&self, chains: &[Chain], cell: CellId, is_filled: bool, later: u64) -> Option<Vec<Chain>> {
        let (linked, mut chains): (Vec<Chain>, Vec<Chain>) =
            chains.iter().partition(|it| is_filled && it.0 >> cell & 1 == 1);
        let merged = linked.iter().fold(self.alone[usize::from(cell)], |all, chain| (all.0 | chain.0, all.1 | chain.1));
        if is_filled {
            chains.push(Some(merged).filter(|merged| merged.1 != self.all_edges)?);
        }
        chains.iter_mut().for_each(|chain| chain.0 &= later);
        chains.retain(|chain| chain.0 != 0);
        chains.sort_unstable();
        chains.dedup();
        Some(chains)
    }
}
