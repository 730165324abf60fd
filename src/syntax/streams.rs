//! Whether a C or C++ function uses the standard streams.

use super::{Outline, is_in};

const INPUT: &str = "cin wcin stdin STDIN_FILENO scanf scanf_s wscanf getchar gets gets_s \
    getLine getInteger getReal getDouble getYesOrNo";
const OUTPUT: &str =
    "cout wcout stdout STDOUT_FILENO printf printf_s vprintf wprintf puts putchar print println";

impl Outline {
    /// Whether anything that the function `entry` reaches reads standard input. For C and C++.
    pub fn reads_input(&self, entry: &str) -> bool {
        self.reaches_library(entry, INPUT)
    }

    /// Whether anything that the function `entry` reaches writes standard output. For C and C++.
    pub fn prints(&self, entry: &str) -> bool {
        self.reaches_library(entry, OUTPUT)
    }

    fn reaches_library(&self, entry: &str, names: &str) -> bool {
        let reached = self.reach(self.entries(Some(entry)));
        self.uses_by(&reached).any(|mention| {
            let name = mention.term.path.iter().find(|step| !is_in(step, "std ::"));
            name.is_some_and(|name| is_in(name, names))
                && self.variable_of(&mention.term).is_none()
                && self.edges_at(mention).next().is_none()
        })
    }
}
