//! GoogleTest. The tests are built as provided sources are, and a listener takes the place of `main`.

mod library;
mod sources;

use crate::build::calls::c::{UNUSED_WITHOUT_MAIN, sources::Sources};
use crate::build::native::driver::{DRIVER_FOLDER, Driver, Joined, driver_path};
use crate::build::native::unit_tests::TESTS_FOLDER;
use crate::build::native::{self, edits::Edits, units::Units};
use crate::build::{Job, Product};
use crate::error::Result;
use crate::files::File;
use crate::paths::file_name;
use crate::submission::SourceFile;
use crate::syntax::Grammar;
use crate::text::pattern;
use library::Library;
pub use library::find;
use sources::Tests;

const LISTENER: [(&str, &str); 4] = [
    ("channel.h", include_str!("googletest/channel.h")),
    ("check.h", include_str!("googletest/check.h")),
    ("hooks.h", include_str!("googletest/hooks.h")),
    ("listener.cpp", include_str!("googletest/listener.cpp")),
];

pub fn build(job: Job, tests: &[File]) -> Result<Product> {
    let grammar = if job.language.is_cpp() { Grammar::Cpp } else { Grammar::C };
    let provided = job.submission.files.iter().filter(|file| job.provided.contains(&file.path));
    let provided = Vec::from_iter(provided);
    let library = Library::choose(&Vec::from_iter(provided.iter().copied().chain(tests)))?;
    let tests = Tests::read(tests, &provided);
    let (program, mut submission) = tests.work_of(&job);
    if program.files.is_empty() {
        return Ok(Product::failed("There is no code here but tests.".into()));
    }
    let paths = job.provided.iter().chain(tests.files.iter().map(|file| &file.path));
    let provided = Vec::from_iter(paths.cloned());
    submission.files.extend(tests.files.iter().cloned());

    let mut job = Job { program: &program, submission: &submission, provided: &provided, ..job };
    let listener = Listener { grammar, library: &library, tests: &tests };
    let mut product = native::build_with(&mut job, Some(&listener))?;
    library.check_link(&product.notes.log)?;
    // The reference has passed these tests.
    product.notes.suspicion = None;
    let folder = format!("{}/", file_name(TESTS_FOLDER));
    product.notes.log = product.notes.log.replace(&folder, "");
    Ok(product)
}

struct Listener<'a> {
    /// That of the student's code.
    grammar: Grammar,
    library: &'a Library,
    tests: &'a Tests,
}

impl Driver for Listener<'_> {
    fn runtime(&self) -> Vec<File> {
        let ours = LISTENER.iter().map(|&(name, text)| File::new(driver_path(name), text));
        ours.chain(self.library.files.iter().cloned()).collect()
    }

    fn units(&self) -> Vec<(String, Vec<&'static str>)> {
        let flags = vec!["-std=gnu++17", "-O0", "-isystem", ".grader"];
        let sources = self.library.sources().chain([driver_path("listener.cpp")]);
        sources.map(|source| (source, flags.clone())).collect()
    }

    fn link_words(&self) -> Vec<String> {
        let words = self.library.link_words.iter().chain(&["-lstdc++", "-lm", "-lpthread"]);
        words.map(|&word| word.to_owned()).collect()
    }

    fn join(&self, edits: &mut Edits, _: &Units, _: &[&SourceFile]) -> Joined {
        // Tests that give the student's `main` another name mean to call it.
        let had_main = !self.tests.any(pattern!(r"#\s*define\s+main\b"))
            && Sources::read(self.grammar, edits.sources, &[]).erase_main(edits);
        self.rename_macros(edits);
        let unused = if had_main { UNUSED_WITHOUT_MAIN } else { "" };
        let forced = format!("{unused}#include <{DRIVER_FOLDER}/hooks.h>\n");
        Joined { forced, files: self.runtime(), had_main }
    }
}

impl Listener<'_> {
    /// A student's own `EXPECT_EQ` then serves their code, and GoogleTest's serves the tests.
    fn rename_macros(&self, edits: &mut Edits) {
        let frameworks = pattern!(concat!(
            r"^((EXPECT|ASSERT)_(EQ|NE|[LG][TE]|TRUE|FALSE|STR(CASE)?(EQ|NE)|NEAR|(FLOAT|DOUBLE)_EQ",
            r"|(NO_|ANY_)?THROW|THAT|CALL|DEATH\w*|EXIT|PRED\w+|NO_FATAL_FAILURE)",
            r"|(G|GOOGLE)(TEST|MOCK)_\w+|TEST(_F|_P)?|TYPED_TEST\w*|ADD_FAILURE)$"
        ));
        // This one is also a usual name for a status.
        let calls_fail = self.tests.any(pattern!(r"\bFAIL\s*\("));
        let definition = pattern!(r"#\s*(?:define|undef)\s+(\w+)");
        let defined = edits.files().flat_map(|(_, file)| definition.captures_iter(&file.code));
        let mut names = Vec::from_iter(defined.filter_map(|found| Some(found.get(1)?.as_str())));
        names.retain(|name| frameworks.is_match(name) || (calls_fail && *name == "FAIL"));
        for (index, file) in edits.files().filter(|_| !names.is_empty()) {
            let words = pattern!(r"\w+").find_iter(&file.code);
            for word in words.filter(|word| names.contains(&word.as_str())) {
                edits.replace(index, word.range(), format!("OWN_{}", word.as_str()));
            }
        }
    }
}
