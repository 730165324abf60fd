//! The student's crate: which files make it up, and what is added to them.

use crate::build::compiler::put;
use crate::build::plain::Layout;
use crate::files::File;
use crate::paths::{file_name, file_stem, folder_of};
use crate::submission::{Program, SourceFile};
use crate::syntax::rust_items::{self, Function, Items, Module, Step};
use crate::text::{self, pattern};

/// A module, by its file and its place among that file's.
#[derive(Clone, Copy, PartialEq)]
pub struct Place(usize, usize);

impl Place {
    pub const ROOT: Self = Self(0, 0);
}

struct Part {
    source: SourceFile,
    items: Items,
    /// From the crate's root to the file's own module.
    path: Vec<Step>,
    is_provided: bool,
    /// What goes in at each offset. No line break does, so that the lines keep their numbers.
    insertions: Vec<(usize, String)>,
}

pub struct Crate {
    parts: Vec<Part>,
    has_start: bool,
}

impl Crate {
    pub fn read(layout: &Layout, program: &Program, provided: &[String]) -> Self {
        let mut whole = Self { parts: Vec::new(), has_start: false };
        let own = &program.entry().path;
        whole.add_file(layout, provided, own, Vec::new(), true);
        // A provided `main.rs` needs every function to be there, so it is the root only if it must be.
        let leans = |code: String| pattern!(r"\b(crate|super)\s*::").is_match(&code);
        if layout.entry != *own && whole.live_code().any(leans) {
            whole.parts.clear();
            whole.add_file(layout, provided, &layout.entry, Vec::new(), true);
        }
        for (number, file) in program.files.iter().enumerate() {
            let name = format!("grader_call_file_{number}");
            let step = Step { name: name.clone(), is_public: true };
            if whole.add_file(layout, provided, &file.path, vec![step], true) {
                let up = "../".repeat(whole.source(Place::ROOT).path.matches('/').count());
                let path = format!("{up}{}", file.path);
                whole.add_item(Place::ROOT, &format!("#[path = {path:?}] mod {name};"));
            }
        }
        whole.declare_solution();
        whole
    }

    /// Adds it with the modules that it declares, unless it is there already.
    fn add_file(
        &mut self,
        layout: &Layout,
        provided: &[String],
        path: &str,
        steps: Vec<Step>,
        owns_folder: bool,
    ) -> bool {
        let is_new = self.parts.iter().all(|part| part.source.path != path);
        let Some(file) = layout.files.iter().find(|file| is_new && file.path == path) else {
            return false;
        };
        let source = SourceFile::new(file, layout.language);
        let items = rust_items::read(&source.text).unwrap_or_else(|| {
            let macro_words = source.words.iter().cloned().collect();
            let module = Module { end: source.text.len(), macro_words, ..Module::default() };
            Items { modules: vec![module], tests: Vec::new() }
        });
        let mut inside = folder_of(path).to_owned();
        if !owns_folder && file_name(path) != "mod.rs" {
            inside += &format!("{}/", file_stem(path));
        }
        let mut declared = Vec::new();
        for module in &items.modules {
            let between = String::from_iter(module.path.iter().map(|it| format!("{}/", it.name)));
            for (step, given) in &module.files {
                let steps = [&steps[..], &module.path, std::slice::from_ref(step)].concat();
                let name = step.name.trim_start_matches("r#");
                let paths = match given {
                    Some(given) if between.is_empty() => {
                        vec![format!("{}{given}", folder_of(path))]
                    }
                    Some(given) => vec![format!("{inside}{between}{given}")],
                    None => Vec::from(
                        [".rs", "/mod.rs"].map(|end| format!("{inside}{between}{name}{end}")),
                    ),
                };
                declared
                    .extend(paths.iter().map(|it| (normal(it), steps.clone(), given.is_some())));
            }
        }
        let is_provided = provided.contains(&source.path);
        self.parts.push(Part { source, items, path: steps, is_provided, insertions: Vec::new() });
        for (path, steps, owns_folder) in declared {
            self.add_file(layout, provided, &path, steps, owns_folder);
        }
        true
    }

