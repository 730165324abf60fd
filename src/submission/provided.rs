//! Tells whether the instructor's code has the `main`, and which of a student's files it needs.

use super::programs::{LARGEST_SOURCE, Program, is_auxiliary};
use super::testing::{asserts, has_framework, reads_input};
use super::{SourceFile, Submission};
use crate::files::File;
use crate::paths::{extension, file_name, file_stem};
use crate::suite::{Assignment, Reference, accepts};
use crate::syntax::{Grammar, is_in};
use crate::text::{self, pattern};

/// A provided file of one of these names is meant to be run, whatever else can start.
pub const USUAL_STARTS: &str = "main __main__ driver harness run";

/// What programs for a course take from Python's own library, and from what hosts often have.
const PYTHON_MODULES: &str = "__future__ abc argparse array ast asyncio atexit base64 bisect \
    builtins calendar cmath codecs collections concurrent configparser contextlib copy csv ctypes \
    curses dataclasses datetime decimal difflib doctest enum errno filecmp fileinput fnmatch \
    fractions functools gc getopt getpass glob gzip hashlib heapq html http importlib inspect io \
    itertools json locale logging math multiprocessing numbers operator os pathlib pickle platform \
    pprint queue random re readline resource runpy secrets select shlex shutil signal socket sqlite3 \
    statistics string struct subprocess sys tempfile textwrap threading time timeit tkinter \
    traceback turtle types typing unicodedata unittest urllib uuid warnings xml zipfile \
    matplotlib networkx numpy pandas PIL pygame requests scipy sklearn sympy torch yaml";
/// And from `java.lang`, `java.util` and `java.io`.
/// Whether a Python module is a standard one, or a well-known package.
pub fn is_library(module: &str) -> bool {
    is_in(module, PYTHON_MODULES) || is_in(module, "pytest mock hypothesis gradescope_utils")
}

const JAVA_TYPES: &str = "ArrayDeque ArrayList Arrays Boolean Byte Character Class Collections \
    Comparator Date Double File Float HashMap HashSet IO Integer LinkedHashMap LinkedList List Locale \
    Long Map Math Object Objects Optional PriorityQueue ProcessBuilder Random Runtime Scanner Set \
    Short Stack String StringBuffer StringBuilder StringTokenizer System Thread TreeMap TreeSet";

/// A provided program that runs the student's code, and is no tool or test.
pub struct ProvidedMain {
    /// Where it starts, and then the provided sources that it uses.
    sources: Vec<SourceFile>,
}

impl ProvidedMain {
    pub fn of(assignment: &Assignment) -> Option<Self> {
        // A project's own command says where it starts.
        let provided = assignment.provided.iter().filter(|_| assignment.project.is_none());
        let provided = read(provided, assignment);
        let mut starts = provided.iter().filter(|start| {
            let language = assignment.languages.of(&start.path).map_or("", |it| it.0);
            let is_allowed = |it| accepts(&assignment.accepted_languages, it);
            let is_library = provided.iter().any(|it| it.path != start.path && it.uses(start));
            (is_allowed(language) || (language == "c" && is_allowed("cpp")))
                && can_start(start)
                && !is_library
                && !is_tool(start)
        });
        starts.find_map(|start| {
            let mut sources = vec![start.clone()];
            let is_next = |sources: &[SourceFile], other: &SourceFile| {
                sources.iter().all(|it| it.path != other.path)
                    && sources.iter().any(|it| it.uses(other))
            };
            while let Some(next) = provided.iter().find(|other| is_next(&sources, other)) {
                sources.push(next.clone());
            }
            Some(Self { sources }).filter(|main| main.runs_the_work(assignment))
        })
    }

    pub fn path(&self) -> &str {
        &self.sources[0].path
    }

    /// Then it is a library to this program, and its `main` is only a test of itself.
    pub fn is_used_by(&self, program: &Program) -> bool {
        let start = &self.sources[0];
        program.files.iter().any(|file| file.grammar == start.grammar && file.uses(start))
    }

    /// In C and C++ it takes the place of the student's, so the linker says what is lacking.
    pub fn is_linked_with(&self, program: &Program) -> bool {
        is_c_family(&self.sources[0]) && is_c_family(program.entry())
    }

    pub fn needs(&self, file: &SourceFile) -> bool {
        let is_called = |user: &SourceFile| {
            file.functions().any(|it| it.name != "main" && user.words.contains(&it.name))
        };
        self.sources.iter().any(|user| match is_c_family(user) && is_c_family(file) {
            true => user.uses(file) || is_called(user),
            false => user.grammar == file.grammar && user.uses(file),
        })
    }

    pub fn is_served_by(&self, program: &Program) -> bool {
        program.files.iter().any(|file| self.needs(file))
    }

    /// The reference shows it best. Without one, it must need something that nobody else gives.
    fn runs_the_work(&self, assignment: &Assignment) -> bool {
        let start = &self.sources[0];
        if is_c_family(start) {
            return true;
        }
        let is_named = is_in(&file_stem(&start.path).to_lowercase(), USUAL_STARTS);
        if let Some(Reference::Path(path)) = &assignment.reference {
            let files = Submission::read(path, &[]).unwrap_or_default().files;
            let mut own = read(&files, assignment);
            own.retain(|it| self.sources.iter().all(|ours| ours.text != it.text));
            if own.iter().any(|it| it.grammar == start.grammar) {
                return own.iter().any(|it| self.needs(it) && (is_named || !it.does_something()));
            }
        }
        let lacks = |source| !lacked_by(source, assignment).is_empty();
        (is_named || reads_input(&start.code)) && self.sources.iter().any(lacks)
    }
}

