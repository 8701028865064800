//! The reports. The terminal, Markdown and HTML show the same tables.

mod charts;
pub mod csv;
pub mod html;
pub mod json;
pub mod markdown;
pub mod tables;
