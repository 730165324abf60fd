//! Reads the errors in a build's log.

use crate::text::pattern;

pub struct CompilerError<'a> {
    /// As the tool spells them.
    pub file: &'a str,
    pub line: &'a str,
    pub message: &'a str,
}

/// Those that name a line, in their order.
pub fn compiler_errors(log: &str) -> Vec<CompilerError<'_>> {
    let forms = [
        pattern!(r"(?m)^(?<file>.+?):(?<line>\d+):(?:\d+:)? (?:fatal )?error: (?<message>.*)"),
        pattern!(r"(?m)^error(?:\[\w+\])?: (?<message>.*)\n\s*--> (?<file>.+?):(?<line>\d+)"),
        pattern!(
            r#"File "(?<file>[^"]+)", line (?<line>\d+)\n(?:.*\n){0,4}?(?<message>\w+Error: .*)"#
        ),
        pattern!(r"(?<message>\w+Error: .*) \((?<file>[^()]+), line (?<line>\d+)\)"),
        pattern!(r"(?m)^(?<file>.+):(?<line>\d+)\n(?:.*\n){0,4}?(?<message>SyntaxError: .*)"),
    ];
    let found = forms.into_iter().flat_map(|form| form.captures_iter(log));
    let errors = found.map(|found| {
        let part = |name| found.name(name).map_or("", |it| it.as_str());
        CompilerError { file: part("file"), line: part("line"), message: part("message") }
    });
    errors.collect()
}
