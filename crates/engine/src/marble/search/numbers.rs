//! A set of numbers that threads share: a bit for each possible one where that fits, else hashed.

use crate::search::Budget;
use crate::search::Context;
use crate::search::visited_set::{BitWords, Candidates, Marking, VisitedBits, VisitedSet};

pub enum Numbers {
    Bits(VisitedBits),
    Hashed(VisitedSet),
}

impl Numbers {
    /// For numbers below `bound`, found by a search that at most doubles them with each move.
    pub fn below(bound: u64, context: &Context) -> Result<Self, Budget> {
        let depth = context.options().depth.limit();
        let too_few_to_repay = depth < 64 && bound.div_ceil(64) >> depth > 64;
        if !too_few_to_repay && let Ok(bits) = VisitedBits::below(bound, context.spare_lease()) {
            return Ok(Self::Bits(bits));
        }
        context.visited(1, 0).map(Self::Hashed)
    }

    /// The bits to prefetch, if there are any.
    pub fn bits(&self) -> BitWords<'_> {
        match self {
            Self::Bits(bits) => bits.words(),
            Self::Hashed(_) => BitWords::default(),
        }
    }

    /// As [`VisitedSet::keep_new`], for candidates that each have a number of their own. The hashed
    /// set needs no `marking`.
    #[inline]
    pub fn keep_new(
        &self,
        candidates: &mut Candidates,
        number: impl Fn(u64) -> u64,
        marking: impl Fn(u64) -> Marking,
    ) -> Result<u64, Budget> {
        match self {
            Self::Bits(bits) => Ok(bits.words().keep_new(&mut candidates.keys, number, marking)),
            Self::Hashed(visited) => visited.keep_new(candidates),
        }
    }
}
