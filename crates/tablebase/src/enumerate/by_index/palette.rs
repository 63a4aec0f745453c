//! Finds a block's distinct verdicts, commonest first.

use crate::enumerate::Code;

/// The ranks in a block.
pub const BLOCK: usize = 256;

/// Room that is kept from block to block.
#[derive(Default)]
pub(super) struct Palette {
    codes: Vec<Code>,
    counts: Vec<u16>,
    order: Vec<u64>,
}

/// Stands for a rank that no position has. No verdict has this code.
const NONE: u32 = u32::MAX;
const SLOTS: usize = 2 * BLOCK;

impl Palette {
    /// The palette and how often each entry is chosen, with each rank's choice written to `choices`.
    /// A rank that no position has chooses the first entry.
    pub fn choose(&mut self, block: &[Option<Code>; BLOCK], choices: &mut [u8; BLOCK]) -> (&[Code], &[u16]) {
        // A hash table in which each slot starts with the code that is at home there. A distance is nearly always
        // that small, so a rank costs one comparison that succeeds.
        let mut codes: [u32; SLOTS] = std::array::from_fn(|slot| slot as u32);
        codes[SLOTS - 1] = NONE;
        let (mut counts, mut slots, mut used, mut distinct) = ([0_u16; SLOTS], [0_u16; BLOCK], [0_u16; BLOCK], 0);
        for (code, chosen) in block.iter().map(|code| code.map_or(NONE, |code| code.0)).zip(&mut slots) {
            let mut slot = code as usize % SLOTS;
            if codes[slot] != code {
                slot = find_slot(code, &mut codes, &counts);
            }
            used[distinct % BLOCK] = slot as u16;
            distinct += usize::from(counts[slot] == 0);
            counts[slot] += 1;
            *chosen = slot as u16;
        }
        let present = used[..distinct].iter().map(|&slot| usize::from(slot)).filter(|&slot| codes[slot] != NONE);
        let sort_key = |slot: usize| u64::from(!counts[slot]) << 48 | u64::from(codes[slot]) << 16 | slot as u64;
        self.order.clear();
        self.order.extend(present.map(sort_key));
        self.order.sort_unstable();

        let mut choice_of = [0; SLOTS];
        self.codes.clear();
        self.counts.clear();
        for (choice, slot) in self.order.iter().map(|&key| key as usize % SLOTS).enumerate() {
            choice_of[slot] = choice as u8;
            self.codes.push(Code(codes[slot]));
            self.counts.push(counts[slot]);
        }
        if let Some(commonest) = self.counts.first_mut() {
            *commonest += counts[SLOTS - 1];
        }
        *choices = slots.map(|slot| choice_of[usize::from(slot) % SLOTS]);
        (&self.codes, &self.counts)
    }
}

/// The first slot from the code's own on that holds it or is unused. The last slot is kept for [`NONE`].
#[cold]
fn find_slot(code: u32, codes: &mut [u32; SLOTS], counts: &[u16; SLOTS]) -> usize {
    let mut slot = code as usize % SLOTS;
    while slot == SLOTS - 1 || codes[slot] != code && counts[slot] != 0 {
        slot = (slot + 1) % SLOTS;
    }
    codes[slot] = code;
    slot
}