    /// Some practice sites declare `Solution` out of sight, so a file from there has only the `impl`.
    fn declare_solution(&mut self) {
        let is_named = |code: String| {
            pattern!(r"\b(struct|enum|type|union)\s+Solution\b|\buse\b[^;]*\bSolution\b")
                .is_match(&code)
        };
        let is_in_impl = |function: &Function| function.owner.as_deref() == Some("Solution");
        let home = self.modules().find(|(_, module)| module.functions.iter().any(is_in_impl));
        if let Some((place @ Place(file, module), _)) = home
            && !self.live_code().any(is_named)
        {
            self.add_item(place, "pub struct Solution;");
            let module = &mut self.parts[file].items.modules[module];
            let name = String::from("Solution");
            module.names.push(name.clone());
            module.structs.push(rust_items::Struct {
                name,
                has_fields: false,
                derives_default: false,
            });
        }
    }

    pub fn modules(&self) -> impl Iterator<Item = (Place, &Module)> {
        self.parts.iter().enumerate().flat_map(|(file, part)| {
            let modules = part.items.modules.iter().enumerate();
            modules.map(move |(index, module)| (Place(file, index), module))
        })
    }

    pub fn source(&self, place: Place) -> &SourceFile {
        &self.parts[place.0].source
    }

    pub fn is_provided(&self, place: Place) -> bool {
        self.parts[place.0].is_provided
    }

    /// From the crate's root.
    pub fn path(&self, Place(file, module): Place) -> Vec<Step> {
        [&self.parts[file].path[..], &self.parts[file].items.modules[module].path].concat()
    }

    /// Each file without its comments, strings and tests.
    pub fn live_code(&self) -> impl Iterator<Item = String> {
        self.parts.iter().map(|Part { source, items, .. }| {
            let mut code = source.code.clone();
            for test in items.tests.iter().filter(|it| source.code.get((*it).clone()).is_some()) {
                code.replace_range(test.clone(), &" ".repeat(test.len()));
            }
            code
        })
    }

    pub fn add_item(&mut self, Place(file, module): Place, item: &str) {
        let part = &mut self.parts[file];
        // A file's last line may be a comment.
        let gap = if module == 0 { "\n" } else { " " };
        part.insertions.push((part.items.modules[module].end, format!("{gap}{item}")));
    }

    /// The student's `main` stays, so that it is checked as ever and what it uses is still used.
    pub fn start_with(&mut self, statement: &str) {
        let starts = Vec::from_iter(self.mains().map(|main| (main.start, statement.to_owned())));
        if starts.is_empty() {
            self.add_item(Place::ROOT, &format!("fn main() {{ {statement} }}"));
        }
        self.parts[0].insertions.extend(starts);
        self.has_start = true;
    }

    fn mains(&self) -> impl Iterator<Item = &Function> {
        let functions = self.parts[0].items.modules[0].functions.iter();
        functions.filter(|function| function.name == "main" && function.owner.is_none())
    }

    /// Puts the changed files in the layout, and returns what was added to them.
    pub fn write(mut self, layout: &mut Layout) -> Vec<String> {
        let root = &self.parts[0].source;
        // A `main` that the parser lost among syntax errors must not be given a twin.
        let is_lost = || pattern!(r"(?m)^(pub\s+)?fn\s+main\b").is_match(&root.code);
        let is_balanced = root.code.matches('{').count() == root.code.matches('}').count();
        if !self.has_start && self.mains().next().is_none() && !is_lost() && is_balanced {
            self.add_item(Place::ROOT, "fn main() {}");
        }
        layout.entry = self.parts[0].source.path.clone();
        let mut added = Vec::new();
        for Part { source, mut insertions, .. } in self.parts {
            let mut text = without_strictness(&source);
            insertions.sort_by_key(|(at, _)| *at);
            for (at, insertion) in insertions.into_iter().rev() {
                if text.is_char_boundary(at) {
                    text.insert_str(at, &insertion);
                    added.push(insertion);
                }
            }
            put(&mut layout.files, File::new(&source.path, text));
        }
        added
    }
}

/// Blanks the attributes that suit a library alone, or that would make an error of an unused function.
fn without_strictness(source: &SourceFile) -> String {
    let attributes = pattern!(
        r"#!\s*\[\s*(?:(?:deny|forbid)\s*\([^\]]*|no_std|no_main|crate_type\b[^\]]*|cfg_attr\b[^\]]*\bno_std[^\]]*)\s*\]"
    );
    let mut text = source.text.clone();
    for found in attributes.find_iter(&source.code) {
        if let Some(attribute) = source.text.get(found.range()) {
            text.replace_range(found.range(), &text::blank(attribute));
        }
    }
    text
}

/// Without its `.` and `..`.
fn normal(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| *part != ".") {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}
