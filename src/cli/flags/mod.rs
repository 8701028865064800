//! Flags that several commands share.

pub mod boards;
pub mod search;
pub mod values;
