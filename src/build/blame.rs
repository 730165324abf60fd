//! Tells from a compiler's errors whether a student's files or the instructor's are at fault.

use crate::error::{Error, error};
use crate::paths::file_name;
use crate::submission::SourceFile;
use crate::syntax::{is_in, words};
use crate::text::{self, pattern};

/// Classes that a harness lacks because it forgot to import them.
const LIBRARY_CLASSES: &str = "Scanner List ArrayList LinkedList Map HashMap TreeMap Set HashSet \
    TreeSet Arrays Collections Random Locale Iterator Optional Objects File Files Path Paths \
    BufferedReader InputStreamReader PrintWriter PrintStream IOException BigInteger Collectors";

pub enum Blame {
    Student,
    Suite(Error),
    /// Says what is in doubt.
    Unclear(String),
}

/// One message of a compiler's, with the lines that it quotes.
struct Message<'a> {
    whole: &'a str,
    is_error: bool,
    path: &'a str,
    line: usize,
    summary: &'a str,
}

impl<'a> Message<'a> {
    fn all(log: &'a str) -> Vec<Self> {
        // As javac writes them, and as rustc does.
        let head = pattern!(concat!(
            r"(?m)^(?:(?<path>\S.*?):(?<line>\d+): (?<kind>error|warning): (?<summary>.*)",
            r"|(?<kind2>error|warning)(?<summary2>.*)\n\s*--> (?<path2>.*?):(?<line2>\d+):\d+)"
        ));
        let heads = Vec::from_iter(head.captures_iter(log));
        let start = |index: usize| {
            heads.get(index).and_then(|it| it.get(0)).map_or(log.len(), |it| it.start())
        };
        let read = |(index, found): (usize, &regex::Captures<'a>)| {
            let part = |name: &str| {
                found.name(name).or(found.name(&format!("{name}2"))).map_or("", |it| it.as_str())
            };
            Self {
                whole: &log[start(index)..start(index + 1)],
                is_error: part("kind") == "error",
                path: part("path").trim_start_matches("./"),
                line: part("line").parse().unwrap_or(0),
                summary: part("summary").trim_start_matches([':', ' ']),
            }
        };
        heads.iter().enumerate().map(read).collect()
    }

    /// javac's lines that name symbols and types, and quote no source.
    fn details(&self) -> impl Iterator<Item = &str> {
        let detail = pattern!(r"^\s+(symbol|location|required|found|reason): ");
        self.whole.lines().filter(|line| detail.is_match(line))
    }

    fn without_source(&self) -> String {
        let mut details = String::from_iter(self.details().map(|line| format!("{line}\n")));
        // rustc names the types only under the line that it quotes.
        let types = pattern!(r"(?m)^[\s|^-]+(expected `.+`, found `.+`)$").captures(self.whole);
        details.extend(types.map(|types| format!("  {}\n", &types[1])));
        let name = file_name(self.path);
        format!("In the assignment's own {name}, line {}: {}\n{details}", self.line, self.summary)
    }
}

/// The log, with none of the instructor's source in it.
pub fn redact(log: &str, staff: &[SourceFile]) -> String {
    let messages = Message::all(log);
    let told: usize = messages.iter().map(|message| message.whole.len()).sum();
    let shown =
        messages.iter().map(|message| match staff.iter().any(|it| it.path == message.path) {
            true if message.is_error => message.without_source(),
            true => String::new(),
            false => {
                // rustc goes on to quote other files.
                let others =
                    staff.iter().filter_map(|it| message.whole.find(&format!(" {}:", it.path)));
                others
                    .min()
                    .map_or(message.whole.into(), |at| format!("{}\n", &message.whole[..at]))
            }
        });
    log[..log.len() - told].to_owned() + &String::from_iter(shown)
}

/// The error for a file of the instructor's whose syntax a check refused.
pub fn broken(path: &str, log: &str) -> Error {
    let line = pattern!(r"(?:, line |\.[cm]?js:)(\d+)").captures(log);
    let line = line.map_or(String::new(), |line| format!(", line {}", &line[1]));
    let kind = pattern!(r"\b\w+Error\b").find(log).map_or("an error", |kind| kind.as_str());
    error!(Suite, "the suite's own {} does not build{line}: {kind}", file_name(path))
        .public_before(text::clip(log, 20))
}

/// `function` is the one that a harness calls.
pub fn assign(
    log: &str,
    own: &[SourceFile],
    staff: &[SourceFile],
    function: Option<&str>,
) -> Blame {
    let mut doubt = None;
    for message in Message::all(log).iter().filter(|message| message.is_error) {
        let Some(file) = staff.iter().find(|file| file.path == message.path) else { continue };
        let line = file.code.lines().nth(message.line.saturating_sub(1)).unwrap_or_default();
        match (Case { message, file, line, own, function }).is_suites() {
            Some(true) => {
                let (name, line) = (file_name(message.path), message.line);
                let told = message.without_source();
                let error = error!(Suite, "the suite's code does not build. {}", told.trim_end());
                return Blame::Suite(error.told_as(format!(
                    "the suite's code does not build. In the assignment's own {name}, line {line}"
                )));
            }
            // One mismatch of the student's can cause any number of errors after it.
            Some(false) => return Blame::Student,
            None => doubt = Some(message.without_source()),
        }
    }
    let has_own_error =
        Message::all(log).iter().any(|it| it.is_error && own.iter().any(|own| own.path == it.path));
    doubt.filter(|_| !has_own_error).map_or(Blame::Student, |told| {
        Blame::Unclear(format!("The work or the suite lacks a class. {}", told.trim_end()))
    })
}

