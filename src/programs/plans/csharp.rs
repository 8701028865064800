//! C#, with Mono.

use super::{BuildFolder, Planned};
use crate::programs::tool::Tool;

pub const MONO: Tool = Tool {
    what: "Mono",
    variable: None,
    names: &["mono"],
    windows_names: None,
    on_debian: "run `sudo apt install mono-mcs libmono-system-numerics4.0-cil`",
    on_macos: "run `brew install mono`",
    on_windows: "install it from https://www.mono-project.com, and put its bin folder on the PATH",
};

pub fn plan(build: &BuildFolder) -> Planned {
    let program = build.folder.join("solution.exe");
    let mut compile = words!["-codepage:utf8", "-warn:0", "-optimize+", "-unsafe"];
    compile.extend(words!["-langversion:latest", "-define:ONLINE_JUDGE", "-define:BOJ"]);
    // A Mono without this library still builds the sources that do not use it.
    if build.source.text().contains("Numerics") {
        compile.push("-reference:System.Numerics".into());
    }
    compile.push(words!["-out:", program].join("".as_ref()));
    compile.push(build.write("Main.cs", &build.source.bytes)?.into());
    Ok(build.plan(compile, [MONO.find(build.host)?, words![program]].concat()))
}
