//! Autograders for Gradescope and Classroom 50.

use super::binary::{self, Host};
use super::bundle::Bundle;
use super::{Export, Options, fill, packages, public, suite_arguments};
use crate::engine::Grader;
use crate::error::Result;
use crate::points::Score;
use crate::suite::Suite;
use crate::text::shell_line;

const GRADESCOPE: Host = Host { name: "Gradescope's Ubuntu 22.04", glibc: 35 };
/// Its default is Java 11.
const JAVA_17: (&str, &str) = ("default-jdk-headless", "openjdk-17-jdk-headless");
const GITHUB: Host = Host { name: "GitHub's Ubuntu 24.04", glibc: 39 };

pub fn gradescope(suite: &Suite, options: &Options) -> Result<Export> {
    let grader = binary::for_host(options.binary, &GRADESCOPE)?;
    let (files, path) = Bundle::whole(suite)?.finish(suite, "suite");
    let mut export = Export { files, warnings: Vec::new() };
    export.add("grader", grader);
    let packages = packages::needed_by(suite, &[JAVA_17]);
    export.warnings.extend(packages::warning(suite, "setup.sh"));
    let arguments = shell_line(&suite_arguments(suite, &path));
    let installs = suite.assignments.iter().any(|assignment| assignment.requirements.is_some());
    let cache = if installs { "" } else { "--no-cache " };
    let values = [("PACKAGES", &*packages), ("ARGUMENTS", &arguments), ("CACHE", cache)];
    let mut setup = include_str!("files/setup.sh").to_owned();
    if installs {
        setup.extend(include_str!("files/setup-packages.sh").split_inclusive('\n').skip(1));
    }
    export.add("setup.sh", fill(&setup, &values));
    let script = fill(include_str!("files/run_autograder.sh"), &values);
    export.add("run_autograder", script);
    if suite.assignments.iter().any(|assignment| assignment.late.is_some()) {
        export.warnings.push("[late] has no effect on Gradescope: set the due date there".into());
    }
    Ok(export)
}

pub fn classroom50(grader: &Grader, options: &Options) -> Result<Export> {
    let program = binary::for_host(options.binary, &GITHUB)?;
    let public = public::part(grader)?;
    let (files, path) = public.bundle.finish(grader.suite, "suite");
    let mut export = Export { files, warnings: public.warnings };
    export.add("grader", program);
    export.add("arguments.json", crate::report::json(&suite_arguments(grader.suite, &path)));
    export.add("autograder.py", include_str!("files/autograder.py"));
    export.warnings.push(format!(
        "Classroom 50 publishes its bundles, so it cannot keep cases secret. Hidden cases are left out, and the rest are worth {} of {} points",
        Score::of(&public.points),
        Score::of(&public.all_points)
    ));
    Ok(export)
}
