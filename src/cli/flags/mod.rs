//! Flags that several commands share.

pub mod boards;
pub mod checkpoint;
pub mod out;
pub mod search;
pub mod values;
