//! The timing of the cache in front of flash: 16 KB, two ways, 8-byte lines, random eviction.

const SETS: usize = 16 * 1024 / 2 / 8;
/// Assumed cost of a miss that starts a new flash transfer.
const MISS: u64 = 108;
/// Assumed cost of a miss on the line after the last one fetched, which continues its transfer.
const BURST_MISS: u64 = 48;

pub(super) struct FlashCache {
    sets: [[u32; 2]; SETS],
    last_miss: u32,
    /// Xorshift state, seeded with a constant so that runs repeat.
    random: u32,
}

impl FlashCache {
    pub fn new() -> Self {
        Self { sets: [[0; 2]; SETS], last_miss: 0, random: 0x2350_2350 }
    }

    /// The cycles that a read of the line holding `address` stalls for.
    #[inline]
    pub fn stall(&mut self, address: u32) -> u64 {
        let line = address >> 3;
        let set = &mut self.sets[line as usize % SETS];
        if set.contains(&line) {
            return 0;
        }
        self.random ^= self.random << 13;
        self.random ^= self.random >> 17;
        self.random ^= self.random << 5;
        set[self.random as usize >> 31] = line;
        if line == std::mem::replace(&mut self.last_miss, line) + 1 { BURST_MISS } else { MISS }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miss_that_continues_a_burst_is_cheaper_and_a_hit_is_free() {
        let mut cache = FlashCache::new();
        let stalls = [0, 4, 8, 64, 0].map(|offset| cache.stall(0x1000_0000 + offset));
        assert_eq!(stalls, [108, 0, 48, 108, 0]);
    }

    #[test]
    fn three_lines_do_not_fit_one_set() {
        let mut cache = FlashCache::new();
        for _ in 0..20 {
            let stalls: u64 = (0..3).map(|way| cache.stall(0x1000_0000 + way * 8192)).sum();
            assert!(stalls >= MISS);
        }
    }
}
