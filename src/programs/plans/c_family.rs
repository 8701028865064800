//! C and C++, with GCC, Clang or Microsoft's compiler.

use super::{BuildFolder, BuildPlan, Planned};
use crate::programs::host::Host;
use crate::programs::tool;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// For the libraries that lack GCC's header of all headers, as Apple's and Microsoft's do.
const ALL_HEADERS: &str = include_str!("stdc++.h");

/// Old C that the original judge's compiler only warned of, and that GCC 14 and Clang 16 refuse.
/// A compiler passes over the names that it does not know.
const OLD_C: [&str; 7] = [
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-return-type",
    "-Wno-declaration-missing-parameter-type",
];

/// C++ that GCC only warns of, and that Clang refuses. GCC knows the first by another name, under
/// which it would also take what it has always refused.
const LAX_CPP: [&str; 3] =
    ["-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal"];

pub fn plan(build: &BuildFolder) -> Planned {
    let name = Path::new(&build.tool[0]).file_stem().unwrap_or_default().to_ascii_lowercase();
    if name == "cl" || name == "clang-cl" {
        return plan_for_cl(build);
    }
    let targets_msvc = build.host == Host::Windows
        && tool::ask(build.tool, &["-dumpmachine"])?.output.contains("msvc");
    plan_for_gnu(build, targets_msvc)
}

/// The standard that the user's own `CC` or `CXX` asks for.
fn own_standard<'a>(build: &BuildFolder<'a>) -> Option<&'a str> {
    let prefixes = ["-std=", "--std=", "/std:", "-std:"];
    let words = build.tool.iter().rev().filter_map(|word| word.to_str());
    words.flat_map(|word| prefixes.map(|prefix| word.strip_prefix(prefix))).flatten().next()
}

fn is_cpp(build: &BuildFolder) -> bool {
    build.standard.starts_with("c++")
}

/// The folder of the user's own headers. With a backslash at its end, MinGW would not find it.
fn neighbours(build: &BuildFolder) -> PathBuf {
    let mut folder = Path::new(".").join(&build.source.path);
    folder.pop();
    folder
}

fn finish(build: &BuildFolder, steps: Vec<Vec<Vec<OsString>>>) -> Planned {
    build.write("include/bits/stdc++.h", ALL_HEADERS)?;
    let standard = own_standard(build).unwrap_or(build.standard).into();
    Ok(BuildPlan { steps, command: words![build.executable()], standard })
}

fn plan_for_gnu(build: &BuildFolder, targets_msvc: bool) -> Planned {
    let object = build.folder.join("solution.o");
    // The original judge ran on x86-64, where `char` is signed. On Arm Linux it is not.
    let mut compile = words!["-O2", "-w", "-fsigned-char", "-DONLINE_JUDGE", "-DBOJ"];
    compile.extend(if is_cpp(build) { &LAX_CPP[..] } else { &OLD_C }.iter().map(OsString::from));
    let mut threading = Vec::new();
    threading.extend(build.source.uses_openmp().then(|| "-fopenmp".into()));
    threading.extend((build.source.uses_threads() && !targets_msvc).then(|| "-pthread".into()));
    compile.extend_from_slice(&threading);
    if own_standard(build).is_none() {
        // Old compilers know only the drafts' names, and new ones still take them.
        let version = match &build.standard[1..] {
            "++20" => "++2a",
            "++23" => "++2b",
            "23" => "2x",
            version => version,
        };
        compile.push(format!("-std=gnu{version}").into());
    }
    compile.extend(words![
        "-iquote",
        neighbours(build),
        "-idirafter",
        build.folder.join("include")
    ]);
    let language = if is_cpp(build) { "c++" } else { "c" };
    compile.extend(words!["-c", "-x", language, build.source_file()?, "-o", object]);

    let mut link = words![object, "-o", build.executable()];
    link.extend_from_slice(&threading);
    let stack = build.host.stack_option(targets_msvc);
    if targets_msvc {
        link.extend(stack.map(|option| format!("-Wl,{option}").into()));
    } else {
        link.extend(stack.into_iter().chain(["-lm".into()]).map(OsString::from));
    }
    let mut links = vec![build.tool_with(link)];
    // Before glibc 2.34, threads crash in a program that is linked statically.
    if build.host.links_statically() && !targets_msvc && threading.is_empty() {
        // Loading the C++ library would take most of each test's time.
        links.insert(0, [links[0].clone(), words!["-static"]].concat());
    }
    finish(build, vec![vec![build.tool_with(compile)], links])
}

