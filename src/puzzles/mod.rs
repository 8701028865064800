//! What the tools need of each puzzle. The rules and the searches are in the engine.

pub mod marble;
pub mod tiles;
