//! The files as the compiler will find them.

use super::Launch;
use crate::build::compiler::put;
use crate::build::java::{self, packages};
use crate::build::traceback::{Author, Source};
use crate::build::{Notes, javascript, python};
use crate::files::File;
use crate::language::Language;
use crate::paths::file_name;
use crate::submission::{Program, SourceFile, Submission};
use crate::suite::Harness;
use crate::syntax::Grammar;
use crate::text::pattern;

#[derive(Clone)]
pub struct Layout<'a> {
    pub language: &'a Language,
    pub files: Vec<File>,
    /// The student's sources, and the instructor's.
    pub own: Vec<SourceFile>,
    pub staff: Vec<SourceFile>,
    /// The instructor's are known to build with the reference, so any error is the student's.
    pub is_staff_sound: bool,
    pub entry: String,
    /// What is run in the entry's place.
    pub launcher: Option<String>,
    /// Files that are added, or replaced, after the build.
    pub for_running: Vec<File>,
    /// The names of the student's scripts from which an exit counts as a failure.
    pub may_not_exit: Vec<String>,
    pub launch: Launch,
    pub notes: Notes,
    /// Our name for a file and the student's, so that messages can give the student's.
    pub renamed: Vec<(String, String)>,
}

impl<'a> Layout<'a> {
    pub fn new(
        language: &'a Language,
        program: &Program,
        submission: &Submission,
        provided: &[String],
        harness: Option<&Harness>,
    ) -> Self {
        let mut layout = Self {
            language,
            files: submission.files.clone(),
            own: Vec::new(),
            staff: Vec::new(),
            is_staff_sound: false,
            entry: String::new(),
            launcher: None,
            for_running: Vec::new(),
            may_not_exit: Vec::new(),
            launch: Launch::default(),
            notes: Notes::default(),
            renamed: Vec::new(),
        };
        for (index, source) in program.files.iter().enumerate() {
            let path = layout.add(SourceFile::clone(source), provided.contains(&source.path));
            if index == 0 {
                layout.entry = path;
            }
        }
        let mut supplied = provided.to_vec();
        let is_joined = harness.is_some_and(|harness| layout.join(harness, &mut supplied));
        if !supplied.is_empty() {
            let is_driven = !is_joined && layout.start_at_provided_main(provided);
            layout.add_what_is_used(&supplied);
            if is_joined || is_driven {
                layout.set_trials_aside(harness.filter(|_| is_joined));
            }
        }
        match language.grammar {
            Some(Grammar::Java) => {
                layout.launch.class_path =
                    java::class_path(&layout.files, &supplied, program.entry());
            }
            Some(Grammar::Python) => layout.find_imports(),
            Some(Grammar::JavaScript) => {
                let sought = javascript::sought(&layout.own, provided, &layout.files);
                sought.into_iter().for_each(|file| put(&mut layout.files, file));
                let declaration =
                    javascript::module_declaration(program.entry(), &layout.entry, &layout.files);
                if javascript::are_mixed(&layout.own, &layout.staff) {
                    layout.mix_modules();
                } else if let Some(declaration) = declaration {
                    put(&mut layout.files, declaration);
                    layout.notes.accommodations.push("run as an ES module".into());
                }
            }
            Some(_) => {}
            None => layout.copy_named_to_top(),
        }
        if !layout.staff.is_empty() {
            layout.notes.authorship.files = layout.authors(&supplied, provided);
            layout.notes.authorship.function = layout.notes.entry_function.clone();
        }
        layout
    }

    fn authors(&self, supplied: &[String], provided: &[String]) -> Vec<Source> {
        let unused = self.files.iter().filter(|file| {
            supplied.contains(&file.path) && self.sources().all(|it| it.path != file.path)
        });
        let unused = Vec::from_iter(unused.filter_map(|file| self.read(file)));
        let staff = self.staff.iter().chain(&unused).map(|file| {
            let is_public = provided.contains(&file.path) || !self.notes.has_harness;
            (file, if is_public { Author::Provided } else { Author::Harness })
        });
        let all = self.own.iter().map(|file| (file, Author::Student)).chain(staff);
        all.map(|(SourceFile { path, text, code, .. }, author)| Source {
            path: path.clone(),
            author,
            text: text.clone(),
            code: code.clone(),
        })
        .collect()
    }