/// An error in one of the instructor's files.
struct Case<'a> {
    message: &'a Message<'a>,
    file: &'a SourceFile,
    line: &'a str,
    own: &'a [SourceFile],
    function: Option<&'a str>,
}

impl Case<'_> {
    fn is_suites(&self) -> Option<bool> {
        let summary = self.message.summary;
        let syntax = pattern!(
            r"\bexpected$|^expected |^illegal |^unclosed |^reached end of file|^not a statement|should be declared in a file|delimiter"
        );
        if syntax.is_match(summary) {
            return Some(true);
        }
        let own_types = || self.own.iter().flat_map(SourceFile::types);
        let details = String::from_iter(self.message.details());
        if words(&details).chain(words(summary)).any(|word| own_types().any(|own| own == word)) {
            return Some(false);
        }
        // Only a method that declares an exception can make its caller handle it.
        if let Some(thrown) = pattern!(r"^unreported exception (?:\w+\.)*(\w+)").captures(summary) {
            let clauses = pattern!(r"\bthrows\s[^{;]*");
            let declared = self.own.iter().flat_map(|own| clauses.find_iter(&own.code));
            if !declared.flat_map(|it| words(it.as_str())).any(|name| name == &thrown[1]) {
                return Some(true);
            }
        }
        let missing =
            pattern!(r"symbol: +(class|variable|method) (\w+)|(package) ([\w.]+) does not exist");
        let Some(found) = missing.captures(self.message.whole) else {
            return Some(self.is_library() || !self.touches_own_code());
        };
        let name = found.get(2).or(found.get(4)).map_or("", |name| name.as_str());
        let is_called =
            |function| self.line.replace(' ', "").contains(&format!("{name}.{function}("));
        let lower = Vec::from_iter(own_types().map(str::to_lowercase));
        let is_misspelt = text::nearest(name, lower.iter().map(String::as_str)).is_some();
        let is_inherited =
            self.file.words.contains("extends") && self.own.iter().any(|it| self.file.uses(it));
        if self.function.is_some_and(|function| name == function || is_called(function)) {
            Some(false)
        } else if is_in(name, LIBRARY_CLASSES) && !self.file.text.contains("import java.") {
            Some(true)
        } else if self.is_library() && !is_misspelt {
            // Unless the student was to write a class that it needs.
            let is_class = name.starts_with(char::is_uppercase) && found.get(3).is_none();
            (!is_class || is_in(name, LIBRARY_CLASSES)).then_some(true)
        } else if found.get(3).is_some() {
            Some(true).filter(|_| self.own.iter().any(|own| self.file.uses(own)))
        } else if !name.starts_with(char::is_uppercase) {
            Some(!is_inherited)
        } else if !self.own.iter().any(|own| self.file.uses(own)) {
            Some(false)
        } else if is_in(name, LIBRARY_CLASSES) {
            Some(true)
        } else {
            is_misspelt.then_some(false)
        }
    }

    /// Whether the file is one that is called, and calls nothing of the student's.
    fn is_library(&self) -> bool {
        let names_function = self.function.is_some_and(|name| self.file.words.contains(name));
        !(self.file.declares_start()
            || names_function
            || self.own.iter().any(|own| self.file.uses(own)))
    }

    /// Whether the statement names something that the student defines, or a variable that came of it.
    fn touches_own_code(&self) -> bool {
        let declared = pattern!(
            r"(?:\b(?:class|interface|enum|record|struct|fn)\s+(\w+))|[\w>\]]\s+(\w+)\s*\([^;{}]*\)[\w\s,]*\{|\b(?:public|private|protected|static|final)\s[^;={}(]*?(\w+)\s*[;=(]"
        );
        let found = self.own.iter().flat_map(|own| declared.captures_iter(&own.code));
        let names = found.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
        let mut names = Vec::from_iter(names.filter(|name| *name != "main").chain(self.function));
        for found in pattern!(r"\b(?:var|let|let\s+mut)\s+(\w+)\s*[=:]([^;]*)")
            .captures_iter(&self.file.code)
        {
            if words(&found[2]).any(|word| names.contains(&word)) {
                names.extend(found.get(1).map(|name| name.as_str()));
            }
        }
        // The statement may begin on an earlier line, and end on a later one.
        let lines = self.file.code.split_inclusive('\n').take(self.message.line.saturating_sub(1));
        let (before, rest) = self.file.code.split_at(lines.map(str::len).sum());
        let before = before.rsplit([';', '{', '}']).next().unwrap_or_default();
        let after = rest.split([';', '{']).next().unwrap_or_default();
        let about_others =
            pattern!(r"never thrown|does not override|duplicate class|\[E0(583|432|603|428|255)\]");
        about_others.is_match(self.message.summary)
            || [before, self.line, after]
                .into_iter()
                .flat_map(words)
                .any(|word| names.contains(&word))
    }
}
