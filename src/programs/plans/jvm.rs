//! Java and Kotlin.

use super::{BuildFolder, Planned};
use crate::programs::BuildFailure;
use crate::programs::source::{Fragment, Source};
use crate::programs::tool::Tool;
use std::ffi::OsString;

pub const JAVA: Tool = Tool {
    what: "Java",
    variable: None,
    names: &["java"],
    windows_names: None,
    on_debian: "run `sudo apt install default-jdk`",
    on_macos: "run `brew install --cask temurin`",
    on_windows: "run `winget install Microsoft.OpenJDK.21`",
};

/// The original judge's. Left to itself, Java sizes its heap by the host's memory.
const ORIGINAL_FLAGS: [&str; 5] =
    ["-Xms1024m", "-Xmx1920m", "-Xss512m", "-Dfile.encoding=UTF-8", "-DBOJ=1"];
/// A collector that does not depend on the host's cores, and no file in the temporary folder.
const OUR_FLAGS: [&str; 3] = ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-DONLINE_JUDGE=1"];
/// Java reserves addresses that it never uses, and `ulimit -v` counts them: 1 GiB for classes,
/// 240 MiB for compiled code, and `-Xss` for each of its own threads. With these it starts in 4 GiB.
/// The main thread is made before they are read, so it keeps the stack that `-Xss` gives it.
const FEW_ADDRESSES: [&str; 3] = [
    "-XX:CompressedClassSpaceSize=128m",
    "-XX:ReservedCodeCacheSize=128m",
    "-XX:ThreadStackSize=32768",
];

/// A compiler runs on Java too.
fn compiler_flags() -> Vec<OsString> {
    let flags = OUR_FLAGS[..2].iter().chain(&FEW_ADDRESSES[..2]);
    flags.map(|flag| format!("-J{flag}").into()).collect()
}

fn java_with(build: &BuildFolder, arguments: Vec<OsString>) -> Result<Vec<OsString>, BuildFailure> {
    let flags =
        ORIGINAL_FLAGS.iter().chain(&OUR_FLAGS).chain(&FEW_ADDRESSES).map(OsString::from).collect();
    Ok([JAVA.find(build.host)?, flags, arguments].concat())
}

pub fn plan_java(build: &BuildFolder) -> Planned {
    let source = with_ascii_type_names(build.source);
    let names = ClassNames::of(&source);
    let file = build.write(format!("{}.java", names.file), &source.bytes)?;
    // javac refuses bytes that are not UTF-8 even in a comment, where they do no harm.
    let encoding = if source.is_utf8() { "UTF-8" } else { "ISO-8859-1" };
    let mut compile = [compiler_flags(), words!["-J-Dfile.encoding=UTF-8", "-nowarn"]].concat();
    compile.extend(words!["-encoding", encoding, "-d", build.folder, file]);
    Ok(build.plan(compile, java_with(build, words!["-cp", build.folder, names.main])?))
}

pub fn plan_kotlin(build: &BuildFolder) -> Planned {
    let file = build.write("Main.kt", &build.source.bytes)?;
    let jar = build.folder.join("solution.jar");
    let compile =
        [compiler_flags(), words!["-nowarn", "-include-runtime", "-d", jar, file]].concat();
    Ok(build.plan(compile, java_with(build, words!["-jar", jar])?))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_$".contains(letter)
}

/// The names, dotted or not, and the braces of the code.
fn tokens(source: &Source) -> Vec<String> {
    let fragments =
        source.fragments().into_iter().filter(|(fragment, _)| *fragment == Fragment::Code);
    let code: String = fragments.map(|(_, code)| code + " ").collect();
    let spaced = code.replace('{', " { ").replace('}', " } ");
    let tokens = spaced.split(|letter| !is_in_name(letter) && !"{}.".contains(letter));
    tokens.filter(|token| !token.is_empty()).map(str::to_owned).collect()
}

fn declares_type(word: &str) -> bool {
    matches!(word, "class" | "interface" | "enum" | "record")
}

/// Types and packages become the names of files, which Java spells in the locale's encoding. So
/// those with other letters than ASCII's are renamed, and then they work in any locale.
fn with_ascii_type_names(source: &Source) -> Source {
    let tokens = tokens(source);
    let declared = tokens.windows(2).filter(|pair| declares_type(&pair[0]) || pair[0] == "package");
    let foreign: Vec<_> =
        declared.flat_map(|pair| pair[1].split('.')).filter(|name| !name.is_ascii()).collect();
    if foreign.is_empty() || !source.is_utf8() {
        return source.clone();
    }
    let rename = |word: &str| {
        let name = word.trim_end_matches(|letter| !is_in_name(letter));
        match foreign.iter().position(|foreign| *foreign == name) {
            Some(number) => format!("Renamed${number}{}", &word[name.len()..]),
            None => word.to_owned(),
        }
    };
    let rewrite = |(fragment, text): (Fragment, String)| match fragment {
        Fragment::Code => text.split_inclusive(|letter| !is_in_name(letter)).map(rename).collect(),
        _ => text,
    };
    source.rewritten(source.fragments().into_iter().map(rewrite).collect())
}

struct ClassNames {
    /// The name that the source's file must have.
    file: String,
    /// The class to run, with its package.
    main: String,
}

impl ClassNames {
    fn of(source: &Source) -> Self {
        let tokens = tokens(source);
        let mut depth = 0;
        let mut package = String::new();
        let mut current = "Main";
        let mut is_public = false;
        let mut public = None;
        let mut main = None;
        for pair in tokens.windows(2) {
            match (pair[0].as_str(), pair[1].as_str()) {
                ("{", _) => depth += 1,
                ("}", _) => depth -= 1,
                ("package", name) if depth == 0 => package = format!("{name}."),
                ("public", _) if depth == 0 => is_public = true,
                (word, name) if depth == 0 && declares_type(word) => {
                    current = name;
                    public = public.or(is_public.then_some(name));
                }
                // The original judge ran `Main`, whatever other classes had a `main`.
                ("void", "main") if main.is_none() || current == "Main" => main = Some(current),
                _ => {}
            }
        }
        let main = main.unwrap_or(current);
        // In a source that is not UTF-8 the name may be no file's. javac will say what is wrong.
        let file = Some(public.unwrap_or(main)).filter(|name| name.is_ascii()).unwrap_or("Main");
        Self { file: file.to_owned(), main: package + main }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> [String; 2] {
        let names = ClassNames::of(&with_ascii_type_names(&Source::of_text("a.java", text)));
        [names.file, names.main]
    }

    #[test]
    fn java_classes_are_found_past_comments_and_strings() {
        let text = "package boj.gold; // public class Old {\nclass Ball { char c = '}'; }\n\
            public final class P13460{ static class Q {} String s = \"\\\" }\"; public static void main(String[] a) {} }";
        assert_eq!(names(text), ["P13460", "boj.gold.P13460"]);
        assert_eq!(names("class A { void main(){} } class Main { void main(){} }"), ["Main"; 2]);
    }

    #[test]
    fn only_the_names_that_become_files_are_renamed() {
        let text = "package 백준.a; public class 구슬 { 구슬 구슬들 = f(\"구슬\"); void main(){} }";
        assert_eq!(names(text), ["Renamed$1", "Renamed$0.a.Renamed$1"]);
        let renamed = with_ascii_type_names(&Source::of_text("a.java", text)).text();
        assert!(renamed.contains("{ Renamed$1 구슬들 = f(\"구슬\");"), "{renamed}");
    }
}
