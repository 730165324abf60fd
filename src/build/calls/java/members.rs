//! The types and methods that Java files declare, as far as code needs them to be found.

use crate::build::java::packages::package_of;
use crate::submission::SourceFile;
use crate::syntax::words;
use crate::text::pattern;

/// Bounds the work on a file that is nothing but nested classes.
const DEEPEST: usize = 20;

pub struct Member<'a> {
    pub name: &'a str,
    pub package: &'a str,
    /// The classes that it is in, the outermost first.
    pub owners: Vec<&'a str>,
    pub is_type: bool,
    pub is_static: bool,
    pub is_public: bool,
}

/// The student's come first. What is private is left out.
pub struct Members<'a>(Vec<Member<'a>>);

impl<'a> Members<'a> {
    pub fn read(own: &'a [SourceFile], provided: &'a [SourceFile]) -> Self {
        let mut all = Vec::from_iter(own.iter().flat_map(members));
        all.extend(provided.iter().flat_map(members).filter(|member| member.is_type));
        Self(all)
    }

    pub fn outer_types(&self, name: &str) -> impl Iterator<Item = &Member<'a>> {
        self.0.iter().filter(move |it| it.is_type && it.owners.is_empty() && it.name == name)
    }

    /// What a bare name means inside a class, unless there is an outer type of that name.
    pub fn inner(&self, name: &str, is_type: bool) -> Option<&Member<'a>> {
        let named = self.0.iter().filter(|it| it.name == name && it.is_type == is_type);
        let nearest = named.min_by_key(|it| (!it.is_static, it.owners.len()));
        nearest.filter(|it| it.is_static || !is_type).filter(|it| !it.owners.is_empty())
    }
}

fn members(file: &SourceFile) -> Vec<Member<'_>> {
    let tokens = pattern!(
        r"[{};]|\b(class|interface|enum|record)\s+(\w+)|\b(\w+)\s*\(|=|@[\w.]+\s*\([^()]*\)"
    );
    let package = package_of(file);
    let (mut found, mut open) = (Vec::new(), Vec::<Option<&str>>::new());
    // The declaration that is being read: where it began, its type, and whether its name is past.
    let (mut start, mut declared, mut is_named) = (0, None, false);
    for token in tokens.captures_iter(&file.code) {
        let whole = token.get_match();
        match whole.as_str() {
            "{" => open.push(declared),
            "}" => drop(open.pop()),
            _ => {}
        }
        if ["{", "}", ";"].contains(&whole.as_str()) {
            (start, declared, is_named) = (whole.end(), None, false);
            continue;
        } else if is_named || whole.as_str().starts_with('@') || open.len() > DEEPEST {
            continue;
        }
        is_named = true;
        declared = token.get(2).map(|name| name.as_str());
        let name = declared.or(token.get(3).map(|name| name.as_str()));
        let (Some(name), Some(owners)) = (name, open.iter().copied().collect::<Option<Vec<_>>>())
        else {
            continue;
        };
        let has = |modifier: &str| words(&file.code[start..whole.start()]).any(|it| it == modifier);
        let is_type = declared.is_some();
        let is_static = has("static") || (is_type && (&token[1] != "class" || owners.is_empty()));
        if !has("private") && (is_type || owners.last() != Some(&name)) {
            found.push(Member {
                name,
                package,
                owners,
                is_type,
                is_static,
                is_public: has("public"),
            });
        }
    }
    found
}
