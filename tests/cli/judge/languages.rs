//! Each language from end to end, and sources as people save them.

use super::*;
use crate::run;

/// It is right on `two.txt`, if it gets the original judge's flags.
const JAVA: &str = r##"package 백준;
public class 구슬탈출 {
    public static void main(String[] words) throws Exception {
        long heap = Runtime.getRuntime().maxMemory() >> 20;
        if (heap < 1800 || heap > 1920 || System.getProperty("BOJ") == null) System.exit(1);
        System.out.println(new String(System.in.readAllBytes()).contains("#ROB#") ? 1 : -1);
    }
}"##;

/// Checks that a program which is right on `two.txt` passes, and gets these seconds and mebibytes.
fn assert_runs(folder: &UserFolder, arguments: &str, language: &str, limits: [u64; 2]) {
    let mut judge = folder.command(&format!("13460 {arguments} --tests two.txt"));
    // Each of these gets some right program rejected, if it is passed on.
    let settings = [
        ("LC_ALL", "C"),
        ("FORCE_COLOR", "1"),
        ("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC"),
        ("NODE_OPTIONS", "--input-type=module"),
        ("PYTHONIOENCODING", "utf-16"),
        ("GOOS", "plan9"),
    ];
    let report = report(judge.envs(settings));
    assert_accepted(&report);
    assert!(report["passed"] == 2 && report["language"] == language, "{report}");
    assert_eq!(report["time_limit_seconds"], limits[0] as f64);
    assert_eq!(report["memory_limit_bytes"], limits[1] << 20);
}

#[test]
fn c_and_cpp_are_built_under_the_first_standard_that_takes_them() {
    let cases = [
        ("a.c", "", "c11"),
        ("a.c", "old(n) { for (int i = 0; i < n; i++) later(); } later() { return; }", "c11"),
        ("a.c", "#include <cstdio>", "c++17"),
        ("a.cpp", "", "c++17"),
        ("a.cpp", "#include <cstddef>\nusing namespace std; int byte; int *use = &byte;", "c++14"),
        ("a.cpp", "template <class T> concept Any = true;", "c++20"),
    ];
    // The last two need a compiler that knows C++20, and many on Windows are older.
    let probe = ["-std=c++2a", "-E", "-x", "c++", "-"];
    let is_old = Command::new("g++").args(probe).output().is_ok_and(|it| !it.status.success());
    let count = if cfg!(windows) && is_old { 4 } else { cases.len() };
    for (file, start, standard) in cases.into_iter().take(count) {
        assert_runs(
            &UserFolder::with(file, format!("{start}\n{MARBLE_IN_C}")),
            file,
            standard,
            [2, 512],
        );
    }
}

#[test]
fn the_user_can_choose_the_standard() {
    let folder = UserFolder::with(
        "a.txt",
        format!("static_assert(__cplusplus == 201402L, \"\");\n{MARBLE_IN_C}"),
    );
    let text = folder.judge_in_words(&format!("13460 a.txt --lang C++14 {TWO}")).ok();
    assert!(text.contains("as c++14"), "{text}");
    let mut newer = folder.command(&format!("13460 a.txt --lang c++20 {TWO}"));
    assert_eq!(report(&mut newer)["verdict"], "compile-error");
    assert_eq!(report(newer.env("CXX", "c++ -std=c++14"))["language"], "c++14");
    folder.judge_in_words("13460 a.txt --lang cobol").fails(2, "c++14, c++20");
}

#[test]
fn the_complaint_is_that_of_the_nearest_standard() {
    let report =
        UserFolder::with("a.c", "#include <cstdio>\nint main() { mistyped; }").judge("13460 a.c");
    assert_has(&report, "actual", "mistyped");
}

#[test]
fn a_source_with_a_byte_order_mark_is_decoded_and_finds_its_headers() {
    let text = "\u{feff}// 구슬\n#include \"own.h\"\n";
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_runs(&UserFolder::with("a.c", wide).and("own.h", MARBLE_IN_C), "a.c", "c11", [2, 512]);
    let legacy = [b"/* \xb1\xb8\xbd\xbd */", MARBLE_IN_C.as_bytes()].concat();
    assert_runs(&UserFolder::with("a.c", legacy), "a.c", "c11", [2, 512]);
}

