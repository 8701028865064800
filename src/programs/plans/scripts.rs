//! Python and JavaScript, which are only checked before they run.

use super::{BuildFolder, Planned};
use crate::programs::tool;
use crate::system::failure::Failure;
use std::path::Path;

/// `tokenize.open` decodes as the interpreter does. `compile` alone lets bad bytes pass in comments.
const PYTHON_CHECK: &str = "import sys, tokenize; sys.tracebacklimit = 0; \
    compile(tokenize.open(sys.argv[1]).read(), sys.argv[1], 'exec')";
const NODE_PRELUDE: &str = include_str!("prelude.cjs");

pub fn plan_python(build: &BuildFolder) -> Planned {
    let source = build.source_file()?;
    let absolute =
        std::path::absolute(&source).map_err(|error| Failure::file("find", &source, error))?;
    // A version manager's wrapper would be slow to start for each test.
    let asked = tool::ask(build.tool, &["-I", "-c", "import sys; print(sys.executable)"])?;
    let real = Path::new(asked.output.trim());
    let python =
        if build.tool.len() == 1 && real.is_file() { words![real] } else { build.tool.to_vec() };
    // `-I` keeps the user's own `token.py` from standing in for the library's.
    let check = words!["-I", "-c", PYTHON_CHECK, source];
    Ok(build.plan(check, [python, words!["-B", absolute]].concat()))
}

pub fn plan_node(build: &BuildFolder) -> Planned {
    // A copy does not inherit the module type of a project around the source.
    let is_module = build.source.path.extension() == Some("mjs".as_ref());
    let script = build
        .write(if is_module { "solution.mjs" } else { "solution.cjs" }, &build.source.bytes)?;
    let prelude = build.write("prelude.cjs", NODE_PRELUDE)?;
    // Node trusts this figure, and crashes if the real stack ends first.
    let kibibytes = (build.host.interpreter_stack() / 1024 * 15 / 16).min(65536);
    let run = words![format!("--stack-size={kibibytes}"), "--require", prelude, script];
    Ok(build.plan(words!["--check", script], build.tool_with(run)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::host::Host;

    #[test]
    fn node_is_promised_no_more_stack_than_it_has() {
        for (host, size) in [(Host::Debian, 65536), (Host::MacOs, 60480), (Host::Windows, 960)] {
            let plan = BuildFolder::show(host, "node", "node", plan_node);
            assert!(plan.contains(&format!("--stack-size={size} --require")), "{plan}");
        }
    }
}
