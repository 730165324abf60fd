//! Fills a case's scratch folder, so that a program finds its files as it did where it was written.

mod plan;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use plan::folders_above;

use self::plan::{MOST_BYTES_COPIED, MOST_FILES_COPIED, Plan, steps_to};
use super::project::PLACEHOLDER;
use crate::files::File;
use crate::paths::{file_name, file_stem, folder_of};
use crate::runner::FolderTree;
use crate::text::pattern;

/// The work as it was handed in.
pub struct Origin<'a> {
    /// With the provided ones among them.
    pub files: &'a [File],
    pub provided: &'a [String],
    /// Folders that may have none of those files, each with its last `/`.
    pub folders: &'a [&'a str],
    /// Its own build system ran in the working folder, and left there what it made.
    pub is_project: bool,
    pub is_code: &'a dyn Fn(&File) -> bool,
    /// All the program's text, if we can read it.
    pub source: Option<&'a str>,
    /// The working folder.
    pub start: &'a str,
    pub entry_folder: &'a str,
}

/// One way to run a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Way {
    /// The student's files are there, and not only the case's and the provided ones.
    pub(super) is_at_home: bool,
    /// Large files are copies too, so that they can be written to.
    pub(super) copies_all: bool,
    pub(super) runs_trial: bool,
    /// It is tried for what it may pass. Its failure says nothing.
    pub is_stopgap: bool,
}

pub struct CaseFiles<'a> {
    pub given: Vec<File>,
    pub expected: Vec<&'a str>,
    /// The names that any case supplies or expects. A student's files of these names are left out.
    pub reserved: &'a BTreeSet<&'a str>,
}

/// Where one run takes place.
#[derive(Default)]
pub struct Place {
    pub files: Vec<File>,
    pub tree: Option<FolderTree>,
    /// The value of `{folder}`, if the program was copied too.
    pub program_folder: Option<String>,
    pub variable: Option<(String, String)>,
    /// Each path at which an expected file may be written, the best first, and the file's name.
    pub(super) expected: Vec<(String, String)>,
}

impl Place {
    /// Lays a file of ours in the working folder, and brings another back from there.
    pub fn exchange(&mut self, file: File, reply: &str) {
        let start = self.tree.as_ref().map_or("", |tree| &tree.start);
        self.expected.push((format!("{start}{reply}"), reply.to_owned()));
        self.files.push(File { path: format!("{start}{}", file.path), ..file });
    }

    pub fn expects_files(&self) -> bool {
        !self.expected.is_empty()
    }

    pub fn is_expected(&self, path: &str) -> bool {
        self.expected.iter().any(|(own, _)| own == path)
    }

    /// The expected files among these, under the case's names for them.
    pub fn written(&self, collected: &[File]) -> Vec<File> {
        let mut found = Vec::from_iter(self.expected.iter().filter_map(|(path, name)| {
            let file = collected.iter().find(|file| file.path == *path)?;
            Some((self.files.contains(file), File { path: name.clone(), ..file.clone() }))
        }));
        found.sort_by_key(|(is_untouched, _)| *is_untouched);
        found.into_iter().map(|(_, file)| file).collect()
    }
}

#[derive(Default)]
pub struct Home {
    code: Vec<File>,
    own_data: Vec<File>,
    provided: Vec<File>,
    /// The empty folders that the program may use.
    folders: Vec<String>,
    start: String,
    /// The folders of the entry's source and of what is run.
    beside: Vec<String>,
    habits: Habits,
}

/// What the source suggests. It decides only which ways are worth a run.
#[derive(Default)]
struct Habits {
    may_look_beside_itself: bool,
    looks_beside_itself: bool,
    lists_folders: bool,
    names_own_data: bool,
    may_write: bool,
}

