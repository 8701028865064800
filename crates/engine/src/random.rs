use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// The random numbers behind generated boards: the same on every machine and in every release.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// use tiltbench::Random;
///
/// assert_eq!(Random::new(7, 3).below(1000), Random::new(7, 3).below(1000));
/// ```
#[derive(Clone, Debug)]
pub struct Random {
    generator: Xoshiro256PlusPlus,
    draws: u64,
}

impl Random {
    /// Stream number `index` of `seed`. No two pairs share a stream.
    pub fn new(seed: u64, index: u64) -> Self {
        // Each word is a bijection of one input given the words before it, and the last is
        // never 0 when the others are, which xoshiro forbids.
        let first = mix(seed);
        let second = mix(first ^ index);
        let words = [mix(second) ^ first, second, mix(first.wrapping_add(second)), mix(second)];
        let mut state = [0; 32];
        for (bytes, word) in state.chunks_exact_mut(8).zip(words) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self { generator: Xoshiro256PlusPlus::from_seed(state), draws: 0 }
    }

    #[inline]
    fn draw(&mut self) -> u64 {
        self.draws += 1;
        self.generator.next_u64()
    }

    /// How far into its stream it is.
    #[doc(hidden)]
    pub fn draws(&self) -> u64 {
        self.draws
    }

    #[doc(hidden)]
    pub fn skip_to(&mut self, draws: u64) {
        while self.draws < draws {
            self.draw();
        }
    }

    /// A number from 0 up to but excluding `bound`; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        // Ours rather than rand's, whose sampling may change. The bias is below bound / 2^64.
        ((u128::from(self.draw()) * bound as u128) >> 64) as usize
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        (((self.draw() >> 11) as i64) as f64) < probability * SCALE
    }

    /// The same as [`chance`](Self::chance), for a probability that is used many times.
    #[inline]
    pub(crate) fn happens(&mut self, Chance(threshold): Chance) -> bool {
        self.draw() >> 11 < threshold
    }
}

const SCALE: f64 = (1u64 << 53) as f64;

/// A probability in units of 2^-53. A whole number is below a real one exactly if it is below that
/// rounded up.
#[derive(Clone, Copy)]
pub(crate) struct Chance(u64);

impl Chance {
    #[inline]
    pub fn new(probability: f64) -> Self {
        let whole = (probability * SCALE) as u64;
        Self(whole + u64::from((whole as f64) < probability * SCALE))
    }
}

/// One step of SplitMix64.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A draw just below, at and just above the probability.
    #[test]
    fn both_forms_of_a_chance_agree_at_its_edge() {
        for index in 0..200 {
            let random = Random::new(1, index);
            let edge = (random.clone().draw() >> 11) as f64 / SCALE;
            for probability in [0.0, edge.next_down(), edge, edge.next_up(), 1.0] {
                let happens = random.clone().happens(Chance::new(probability));
                assert_eq!(happens, random.clone().chance(probability), "{probability}");
            }
        }
    }
}
