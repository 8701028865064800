//! Code for each height of a column, so that its rows stay in registers.

/// Stands for a height that is known only at run time.
pub const TALL: usize = 0;
pub const MAX_HEIGHT: usize = 256;

/// Runs the body for `$row` in `0..$rows`. It is unrolled unless `$height` is [`TALL`], so that
/// no loop's end is mispredicted.
macro_rules! each_row {
    ($row:ident in $rows:expr, $height:ident, $body:block) => {
        if $height == TALL {
            #[allow(clippy::needless_range_loop, reason = "the unrolled form needs the index")]
            for $row in 0..$rows $body
        } else {
            each_row!(@unrolled $row, $height, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
        }
    };
    (@unrolled $row:ident, $height:ident, $body:block, $($number:literal)*) => {
        $(if const { $number < $height } {
            let $row: usize = $number;
            $body
        })*
    };
}

/// Evaluates the body with `$constant` set to the unrolled height that suits `$rows`, or to
/// [`TALL`]. Each instance is a function of its own, with the token's instructions enabled.
macro_rules! for_height {
    ($simd:expr, $rows:expr, $constant:ident => $body:expr) => {
        for_height!(@arms $simd, $rows, $constant, $body, 1 2 3 4 5 6)
    };
    (@arms $simd:expr, $rows:expr, $constant:ident, $body:expr, $($groups:literal)*) => {
        match usize::div_ceil($rows, ROW_GROUP) {
            $($groups => {
                const $constant: usize = $groups * ROW_GROUP;
                $simd.vectorize(#[inline(always)] || $body)
            })*
            _ => {
                const $constant: usize = TALL;
                $simd.vectorize(#[inline(always)] || $body)
            }
        }
    };
}

/// Evaluates the body with `$constant` set to the side by which to view a slab.
macro_rules! for_side {
    ($simd:expr, $slab:expr, $constant:ident => $body:expr) => {
        if $slab.is_tiny() {
            const $constant: usize = TINY;
            $simd.vectorize(
                #[inline(always)]
                || $body,
            )
        } else {
            const $constant: usize = ANY;
            $simd.vectorize(
                #[inline(always)]
                || $body,
            )
        }
    };
}

pub(super) use {each_row, for_height, for_side};
