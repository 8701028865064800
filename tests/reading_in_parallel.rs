//! The program reads in blocks, on the pool. It must read as the library's `Reader` does alone.
#![cfg(feature = "cli")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use tiltbench::{Depth, Options, Puzzle, Random, Reader, Solver, marble, tiles};

fn start(arguments: &str, input: impl Into<Stdio>) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiltbench"));
    command.args(arguments.split(' ')).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
    // The deadline of every wait for it.
    if !arguments.contains("--time-limit") {
        command.args(["--time-limit", "10m"]);
    }
    command.spawn().unwrap()
}

fn from_file(arguments: &str, bytes: &[u8]) -> Output {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    start(arguments, file.reopen().unwrap()).wait_with_output().unwrap()
}

fn from_pipe(arguments: &str, bytes: &[u8]) -> Output {
    let mut child = start(arguments, Stdio::piped());
    let mut pipe = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(bytes));
        child.wait_with_output().unwrap()
    })
}

/// Mostly clean boards, with pasted ones among them, and perhaps a faulty one.
fn mixed_text(random: &mut Random, board: fn(&mut Random) -> String) -> String {
    const BOARDS: usize = 6000;
    let faulty = random.below(2 * BOARDS);
    let rarity = [10, 300, 5000][random.below(3)];
    let count = if random.below(2) == 0 { format!("{BOARDS}\n") } else { String::new() };
    let between = ["", "\n", "\r\n\r\n"][random.below(3)];
    let write = |index| {
        let text = board(random);
        let rows = text.split_once('\n').unwrap().1;
        match random.below(rarity) {
            _ if index == faulty => text.replacen('\n', "\nx", 1 + random.below(2)),
            0 => format!("Case {index}\n{text}=> 8\n"),
            1 => text.replace('\n', "\r\n"),
            2 => format!("\n{rows}\n"),
            3 => format!("/*\n{text}*/\n\n"),
            4 => format!("b = {:?}\n", rows.lines().collect::<Vec<_>>()),
            _ => text + between,
        }
    };
    count + &(0..BOARDS).map(write).collect::<String>()
}

fn assert_read_as_by_one_reader<B: Puzzle>(puzzle: &str, text: &str) {
    let solver = Solver::new(Options::new(Depth::Moves(1)).threads(1));
    let mut reader = Reader::<B>::new(text.as_bytes());
    let mut counts = String::new();
    let mut messages = Vec::new();
    for board in &mut reader {
        match board {
            Ok(board) => {
                let levels: Vec<_> =
                    solver.count(&board).unwrap().levels.iter().map(u64::to_string).collect();
                counts += &(levels.join(" ") + "\n");
            }
            Err(error) => messages.push(error.to_string()),
        }
    }
    let status = if messages.is_empty() { 0 } else { 2 };
    assert!(messages.len() == 1 || counts.lines().count() == 6000);
    messages.extend(reader.skipped());
    for threads in [1, 2, 7, 64] {
        // A small budget makes the blocks small.
        let arguments =
            format!("count {puzzle} --depth 1 --threads {threads} --memory {}M", 12 + 2 * threads);
        for run in [from_file, from_pipe] {
            let output = run(&arguments, text.as_bytes());
            let errors = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(status), "{arguments}: {errors}");
            assert!(output.stdout == counts.as_bytes(), "{arguments}: other results");
            assert!(messages.iter().all(|it| errors.contains(it)), "{messages:?}\n{errors}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_number_of_threads_reads_as_one_reader(seed: u64) {
        let random = &mut Random::new(seed, 0);
        let text = mixed_text(random, |random| {
            tiles::Generator::new(3 + random.below(2)).unwrap().board(random).to_string()
        });
        assert_read_as_by_one_reader::<tiles::Board>("2048", &text);
        let text = mixed_text(random, |random| {
            let generator = marble::Generator::new(4 + random.below(8), 7, [1, 1, 1]);
            generator.unwrap().board(random).to_string()
        });
        assert_read_as_by_one_reader::<marble::Board>("marble", &text);
    }
}

#[test]
fn a_file_with_a_byte_order_mark_is_decoded_to_its_end() {
    let text = format!("\u{feff}{}", "2\r\n2 2\r\n0 4\r\n".repeat(40_000));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert!(from_file("solve 2048 --threads 2", bytes).stdout == b"8\n".repeat(40_000));
    }
}

#[test]
fn a_failed_search_names_its_line_after_many_clean_boards() {
    let easy = "3 4\n####\n#RO#\n####\n".repeat(40_000);
    let crowd = marble::Generator::new(24, 24, [5, 5, 1]).unwrap().board(&mut Random::new(1, 0));
    let text = format!("{easy}{crowd}{easy}");
    let output =
        from_file("count marble --depth unlimited --threads 2 --memory 16M", text.as_bytes());
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.contains("ends on line 160025: the memory budget ran out"), "{errors}");
    assert!(output.stdout == b"1\n".repeat(40_000));
}

#[test]
fn a_pipe_is_answered_board_by_board_even_after_a_flood() {
    let mut child = start("solve 2048 --threads 2", Stdio::piped());
    let mut pipe = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for boards in [1, 1, 50_000, 1, 1] {
        std::thread::scope(|scope| {
            scope.spawn(|| pipe.write_all(&b"2\n2 2\n0 4\n".repeat(boards)).unwrap());
            assert_eq!(
                answers.by_ref().take(boards).filter(|answer| answer == "8").count(),
                boards
            );
        });
    }
    drop(pipe);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_large_board_in_a_pipe_is_answered_without_more_input() {
    let mut child = start("solve 2048 --depth 1", Stdio::piped());
    let mut pipe = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for size in [256, 150, 200] {
        let row = "16, ".repeat(size) + "\n";
        pipe.write_all(format!("{size}\n").as_bytes()).unwrap();
        (0..size).for_each(|_| pipe.write_all(row.as_bytes()).unwrap());
        assert_eq!(answers.next().unwrap(), "32");
    }
    drop(pipe);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_time_limit_ends_endless_notes_and_a_silent_pipe() {
    for notes in ["y\n".repeat(1000), String::new()] {
        let mut child = start("solve 2048 --time-limit 200ms", Stdio::piped());
        let mut pipe = child.stdin.take().unwrap();
        while !notes.is_empty() && pipe.write_all(notes.as_bytes()).is_ok() {}
        let output = child.wait_with_output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(3), "{errors}");
        assert!(errors.contains("while reading: the time limit ran out"), "{errors}");
    }
}
