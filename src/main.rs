//! The `tiltbench` program.

fn main() -> std::process::ExitCode {
    tiltbench::run_program()
}
