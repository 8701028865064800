//! Random boards of named families.
//!
//! A seed must give the same boards in every release, so nothing here, or in a puzzle's profiles,
//! may change what it draws
//! from [`Random`](crate::Random), or depend on how the solver searches: only on its answers.

mod recipe;
pub mod walk;

pub use recipe::{Generate, Recipe, referee};