/// Those that a grammar reads.
pub fn read<'a>(
    files: impl IntoIterator<Item = &'a File>,
    assignment: &Assignment,
) -> Vec<SourceFile> {
    let files = files.into_iter().filter(|file| file.bytes.len() <= LARGEST_SOURCE);
    let sources = files.filter_map(|file| SourceFile::for_assignment(file, assignment));
    sources.filter(|source| source.grammar.is_some()).collect()
}

/// The names of the files that an instructor's source needs, and that only a student can give.
pub fn lacked_by(source: &SourceFile, assignment: &Assignment) -> Vec<String> {
    let all = |pattern: &regex::Regex, text: &str| -> Vec<String> {
        let found = pattern.captures_iter(text);
        found.filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str().into())).collect()
    };
    let with = |ending: &str, stems: Vec<String>| -> Vec<String> {
        stems.iter().map(|stem| format!("{stem}.{ending}")).collect()
    };
    let mut names = match source.grammar {
        Some(Grammar::C | Grammar::Cpp) => {
            all(pattern!(r#"(?m)^\s*#\s*include\s*"(?:[^"\n]*/)?([^"\n]+)""#), &source.text)
        }
        Some(Grammar::Rust) => with("rs", all(pattern!(r"\bmod\s+(\w+)\s*;"), &source.code)),
        Some(Grammar::JavaScript) => {
            let imports =
                pattern!(r#"\b(?:require|from|import)\s*\(?\s*['"`]\.[^'"`\n]*/([^'"`\n]+)"#);
            let whole = |it: String| if extension(&it).is_some() { it } else { it + ".js" };
            all(imports, &source.text).into_iter().map(whole).collect()
        }
        Some(Grammar::Python) => {
            let imports = pattern!(r"\bfrom\s+(\.*\w[\w.]*)\s+import\b|\bimport[ \t]+([\w., \t]+)");
            let lists = all(imports, &source.code);
            let modules = lists.iter().flat_map(|list| list.split(','));
            let modules = modules.filter_map(|it| it.split_whitespace().next());
            let packages = assignment.requirements.iter().map(|file| text::decode(&file.bytes));
            let packages = String::from_iter(packages).to_lowercase();
            let is_installed = |module: &&str| {
                let top = module.split('.').next().unwrap_or_default();
                is_library(top) || crate::syntax::words(&packages).any(|it| it == top)
            };
            let own = modules.filter(|it| !is_installed(it)).filter_map(|it| it.rsplit('.').next());
            with("py", own.map(String::from).collect())
        }
        Some(Grammar::Java) => {
            let imports = all(pattern!(r"\bimport\s+(?:static\s+)?([\w.*]+)"), &source.code);
            let is_usual = |it: &str| is_in(it, "java.util.* java.io.*");
            let has_jar = assignment.provided.iter().any(|it| extension(&it.path) == Some("jar"));
            let has_unknown =
                has_jar || imports.iter().any(|it| it.ends_with('*') && !is_usual(it));
            let uses = pattern!(r"\bnew\s+([A-Z]\w*)\s*[(<]|[^\w.]([A-Z][a-z]\w*)\.\w+\s*\(");
            let mut types = all(uses, &source.code);
            types.retain(|name| {
                let is_imported = |it: &String| it.starts_with("java") && it.ends_with(name);
                !has_unknown
                    && !is_in(name, JAVA_TYPES)
                    && !pattern!("(Exception|Error|Reader|Writer|Stream)$").is_match(name)
                    && !imports.iter().any(is_imported)
                    && source.types().all(|own| own != name)
            });
            with("java", types)
        }
        None => Vec::new(),
    };
    names.retain(|name| {
        let has_it = |path: &str| {
            file_name(path) == name || path.split('/').rev().skip(1).any(|it| it == file_stem(name))
        };
        let of_harness = assignment.harnesses.values().flat_map(|harness| harness.files());
        !assignment.provided.iter().chain(of_harness).any(|file| has_it(&file.path))
    });
    names
}

fn is_c_family(file: &SourceFile) -> bool {
    file.grammar.is_some_and(Grammar::is_c_family)
}

fn can_start(file: &SourceFile) -> bool {
    // A library's own test is compiled only when it is asked for.
    let is_conditional = file.main().is_some_and(|main| {
        let before = file.code.get(..main.span.start).unwrap_or_default();
        let count = |directive: &regex::Regex| directive.find_iter(before).count();
        count(pattern!(r"#\s*if")) > count(pattern!(r"#\s*endif"))
    });
    file.does_something() && !is_conditional
}

fn is_tool(file: &SourceFile) -> bool {
    let is_named = is_in(&file_stem(&file.path).to_lowercase(), USUAL_STARTS);
    let tools = pattern!(r"(?i)check|grade|judge|verif|valid|visual|plot|tool");
    has_framework(file)
        || is_auxiliary(&file.path)
        || tools.is_match(&file.path)
        || (asserts(file) && !is_named)
}
