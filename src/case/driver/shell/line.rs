//! What a shell line needs, and which of its commands may be the student's work.

use std::collections::BTreeSet;

use super::grammar::{Command, Parser};
use super::words::{PROGRAM, Slot, Word};
use crate::error::{Result, bail};
use crate::paths::file_name;
use crate::syntax::is_in;
use crate::text::pattern;

/// Linux takes no argument over 128 KiB, and the line grows before it is run.
const LONGEST: usize = 32 << 10;

const BUILT_IN: &str = ". : [ alias break builtin cd command continue declare disown echo eval exec \
    exit export false getopts hash jobs kill let local mapfile popd printf pushd pwd read readarray \
    readonly return set shift shopt source test trap true type typeset ulimit umask unset wait";

/// Every system has these. They are not the student's work, and their status is often an answer.
const UTILITIES: &str = "awk base64 basename cat chmod cksum cmp comm cp cut date dd diff dirname \
    du egrep env expand expr fgrep find fmt fold grep gunzip gzip head join ln ls md5sum mkdir mkfifo \
    mktemp mv nice nl nohup od paste readlink realpath rev rm rmdir sed seq sha1sum sha256sum shuf \
    sleep sort split stat stdbuf tac tail tar tee timeout touch tr truncate uniq wc which xargs yes";

/// These run the command that follows their options.
const LAUNCHERS: &str = "command env exec nice nohup stdbuf time timeout valgrind xargs";

pub fn is_utility(tool: &str) -> bool {
    is_in(tool, UTILITIES)
}

/// A shell line of the instructor's.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    /// The host's programs that it runs.
    pub tools: BTreeSet<String>,
    /// The words that may name a file which it needs.
    pub names: BTreeSet<String>,
    /// The files that it makes.
    pub written: BTreeSet<String>,
    /// It may use files that it does not name, by a pattern or a build tool.
    pub takes_any_file: bool,
    /// The commands whose failure is a crash.
    pub(super) watched: Vec<Command>,
    pub(super) slots: Vec<Slot>,
    /// The starts of the words that give `{program}` to another shell or to `find`.
    pub(super) handed_on: Vec<usize>,
    /// That other shell tests a status.
    pub(super) is_tested_within: bool,
}

impl Line {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > LONGEST || text.contains('\0') {
            bail!(Suite, "a line has at most 32 KiB, and no NUL");
        }
        let Parser { commands, slots, functions, .. } = Parser::read(text)?;
        if commands.is_empty() {
            bail!(Suite, "the line has no command");
        }
        let mut line = Self { text: text.to_owned(), slots, ..Self::default() };
        // A process of ours in between would take the signal that is meant for the program.
        let kills = pattern!(r"\bkill\b").is_match(text);
        for command in commands {
            let is_work = line.read(&command, &functions);
            let is_wait = command.words.first().is_some_and(|word| word.text == "wait");
            let is_by_hand = command.is_in_background && (kills || text.contains("$!"));
            if (is_work && !is_by_hand) || (is_wait && !kills) {
                line.watched.push(command);
            }
        }
        Ok(line)
    }

    pub fn has_program(&self) -> bool {
        !self.slots.is_empty()
    }

    /// Takes in what a command needs. Returns whether it may be the student's work.
    fn read(&mut self, command: &Command, functions: &[String]) -> bool {
        command.read.iter().for_each(|name| self.add_name(name));
        let (mut words, mut is_work) = (&command.words[..], false);
        while let [Word { text: name, .. }, arguments @ ..] = words {
            let has = |options| arguments.iter().any(|word| is_in(&word.text, options));
            if functions.contains(name) || (name == "command" && has("-v -V")) {
                break;
            }
            let (is_built_in, tool) = (is_in(name, BUILT_IN), file_name(name));
            // One with a full path may have been made by the line itself.
            let is_own = name.contains(['$', '{', '*'])
                || (name.contains('/') && !name.starts_with('/'))
                || (name.starts_with('/') && pattern!(r"\A/(tmp|var/tmp)/").is_match(name));
            if is_own {
                self.add_name(name);
            } else if !is_built_in {
                self.tools.insert(name.clone());
            }
            if is_own || !is_in(tool, LAUNCHERS) {
                is_work = is_own
                    || !(is_built_in || is_utility(tool))
                    || (is_in(tool, "awk sed") && has("-f"));
                self.read_arguments(if is_own { "" } else { tool }, arguments);
                break;
            }
            words = launched(arguments);
        }
        // What was read before it was written is an input.
        let written = command.written.iter().map(|name| plain(name).to_owned());
        self.written.extend(written.filter(|name| !self.names.contains(name)));
        is_work
    }

    fn read_arguments(&mut self, tool: &str, arguments: &[Word]) {
        let is_make = tool == "make";
        self.takes_any_file |= is_in(tool, "make cmake mvn gradle cargo npm go pytest");
        if is_make && !arguments.iter().any(|it| pattern!(r"\A-(f|C|-file)").is_match(&it.text)) {
            self.add_name("Makefile");
        }
        let mut before = "";
        for Word { text, start, .. } in arguments {
            if (is_in(tool, "sh bash dash") && before == "-c") || tool == "eval" {
                self.read_inner(text);
                self.handed_on.push(*start);
            } else if before.starts_with("-exec") && text == PROGRAM {
                self.handed_on.push(*start);
            } else if (is_make && !is_in(before, "-f -C"))
                || (before == "-o" && is_in(tool, "cc gcc g++ c++ clang clang++ rustc sort"))
            {
                self.written.insert(plain(text).to_owned());
            } else if let Some(script) = text.strip_prefix(".read ") {
                self.add_name(script.trim());
            } else if !is_in(tool, "echo printf rm touch tee") {
                self.add_name(text);
            }
            before = text;
        }
    }

    /// A line that is given to another shell.
    fn read_inner(&mut self, text: &str) {
        let Ok(inner) = Self::parse(text) else { return };
        self.is_tested_within |= inner.watched.iter().any(|command| command.is_tested);
        self.takes_any_file |= inner.takes_any_file;
        self.tools.extend(inner.tools);
        inner.names.iter().for_each(|name| self.add_name(name));
    }

    fn add_name(&mut self, word: &str) {
        let name = plain(word);
        self.takes_any_file |= pattern!(r"\A\S*(\*\S*|\$\S*\.\w+)\z").is_match(name);
        let is_path = pattern!(r"\A\.?\w[\w .+-]*(/\w[\w .+-]*)*\z").is_match(name);
        if is_path && !self.written.contains(name) {
            self.names.insert(name.to_owned());
        }
    }
}

