//! Numbers by node.

use crate::game::NodeId;
use crate::number::Number;

/// A row of numbers for each node. Rows start as zeros and take no room until they are set, which most leaves
/// and most nodes off the path never are.
pub struct Rows {
    width: usize,
    rows: Vec<u32>,
    numbers: Vec<Number>,
}

impl Rows {
    pub fn new(nodes: usize, width: usize) -> Self {
        Self { width, rows: vec![0; nodes], numbers: vec![Number::ZERO; width] }
    }

    #[inline]
    pub fn get(&self, node: NodeId) -> &[Number] {
        &self.numbers[self.rows[node.index()] as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn set(&mut self, node: NodeId, row: &[Number]) {
        match self.rows[node.index()] as usize {
            0 => {
                self.rows[node.index()] = (self.numbers.len() / self.width) as u32;
                self.numbers.extend_from_slice(row);
            }
            index => self.numbers[index * self.width..][..self.width].clone_from_slice(row),
        }
    }
}
