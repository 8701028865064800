//! What a state of the user's own puzzle is.

/// A position of your own puzzle, for [`Solver::count_states`](crate::Solver::count_states) and
/// [`Solver::shortest_path`](crate::Solver::shortest_path).
///
/// Unsigned integers and `[u8; N]` are states as they are. Any other type says how it packs into one
/// of those. Two states are the same if they pack alike, and every bit pattern is allowed.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// struct Jugs {
///     small: u8,
///     large: u8,
/// }
///
/// impl tiltbench::State for Jugs {
///     type Packed = [u8; 2];
///
///     fn pack(&self) -> [u8; 2] {
///         [self.small, self.large]
///     }
///
///     fn unpack([small, large]: [u8; 2]) -> Self {
///         Self { small, large }
///     }
/// }
/// ```
pub trait State {
    /// An unsigned integer, or `[u8; N]`. States that use only the low bits of a `u64`, or the first
    /// bytes of eight, take the least memory.
    type Packed: Words;

    /// The state's bits.
    fn pack(&self) -> Self::Packed;

    /// The state that [`pack`](Self::pack) made these bits of.
    fn unpack(packed: Self::Packed) -> Self;
}

/// Bits that can be a key of the visited set. Other crates cannot name this trait.
pub trait Words: Copy {
    /// The words of its key.
    const WIDTH: usize;

    /// One of those words.
    fn word(&self, at: usize) -> u64;

    fn from_key(key: &[u64]) -> Self;
}

impl<P: Words> State for P {
    type Packed = P;

    #[inline(always)]
    fn pack(&self) -> P {
        *self
    }

    #[inline(always)]
    fn unpack(packed: P) -> P {
        packed
    }
}

macro_rules! one_word {
    ($($integer:ty),*) => {$(
        impl Words for $integer {
            const WIDTH: usize = 1;

            #[inline(always)]
            fn word(&self, _: usize) -> u64 {
                *self as u64
            }

            #[inline(always)]
            fn from_key(key: &[u64]) -> Self {
                key[0] as Self
            }
        }
    )*};
}

one_word!(u8, u16, u32, u64, usize);

impl Words for u128 {
    const WIDTH: usize = 2;

    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        (self >> (64 * at)) as u64
    }

    #[inline(always)]
    fn from_key(key: &[u64]) -> Self {
        u128::from(key[0]) | u128::from(key[1]) << 64
    }
}

impl<const N: usize> Words for [u8; N] {
    const WIDTH: usize = if N == 0 { 1 } else { N.div_ceil(8) };

    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        let (bytes, mut word) = (&self[8 * at..N.min(8 * at + 8)], [0; 8]);
        word[..bytes.len()].copy_from_slice(bytes);
        u64::from_le_bytes(word)
    }

    #[inline(always)]
    fn from_key(key: &[u64]) -> Self {
        std::array::from_fn(|at| key[at / 8].to_le_bytes()[at % 8])
    }
}
