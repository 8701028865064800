//! For each kind of toolchain, the commands that build a source and the one that runs it.

mod build_folder;
pub mod c_family;
pub mod compiled;
pub mod jvm;
pub mod scripts;

pub use build_folder::{BuildFolder, Planned, Recipe};
