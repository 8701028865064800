//! How signals end a run, and those that must not, or not yet.

use crate::{command, ended, finish, let_work, signal};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

const ENDLESS: &str = "sweep 15653 --count 1000000000000 --seed 1 --partial";

#[test]
fn nohup_protects_a_run() {
    let mut nohup = Command::new("nohup");
    nohup.arg(crate::program()).args(ENDLESS.split(' '));
    let child = nohup.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let_work(&child, 6);
    signal(&child, "HUP");
    let_work(&child, 100);
    signal(&child, "TERM");
    finish(child).fails(143, "interrupted");
}

#[test]
fn the_program_dies_of_the_signal_that_came() {
    // A sweep winds down first, and `gen` ends at once.
    for arguments in [ENDLESS, "gen marble --count 1000000000000 --seed 1"] {
        for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
            let mut child = command(".".as_ref(), arguments).stdout(Stdio::null()).spawn().unwrap();
            let_work(&child, 4);
            signal(&child, name);
            assert_eq!(ended(&mut child).signal(), Some(number), "{arguments}");
        }
    }
}

#[test]
fn a_signal_that_comes_twice_is_one_request_but_a_later_one_ends_the_run() {
    // With its output stuck, the run cannot finish winding down.
    let (_reader, writer) = std::io::pipe().unwrap();
    let mut filler = Command::new("yes").stdout(writer.try_clone().unwrap()).spawn().unwrap();
    let mut child = command(".".as_ref(), ENDLESS).stdout(writer).spawn().unwrap();
    let_work(&child, 6);
    // Two of one kind could be delivered as one.
    let twice = format!("kill -INT {0}; kill -TERM {0}", child.id());
    assert!(Command::new("sh").args(["-c", &twice]).status().unwrap().success());
    std::thread::sleep(Duration::from_millis(1500));
    let early_end = child.try_wait().unwrap();
    if early_end.is_none() {
        signal(&child, "INT");
    }
    let status = ended(&mut child);
    filler.kill().unwrap();
    filler.wait().unwrap();
    assert_eq!(early_end, None);
    assert!(matches!(status.signal(), Some(2 | 15)), "{status}");
}
