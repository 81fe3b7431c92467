use std::hash::Hash;

use foldhash::HashMap;

/// A map to many values, which does not allocate for each key.
pub(super) struct Postings<K, V> {
    ranges: HashMap<K, u32>,
    starts: Vec<u32>,
    values: Vec<V>,
}

impl<K: Hash + Eq, V: Copy + Default> Postings<K, V> {
    pub fn new(pairs: impl Iterator<Item = (K, V)>) -> Self {
        let (mut ranges, mut starts) = (HashMap::default(), vec![]);
        let number = |(key, value)| {
            let range = *ranges.entry(key).or_insert_with(|| {
                starts.push(0);
                starts.len() as u32 - 1
            });
            starts[range as usize] += 1;
            (range, value)
        };
        let numbered: Vec<_> = pairs.map(number).collect();
        // Counts become ends, and then starts as each range is filled from its end.
        starts.push(0);
        (1..starts.len()).for_each(|range| starts[range] += starts[range - 1]);
        let mut values = vec![V::default(); numbered.len()];
        for (range, value) in numbered.into_iter().rev() {
            starts[range as usize] -= 1;
            values[starts[range as usize] as usize] = value;
        }
        Self { ranges, starts, values }
    }

    pub fn get(&self, key: &K) -> &[V] {
        let Some(range) = self.ranges.get(key).map(|&range| range as usize) else { return &[] };
        &self.values[self.starts[range] as usize..self.starts[range + 1] as usize]
    }
}
