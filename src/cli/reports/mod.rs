//! Results as a terminal shows them.

pub mod bench;
pub mod count;
pub mod explore;
pub mod partial;
pub mod slow;
pub mod verdict;
