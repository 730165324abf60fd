//! Finds the files that hold what an assignment's calls name, whether or not they make a program.

use std::collections::BTreeSet;

use super::SourceFile;
use super::pool::Pool;
use super::programs::is_auxiliary;
use super::testing::has_framework;
use crate::call::{Calls, is_same_name};
use crate::paths::{file_name, file_stem, is_header};
use crate::syntax::Grammar;
use crate::text::pattern;

impl SourceFile {
    /// Its functions, methods and types, by the look of them, so that a syntax error hides none.
    pub fn defined_names(&self) -> BTreeSet<&str> {
        let definition = match self.grammar {
            Some(Grammar::Python) => {
                pattern!(r"(?m)\b(?:def|class)\s+(\w+)|^(\w+)\s*(?::[^=\n]*)?=[^=]")
            }
            Some(Grammar::Rust) => pattern!(r"\b(?:fn|struct|enum|trait|type)\s+(\w+)"),
            Some(Grammar::JavaScript) => pattern!(concat!(
                r"\b(?:function\b\s*\*?|class\s)\s*(\w+)|\b(\w+)\s*[=:]\s*(?:async\b\s*)?(?:function\b|class\b|\([^;]*?\)\s*=>|\w+\s*=>)",
                r"|\b(\w+)\s*\([^;()]*\)\s*\{|(?m)^(?:export\s+)?(?:const|let|var)\s+(\w+)\s*=\s*[a-qs-zA-Z]\w*\("
            )),
            _ => pattern!(concat!(
                r"\b(?:class|struct|enum|record|interface)\s+(\w+)[^;(){}=*]*[({]|\}\s*(\w+)\s*;",
                r"|\b(\w+)\s*\((?:[^;(){}]|\([^;(){}]*\)|=\s*\{\})*\)[^;(){}=]*\{"
            )),
        };
        let found = definition.captures_iter(&self.code);
        found.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str())).collect()
    }

    /// Those of them that the calls name, and its own name if a test does. A student's own tests have none.
    pub fn called_names(&self, calls: &Calls) -> BTreeSet<&str> {
        if is_auxiliary(&self.path) && has_framework(self) {
            return BTreeSet::new();
        }
        let module =
            Some(file_name(&self.path)).filter(|_| calls.names_file(file_stem(&self.path)));
        self.defined_names().into_iter().filter(|name| calls.names(name)).chain(module).collect()
    }
}

impl Pool<'_> {
    /// Each way to put together what the calls need. Files that define the same are rivals, in different groups.
    pub(super) fn groups_for(&self, calls: &Calls, is_all_headers: bool) -> Vec<Vec<usize>> {
        let names = Vec::from_iter(self.own().map(|index| self.sources[index].called_names(calls)));
        let mut homes = Vec::from_iter(self.own().filter(|&index| !names[index].is_empty()));
        homes.sort_by_key(|&index| {
            (is_auxiliary(&self.sources[index].path), usize::MAX - names[index].len())
        });
        let parts =
            Vec::from_iter(homes.iter().filter_map(|&home| self.part_with(home, is_all_headers)));
        let defined =
            |files: &[usize]| BTreeSet::from_iter(files.iter().flat_map(|&it| &names[it]).copied());
        // Two classes may each have a `size`.
        let is_single = |name: &&str| {
            name.starts_with(char::is_uppercase)
                || calls.functions().any(|it| is_same_name(it, name))
        };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for first in &parts {
            let mut group = first.clone();
            for part in &parts {
                let new =
                    Vec::from_iter(part.iter().copied().filter(|index| !group.contains(index)));
                let (known, offered) = (defined(&group), defined(&new));
                let is_known = |name: &&str| known.iter().any(|it| is_same_name(it, name));
                let is_rival = offered.iter().any(|name| is_known(name) && is_single(name));
                if !is_rival && !offered.iter().all(is_known) {
                    group.extend(new);
                }
            }
            if groups.iter().all(|other| !group.iter().all(|index| other.contains(index))) {
                groups.retain(|other| {
                    !other.iter().all(|index| group.contains(index))
                        || is_auxiliary(&self.sources[group[0]].path)
                });
                groups.push(group);
            }
        }
        groups
    }

    /// A file with all that it needs, after the file through which a compiler reaches it.
    fn part_with(&self, home: usize, is_all_headers: bool) -> Option<Vec<usize>> {
        let source = &self.sources[home];
        let is_root = |index: &usize| match self.language.grammar {
            Some(Grammar::Rust) => {
                let other = &self.sources[*index];
                other.declares_start() || file_stem(&other.path) == "lib"
            }
            _ => is_header(&source.path) && self.may_start[*index],
        };
        let mut roots = Vec::from_iter(self.own().filter(is_root));
        roots.sort_by_key(|&index| {
            let root = &self.sources[index];
            (index != home, is_auxiliary(&root.path), root.declares_start())
        });
        let through_root =
            roots.into_iter().map(|root| self.gather(root)).find(|it| it.contains(&home));
        let stands_alone = self.may_start[home] || (is_all_headers && self.takes_headers);
        through_root.or_else(|| stands_alone.then(|| self.gather(home)))
    }
}
