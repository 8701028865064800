//! A vector of cells, 32 or 64 lanes wide.
//!
//! The two differ only in how a mask is applied. Up to 32 lanes it is a vector of bytes, and
//! logical operations are the cheapest. At 64 it is one of AVX-512's mask registers, with which
//! a selection folds into the instruction that computes its operand.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, mask8x64, u8x16, u8x32, u8x64};

/// A vector's bytes in memory.
pub trait Stored: Copy + AsRef<[u8]> + AsMut<[u8]> {}

impl<T: Copy + AsRef<[u8]> + AsMut<[u8]>> Stored for T {}

pub trait Codes<S: Simd>: SimdInt<S, Element = u8, Block = u8x16<S>, ByteVector = Self> {
    type Cell: Stored + Pod;

    fn to_stored(self) -> Self::Cell;

    /// 0 outside the mask.
    fn only(self, mask: Self::Mask) -> Self;

    /// 0 inside the mask.
    fn except(self, mask: Self::Mask) -> Self;

    /// One more inside the mask.
    fn plus_one(self, mask: Self::Mask) -> Self;

    /// `other` inside the mask, where `self` must be 0.
    fn fill(self, mask: Self::Mask, other: Self) -> Self;

    /// The lanes in which `numbers` lacks the bit, and those in which it has it.
    #[inline(always)]
    fn split_by_bit(self, numbers: Self, bit: u8) -> (Self, Self) {
        split_by_mask(self, numbers, bit)
    }

    #[inline(always)]
    fn load(simd: S, from: &impl Stored) -> Self {
        Self::from_slice(simd, from.as_ref())
    }

    #[inline(always)]
    fn store(self, to: &mut impl Stored) {
        self.store_slice(to.as_mut());
    }

    /// What each cell adds to a survey of the code in `surveyed`. Each 16 lanes look it up in a
    /// copy of their own, so the result is unspecified for a cell that is 16 or more above.
    #[inline(always)]
    fn weigh(self, surveyed: Self) -> Self {
        const WORTH: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 128, 128, 128, 128, 128, 128, 128];
        let worth = Self::block_splat(u8x16::load_array(self.token(), WORTH));
        worth.swizzle_dyn_within_blocks(self.saturating_sub(surveyed))
    }
}

#[inline(always)]
fn split_by_mask<S: Simd, V: Codes<S>>(codes: V, numbers: V, bit: u8) -> (V, V) {
    let lacking = (numbers & bit).simd_eq(V::splat(codes.token(), 0));
    (codes.only(lacking), codes.except(lacking))
}

/// 255, which is also -1, in the lanes of the mask.
#[inline(always)]
fn ones<S: Simd>(mask: mask8x32<S>) -> u8x32<S> {
    mask.to_vector().bitcast()
}

impl<S: Simd> Codes<S> for u8x32<S> {
    type Cell = [u8; 32];

    #[inline(always)]
    fn to_stored(self) -> Self::Cell {
        self.to_array()
    }

    #[inline(always)]
    fn only(self, mask: mask8x32<S>) -> Self {
        self & ones(mask)
    }

    #[inline(always)]
    fn except(self, mask: mask8x32<S>) -> Self {
        self & !ones(mask)
    }

    #[inline(always)]
    fn plus_one(self, mask: mask8x32<S>) -> Self {
        self - ones(mask)
    }

    #[inline(always)]
    fn fill(self, mask: mask8x32<S>, other: Self) -> Self {
        self | other.only(mask)
    }

    /// AVX2 can multiply by a sign, which saves the comparison. Bit 7 would be a negative one.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn split_by_bit(self, numbers: Self, bit: u8) -> (Self, Self) {
        use std::arch::x86_64::{__m256i, _mm256_sign_epi8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn times_sign(_avx2: Avx2, values: __m256i, signs: __m256i) -> __m256i {
                _mm256_sign_epi8(values, signs)
            }
        );
        match self.simd.level().as_avx2() {
            Some(avx2) if bit < 128 => {
                let having = times_sign(avx2, self.into(), (numbers & bit).into());
                let having: Self = having.simd_into(self.simd);
                (self ^ having, having)
            }
            _ => split_by_mask(self, numbers, bit),
        }
    }
}

impl<S: Simd> Codes<S> for u8x64<S> {
    type Cell = [u8; 64];

    #[inline(always)]
    fn to_stored(self) -> Self::Cell {
        self.to_array()
    }

    #[inline(always)]
    fn only(self, mask: mask8x64<S>) -> Self {
        mask.select(self, Self::splat(self.simd, 0))
    }

    #[inline(always)]
    fn except(self, mask: mask8x64<S>) -> Self {
        mask.select(Self::splat(self.simd, 0), self)
    }

    /// The compiler would turn a plain sum into two instructions. No slab counts as far as 255.
    #[inline(always)]
    fn plus_one(self, mask: mask8x64<S>) -> Self {
        mask.select(self.saturating_add(Self::splat(self.simd, 1)), self)
    }

    #[inline(always)]
    fn fill(self, mask: mask8x64<S>, other: Self) -> Self {
        mask.select(other, self)
    }
}
