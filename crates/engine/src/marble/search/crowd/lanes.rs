//! A marble is a number, which sorts by its place along one axis. It is 0 once it has dropped.
//!
//! ```text
//!   [ track, from 1 | cells before it in the track | wall before it | wall after it | is blue ]
//! ```

use crate::marble::Board;

pub const LANES: usize = 16;
/// A number for each lane.
pub type Lanes = [u32; LANES];

pub const COLOUR: u32 = 1;
pub const WALL_AFTER: u32 = 2;
pub const WALL_BEFORE: u32 = 4;
pub const PLACE_SHIFT: u32 = 3;
pub const TRACK_SHIFT: u32 = PLACE_SHIFT + Board::MAX_SIZE.ilog2();
