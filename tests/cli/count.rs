//! `count`: its summary, its checkpoint and its messages. Real MPI ranks run in `.ci/mpi.sh`.

use super::{command, eventually, finish, json, run, run_in};
use std::fs;
use std::path::Path;

const LONE_TILE: &str = "2\n2 0\n0 0\n";
/// The board of tests/saved/count-v1-crowd.checkpoint.
const CROWD: &str = "gen marble --size 9 --reds 3 --blues 1 --walls 0.15 --seed 4";

#[test]
fn json_has_the_total_and_whether_it_is_all() {
    let fields =
        |flags: &str| json(&run(&format!("count 2048 --format json {flags}"), LONE_TILE).ok());
    assert_eq!(
        fields("--depth 3"),
        json(r#"{"levels":[1,2,1],"states":4,"total":4,"complete":true}"#)
    );
    assert_eq!(
        fields("--depth 1"),
        json(r#"{"levels":[1,2],"states":3,"total":3,"complete":false}"#)
    );
    let summary = fields("--summary");
    assert_eq!(summary["widest"], json(r#"{"level":1,"states":2}"#));
    assert_eq!(summary["farthest"], json(r#"{"board":"2\n0 0\n0 2\n","moves":"DR"}"#));
}

#[test]
fn a_summary_says_how_far_the_count_went() {
    assert_eq!(
        run("count 2048 --summary", LONE_TILE).ok(),
        "A farthest state, reached by DR:\n2\n0 0\n0 2\n\n\
         Total:          4 states, and no others can be reached\n\
         Largest level:  2 states, first reached after 1 move\n\
         Farthest:       2 moves\n"
    );
    assert!(
        run("count 2048 --summary --depth 0", LONE_TILE).ok().contains("1 state, within 0 moves;")
    );
    let boards = run("gen marble --size 16 --reds 3 --blues 1 --count 3 --seed 1", "").ok();
    let summaries = run("count marble --summary --sequential", &boards).ok();
    assert_eq!(summaries.matches("no others").count(), 3);
    assert_eq!(run("count marble --summary --threads 3 --split branches", &boards).ok(), summaries);
}

#[test]
fn what_a_count_cannot_honour_is_refused() {
    for flags in ["--no-memo", "--no-prune", "--table-size 1M", "--summary --engine naive"] {
        assert_eq!(run(&format!("count 2048 {flags}"), LONE_TILE).fails(2, "error").out, "");
    }
    #[cfg(not(feature = "mpi"))]
    run("count 2048 --mpi", LONE_TILE).fails(2, "--features mpi");
}

#[test]
fn a_count_that_runs_out_of_memory_says_what_it_had_used() {
    let crowd = run("gen marble --size 30 --reds 6 --blues 6 --seed 1", "").ok();
    let ran = run("count marble --memory 24M --sequential --partial --format json", &crowd);
    let known = json(&ran.out);
    let total: u64 =
        known["levels"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap()).sum();
    assert!(known["total"] == total && known["complete"] == false, "{known}");
    let message = ran.fails(3, "it had used ").err.replace(',', "");
    assert!(message.contains(&format!("MiB for {total} states")), "{message}");
}

#[test]
fn a_killed_count_resumes_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, saved) = (folder.path(), folder.path().join("saved"));
    let board = run("gen marble --size 40 --reds 3 --blues 2 --walls 0.18 --seed 2", "").ok();
    fs::write(folder.join("board"), board).unwrap();
    let mut child =
        command(folder, "count marble --sequential --checkpoint saved board").spawn().unwrap();
    let committed = || Some(u64::from_le_bytes(*fs::read(&saved).ok()?.get(24..)?.first_chunk()?));
    eventually(|| committed() > Some(100_000));
    fs::hard_link(&saved, folder.join("link")).unwrap();
    for name in ["saved", "link"] {
        run_in(folder, &format!("count marble --checkpoint {name} board"), "")
            .fails(2, "another run is using it");
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let count = "count marble --summary --depth 21 board";
    let resumed = run_in(folder, &format!("{count} --threads 3 --checkpoint saved"), "");
    assert!(resumed.err.contains("resuming"), "{resumed:?}");
    assert_eq!(resumed.ok(), finish(command(folder, count).spawn().unwrap()).ok());
}

fn saved_sample(name: &str) -> Vec<u8> {
    let path = format!("tests/saved/count-v1-{name}.checkpoint");
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// There is a sample for each kind of key. The crowd's has 8 moves, and the others have 4.
#[test]
fn a_checkpoint_of_version_1_resumes_to_any_depth() {
    let folder = tempfile::tempdir().unwrap();
    let samples = [
        ("crowd", "marble", CROWD, "unlimited"),
        ("pair", "marble", "gen marble --size 14 --walls 0.15 --seed 1", "unlimited"),
        ("long", "marble", "gen marble --size 16 --reds 14 --blues 2 --seed 1", "9"),
        ("2048", "2048", "gen 2048 --size 5 --seed 1", "9"),
    ];
    for (name, puzzle, generate, deepest) in samples {
        let board = run(generate, "").ok();
        fs::write(folder.path().join(name), saved_sample(name)).unwrap();
        for depth in ["3", "4", deepest, deepest] {
            let count = format!("count {puzzle} --depth {depth}");
            let resumed = run_in(folder.path(), &format!("{count} --checkpoint {name}"), &board);
            assert!(resumed.err.contains("resuming"), "{resumed:?}");
            assert_eq!(resumed.ok(), run(&format!("{count} --engine naive"), &board).ok());
        }
        assert!(fs::read(folder.path().join(name)).unwrap().len() > saved_sample(name).len());
    }
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (board, other) = (run(CROWD, "").ok(), run("gen marble --seed 1", "").ok());
    let sample = saved_sample("crowd");
    let changed = |at: usize, bits: u8| {
        let mut bytes = sample.clone();
        bytes[at] ^= bits;
        bytes
    };
    let cases = [
        (sample.clone(), &other, "the checkpoint of another board"),
        (sample.clone(), &board.repeat(2), "take one board"),
        (changed(sample.len() - 9, 1), &board, "checksum"),
        (changed(16, 3), &board, "format version 2"),
        (sample[..sample.len() - 1].to_vec(), &board, "cut short"),
        (board.clone().into_bytes(), &board, "no checkpoint of `count`"),
    ];
    for (bytes, input, cause) in cases {
        fs::write(folder.path().join("saved"), &bytes).unwrap();
        assert_eq!(
            run_in(folder.path(), "count marble --checkpoint saved", input).fails(2, cause).out,
            ""
        );
        assert_eq!(fs::read(folder.path().join("saved")).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn a_summary_whose_levels_cannot_be_kept_still_has_the_total() {
    let folder = tempfile::tempdir().unwrap();
    let board = run("gen marble --size 40 --reds 3 --blues 2 --walls 0.18 --seed 2", "").ok();
    fs::write(folder.path().join("board"), board).unwrap();
    let ran = with_small_files(folder.path(), "count marble --summary --depth 21 board");
    assert!(ran.fails(2, "cannot write a temporary file").out.starts_with("Total:"));
}

/// Runs the program where a file is full at 100 blocks.
#[cfg(unix)]
fn with_small_files(folder: &Path, arguments: &str) -> crate::Ran {
    use std::process::{Command, Stdio};
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -f 100 && exec \"$0\" {arguments}"), &crate::program()]);
    finish(shell.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn a_summary_keeps_no_levels_in_a_folder_that_is_memory() {
    let folder = tempfile::tempdir().unwrap();
    let board = run("gen marble --size 48 --reds 3 --blues 2 --walls 0.18 --seed 5", "").ok();
    fs::write(folder.path().join("board"), board).unwrap();
    let mut count = command(folder.path(), "count marble --summary --time-limit 2m board");
    let mut child = count.env("TMPDIR", "/dev/shm").spawn().unwrap();
    let mut levels = None;
    eventually(|| {
        let open = fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten();
        let is_large = |file: &_| fs::metadata(file).is_ok_and(|it| it.len() > 1 << 20);
        levels = open.map(|entry| entry.path()).find(is_large).and_then(|it| it.read_link().ok());
        levels.is_some()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!levels.unwrap().starts_with("/dev/shm"));
}

#[cfg(unix)]
#[test]
fn a_checkpoint_that_outgrows_its_room_still_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let board = run("gen marble --size 64 --walls 0.1 --seed 1", "").ok();
    fs::write(folder.path().join("board"), &board).unwrap();
    let count = "count marble --checkpoint saved board";
    let limited = with_small_files(folder.path(), count);
    let levels = run("count marble", &board).ok();
    assert_eq!((limited.status, &limited.out), (2, &levels));
    let resumed = run_in(folder.path(), count, "");
    assert!(resumed.err.contains("resuming"), "{resumed:?}");
    assert_eq!(resumed.ok(), levels);
}