#[test]
fn rust() {
    let source = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", if text.contains("ROB") { 1 } else { -1 });
    }"#;
    if is_installed("rustc") {
        assert_runs(
            &UserFolder::with("13460 풀이.rs", source),
            "'13460 풀이.rs'",
            "rust2021",
            [2, 528],
        );
    }
}

#[test]
fn go() {
    let source = r#"package main
        import ("fmt"; "io"; "os"; "strings")
        func main() {
            text, _ := io.ReadAll(os.Stdin)
            fmt.Println(2*strings.Count(string(text), "ROB") - 1)
        }"#;
    if is_installed("go") {
        assert_runs(&UserFolder::with("a_test.go", source), "a_test.go", "go", [4, 1024]);
    }
}

#[test]
fn java_with_a_korean_name_in_any_locale() {
    if is_installed("javac") {
        assert_runs(&UserFolder::with("a.java", JAVA), "a.java", "java", [5, 1040]);
    }
}

#[test]
fn java_gets_five_seconds_for_12094_only() {
    let folder = UserFolder::with("one.txt", "1\n2\n");
    for (problem, seconds) in [("12100", 3.0), ("12094", 5.0)] {
        let arguments =
            format!("{problem} --lang java --tests one.txt -- '{}' solve 2048", crate::program());
        assert_eq!(folder.judge(&arguments)["time_limit_seconds"], seconds);
    }
}

#[test]
fn kotlin() {
    let source = r#"fun main() = println(if ("ROB" in System.`in`.reader().readText()) 1 else -1)"#;
    if is_installed("kotlinc") {
        assert_runs(&UserFolder::with("13460.kt", source), "13460.kt", "kotlin", [5, 1040]);
    }
}

#[test]
fn c_sharp() {
    let source = r#"using System; using System.Linq; using System.Numerics;
        class 구슬 { static void Main() {
            var lines = Console.In.ReadToEnd().Split();
            Console.WriteLine(new BigInteger(lines.Any(line => line.Contains("ROB")) ? 1 : -1));
        } }"#;
    if is_installed("mcs") {
        assert_runs(&UserFolder::with("풀이 1.cs", source), "'풀이 1.cs'", "c#", [5, 1040]);
    }
}

#[test]
fn python_and_pypy() {
    let source = "import sys\nassert sys.implementation.name == NAME\nprint(1 if 'ROB' in sys.stdin.read() else -1)";
    let folder = |name| UserFolder::with("a.py", source.replace("NAME", name));
    assert_runs(&folder("'cpython'"), "a.py", "python3", [8, 1056]);
    if is_installed("pypy3") {
        assert_runs(&folder("'pypy'"), "a.py --lang pypy3", "pypy3", [8, 1152]);
    }
}

#[test]
fn node_reads_standard_input_under_each_of_its_names() {
    let answer = "text => console.log(String(text).includes('ROB') ? 1 : -1)";
    let sources = [
        ("a.js", format!("({answer})(require('fs').readFileSync('./dev/stdin'))")),
        ("a.js", format!("require('fs').createReadStream('/dev/stdin').on('data', {answer})")),
        (
            "a.mjs",
            format!("import {{readFileSync as read}} from 'fs'; ({answer})(read('dev/stdin'))"),
        ),
    ];
    if is_installed("node") {
        for (file, source) in sources {
            assert_runs(&UserFolder::with(file, source), file, "node", [8, 1024]);
        }
    }
}

#[test]
fn a_program_may_be_a_command_in_one_argument() {
    let folder = UserFolder::with("unused", "");
    let program = format!("\"{}\" solve 13460", crate::program());
    assert_accepted(&report(folder.command(&format!("13460 {TWO}")).arg(program)));
}

#[cfg(unix)]
#[test]
fn a_built_program_needs_no_folder_in_its_name() {
    let folder = UserFolder::with("a.c", MARBLE_IN_C);
    let built = Command::new("cc").args(["a.c", "-o", "test"]).current_dir(folder.path()).status();
    assert!(built.unwrap().success());
    assert_accepted(&folder.judge(&format!("13460 test {TWO}")));
}