    /// Leaves Node to tell each file's kind by its syntax, as no one `type` fits them all.
    fn mix_modules(&mut self) {
        self.files.iter_mut().for_each(javascript::remove_type);
        // An older Node goes by the name alone.
        if let Some(start) = self.start().filter(|it| javascript::is_module(it)).cloned()
            && let Some(stem) = start.path.strip_suffix(".js")
        {
            let is_staffs = self.staff.iter().any(|file| file.path == start.path);
            let path = format!("{stem}.mjs");
            self.renamed.push((path.clone(), start.path.clone()));
            self.entry = self.add(SourceFile { path, ..start }, is_staffs);
        }
        self.launch.options.push("--no-warnings".into());
        self.notes.authorship.mixes_modules = true;
    }

    /// A suite's command that names `query.sql` cannot know which folder a student put it in.
    fn copy_named_to_top(&mut self) {
        let words = self.language.build.iter().chain(&self.language.run).flatten();
        for source in &self.own {
            let name = file_name(&source.path);
            let is_taken = self.files.iter().any(|it| it.path.split('/').next() == Some(name));
            if !is_taken && words.clone().any(|word| word.contains(name)) {
                put(&mut self.files, File::new(name, source.text.as_str()));
            }
        }
    }

    /// Returns the path at which it is built.
    pub fn add(&mut self, mut source: SourceFile, is_staffs: bool) -> String {
        if source.grammar == Some(Grammar::Python) {
            // The text is UTF-8 now, whatever it says of itself.
            let declaration = pattern!(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+");
            let text = declaration.replace(&source.text, "${1}utf-8");
            if text != source.text {
                source = SourceFile::new(&File::new(&source.path, text.as_bytes()), self.language);
            }
        }
        let is_java = source.grammar == Some(Grammar::Java);
        if let Some(path) = is_java.then(|| java::proper_path(&source)).flatten() {
            let theirs = std::mem::replace(&mut source.path, path.clone());
            if !is_staffs {
                self.notes.accommodations.push(format!("{theirs} built as {}", file_name(&path)));
            }
            self.files.retain(|file| file.path != theirs);
            self.renamed.push((path, theirs));
        }
        let path = source.path.clone();
        put(&mut self.files, File::new(&path, source.text.as_str()));
        self.own.retain(|known| known.path != path);
        self.staff.retain(|known| known.path != path);
        (if is_staffs { &mut self.staff } else { &mut self.own }).push(source);
        path
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.own.iter().chain(&self.staff)
    }

    fn start(&self) -> Option<&SourceFile> {
        self.sources().find(|file| file.path == self.entry)
    }

    pub fn class(&self) -> String {
        let start = self.start().filter(|file| file.grammar == Some(Grammar::Java));
        start.map(java::main_class).unwrap_or_default()
    }

    /// With all the student's files in this package, if one is given.
    pub fn in_package(&self, package: Option<&str>) -> Self {
        let mut layout = self.clone();
        let Some(package) = package else { return layout };
        for source in &mut layout.own {
            let file = File::new(&source.path, packages::moved(source, &self.own, package));
            *source = SourceFile::new(&file, self.language);
            put(&mut layout.files, file);
        }
        layout.notes.accommodations.push(match package {
            "" => "built without its package lines".into(),
            package => format!("built in the package {package}"),
        });
        layout
    }

    fn find_imports(&mut self) {
        let (Some(start), sources) = (self.start(), Vec::from_iter(self.sources())) else { return };
        let root = python::root_of(start, &sources, &self.files);
        if let Some(launcher) =
            python::launcher(&self.entry, root, &sources, &self.files, &self.may_not_exit)
        {
            self.launcher = Some(launcher.path.clone());
            self.for_running.push(launcher);
        }
    }
}
