//! Mutation testing: choosing the boards in `suites/`, and proving that they catch every mistake.

mod quick;
mod suite;

pub use quick::{assert_quick_tests_tell, choose_quick};
pub use suite::{assert_all_caught, assert_often_right, choose};
