//! Builds a program in any language but C and C++.

use super::compiler::{fill, is_output, put};
use super::{Job, Notes, Product, java};
use crate::error::Result;
use crate::files::File;
use crate::language::Language;
use crate::paths::{as_argument, extension, file_name, folder_of};
use crate::submission::{Program, SourceFile};
use crate::suite::Harness;
use crate::syntax::Grammar;
use crate::text::pattern;

pub fn build(Job { compiler, language, program, submission, harness, .. }: Job) -> Result<Product> {
    let mut layout = Layout { files: submission.files.clone(), ..Layout::default() };
    for source in &program.files {
        layout.add(source);
    }
    layout.start_at(program.entry(), layout.sources[0].clone());
    if let Some(harness) = harness {
        layout.join(harness, program, language);
    }
    if language.grammar == Some(Grammar::JavaScript) {
        layout.declare_module_kind(program);
    }
    let Layout { mut files, sources, entry, class, mut notes, renamed } = layout;

    let mut was_cut_short = false;
    let mut is_built = compiler.template.is_empty();
    let sources: Vec<String> = sources.iter().map(as_argument).collect();
    let no_standard = [String::new()];
    let has_choice = compiler.template.iter().any(|word| word.contains("{standard}"));
    let standards =
        language.standards.as_deref().filter(|standards| has_choice && !standards.is_empty());
    for (index, standard) in standards.unwrap_or(&no_standard).iter().enumerate() {
        if is_built || was_cut_short {
            break;
        }
        // Where the command that runs has the flags, they are not the checker's.
        let lists = [
            ("{sources}", sources.as_slice()),
            ("{flags}", language.flags.as_deref().unwrap_or_default()),
            ("{libraries}", language.libraries.as_deref().unwrap_or_default()),
        ];
        let values = [("{standard}", standard.as_str()), ("{entry}", &as_argument(&entry))];
        let command = fill(&compiler.template, &values, &lists);
        let attempt = compiler.run(&command, &[], &files, &is_output)?;
        (is_built, was_cut_short) = (attempt.is_built, attempt.was_cut_short);
        if index == 0 || is_built {
            let log = attempt.notes.log;
            notes.log = renamed.iter().fold(log, |log, (ours, theirs)| log.replace(ours, theirs));
        }
        if index > 0 && is_built {
            notes.accommodations.push(format!("built with {standard}"));
        }
        attempt.files.into_iter().filter(|_| is_built).for_each(|file| put(&mut files, file));
    }
    let files = if is_built { files } else { Vec::new() };
    Ok(Product { is_built, notes, entry, class, was_cut_short, files })
}

/// The files as the compiler will find them.
#[derive(Default)]
struct Layout {
    files: Vec<File>,
    sources: Vec<String>,
    entry: String,
    class: String,
    notes: Notes,
    /// Our name for a file and the student's, so that messages can give the student's.
    renamed: Vec<(String, String)>,
}

impl Layout {
    fn add(&mut self, source: &SourceFile) {
        let mut text = source.text.clone();
        if source.grammar == Some(Grammar::Python) {
            // The text is UTF-8 now, whatever it says of itself.
            let declaration = pattern!(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+");
            text = declaration.replace(&text, "${1}utf-8").into_owned();
        }
        let is_java = source.grammar == Some(Grammar::Java);
        let path =
            java::proper_path(source).filter(|_| is_java).unwrap_or_else(|| source.path.clone());
        if path != source.path {
            let (theirs, name) = (&source.path, file_name(&path));
            self.notes.accommodations.push(format!("{theirs} built as {name}"));
            self.files.retain(|file| file.path != *theirs);
            self.sources.retain(|known| known != theirs);
            self.renamed.push((path.clone(), theirs.clone()));
        }
        put(&mut self.files, File::new(&path, text));
        self.sources.push(path);
    }

    fn start_at(&mut self, source: &SourceFile, path: String) {
        self.entry = path;
        if source.grammar == Some(Grammar::Java) {
            self.class = java::main_class(source);
        }
    }

    /// Puts the harness beside the file that has its function, and starts there.
    fn join(&mut self, harness: &Harness, program: &Program, language: &Language) {
        // A caller names the function too, but comes before the file that it calls.
        let own = program.files.iter().rfind(|file| file.defines(&harness.function));
        let Some(own) = own else { return };
        let folder = folder_of(&own.path);
        let saved_as = harness.save_as.as_ref().map(|name| format!("{folder}{name}"));
        if let Some(path) = saved_as.filter(|path| *path != own.path) {
            let bytes =
                self.files.iter().find(|file| file.path == own.path).map(|file| file.bytes.clone());
            self.renamed.push((path.clone(), own.path.clone()));
            self.sources.retain(|source| *source != own.path && *source != path);
            self.sources.push(path.clone());
            put(&mut self.files, File::new(path, bytes.unwrap_or(own.text.clone().into())));
        }
        for (index, file) in harness.sources.iter().enumerate() {
            let file = File { path: format!("{folder}{}", file.path), ..file.clone() };
            if index == 0 {
                self.start_at(&SourceFile::new(&file, language), file.path.clone());
            }
            if extension(&file.path) == extension(&own.path) && !self.sources.contains(&file.path) {
                self.sources.push(file.path.clone());
            }
            put(&mut self.files, file);
        }
        self.notes.entry_function = Some(harness.function.clone());
        self.notes.has_harness = true;
    }

    /// Node takes a `.js` file for a module only if a package says so.
    fn declare_module_kind(&mut self, program: &Program) {
        let is_module = pattern!(r"(?m)^\s*(import\s+[\w{*\s]|import\s*[{*]|export\s)")
            .is_match(&program.entry().code);
        let package = format!("{}package.json", folder_of(&self.entry));
        let is_declared = self.files.iter().any(|file| {
            file_name(&file.path) == "package.json"
                && memchr::memmem::find(&file.bytes, b"\"type\"").is_some()
        });
        if is_module && !is_declared && extension(&self.entry) == Some("js") {
            put(&mut self.files, File::new(package, r#"{"type": "module"}"#));
            self.notes.accommodations.push("run as an ES module".into());
        }
    }
}
