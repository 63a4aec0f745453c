//! The ids that a collection keeps, and the place of each among them.

pub(super) struct Marks {
    bits: Vec<u64>,
    before: Vec<u32>,
    pub count: usize,
}

impl Marks {
    pub fn new(ids: usize, fixed: u32) -> Self {
        let mut marks = Self { bits: vec![0; ids.div_ceil(64)], before: Vec::new(), count: 0 };
        (0..fixed).for_each(|id| marks.add(id));
        marks
    }

    pub fn has(&self, id: u32) -> bool {
        self.bits.get(id as usize / 64).is_some_and(|bits| bits >> (id % 64) & 1 == 1)
    }

    pub fn add(&mut self, id: u32) {
        self.bits[id as usize / 64] |= 1 << (id % 64);
        self.count += 1;
    }

    pub fn number(&mut self) {
        self.before =
            self.bits.iter().scan(0, |sum, bits| Some(std::mem::replace(sum, *sum + bits.count_ones()))).collect();
    }

    pub fn renamed(&self, id: u32) -> u32 {
        self.before[id as usize / 64] + (self.bits[id as usize / 64] & ((1 << (id % 64)) - 1)).count_ones()
    }
}
