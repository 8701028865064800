//! What the tools know of any puzzle: its problems, its cells, and how it is searched.

mod bracket;
mod canvas;
mod definition;
mod named;
pub mod picture;
mod size;
mod techniques;

pub use bracket::{Bracket, Bracketed};
pub use canvas::{Canvas, Editable};
pub use definition::{Described, Prints, Problem};
pub use named::by_word;
pub use named::{Choice, Named};
pub use size::Size;
pub use techniques::Techniques;
