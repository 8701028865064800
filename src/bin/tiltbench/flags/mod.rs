//! Flags that several commands share.

pub mod search;
pub mod values;