impl Home {
    pub fn new(origin: &Origin, built: &[File], command: &[String]) -> Self {
        let says = |signs: &regex::Regex| origin.source.is_none_or(|source| signs.is_match(source));
        let names = |word: &str| origin.source.is_some_and(|source| source.contains(word));
        let is_data = |file: &&File| {
            let is_wanted = || {
                origin.provided.contains(&file.path)
                    || !is_paperwork(&file.path)
                    || names(file_name(&file.path))
            };
            !(origin.is_code)(file) && !is_compiled(file) && is_wanted()
        };
        // A build may have changed a file.
        let by_path = BTreeMap::from_iter(built.iter().map(|file| (&file.path, file)));
        let data = origin.files.iter().filter(is_data);
        let (provided, mut own_data): (Vec<File>, Vec<File>) = data
            .map(|file| (*by_path.get(&file.path).unwrap_or(&file)).clone())
            .partition(|file| origin.provided.contains(&file.path));
        let data = BTreeSet::from_iter(provided.iter().chain(&own_data).map(|file| &file.path));
        let rest = built.iter().filter(|file| !data.contains(&file.path)).cloned();
        let (placeholders, code): (Vec<File>, Vec<File>) =
            rest.partition(|file| file_name(&file.path) == PLACEHOLDER);

        let run = command.iter().find_map(|word| word.strip_prefix("{folder}/"));
        let run = run.map(|path| path.trim_start_matches("./").to_owned());
        let opened = origin.source.map(opened_names).unwrap_or_default();
        let is_opened = |file: &&File| {
            let is_entry =
                folder_of(&file.path) == origin.entry_folder && opened.contains("__FILE__");
            (is_entry || opened.contains(file_name(&file.path)))
                && !origin.provided.contains(&file.path)
        };
        // Source is data too, to a program that opens it.
        let sources = origin.files.iter().filter(|file| (origin.is_code)(file));
        own_data.extend(sources.filter(is_opened).cloned());
        let given = BTreeSet::from_iter(origin.files.iter().map(|file| &file.path));
        let is_product = |file: &&File| match given.contains(&file.path) {
            _ if run.as_ref() == Some(&file.path) => is_opened(file),
            true => is_compiled(file),
            false => !(origin.is_code)(file) || is_opened(file),
        };
        own_data.extend(code.iter().filter(|_| origin.is_project).filter(is_product).cloned());

        let is_used = |folder: &&str| {
            let is_named = |name: &str| origin.source.is_none() || names(name);
            folder.split_terminator('/').any(is_named)
        };
        let empty = placeholders.iter().map(|file| folder_of(&file.path));
        let folders = BTreeSet::from_iter(origin.folders.iter().copied().chain(empty));
        let folders = Vec::from_iter(folders.into_iter().filter(is_used).map(String::from));

        let mut beside = vec![origin.entry_folder.to_owned()];
        beside.extend(
            run.iter().filter(|it| by_path.contains_key(it)).map(|it| folder_of(it).into()),
        );
        beside.retain(|folder| folder != origin.start);
        beside.dedup();

        let looks_beside_itself = run.is_none()
            || origin.source.is_some()
                && says(pattern!(
                    r"__file__|__dirname|__filename|import\.meta|current_exe|/self/exe"
                ));
        let is_named = |file: &File| {
            let path = file.path.strip_prefix(origin.start).unwrap_or(&file.path);
            origin.source.is_none()
                || names(file_name(path))
                || path.split('/').any(|part| {
                    names(&format!("{}.", file_stem(part))) || names(&format!("{part}/"))
                })
        };
        let habits = Habits {
            looks_beside_itself,
            may_look_beside_itself: looks_beside_itself
                || says(pattern!(concat!(
                    r"\b(argv|av)\s*\[\s*0|\*\s*argv\s*[,)]|process\.argv|env::args|sys\.path\b",
                    r#"|\binspect\b|importlib|pkgutil|require\.|\.json['"]|getCodeSource"#
                ))),
            lists_folders: says(pattern!(concat!(
                r"\b(listdir|scandir|[ri]?glob(Sync)?|walk(FileTree)?|iterdir|opendir\w*|readdir\w*|read_dir",
                r"|n?ftw|fts_open|listFiles|newDirectoryStream)\s*\(|\.list\s*\(|directory_iterator",
                r"|\b(system|popen|exec[lv]p?e?)\s*\(|subprocess|child_process|ProcessBuilder|getdents"
            ))),
            names_own_data: !folders.is_empty() || own_data.iter().take(1000).any(is_named),
            may_write: says(pattern!(
                r#"['"]([wa]|r\+|rb\+)[b+t]*['"]|fstream|(?i:write|append|sqlite|shelve|save|to_csv)|RandomAccess|O_RDWR|O_WRONLY"#
            )),
        };
        Self { code, own_data, provided, folders, start: origin.start.into(), beside, habits }
    }

    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.code.iter().chain(&self.own_data).chain(&self.provided)
    }

    pub fn ways(&self, case_has_files: bool) -> Vec<Way> {
        let (habits, bare) = (&self.habits, Way::default());
        let home = Way { is_at_home: true, ..bare };
        let has_own_files =
            !self.own_data.is_empty() || !self.folders.is_empty() || self.moves_in(case_has_files);
        let usual = if has_own_files { home } else { bare };
        // A listing would show the student's files, and one that was left by a run at home may spoil
        // this one. Such a program may pass only where they are absent.
        let mut ways = match has_own_files {
            true if habits.names_own_data && !habits.lists_folders => vec![home, bare],
            true if habits.lists_folders => vec![Way { is_stopgap: true, ..bare }, home],
            _ => vec![usual],
        };
        let data = || self.own_data.iter().chain(&self.provided);
        let is_large = data().count() > MOST_FILES_COPIED
            || data().map(|file| file.bytes.len()).sum::<usize>() > MOST_BYTES_COPIED;
        if is_large && habits.may_write && (habits.names_own_data || !self.provided.is_empty()) {
            ways.push(Way { copies_all: true, ..usual });
        }
        ways
    }

    fn moves_in(&self, case_has_files: bool) -> bool {
        let has_files = case_has_files
            || !self.folders.is_empty()
            || !self.own_data.is_empty()
            || !self.provided.is_empty();
        let Habits { looks_beside_itself, may_look_beside_itself, .. } = self.habits;
        !self.code.is_empty() && (looks_beside_itself || (may_look_beside_itself && has_files))
    }

    /// `staged` is the folder that holds all of [`Self::files`].
    pub fn place(&self, way: Way, case: CaseFiles, staged: &Path) -> Place {
        let CaseFiles { given, expected, reserved } = case;
        let expected_in = |folder: &str| {
            Vec::from_iter(
                expected.iter().map(|&name| (format!("{folder}{}", plain(name)), name.to_owned())),
            )
        };
        if !way.is_at_home && self.provided.is_empty() {
            return Place { files: given, expected: expected_in(""), ..Place::default() };
        }
        let start = self.start.as_str();
        let beside = self.beside.iter().map(String::as_str).filter(|_| way.is_at_home);
        let near = Vec::from_iter([start].into_iter().chain(beside));
        // A relative path may be meant from any of these.
        let bases = Vec::from_iter(near.iter().copied().chain(folders_above(start).rev()));
        let at_bases = |names: &mut dyn Iterator<Item = &str>| -> BTreeSet<String> {
            names
                .flat_map(|name| bases.iter().map(move |base| format!("{base}{}", plain(name))))
                .collect()
        };
        let reserved = at_bases(&mut reserved.iter().copied());
        let supplied = at_bases(&mut given.iter().map(|file| file.path.as_str()));
        let own_data = self.own_data.iter().filter(|_| way.is_at_home);
        let (withheld, own_data): (Vec<&File>, Vec<&File>) =
            own_data.partition(|file| reserved.contains(&file.path));
        let (replaced, provided): (Vec<&File>, Vec<&File>) =
            self.provided.iter().partition(|file| supplied.contains(&file.path));

        let mut plan = Plan::default();
        let expected = Vec::from_iter(near.iter().flat_map(|folder| expected_in(folder)));
        near.iter().for_each(|folder| plan.add_folders(folder));
        // The folder of a file that is left out stays, as the program may write there.
        withheld.iter().for_each(|file| plan.add_folders(&file.path));
        for file in &given {
            plan.copy(File { path: format!("{start}{}", plain(&file.path)), ..file.clone() });
        }
        for file in &given {
            let name = plain(&file.path);
            for base in &bases[1..] {
                let path = format!("{base}{name}");
                if near.contains(base) && expected.iter().any(|(own, _)| *own == path) {
                    plan.copy(File { path, ..file.clone() });
                } else if near.contains(base)
                    || withheld.iter().chain(&replaced).any(|it| it.path == path)
                {
                    plan.link_inside(&path, &format!("{start}{name}"));
                }
            }
        }
        let is_in_the_way =
            |file: &File| reserved.contains(&file.path) || !plan.is_free(&file.path);
        let moves_in = way.is_at_home
            && self.moves_in(!given.is_empty() || !expected.is_empty())
            && !self.code.iter().any(is_in_the_way);
        let data = [provided, own_data].concat();
        // What is written under a link could not be collected.
        let pinned = Vec::from_iter(expected.iter().map(|(path, _)| path.as_str()));
        plan.lay(&data, way.copies_all, &pinned, staged);
        if moves_in {
            plan.lay(&Vec::from_iter(&self.code), way.copies_all, &pinned, staged);
        }
        // What lies above the working folder, or beside the entry, is seen in it too.
        for base in &bases[1..] {
            for name in data.iter().filter_map(|file| file.path.strip_prefix(base)) {
                plan.alias(start, base, name, &pinned);
            }
        }
        for folder in self.folders.iter().filter(|_| way.is_at_home) {
            let seen = bases.iter().filter_map(|base| folder.strip_prefix(base));
            for path in seen.map(|name| format!("{start}{name}")).chain([folder.clone()]) {
                let name = path.trim_end_matches('/');
                if plan.is_free(name) && !steps_to(name).any(|step| reserved.contains(step)) {
                    plan.add_folders(&path);
                }
            }
        }
        let up = "../".repeat(start.matches('/').count());
        let up = if up.is_empty() { "." } else { up.trim_end_matches('/') };
        let folders = plan.folders.into_iter().collect();
        let links = plan.links.into_iter().collect();
        Place {
            files: plan.files.into_values().collect(),
            tree: Some(FolderTree { start: start.into(), folders, links }),
            program_folder: moves_in.then(|| up.to_owned()),
            variable: None,
            expected,
        }
    }
}

