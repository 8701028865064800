use crate::{command, finish, run, run_in};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

fn contents(folder: &Path) -> BTreeMap<String, String> {
    let file = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    fs::read_dir(folder).unwrap().map(|entry| file(entry.unwrap())).collect()
}

#[test]
fn files_are_written_in_each_layout_and_never_over_others() {
    let folder = tempfile::tempdir().unwrap();
    let read = |file: &str| std::fs::read_to_string(folder.path().join(file)).unwrap();
    for (layout, input, answer) in [
        ("oj", "oj/01.in", "oj/01.out"),
        ("kattis", "kattis/data/secret/01.in", "kattis/data/secret/01.ans"),
        ("polygon", "polygon/01", "polygon/01.a"),
    ] {
        let command = format!("gen 15644 --count 3 --seed 1 --out {layout} --layout {layout}");
        run_in(folder.path(), &command, "").ok();
        assert_eq!(run("solve 15644", &read(input)).ok(), read(answer));
        std::fs::write(folder.path().join(input), "mine").unwrap();
        run_in(folder.path(), &command, "").fails(2, "--force");
        assert_eq!(read(input), "mine");
        run_in(folder.path(), &format!("{command} --force"), "").ok();
        assert_ne!(read(input), "mine");
        for other in ["oj", "kattis", "polygon"].into_iter().filter(|&other| other != layout) {
            let command = format!("gen 15644 --seed 1 --out {layout} --layout {other} --force");
            run_in(folder.path(), &command, "").fails(2, "would not write");
        }
    }
    run_in(folder.path(), "gen 12100 --suite --out suite", "").ok();
    assert!(read("suite/001.in").starts_with("1\n"));
}

#[test]
fn shards_fill_one_folder_as_the_whole_run_does() {
    let root = tempfile::tempdir().unwrap();
    let write = |flags: &str| run_in(root.path(), &format!("gen 13460 --count 120 {flags}"), "");
    write("--seed 1 --out whole").ok();
    for shard in [2, 0, 1] {
        write(&format!("--seed 1 --out parts --shard {shard}/3")).ok();
    }
    let whole = contents(&root.path().join("whole"));
    assert_eq!((whole.len(), &whole), (240, &contents(&root.path().join("parts"))));

    write("--seed 2 --out parts --shard 0/3 --force").fails(2, "would not write");
    assert_eq!(whole, contents(&root.path().join("parts")));
}

#[test]
fn a_folder_with_other_tests_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let write = |flags: &str| {
        run_in(folder.path(), &format!("gen 13460 --seed 1 --out . --force {flags}"), "")
    };
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    write("--count 12").ok();
    let before = contents(folder.path());
    write("--count 11").fails(2, "12.in is a test that this run would not write");
    write("--count 100").fails(2, "01.in is a test");
    assert_eq!(contents(folder.path()), before);

    fs::write(folder.path().join("sample.in"), "mine").unwrap();
    write("--count 12").fails(2, "sample.in");
}

#[test]
fn two_runs_at_once_leave_the_tests_of_one() {
    let root = tempfile::tempdir().unwrap();
    let start = |seed: u32, out: &str| {
        let arguments = format!("gen 15653 --count 1500 --seed {seed} --out {out} --force");
        command(root.path(), &arguments).spawn().unwrap()
    };
    for child in [start(1, "both"), start(2, "both"), start(1, "one"), start(2, "two")] {
        finish(child).ok();
    }
    let [both, one, two] = ["both", "one", "two"].map(|name| contents(&root.path().join(name)));
    assert!(both == one || both == two);
}
