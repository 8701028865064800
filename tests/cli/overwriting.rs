//! No output destroys an input, or another output.

use crate::{command, finish, run_in};
use std::fs::{self, File};

const BOARD: &str = "2\n2 2\n0 4\n";

fn folder_with_board() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("b.txt"), BOARD).unwrap();
    folder
}

#[test]
fn a_trace_replaces_only_a_trace() {
    let folder = folder_with_board();
    let run = |arguments: &str| run_in(folder.path(), arguments, BOARD);
    fs::hard_link(folder.path().join("b.txt"), folder.path().join("hard")).unwrap();
    for verb in ["solve", "count"] {
        for trace in ["b.txt", "./b.txt", "hard"] {
            run(&format!("{verb} 2048 --trace {trace} b.txt"))
                .fails(2, "would overwrite the input");
        }
        run(&format!("{verb} 2048 --trace b.txt")).fails(2, "which is no trace");
        run(&format!("{verb} 2048 --trace trace.json b.txt")).ok();
    }
    assert_eq!(fs::read_to_string(folder.path().join("b.txt")).unwrap(), BOARD);
}

#[test]
fn two_outputs_cannot_share_a_file_that_does_not_exist_yet() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    let mut names = vec!["state", "sub/../state"];
    #[cfg(unix)]
    std::os::unix::fs::symlink("state", folder.path().join("link")).unwrap();
    names.extend(cfg!(unix).then_some("link"));
    for name in names {
        let arguments = format!("sweep 13460 --count 1 --checkpoint state --trace {name}");
        run_in(folder.path(), &arguments, "").fails(2, "are the same file");
    }
    assert!(!folder.path().join("state").exists());
}

#[test]
fn redirected_streams_count_as_files() {
    let folder = folder_with_board();
    let board = folder.path().join("b.txt");
    let mut reading = command(folder.path(), "solve 2048 --trace b.txt");
    finish(reading.stdin(File::open(&board).unwrap()).spawn().unwrap()).fails(2, "would overwrite");
    let appended = File::options().append(true).open(&board).unwrap();
    let mut writing = command(folder.path(), "solve 2048 b.txt");
    finish(writing.stdout(appended).spawn().unwrap()).fails(2, "would overwrite");
    assert_eq!(fs::read_to_string(board).unwrap(), BOARD);
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_added_to() {
    let folder = folder_with_board();
    let log = folder.path().join("log");
    fs::write(&log, "earlier\n").unwrap();
    let mut solve = command(folder.path(), "solve 2048 b.txt --trace /dev/stderr");
    finish(solve.stderr(File::options().append(true).open(&log).unwrap()).spawn().unwrap()).ok();
    assert!(fs::read_to_string(log).unwrap().starts_with("earlier\n{"));
}

#[test]
fn a_finished_run_leaves_only_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "sweep 13460 --count 1 --checkpoint state", "").ok();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
