//! Tells whether an error in the instructor's code is the suite's fault, or came of the student's work.

use std::collections::HashSet;

use super::{Author, Authorship, Frame, Source, Traceback, without_colour};
use crate::outcome::Judgement;
use crate::paths::{file_name, file_stem};
use crate::reason::Reason;
use crate::syntax::{is_in, words};
use crate::text::pattern;

/// Names that never hold a student's value, though they share a statement with one.
const COMMON: &str = "import from as const let var require await use mod mut for in of with int \
    long double float char boolean String final static main self this new sys os fs math json re";
/// Objects of Node's whose members are the same whatever the student wrote.
const BUILT_IN: &str = "console process Math JSON Object Array Number String fs readline path util";
/// More than this are a program's own chatter, and reading each takes time.
const MOST_TRACEBACKS: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Student,
    Unclear,
    Suite,
}

type Names<'a> = HashSet<&'a str>;

impl Authorship {
    /// What takes the place of a failure, if the program's last words may not be the student's fault.
    /// `is_proven` says that a reference has passed with the same files of the instructor's.
    pub fn judge(&self, said: &str, is_proven: bool) -> Option<Judgement> {
        if self.files.is_empty() {
            return None;
        }
        let said = without_colour(said);
        if self.mixes_modules && self.is_module_mismatch(&said) {
            let message = "One of the work and the assignment's code is an ES module and the other is CommonJS, and this Node could not join them.";
            return Some(Judgement::review(Reason::HarnessFailed, message));
        } else if is_proven {
            return None;
        }
        // One error of the student's fails the case, whatever else went wrong.
        let all = self.tracebacks(&said);
        let faults = all.iter().take(MOST_TRACEBACKS).map(|each| (self.fault(each), each));
        let (fault, traceback) = faults.min_by_key(|(fault, _)| *fault)?;
        let Frame { file, line, .. } = traceback.frames.first()?;
        let kind = pattern!(r"\b\w*(Error|Exception)\b").find_iter(traceback.error);
        let kind = kind.map(|it| it.as_str()).find(|it| *it != "Exception").unwrap_or("an error");
        let what = format!("own {} stopped at line {line} with {kind}", file_name(&file.path));
        match fault {
            Fault::Student => None,
            Fault::Suite => Some(Judgement::error(&format!("the suite's {what}"))),
            Fault::Unclear => Some(Judgement::review(
                Reason::HarnessFailed,
                format!(
                    "The assignment's {what}. A person must decide whether the work caused it."
                ),
            )),
        }
    }

    fn is_module_mismatch(&self, said: &str) -> bool {
        let signs = pattern!(concat!(
            r"Cannot use import statement outside|Unexpected token 'export'|ERR_REQUIRE_(ESM|ASYNC)",
            r"|is a CommonJS module|does not provide an export named 'default'"
        ));
        // A default export is not where the other kind of module looks for it.
        let is_lost = |name: &String| said.contains(&format!("{name} is not a "));
        let has_default = |file: &Source| file.code.contains("export default");
        signs.is_match(said)
            || self.function.as_ref().is_some_and(is_lost) && self.own().any(has_default)
    }

    fn own(&self) -> impl Iterator<Item = &Source> {
        self.by(|author| author == Author::Student)
    }

    fn is_own_module(&self, name: &str) -> bool {
        self.own().any(|file| file.path.split('/').any(|part| file_stem(part) == name))
    }

    fn fault(&self, traceback: &Traceback) -> Fault {
        let is_own = |frame: &Frame| frame.file.author == Author::Student;
        let Some(inner) = traceback.frames.first().filter(|frame| !is_own(frame)) else {
            return Fault::Student;
        };
        let (error, code) = (traceback.error, inner.code());
        // A panic has no stack, so the student's code may have called any file that it names.
        let stem = file_stem(&inner.file.path);
        let is_called = traceback.frames.iter().any(is_own)
            || inner.file.path.ends_with(".rs")
                && self.own().any(|own| own.code.contains(&format!("{stem}::")));
        let is_deliberate = pattern!(r"(?i)assertion").is_match(error)
            || pattern!(r"\b(raise|throw)\b|\b(assert\w*|panic)!").is_match(code);
        let is_marked_own = |frame: &Frame| self.handles_own_value(frame, error);
        if let Some(fault) = self.by_missing_name(inner, error, is_called) {
            fault
        } else if is_called
            || is_deliberate
            || !is_about_input(traceback, inner) && traceback.frames.iter().any(is_marked_own)
        {
            Fault::Student
        } else {
            Fault::Unclear
        }
    }

