//! 2048 boards as text.

use super::Board;
use crate::input::{ReadError, only_board};
use std::str::FromStr;

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        only_board(text)
    }
}