fn plan_for_cl(build: &BuildFolder) -> Planned {
    let mut compile = words!["/nologo", "/O2", "/w", "/EHsc", "/DONLINE_JUDGE", "/DBOJ"];
    let version = match build.standard {
        "c90" | "c99" => None,
        "c++98" | "c++11" => Some("c++14"),
        "c++23" => Some("c++latest"),
        "c23" => Some("clatest"),
        standard => Some(standard),
    };
    let version = version.filter(|_| own_standard(build).is_none());
    compile.extend(version.map(|version| format!("/std:{version}").into()));
    // Read in a Korean code page, a comment in UTF-8 can swallow the line after it.
    compile.extend(build.source.is_utf8().then(|| "/utf-8".into()));
    compile.extend(build.source.uses_openmp().then(|| "/openmp".into()));
    let joined = |option: &str, path: PathBuf| words![option, path].join("".as_ref());
    compile.extend([
        joined("/I", neighbours(build)),
        joined("/I", build.folder.join("include")),
        joined("/Fo", build.folder.join("solution.obj")),
        joined("/Fe", build.executable()),
        joined(if is_cpp(build) { "/Tp" } else { "/Tc" }, build.source_file()?),
        "/link".into(),
    ]);
    compile.extend(build.host.stack_option(true).map(OsString::from));
    finish(build, vec![vec![build.tool_with(compile)]])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_linker_is_asked_for_the_stack_in_its_own_words() {
        let gnu =
            |host| BuildFolder::show(host, "g++", "c++17", |build| plan_for_gnu(build, false));
        assert!(gnu(Host::Debian).contains("g++ /solution.o -o /solution -lm -static\n"));
        assert!(gnu(Host::Windows).contains("/solution.exe -Wl,--stack,268435456 -lm -static\n"));
        let apple = gnu(Host::MacOs);
        assert!(apple.contains("-Wl,-stack_size,0x10000000") && !apple.contains("-static"));

        let clang =
            BuildFolder::show(Host::Windows, "clang++", "c++17", |build| plan_for_gnu(build, true));
        assert!(clang.contains("-o /solution.exe -Wl,/STACK:268435456\n"), "{clang}");
        assert!(!clang.contains("-lm") && !clang.contains("--stack"));

        let cl = BuildFolder::show(Host::Windows, "CL.EXE", "c++20", plan);
        assert!(cl.contains("/std:c++20") && cl.contains("/Tp/decoded/a /link /STACK:268435456\n"));
    }

    #[test]
    fn the_users_own_standard_is_the_only_one() {
        let gnu = BuildFolder::show(Host::Debian, "g++ -std=c++11", "c++17", plan);
        assert!(gnu.contains("-std=c++11") && !gnu.contains("gnu++"), "{gnu}");
        assert!(
            !BuildFolder::show(Host::Windows, "cl /std:c++14", "c++17", plan).contains("c++17")
        );
    }

    #[cfg(unix)]
    #[test]
    fn our_header_of_all_headers_compiles_under_old_and_new_standards() {
        use crate::system::process;
        let program = format!("{ALL_HEADERS}\nstd::deque<std::bitset<3> > a; int b = INT_MAX;");
        for standard in ["-std=gnu++98", "-std=gnu++17"] {
            let check = words!["c++", standard, "-fsyntax-only", "-x", "c++", "-"];
            let run =
                process::run(process::command(&check), &program, tool::COMPILER_LIMITS).unwrap();
            assert!(run.succeeded(), "{}", run.errors);
        }
    }
}