    /// The fault, if the error says that a name, a member or a file is not there, and that settles it.
    fn by_missing_name(&self, frame: &Frame, error: &str, is_called: bool) -> Option<Fault> {
        let found = |pattern: &regex::Regex| {
            Some(pattern.captures(error)?.iter().skip(1).flatten().next()?.as_str())
        };
        let code = &frame.file.code;
        let undefined =
            pattern!(r"^NameError: name '(\w+)'|^ReferenceError: (\w+) is not defined$");
        let module = pattern!(concat!(
            r"^AttributeError: (?:module '(\w+)[\w.]*'|'(_io)\.\w+' object) has no",
            r"|^ImportError: cannot import name '\w+' from '(\w+)"
        ));
        let file = pattern!(concat!(
            r"No such file or directory: '(.+)'|ENOENT: .*, open '(.+)'",
            r"|(?:FileNotFound|NoSuchFile)Exception: (\S+)"
        ));
        if let Some(name) = found(undefined) {
            // The student's names are among the file's own if it takes them all.
            let takes_all = pattern!(r"import\s*\*|\b(exec|eval|globals?|globalThis|vm)\b");
            if self.function.as_deref() == Some(name) {
                Some(Fault::Student)
            } else if code
                .lines()
                .filter(|it| *it != frame.code())
                .flat_map(assigned)
                .any(|it| it == name)
            {
                // What the student returned may be why it was given no value.
                None
            } else if takes_all.is_match(code) && !error.contains("forget to import") {
                Some(Fault::Unclear)
            } else {
                Some(Fault::Suite)
            }
        } else if let Some(name) = found(module) {
            // A harness that loads the student's file by its path may give it any name.
            let mut imported = code.lines().filter(|line| is_import(line)).flat_map(words);
            match self.is_own_module(name) {
                true => Some(Fault::Student),
                false => (name == "_io" || imported.any(|it| it == name)).then_some(Fault::Suite),
            }
        } else if let Some(name) = found(pattern!(r"^TypeError: (\w+)\.\w+ is not a function")) {
            let is_built_in = is_in(name, BUILT_IN) && !self.own_names(frame).contains(name);
            is_built_in.then_some(Fault::Suite)
        } else {
            let name = file_name(found(file)?);
            let mentions = frame.file.text.matches(name).count();
            // The student may have chosen the name, or been told to write the file.
            if mentions == 0 || self.own().any(|own| own.text.contains(name)) {
                None
            } else if is_called || !self.has_called_own(frame) {
                Some(Fault::Suite)
            } else {
                Some(if mentions > 1 { Fault::Student } else { Fault::Unclear })
            }
        }
    }

    fn has_called_own(&self, frame: &Frame) -> bool {
        let names = self.own_names(frame);
        let before = frame.file.code.lines().take(frame.line.saturating_sub(1));
        before.filter(|line| !is_import(line)).flat_map(words).any(|word| names.contains(word))
    }

    /// Whether the code at which a frame stopped works on something of the student's.
    fn handles_own_value(&self, frame: &Frame, error: &str) -> bool {
        let names = self.own_names(frame);
        let is_own = |code: &str| words(code).any(|word| names.contains(word));
        let is_nothing = pattern!(r"None|undefined|(?i:null)").is_match(error);
        let line = frame.code();
        let mut statements = line.split(';').filter(|it| it.contains(['(', '[', '.', '=']));
        match &frame.marked {
            _ if is_import(line) => is_own(line) || self.imports_own(frame.text()),
            _ if is_nothing => is_own(line),
            Some(marked) => is_own(marked),
            // There is no telling which statement of the line it was, but `for (;;)` is one.
            None if !pattern!(r"\bfor\s*\(").is_match(line) => {
                is_own(line) && statements.all(is_own)
            }
            None => is_own(line),
        }
    }

