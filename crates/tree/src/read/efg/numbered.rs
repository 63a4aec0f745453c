//! Things that a file gives numbers to.

use rustc_hash::FxHashMap;

/// Files mostly count upwards, so an array serves, and is several times as quick as hashing. Numbers that would
/// leave it too empty are hashed.
pub struct Numbered<T> {
    near: Vec<Option<T>>,
    far: FxHashMap<u64, T>,
    count: u64,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { near: Vec::new(), far: FxHashMap::default(), count: 0 }
    }
}

impl<T: Copy> Numbered<T> {
    pub fn get(&self, number: u64) -> Option<T> {
        let near = usize::try_from(number).ok().and_then(|index| *self.near.get(index)?);
        near.or_else(|| self.far.get(&number).copied())
    }

    /// The number must be new.
    pub fn insert(&mut self, number: u64, item: T) {
        self.count += 1;
        if number > 16 * self.count {
            self.far.insert(number, item);
            return;
        }
        if self.near.len() <= number as usize {
            self.near.resize(number as usize + 1, None);
        }
        self.near[number as usize] = Some(item);
    }
}

#[cfg(test)]
mod tests {
    use super::Numbered;

    #[test]
    fn a_far_number_is_still_found_once_the_array_has_grown_past_it() {
        let mut numbered = Numbered::default();
        let numbers = [500, u64::MAX].into_iter().chain(0..500).chain(501..600);
        numbers.clone().for_each(|number| numbered.insert(number, number));
        assert!(numbers.into_iter().all(|number| numbered.get(number) == Some(number)));
        assert_eq!(numbered.get(600), None);
    }
}