#[test]
fn a_missing_tool_is_an_error_with_advice_and_no_verdict() {
    let folder = UserFolder::with("a.cpp", MARBLE);
    let without_tools = |mut command: Command| {
        let child = command.env("PATH", "").env_remove("CXX").spawn().unwrap();
        finish(child).fails(2, "cannot find a C++ compiler")
    };
    let ran = without_tools(command(folder.path(), "judge 13460 a.cpp"));
    assert!(ran.out.is_empty() && ran.err.contains("help: To get a C++ compiler"), "{ran:?}");
    let report = json(&without_tools(folder.command("13460 a.cpp")).out);
    assert!(report["verdict"].is_null());
    assert_has(&report, "hint", "install");

    run("judge 13460 --quick -- ./absent", "").fails(2, "cannot run ./absent");
    run("judge 13460 --quick absent.cpp", "").fails(2, "cannot read absent.cpp");
    run("judge 13460 --quick Cargo.toml", "").fails(2, "cannot tell the language");
}

#[cfg(unix)]
#[test]
fn a_stand_in_for_a_compiler_gives_no_verdict() {
    let folder = UserFolder::with("a.cpp", MARBLE)
        .and("stub", "echo install the developer tools >&2; exit 1");
    let child = folder.command("13460 a.cpp --quick").env("CXX", "sh stub").spawn().unwrap();
    finish(child).fails(2, "empty program: install the developer tools");
}

#[cfg(target_os = "linux")]
#[test]
fn a_source_is_built_for_openmp_and_for_threads() {
    let openmp = "#include <omp.h>\n#include <stdlib.h>\n\
        __attribute__((constructor)) static void count(void) { int threads = 0;\n\
        #pragma omp parallel reduction(+ : threads)\n\
        threads++;\n\
        if (threads != 3 || omp_get_max_threads() != 3) exit(1); }";
    let threads = "#include <thread>\nint joined = (std::thread([] {}).join(), 1);";
    for (file, start) in [("a.c", openmp), ("a.cpp", threads)] {
        let folder = UserFolder::with(file, format!("{start}\n{MARBLE_IN_C}"));
        assert_accepted(&folder.judge(&format!("13460 {file} --threads 3 {TWO}")));
    }
}

#[test]
fn a_source_may_have_arguments_with_its_threads_and_depth() {
    let source = "import os, sys\n\
        assert sys.argv[1:] == ['-j3', '10'] and os.environ['RAYON_NUM_THREADS'] == '3'\n\
        print(1 if 'ROB' in sys.stdin.read() else -1)";
    let arguments = format!("13460 'a.py -j{{threads}} {{depth}}' --threads 3 {TWO}");
    assert_accepted(&UserFolder::with("a.py", source).judge(&arguments));
}

#[cfg(unix)]
#[test]
fn every_compiler_agrees_with_gcc_on_x86_64() {
    let start = "static_assert(char(-1) < 0, \"\");\n\
        struct Cell { int at; }; Cell cell(long at) { return {at}; }";
    let folder = UserFolder::with("a.cpp", format!("{start}\n{MARBLE_IN_C}"));
    let clang = which::which("clang++").is_ok().then_some("clang++");
    for compiler in ["c++ -funsigned-char"].into_iter().chain(clang) {
        let mut judge = folder.command(&format!("13460 a.cpp --lang c++17 {TWO}"));
        assert_accepted(&report(judge.env("CXX", compiler)));
    }
}

#[test]
fn a_complaint_says_nothing_of_our_flags() {
    for file in ["a.c", "a.cpp"] {
        let report =
            UserFolder::with(file, "int main() { return n; }").judge(&format!("13460 {file}"));
        let complaint = report["actual"].as_str().unwrap();
        assert!(complaint.contains("error") && !complaint.contains("-Wno"), "{complaint}");
        assert!(!complaint.trim_end().ends_with(':'), "{complaint}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn java_starts_in_4_gib_of_addresses_and_gets_no_verdict_in_less() {
    // It recurses through more stack than any thread but the main one has.
    let deep = "static long down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }\npublic static";
    let source =
        rewritten(&rewritten(JAVA, "public static", deep), "long heap", "down(3000000); long heap");
    let folder = UserFolder::with("a.java", source);
    let limited = |mebibytes: u64| {
        let script = format!("ulimit -v {}; exec \"$0\" judge 13460 a.java {TWO}", mebibytes << 10);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, &crate::program()]).current_dir(folder.path());
        let piped = std::process::Stdio::piped;
        finish(shell.stdout(piped()).stderr(piped()).spawn().unwrap())
    };
    if is_installed("javac") {
        assert!(limited(4096).ok().contains("Accepted"));
        assert!(limited(2048).fails(2, "even an empty").out.is_empty());
    }
}
