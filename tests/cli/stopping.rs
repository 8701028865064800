use crate::{json, run};
use tiltbench::{Direction, tiles};

const CROWD: &str = "gen marble --size 30 --reds 6 --blues 6 --seed 1";

/// The tile that some moves make, if they are few enough.
pub fn replayed(board: &str, moves: &serde_json::Value, depth: usize) -> u64 {
    let letters = moves.as_str().unwrap();
    assert!(letters.len() <= depth, "{letters}");
    let moves = letters.chars().map(|letter| Direction::from_letter(letter).unwrap());
    moves.fold(board.parse().unwrap(), |board: tiles::Board, way| board.slide(way)).largest()
}

#[test]
fn a_partial_2048_result_has_moves_that_make_its_tile() {
    let board = run("gen 2048 --seed 1", "").ok();
    for flags in ["--sequential", "--threads 3", "--moves", "--engine naive --sequential"] {
        let arguments = format!("solve 2048 --depth 22 --no-prune --time-limit 400ms {flags}");
        let input = format!("2\n2 2\n0 0\n{board}");
        let input = if flags.contains("naive") { &board } else { &input };
        let ran = run(&format!("{arguments} --partial --stats --format json"), input);
        let out = ran.fails(3, "the time limit ran out").out;
        let partial = json(out.lines().last().unwrap());
        assert!(flags.contains("naive") || json(out.lines().next().unwrap())["answer"] == 4);
        assert_eq!((&partial["unfinished"], partial.get("answer")), (&"time".into(), None));
        assert_eq!(partial["at_least"], replayed(&board, &partial["moves"], 22));
        assert!(partial["at_least"].as_u64() < partial["at_most"].as_u64(), "{partial}");
        assert!(partial["stats"]["nodes"].is_u64(), "{partial}");
    }
}

#[test]
fn a_partial_marble_result_is_that_of_a_lesser_depth() {
    let crowd = run(CROWD, "").ok();
    let stopped = |command: &str| {
        let ran = run(&format!("{command} 15653 --memory 12M --partial --format json"), &crowd);
        let partial = json(&ran.fails(3, "the memory budget ran out").out);
        assert_eq!((&partial["unfinished"], partial.get("answer")), (&"memory".into(), None));
        partial
    };
    let depth = stopped("solve")["no_way_within"].as_u64().filter(|&depth| depth > 3).unwrap();
    assert_eq!(run(&format!("solve marble --depth {depth}"), &crowd).ok(), "-1\n");
    let levels = stopped("count")["levels"].take();
    let depth = levels.as_array().unwrap().len() - 1;
    let whole = run(&format!("count marble --depth {depth} --format json"), &crowd).ok();
    assert!(depth > 3 && json(&whole)["levels"] == levels, "{whole}");

    let ran = run("solve 15653 --memory 12M --partial --stats", &crowd).fails(3, "memory");
    assert!(
        ran.out.starts_with("Unfinished (the memory budget ran out): no way within"),
        "{ran:?}"
    );
    assert!(ran.err.contains("nodes ") && !ran.err.contains("nodes       0"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_reports_what_is_known() {
    use std::io::Write;
    let board = run("gen 2048 --seed 1", "").ok();
    // Standard input stays open, as a terminal's does.
    let interrupted = |arguments: &str| {
        let mut child = crate::command(std::path::Path::new("."), arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(board.as_bytes()).unwrap();
        crate::let_work(&child, 20);
        crate::signal(&child, "INT");
        crate::finish(child)
    };
    let deep = "solve 2048 --depth 22 --no-prune";
    assert_eq!(interrupted(deep).fails(130, "interrupted; the answer is at least").out, "");
    let partial = json(&interrupted(&format!("{deep} --partial --format json")).fails(130, "").out);
    assert_eq!(partial["unfinished"], "interrupt");
    assert_eq!(partial["at_least"], replayed(&board, &partial["moves"], 22));
    assert!(partial["at_least"].as_u64() > Some(1024), "{partial}");
    let counted = interrupted("count 2048 --depth 40 --partial").fails(130, "found so far");
    assert!(counted.out.starts_with("Unfinished (interrupted): 1 4 "), "{counted:?}");
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_a_wait_for_input() {
    use std::io::{BufRead, BufReader, Write};
    let mut child =
        crate::command(std::path::Path::new("."), "solve 2048 --time-limit 10m").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"2\n2 2\n0 4\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    crate::signal(&child, "INT");
    crate::finish(child).fails(130, "while reading: interrupted");
}
