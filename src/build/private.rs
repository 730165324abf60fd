//! Keeps out of a build's log all that only the harness says.
//!
//! Each compiler's own quotations are gone by now. This goes by content, so it also holds for a
//! compiler that we do not know, and for a harness that the student's code includes.

use std::collections::HashSet;

use regex::Captures;

use super::Notes;
use crate::files::File;
use crate::paths::file_name;
use crate::submission::{Program, SourceFile, Submission};
use crate::suite::Assignment;
use crate::syntax::{DefinitionKind, is_in, words};
use crate::text::{self, pattern};

/// Words of the languages themselves, in which a signature is written.
const KEYWORDS: &str = "void bool char short int long float double signed unsigned const struct \
    class enum union auto static operator main std return FILE NULL nullptr true false boolean \
    byte String Integer Long Double Object List str mut fn Vec Option Result Self self \
    i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 Box HashMap Map Set";

impl Notes {
    pub fn keep_harness_private(&mut self, program: &Program, work: &Submission, of: &Assignment) {
        let Some(harness) = of.harnesses.get(&program.language) else { return };
        if self.log.is_empty() {
            return;
        }
        let language = &of.languages.0[&program.language];
        let files = harness.sources.iter().chain(&harness.epilogue);
        let files = Vec::from_iter(files.map(|file| SourceFile::new(file, language)));
        let known = work.files.iter().chain(&of.provided).chain(&harness.prelude);
        let known = known.filter(|file| !text::is_binary(&file.bytes));
        let read = |file: &File| format!("{}\n{}\n", file.path, text::decode(&file.bytes));
        let mut known = String::from_iter(known.map(read));
        let signature = harness.parameters.iter().flatten().chain(&harness.returns);
        known.extend(signature.chain([&harness.function]).map(|words| format!("{words}\n")));

        let private = Private::new(&files, &known, work);
        let log = private.filter(&self.log);
        if log != self.log && self.full_log.is_empty() {
            self.full_log = self.log.clone();
        }
        self.log = log;
    }
}

/// What the harness says, and nothing that the student has does.
struct Private<'a> {
    files: &'a [SourceFile],
    work: &'a Submission,
    lines: HashSet<&'a str>,
    words: HashSet<&'a str>,
    /// Those of the words that the student is never asked to define: numbers and its own functions.
    values: HashSet<&'a str>,
}

impl<'a> Private<'a> {
    fn new(files: &'a [SourceFile], known: &'a str, work: &'a Submission) -> Self {
        let lines_of = |text: &'a str| text.lines().map(str::trim);
        let lines = files.iter().flat_map(|file| lines_of(&file.text));
        let lines = HashSet::from_iter(lines.filter(|line| words(line).next().is_some()));
        let mut all: HashSet<&str> = files.iter().flat_map(|file| words(&file.text)).collect();
        all = &all - &HashSet::from_iter(words(known));
        all.retain(|word| !is_in(word, KEYWORDS) && !word.ends_with("_t"));

        let definitions = files.iter().flat_map(|file| &file.definitions);
        let functions = definitions.filter(|it| it.kind == DefinitionKind::Function);
        let is_number = |word: &&str| word.len() > 1 && word.starts_with(char::is_numeric);
        let values =
            functions.map(|it| it.name.as_str()).chain(all.iter().copied().filter(is_number));
        let values = HashSet::from_iter(values.filter(|word| all.contains(word)));
        // The student must be told which member, type or library the harness asks for.
        let asked = pattern!(r"(?:\.|->|::|\bstruct )(\w+)|\b(?:include|import|use)\b(.*)");
        for found in files.iter().flat_map(|file| asked.captures_iter(&file.code)) {
            let names = found.get(1).or(found.get(2)).map_or("", |names| names.as_str());
            words(names).for_each(|name| _ = all.remove(name));
        }
        Self { files, work, lines: &lines - &lines_of(known).collect(), words: all, values }
    }

    fn is_harness(&self, path: &str) -> bool {
        let is_own = self.work.files.iter().any(|file| file.path == path);
        !is_own && self.files.iter().any(|file| file_name(&file.path) == file_name(path))
    }

    fn filter(&self, log: &str) -> String {
        let place = pattern!(r"^In the assignment's own (.+?), line |^[\s•*>-]*([^\s|:]+\.\w+):");
        let (mut kept, mut is_in_harness, mut was_quoted) = (String::new(), false, false);
        let mut is_in_its_function = false;
        for line in log.split_inclusive('\n') {
            let (gutter, rest) =
                line.split_at(pattern!(r"^[\s\d+]*\|").find(line).map_or(0, |it| it.end()));
            let is_underline = pattern!(r"^[\s~^-]+$").is_match(rest) && !rest.trim().is_empty();
            was_quoted = self.lines.contains(rest.trim()) || (was_quoted && is_underline);
            if was_quoted {
                continue;
            } else if let Some(found) = place.captures(line).filter(|_| gutter.is_empty()) {
                let path = found.get(1).or(found.get(2));
                is_in_harness = path.is_some_and(|path| self.is_harness(path.as_str()));
                // An error in a student's macro has its place, and the names of whatever used it.
                if pattern!(r"^\S+: (In|At) ").is_match(line) {
                    is_in_its_function = is_in_harness;
                }
            }
            kept += &self.mask(line, is_in_harness || is_in_its_function);
        }
        kept
    }

    fn mask(&self, line: &str, is_in_harness: bool) -> String {
        // These print a text of the harness's, with no quotes around it.
        let spoken = pattern!(
            r"(#error|#warning|#pragma message|static.assert\w* failed|is deprecated|attribute (?:error|warning)).*"
        );
        let line = if is_in_harness { spoken.replace(line, "$1") } else { line.into() };
        // The linker names a section after the function in it.
        let line = pattern!(r":\(\.[^\s()]*\):").replace(&line, ":");
        let names_what_is_lacking = pattern!(concat!(
            r"undefined reference|not (been )?declared|undeclared|implicit declaration|does not name",
            r"|unknown type|cannot find|unresolved|not found|undefined type"
        ));
        let hides_all = is_in_harness && !names_what_is_lacking.is_match(&line);
        let quoted = pattern!(
            r#"‘.*?’|\B['`].*?['`]\B|".*?"|\[with .*|location: variable \w+|(?:range|large): \w+"#
        );
        let masked = quoted.replace_all(&line, |quoted: &Captures| {
            let masked = pattern!(r"(?:std::|location: variable )?(\w+)").replace_all(
                &quoted[0],
                |found: &Captures| {
                    let (whole, word) = (&found[0], &found[1]);
                    let is_private =
                        self.values.contains(word) || (hides_all && self.words.contains(word));
                    if is_private && !whole.starts_with("std::") {
                        format!("{}…", &whole[..whole.len() - word.len()])
                    } else {
                        whole.to_owned()
                    }
                },
            );
            masked.into_owned()
        });
        masked.into_owned()
    }
}
