//! Files for GitHub Actions and GitLab CI.

use super::{Export, Options, Target, fill, packages, suite_arguments};
use crate::error::{Result, bail};
use crate::paths::as_argument;
use crate::suite::Suite;
use crate::text::shell_line;

/// The CI file alone. It finds the suite where the exporting command did.
pub fn export(target: Target, suite: &Suite, options: &Options) -> Result<Export> {
    let mut export = Export::default();
    let here = std::env::current_dir().unwrap_or_default();
    let relative = suite.path.strip_prefix(here).ok();
    let path = relative.filter(|path| !path.as_os_str().is_empty()).unwrap_or(&suite.path);
    if path.is_absolute() || path.starts_with("..") {
        export.warnings.push(format!(
            "CI will look for the suite at {}: export from the repository's top folder",
            path.display()
        ));
    }
    if suite.assignments.iter().any(|assignment| assignment.cases.iter().any(|case| case.hidden)) {
        export.warnings.push("whoever can read the repository can read its hidden cases; `export student` leaves them out".into());
    }
    let mut arguments = [suite_arguments(suite, &as_argument(path)), vec![".".into()]].concat();
    if suite.has_hidden_files() {
        // Hosted runners offer no more, and these files are in the repository anyway.
        arguments.extend(["--isolation", "landlock"].map(String::from));
    }
    add(&mut export, target, suite, &arguments, options)?;
    Ok(export)
}

/// Adds GitLab's file if that is the `target`, and otherwise GitHub's.
pub fn add(
    export: &mut Export,
    target: Target,
    suite: &Suite,
    arguments: &[String],
    options: &Options,
) -> Result<()> {
    let arguments = shell_line(arguments);
    if arguments.contains("${{") || arguments.contains(char::is_control) {
        bail!(Usage, "a name with `${{{{` or a control character in it cannot go in a CI file");
    }
    if options.source.is_none() {
        export.warnings.push(
            "with no --grader-source, CI needs a variable GRADER_SOURCE that holds the grader's git URL"
                .into(),
        );
    }
    let values = [("ARGUMENTS", &*arguments), ("SOURCE", options.source.unwrap_or_default())];
    if target == Target::Gitlab {
        // The image has a newer Rust than Debian.
        let packages = packages::needed_by(suite, &[("rustc", "")]);
        export.warnings.extend(packages::warning(suite, "the job's `before_script`"));
        let values = [&values[..], &[("PACKAGES", &packages)]].concat();
        export.add(".gitlab-ci.yml", fill(include_str!("files/gitlab.yml"), &values));
    } else {
        let mut workflow = fill(include_str!("files/github.yml"), &values);
        let packages = packages::for_tools(suite);
        if let Some(at) = workflow.find("      - id: grade\n").filter(|_| !packages.is_empty()) {
            let install = "sudo apt-get update && sudo apt-get install -y";
            workflow.insert_str(at, &format!("      - run: {install} {packages}\n"));
        }
        export.add(".github/workflows/grade.yml", workflow);
    }
    Ok(())
}
