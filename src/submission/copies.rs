//! Tells a sample or a reference that was handed in as a student's own work.

use std::collections::HashSet;
use std::path::Path;

use super::Submission;
use super::programs::LARGEST_SOURCE;
use super::source::tokens;
use crate::files::File;
use crate::paths::is_header;
use crate::puzzles::REFERENCE_SOURCE;
use crate::suite::bundled::{BUNDLED, TEMPLATES, files_under};
use crate::suite::{self, Assignment, Problems, Reference};
use crate::syntax::Grammar;
use crate::text;

/// In words and symbols, beyond what was handed out. Two people may well write a shorter program alike.
const FEWEST_TOKENS: usize = 150;

/// The programs that nobody could have written again by chance.
#[derive(Default)]
pub struct Originals(Vec<Original>);

struct Original {
    name: String,
    /// What each source file says, the longest first.
    sources: Vec<String>,
}

impl Originals {
    /// Those that come with the grader, where they could earn anything. Each file stands alone.
    pub fn bundled(assignment: &Assignment) -> Self {
        if !assignment.cases.iter().any(|case| case.is_puzzle()) {
            return Self::default();
        }
        let is_sample = |path: &Path| path.iter().any(|part| part == "samples");
        let suites = [&BUNDLED, &TEMPLATES].into_iter().flat_map(files_under);
        let files = suites.filter(|file| is_sample(file.path()));
        let programs = files.chain(files_under(&REFERENCE_SOURCE)).map(|file| {
            let file = File::new(file.path().to_string_lossy(), file.contents());
            (format!("the grader's own {}", file.path), vec![file])
        });
        Self::among(programs, assignment)
    }

    /// The suite's reference and samples.
    pub fn own(assignment: &Assignment) -> Self {
        let samples = suite::samples(assignment, &mut Problems::default(), &mut Vec::new());
        let mut paths = Vec::from_iter(samples.into_iter().map(|sample| sample.path));
        if let Some(Reference::Path(path)) = &assignment.reference {
            paths.insert(0, path.clone());
        }
        let programs = paths.iter().filter_map(|path| {
            Some((path.display().to_string(), Submission::read_for_one(path).ok()?.files))
        });
        Self::among(programs, assignment)
    }

    fn among(programs: impl Iterator<Item = (String, Vec<File>)>, assignment: &Assignment) -> Self {
        let starter = assignment.starter.iter().filter_map(|it| Submission::read_for_one(it).ok());
        let mut given = Vec::from_iter(starter.flat_map(|starter| starter.files));
        given.extend(assignment.provided.iter().cloned());
        given.extend(assignment.harnesses.values().filter_map(|it| it.prelude.clone()));
        let given = Vec::from_iter(given.iter().filter_map(|file| Source::read(file, assignment)));
        let originals = programs.filter_map(|(name, files)| {
            let mut sources =
                Vec::from_iter(files.iter().filter_map(|it| Source::read(it, assignment)));
            sources.retain(|source| given.iter().all(|it| it.tokens != source.tokens));
            sources.sort_by_key(|source| std::cmp::Reverse(source.tokens.len()));
            let is_long = added(&sources, &given) >= FEWEST_TOKENS;
            is_long.then(|| Original { name, sources: sources.iter().map(Source::said).collect() })
        });
        Self(originals.collect())
    }

    /// The name of one that is whole in the work. `graded` are the files that made its program.
    pub fn find(&self, work: &Submission, graded: &[String], of: &Assignment) -> Option<&str> {
        let files = work.files.iter().filter(|_| !self.0.is_empty());
        let said = files.filter_map(|file| Some((&file.path, Source::read(file, of)?.said())));
        let said = Vec::from_iter(said);
        // A file may have been graded under another name than it came with.
        let is_named = graded.iter().all(|path| work.files.iter().any(|file| file.path == *path));
        let has = |source: &String, must_be_graded: bool| {
            let is_meant = |path| !must_be_graded || !is_named || graded.contains(path);
            said.iter().any(|(path, said)| is_meant(path) && said.contains(source))
        };
        let is_copied = |original: &&Original| {
            original.sources.iter().enumerate().all(|(index, source)| has(source, index == 0))
        };
        self.0.iter().find(is_copied).map(|original| original.name.as_str())
    }
}

struct Source {
    tokens: Vec<String>,
}

impl Source {
    fn read(file: &File, assignment: &Assignment) -> Option<Self> {
        let script = super::notebook::as_source(file, assignment);
        let file =
            Some(script.as_ref().unwrap_or(file)).filter(|it| it.bytes.len() <= LARGEST_SOURCE)?;
        let header = is_header(&file.path).then_some(Some(Grammar::Cpp));
        let grammar = assignment.languages.of(&file.path).map(|it| it.1.grammar).or(header)?;
        let mut tokens = tokens(&text::decode(&file.bytes), grammar);
        // Java's class must change its name with its file.
        let class = tokens.iter().skip_while(|token| *token != "class").nth(1).cloned();
        if let Some(class) = class.filter(|_| grammar == Some(Grammar::Java)) {
            tokens.iter_mut().filter(|token| **token == class).for_each(|it| *it = "class".into());
        }
        (!tokens.is_empty()).then_some(Self { tokens })
    }

    fn said(&self) -> String {
        self.tokens.join(" ")
    }
}

/// How many of the tokens start a phrase that is in none of the files that were `given`.
fn added(sources: &[Source], given: &[Source]) -> usize {
    const PHRASE: usize = 5;
    let known: HashSet<_> = given.iter().flat_map(|it| it.tokens.windows(PHRASE)).collect();
    let phrases = sources.iter().flat_map(|it| it.tokens.windows(PHRASE));
    phrases.filter(|phrase| !known.contains(phrase)).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Expectations;

    #[test]
    fn every_right_bundled_sample_is_known_and_no_starter_is() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
        for assignment in &suite::load(&path, &[], Expectations::Required).unwrap().assignments {
            let originals = Originals::bundled(assignment);
            let is_known = |path: &Path| {
                let work = Submission::read_for_one(path).unwrap();
                let all = Vec::from_iter(work.files.iter().map(|file| file.path.clone()));
                originals.find(&work, &all, assignment).is_some()
            };
            for sample in suite::samples(assignment, &mut Problems::default(), &mut Vec::new()) {
                let is_right = sample.demand.is_right();
                assert!(is_known(&sample.path) || !is_right, "{}", sample.name);
            }
            assert!(!is_known(assignment.starter.as_ref().unwrap()));
        }
    }
}
