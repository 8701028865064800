//! For each kind of toolchain, the commands that build a source and the one that runs it.

pub mod c_family;
pub mod compiled;
pub mod csharp;
pub mod jvm;
pub mod scripts;

use crate::programs::BuildFailure;
use crate::programs::host::Host;
use crate::programs::source::Source;
use crate::system::failure::{Failure, Outcome};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct BuildFolder<'a> {
    pub host: Host,
    /// The command of the language's compiler or interpreter.
    pub tool: &'a [OsString],
    pub source: &'a Source,
    /// One of the language's standards, or its name if it has none.
    pub standard: &'static str,
    /// Where the build's files go.
    pub folder: &'a Path,
}

#[derive(PartialEq)]
pub struct BuildPlan {
    /// Each step lists commands, of which one must succeed. They are tried in order.
    pub steps: Vec<Vec<Vec<OsString>>>,
    pub command: Vec<OsString>,
    /// The standard that the commands ask for.
    pub standard: String,
}

pub type Planned = Result<BuildPlan, BuildFailure>;

impl BuildFolder<'_> {
    /// A plan of one step, which runs the tool with these arguments.
    pub fn plan(&self, arguments: Vec<OsString>, command: Vec<OsString>) -> BuildPlan {
        BuildPlan {
            steps: vec![vec![self.tool_with(arguments)]],
            command,
            standard: self.standard.into(),
        }
    }

    pub fn tool_with(&self, arguments: Vec<OsString>) -> Vec<OsString> {
        [self.tool.to_vec(), arguments].concat()
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.join(self.host.executable())
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Outcome<PathBuf> {
        let file = self.folder.join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(self.folder))
            .and_then(|()| std::fs::write(&file, contents))
            .map_err(|error| Failure::file("write", &file, error))?;
        Ok(file)
    }

    /// The user's own file where it will do, so that messages name it and its neighbours are found.
    pub fn source_file(&self) -> Outcome<PathBuf> {
        let Source { path, bytes, is_verbatim, .. } = self.source;
        if *is_verbatim && path.is_file() {
            return Ok(path.clone());
        }
        self.write(Path::new("decoded").join(path.file_name().unwrap_or_default()), bytes)
    }
}

#[cfg(test)]
impl BuildFolder<'_> {
    /// A plan as text, a line for each command, with the folder left out.
    pub fn show(
        host: Host,
        tool: &str,
        standard: &'static str,
        plan: fn(&BuildFolder) -> Planned,
    ) -> String {
        let folder = tempfile::tempdir().unwrap();
        let tool: Vec<_> = tool.split(' ').map(OsString::from).collect();
        let source = &Source::of_text("a", "");
        let plan =
            plan(&BuildFolder { host, tool: &tool, source, standard, folder: folder.path() });
        let BuildPlan { steps, command, .. } = plan.unwrap();
        let line = |words: &Vec<OsString>| format!("{}\n", words.join(" ".as_ref()).display());
        let text: String = steps.iter().flatten().chain([&command]).map(line).collect();
        text.replace(&folder.path().display().to_string(), "").replace('\\', "/")
    }
}
