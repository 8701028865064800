use crate::{run, run_in};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

const ACCEPTS: Option<i32> = Some(42);
const REJECTS: Option<i32> = Some(43);
const CORNER: &str = "4 5\n#####\n#R..#\n#B.O#\n#####\n";
/// Its two shortest ways are DR and RD.
const TWO_WAYS: &str = "7 5\n#####\n#R..#\n#...#\n#..O#\n#####\n#B###\n#####\n";

fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_below(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

fn compile(source: &Path) -> PathBuf {
    let program = source.with_extension("exe");
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++11", "-O1", "-Wall", "-Werror", "-o"]).args([&program, source]);
    assert!(compiler.status().unwrap().success(), "{}", source.display());
    program
}

fn feed(program: &mut Command, input: &Path) -> Output {
    program.stdin(fs::File::open(input).unwrap()).stderr(Stdio::null()).output().unwrap()
}

/// The `--count` that catches every mistake, as `gen` states it.
fn least_count(root: &Path, problem: &str) -> usize {
    let ran = run_in(root, &format!("gen {problem} --suite --count 1 --out one"), "");
    let advice = ran.err.split("--count ").nth(1).unwrap_or_else(|| panic!("{ran:?}"));
    advice.split(' ').next().unwrap().parse().unwrap()
}

/// Writes the smallest package, and holds its solutions to its secret tests.
fn assert_solutions_get_their_verdicts(root: &Path, problem: &str) {
    let count = least_count(root, problem);
    let write = |count| {
        let flags = format!("--suite --count {count} --layout kattis --package --out p");
        run_in(root, &format!("gen {problem} {flags}"), "")
    };
    write(count - 1).fails(2, &format!("--count {count} or more"));
    write(count).ok();
    let tests = files_below(&root.join("p/data/secret"), "in");
    assert_eq!(tests.len(), count);
    let sources = files_below(&root.join("p/submissions"), "cpp");
    assert!(sources.len() >= 4);
    for source in sources {
        let program = compile(&source);
        let passes = |test: &PathBuf| {
            let output = String::from_utf8(feed(&mut Command::new(&program), test).stdout).unwrap();
            run(&format!("check {problem} '{}' -", test.display()), &output).status == 0
        };
        let is_accepted = source.parent().unwrap().ends_with("accepted");
        assert_eq!(tests.iter().all(passes), is_accepted, "{}", source.display());
    }
}

/// The package's validator must say what `validate --single` says of every input.
fn assert_validators_agree(root: &Path, problem: &str, valid: &str, edits: &[(&str, &str)]) {
    let validator = compile(&root.join("p/input_validators/validate.cpp"));
    let common =
        [("\n", "\r\n"), ("\n", " \n"), ("\n", "\n\n"), (" ", "  "), (" ", "\t"), ("", "0")];
    let edited = common.iter().chain(edits).map(|(old, new)| valid.replacen(old, new, 1));
    let invalid = edited.chain([valid.repeat(2), valid.trim_end().into(), String::new()]);
    let file = root.join("input");
    for (input, is_valid) in invalid.map(|input| (input, false)).chain([(valid.into(), true)]) {
        fs::write(&file, &input).unwrap();
        let status = feed(&mut Command::new(&validator), &file).status.code();
        assert_eq!(status, if is_valid { ACCEPTS } else { REJECTS }, "{input:?}");
        assert_eq!(run(&format!("validate {problem} --single"), &input).status == 0, is_valid);
    }
}

#[test]
fn the_programs_of_a_2048_package_do_their_jobs() {
    let root = tempfile::tempdir().unwrap();
    assert_solutions_get_their_verdicts(root.path(), "12100");
    let edits = ["0", "1", "6", "2048", "-8", "+8", "08", "8.0", "8 8"].map(|tile| ("8", tile));
    assert_validators_agree(root.path(), "12100", "2\n0 8\n0 0\n", &edits);
}

#[test]
fn the_programs_of_a_marble_package_do_their_jobs() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    assert_solutions_get_their_verdicts(root, "15644");
    let edits = [
        ("B", "."),
        (".", "R"),
        ("O", "0"),
        ("#R", ".R"),
        ("###", "#.#"),
        ("4", "11"),
        (".", ".."),
    ];
    assert_validators_agree(root, "15644", CORNER, &edits);

    let validator = compile(&root.join("p/output_validators/replay/replay.cpp"));
    let blue_follows = "3 5\n#####\n#BRO#\n#####\n";
    for (board, output, is_right) in [
        (TWO_WAYS, "2\nDR\n", true),
        (TWO_WAYS, "2\r\nRD", true),
        (TWO_WAYS, "2\nRU\n", false),
        (TWO_WAYS, "2\nRDL\n", false),
        (TWO_WAYS, "3\nURD\n", false),
        (TWO_WAYS, "2\nrd\n", false),
        (TWO_WAYS, "2\n", false),
        (TWO_WAYS, "2\nRD\n1\n", false),
        (TWO_WAYS, "-1\n", false),
        (blue_follows, "-1\n", true),
        (blue_follows, "1\nR\n", false),
        (blue_follows, "-1\nR\n", false),
    ] {
        let answer = run("solve 15644", board).ok();
        for (name, text) in [("input", board), ("answer", &answer), ("output", output)] {
            fs::write(root.join(name), text).unwrap();
        }
        let mut command = Command::new(&validator);
        command.current_dir(root).args(["input", "answer", "."]);
        let status = feed(&mut command, &root.join("output")).status.code();
        assert_eq!(status, if is_right { ACCEPTS } else { REJECTS }, "{output:?}");
        let checked = run_in(root, "check 15644 input output answer", "");
        assert_eq!(checked.status, i32::from(!is_right), "{checked:?}");
    }
}

