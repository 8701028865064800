//! For each kind of toolchain, the commands that build a source and the one that runs it.

pub mod c_family;
pub mod compiled;
pub mod jvm;
pub mod scripts;
mod workshop;

pub use workshop::{Planned, Recipe, Workshop};
