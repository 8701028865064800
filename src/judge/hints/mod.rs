//! One sentence on a failure whose cause is not the algorithm. Each rests on what runs showed.

mod extra_text;
mod files;
mod repeats;

pub use extra_text::extra_text;
pub use files::files_in_place_of_streams;
pub use repeats::does_not_repeat;
