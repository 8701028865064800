//! The files that a command reads and writes.

mod inputs;
mod locked;
mod outputs;
mod paths;
mod saving;

pub use inputs::open;
pub use locked::LockedFile;
pub use outputs::{check_outputs, is_standard_output};
pub use paths::{is_stream, name_of};
pub use saving::{check_writable, save};