fn plain(name: &str) -> &str {
    name.trim_start_matches("./")
}

/// The command among a launcher's arguments.
fn launched(arguments: &[Word]) -> &[Word] {
    let is_command = |at: &usize| {
        let is_value = at.checked_sub(1).is_some_and(|it| is_in(&arguments[it].text, "-u -a -I"));
        let command = pattern!(r"\A([a-z./$][\w.+/$-]*|\{program\})\z");
        !is_value && command.is_match(&arguments[*at].text)
    };
    &arguments[(0..arguments.len()).find(is_command).unwrap_or(arguments.len())..]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each watched command's first word, with `?` if its status is tested.
    fn watched(text: &str) -> String {
        let show = |it: &Command| it.words[0].text.clone() + if it.is_tested { "?" } else { "" };
        Vec::from_iter(Line::parse(text).unwrap().watched.iter().map(show)).join(" ")
    }

    #[test]
    fn only_a_status_that_the_line_looks_at_is_tested() {
        for (text, expected) in [
            ("./a | sort; ./b && ./c", "./a ./b ./c"),
            ("./a && ./b || ./c", "./a? ./b? ./c"),
            ("./a | grep -q x || echo none", "./a"),
            ("if ./a; then ./b; elif ! ./c; then :; else ./d; fi", "./a? ./b ./c? ./d"),
            ("./a; ./b 2>&1; echo \"status; $?\"; ./c", "./a ./b? ./c"),
            ("x=$(./a) || echo \"$(./b) `./c`\" || :", "./a? ./b ./c"),
            ("(./a; ./b) || { ./c; }", "./a ./b? ./c"),
            ("for i in 1 $(./a); do ./b $((i + (1))); done | diff - <(./c)", "./a ./b ./c"),
            ("case $x in a|b) ./a ;; *) [[ $(./b) < 2 ]] ;; esac # ./c", "./a ./b"),
            ("f() { A=1 timeout 5 ./a; }; f <<E\n./b $(./c)\nE\nsqlite3 db", "timeout ./c sqlite3"),
        ] {
            assert_eq!(watched(text), expected, "{text}");
        }
    }

    #[test]
    fn no_part_of_a_line_is_a_panic() {
        let text = "f() { for é in \"$(a `b` ${c})\" $'\\''; do case x in (y) ((1)) ;; esac; done; } \
                    <<'E' |& x=(1 2) [[ é ]] 2>&1 &\n{program}\nE\n";
        for (at, _) in text.char_indices() {
            _ = (Line::parse(&text[..at]), Line::parse(&text[at..]));
        }
        assert!(Line::parse(&"$(".repeat(9000)).is_err());
    }
}