fn plain(name: &str) -> &str {
    name.trim_start_matches("./")
}

/// The names of files that the source has in quotes, other than to include or import them.
fn opened_names(source: &str) -> BTreeSet<&str> {
    let quoted = pattern!(concat!(
        r#"(?:#\s*include|\bfrom|\bimport|\brequire\s*\()\s*["'][^"'\n]*["']"#,
        r#"|["'](?:[\w./-]*/)?([\w.+-]+)["']|\(\s*(__FILE__)\s*[,)]"#
    ));
    let found = quoted.captures_iter(source);
    found.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str())).collect()
}

fn is_compiled(file: &File) -> bool {
    file.is_elf() || pattern!(r"(?i)\.(jar|class|exe|dll|dylib|a)$").is_match(&file.path)
}

/// What comes with most work, and is no program's data unless the program names it.
fn is_paperwork(path: &str) -> bool {
    let kinds = pattern!(concat!(
        r"(?i)^(readme.*|licen[cs]e.*|(gnu)?makefile|cmakelists\.txt|cargo\.(toml|lock)|pom\.xml",
        r"|package(-lock)?\.json|requirements\.txt|pyproject\.toml)$",
        r"|\.(pdf|docx?|sln|vcxproj(\.\w+)?|iml|gradle|pbxproj)$"
    ));
    kinds.is_match(file_name(path))
}
