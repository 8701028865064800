//! One deep search on many machines.
//!
//! ```text
//!                 start                every shard lists the same prefixes
//!          D     L     R     U
//!        / | \ / | \ / | \ / | \
//!        0 1 2 3 1 2 3 0 2 3 0 1       and searches below its own
//! ```
//!
//! Shards never talk, so each prunes only with its own best tile and with `--at-least`.

mod prefixes;
mod result;
mod search;
#[cfg(test)]
mod tests;

pub use result::{SolvePlan, SolveResult};
pub use search::ShardSearch;
