//! `gen --suite`.

use super::{Args, Lists};
use crate::cli::flags::boards::CellFlags;
use crate::cli::flags::out::note_written;
use crate::cli::output;
use crate::judge::Judge;
use crate::judge::export::{FileLayout, Folder};
use crate::judge::package::{self, Package};
use crate::judge::selection::{self, Selection, Shortfall};
use crate::puzzles::judge_of;
use crate::system::failure::{Outcome, refuse, require_time};
use crate::text::units;
use std::path::Path;
use tiltbench_engine::search::{Pool, Resources};

pub fn run(args: &Args, root: &Path) -> Outcome {
    if !args.puzzle.is_judged() {
        return refuse("--suite needs a problem's number, such as 12100 or 13460");
    }
    if args.lists != Lists::default() || args.cells != CellFlags::default() {
        return refuse("a problem's suite is fixed, so --suite takes no settings for boards");
    }
    if args.package && args.files.layout != FileLayout::Kattis {
        return refuse("--package needs --layout kattis");
    }
    if args.count == Some(0) {
        return refuse("a suite needs a --count of 1 or more");
    }
    if args.seed.seed.is_some() {
        output::note("a problem's suite is fixed, so --seed changes nothing");
    }
    let (threads, resources) = args.search.allot(0, 0)?;
    let pool = &Pool::new(threads);
    let judge = &*judge_of(args.puzzle);
    if args.package {
        return write_package(judge, args, root, pool, &resources);
    }
    let cases = match args.count {
        Some(_) => {
            let selection = select(judge, args, pool, &resources)?;
            if let Some(Shortfall { caught, catalogued, needed }) = selection.shortfall {
                output::note(format_args!(
                    "these tests catch every form of {caught} of the {catalogued} catalogued mistakes; --count {needed} catches all"
                ));
            }
            selection.smallest_first()
        }
        None => selection::whole_suite(judge, pool, &resources)?,
    };
    let count = cases.len() as u64;
    let folder = Folder::open(root, args.files.layout, count, &resources)?;
    folder.require_apart(0..count, args.search.trace.as_deref())?;
    folder.check(0..count, args.files.force, |index| Ok(cases[index as usize].test.clone()))?;
    for (case, index) in cases.iter().zip(0..) {
        require_time(&resources, format_args!("after {index} of {count} tests"))?;
        folder.write(index, &case.test)?;
    }
    note_written(&folder, count);
    Ok(())
}

fn select(
    judge: &dyn Judge,
    args: &Args,
    pool: &Pool,
    resources: &Resources,
) -> Outcome<Selection> {
    let count = args.count.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX);
    let selection = Selection::of(judge, count, pool, resources)?;
    let all = selection.catchers.len() + selection.others.len();
    if args.count.is_some() && all < count {
        output::note(format_args!("the suite has only {}", units::counted(all as u64, "test")));
    }
    Ok(selection)
}

fn write_package(
    judge: &dyn Judge,
    args: &Args,
    root: &Path,
    pool: &Pool,
    resources: &Resources,
) -> Outcome {
    let package = Package::new(judge, &select(judge, args, pool, resources)?)?;
    package.write(root, args.files.force, args.search.trace.as_deref(), resources)?;
    let tests = units::counted(package.test_count(), "test");
    output::note(format_args!(
        "wrote a package with {tests}, samples included, to {}",
        root.display()
    ));
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    if !package::is_short_name(&root.file_name().unwrap_or_default().to_string_lossy()) {
        output::note(
            "rename the folder before you use it: judges allow only a to z and 0 to 9 in its name",
        );
    }
    Ok(())
}