#[test]
fn a_package_never_mixes_with_other_tests_or_replaces_unasked() {
    let root = tempfile::tempdir().unwrap();
    let write =
        |flags: &str| run_in(root.path(), &format!("gen {flags} --layout kattis --out p"), "");
    let package = "13460 --suite --count 130 --package";
    write(package).ok();
    let statement = root.path().join("p/problem_statement/problem.en.tex");
    assert!(!fs::read_to_string(&statement).unwrap().contains('@'));
    let own_solution = root.path().join("p/submissions/accepted/mine.py");
    for file in [&statement, &own_solution] {
        fs::write(file, "mine").unwrap();
    }
    let tests = files_below(root.path(), "in");

    write(package).fails(2, "--force");
    write("15644 --suite --count 130 --package --force").fails(2, "of another problem");
    write("13460 --suite --count 120 --package --force").fails(2, "would not write");
    write("13460 --seed 1 --force").fails(2, "would not write");
    assert_eq!(fs::read_to_string(&statement).unwrap(), "mine");
    write(&format!("{package} --force")).ok();
    assert_ne!(fs::read_to_string(&statement).unwrap(), "mine");
    assert_eq!(fs::read_to_string(&own_solution).unwrap(), "mine");
    assert_eq!(files_below(root.path(), "in"), tests);

    run_in(root.path(), "gen 13460 --suite --package --out q", "").fails(2, "--layout kattis");
    assert!(!root.path().join("q").exists());
}

#[test]
fn a_sample_that_is_in_the_suite_comes_once() {
    let root = tempfile::tempdir().unwrap();
    run_in(root.path(), "gen 12094 --suite --layout kattis --package --out p", "").ok();
    let files = files_below(root.path(), "in");
    let inputs: HashSet<_> = files.iter().map(|file| fs::read(file).unwrap()).collect();
    assert_eq!(inputs.len(), files.len());
}

#[test]
fn a_smaller_count_writes_some_of_the_same_tests() {
    let root = tempfile::tempdir().unwrap();
    let inputs = |count: usize| -> Vec<String> {
        run_in(root.path(), &format!("gen 13459 --suite --count {count} --out {count}"), "").ok();
        let files = files_below(&root.path().join(count.to_string()), "in");
        files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
    };
    let counts = [3, 60, 200];
    let suites = counts.map(inputs);
    assert_eq!(suites.each_ref().map(Vec::len), counts);
    assert!(suites.windows(2).all(|pair| pair[0].iter().all(|test| pair[1].contains(test))));
    run_in(root.path(), "gen 13459 --suite --count 0 --out none", "").fails(2, "1 or more");
}

#[test]
fn check_gives_the_reason_and_refuses_what_is_no_test() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let check = |arguments: &str, output: &str| {
        run_in(folder.path(), &format!("check {arguments}"), output)
    };
    save("board", TWO_WAYS.as_bytes());
    save("two", TWO_WAYS.repeat(2).as_bytes());
    save("utf16", b"\xff\xfe2\0\r\0\n\0");
    assert_eq!(check("13460 board utf16", "").ok(), "Accepted\n");
    check("13460 board -", "3\n").fails(1, "should be `2`, not `3`");
    check("13460 board -", "").fails(1, "printed nothing");
    check("15644 board -", "2\nRU\n").fails(1, "red marble is still on the board");
    check("13460 board -", &"2\n".repeat(1 << 20)).fails(1, "Output limit");
    check("13459 board - utf16", "1\n").fails(0, "utf16 is not right");
    check("13460 two -", "2\n").fails(2, "2 boards");
    check("13460 - -", TWO_WAYS).fails(2, "only one");
    check("13460 board missing", "").fails(2, "cannot read missing");
}

#[test]
fn several_boards_are_a_note_or_with_single_a_breach() {
    let two = CORNER.repeat(2);
    run("validate 13460", &two).fails(0, "--single");
    run("validate 13460 --single", &two).fails(1, "line 6: the input goes on");
    assert_eq!(run("validate 13460", CORNER).err, "");
}
