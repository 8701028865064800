//! The operations that the search spends its time in.
//!
//! Tiles only ever slide towards row 0. The opposite move reads the rows in reverse, which leaves
//! the result upside down, and the other two moves transpose first. Mirroring or transposing a
//! board changes no answer, so the search never turns one back. And as the tiles gather at row 0,
//! the grids shrink, and the work with them.

mod operations;
mod scalar;
mod vector;

pub use operations::{Demand, LaneScan, Picks, SURVEY_REACH, Scan, SlideKernel};

use crate::Kernel as Choice;
use fearless_simd::Level;
use std::sync::LazyLock;

/// Every kernel that this processor can run, fastest first.
pub fn available() -> &'static [Box<dyn SlideKernel>] {
    static KERNELS: LazyLock<Vec<Box<dyn SlideKernel>>> = LazyLock::new(|| {
        let mut kernels = vector::supported(Level::new());
        kernels.push(Box::new(scalar::Scalar));
        kernels
    });
    &KERNELS
}

pub fn select(choice: Choice) -> &'static dyn SlideKernel {
    #[cfg(test)]
    if let Some(kernel) = FORCED.get() {
        return kernel;
    }
    if choice == Choice::Scalar { &scalar::Scalar } else { available()[0].as_ref() }
}

#[cfg(test)]
thread_local! {
    static FORCED: std::cell::Cell<Option<&'static dyn SlideKernel>> = const { std::cell::Cell::new(None) };
}

/// Runs a test once for each kernel, which this thread's searches then use whatever their options.
#[cfg(test)]
pub fn with_each(test: impl Fn()) {
    for kernel in available() {
        FORCED.set(Some(kernel.as_ref()));
        test();
    }
    FORCED.set(None);
}