    fn imports_own(&self, line: &str) -> bool {
        // The module's name comes after any that the line gives a value.
        let source = line.split_once('=').map_or(line, |(_, source)| source);
        is_import(line) && words(source).any(|word| self.is_own_module(word))
    }

    /// What the student defines, and the names in a frame's file that have come of it by its line.
    fn own_names<'a>(&'a self, frame: &Frame<'a>) -> Names<'a> {
        let file = frame.file;
        let theirs = Names::from_iter(file.code.lines().filter_map(defined));
        let own = self.own().flat_map(|own| own.code.lines().filter_map(defined));
        let mut names = Names::from_iter(own.filter(|name| !theirs.contains(name)));
        names.extend(self.function.as_deref());
        let mut function = None;
        for (code, text) in file.code.lines().zip(file.text.lines()).take(frame.line) {
            function = defined(code).or(function);
            let mut derived = Vec::new();
            if self.imports_own(text) {
                derived.extend(words(code));
            }
            for statement in code.split(';') {
                if words(statement).any(|word| names.contains(word)) {
                    derived.extend(assigned(statement));
                    derived.extend(function.filter(|_| words(statement).any(|it| it == "return")));
                    // What is passed may be changed, and so is what is added to.
                    let changed =
                        pattern!(r"[(,]\s*(\w+)\s*\b[,)]|(\w+)\.(?:append|push|add|put)\(");
                    let found = changed
                        .captures_iter(statement)
                        .filter(|_| !std::ptr::eq(code, frame.code()));
                    derived.extend(found.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())));
                }
                let is_name =
                    |name: &&str| !is_in(name, COMMON) && !name.starts_with(char::is_numeric);
                names.extend(derived.drain(..).filter(is_name));
            }
        }
        names
    }
}

impl<'a> Frame<'a> {
    fn code(&self) -> &'a str {
        self.file.code.lines().nth(self.line.saturating_sub(1)).unwrap_or_default()
    }

    fn text(&self) -> &'a str {
        self.file.text.lines().nth(self.line.saturating_sub(1)).unwrap_or_default()
    }
}

/// Whether the error may be that of reading a case's input or arguments, on a line that also calls the student.
fn is_about_input(traceback: &Traceback, frame: &Frame) -> bool {
    let (error, code) = (traceback.error, frame.code());
    let main = pattern!(r"\bmain\s*\(\s*(?:final\s+)?String\W+(\w+)").captures(&frame.file.code);
    let takes_argument = main.is_some_and(|main| {
        pattern!(r"(\w+)\[").captures_iter(code).any(|indexed| indexed[1] == main[1])
    });
    let reads = pattern!(r"\b(input|stdin|argv|args|read[lL]ine)\b").is_match(code);
    let is_misread = pattern!(r"invalid literal|could not convert|Index|index out").is_match(error);
    traceback.is_in_reader
        || pattern!(r"EOFError|NumberFormat|Parse(Int|Float)Error").is_match(error)
        || is_misread && frame.marked.is_none() && (reads || takes_argument)
}

fn is_import(line: &str) -> bool {
    pattern!(r"^\s*(import|from|use|mod)\s|\b(require|import|import_module|__import__|spec_from_file_location|run_path)\s*\(")
        .is_match(line)
}

/// The function or the class that a line begins.
fn defined(line: &str) -> Option<&str> {
    let definition = pattern!(concat!(
        r"\b(?:def|class|function|fn|struct|enum|record|interface)\s+(\w+)",
        r"|\b(?:public|private|static)\s[^=(]*?(\w+)\s*\("
    ));
    let found = definition.captures(line)?;
    Some(found.get(1).or(found.get(2))?.as_str()).filter(|name| !is_in(name, COMMON))
}

/// The names to which a line gives a value.
fn assigned(line: &str) -> impl Iterator<Item = &str> {
    let targets = pattern!(concat!(
        r"\bfor\b(.*?)(?:\bin\b|\bof\b|:)|\bas\s+(\w+)",
        r"|((?:\w+\s*,\s*)*\w+|[\[{(][\w\s,]*[\]})])\s*(?::[^=()]*|[-+*/])?=(?:[^=>]|$)"
    ));
    let found = targets.captures_iter(line).filter_map(|it| it.iter().skip(1).flatten().next());
    found.flat_map(|targets| words(targets.as_str()))
}
