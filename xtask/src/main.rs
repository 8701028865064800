//! Chooses the judge's suites.

fn main() {}
