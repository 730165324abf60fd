//! Finds what a name stands for where it is used.

use std::collections::{HashMap, HashSet};

use crate::syntax::facts::*;
use crate::syntax::{Grammar, Outline, is_in, words};

/// The most meanings of one name that are weighed, which keeps linking linear.
pub const MAX_CANDIDATES: usize = 32;
/// The most types, its own included, in which a member is looked for.
const MAX_HIERARCHY: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Variable(VariableId),
    Function(FunctionId),
}

/// What the front of a path stands for, and the steps that remain after it.
pub type Meaning<'a> = (Vec<Symbol>, &'a [String]);

#[derive(Debug, Default)]
pub struct Names {
    /// By name and region, each with the offset from which it is visible.
    scoped: HashMap<String, HashMap<RegionId, Vec<(usize, Symbol)>>>,
    /// By type or module, then by name.
    members: HashMap<String, HashMap<String, Vec<Symbol>>>,
    /// What any module declares. Imports are not followed exactly: a name unknown in its file is looked for here.
    pub free: HashMap<String, Vec<Symbol>>,
    pub methods: HashMap<String, Vec<FunctionId>>,
    /// Each type with those it extends or is another name for.
    pub types: HashMap<String, Vec<String>>,
    pub modules: HashSet<String>,
    /// The path that each imported name is short for.
    pub aliases: HashMap<String, Vec<String>>,
    /// The fewest arguments that a C++ prototype allows, by name and number of parameters.
    pub defaults: HashMap<(String, usize), usize>,
}

impl Names {
    pub fn add_scoped(
        &mut self,
        region: RegionId,
        name: &str,
        visible_from: usize,
        symbol: Symbol,
    ) {
        let regions = self.scoped.entry(name.to_owned()).or_default();
        regions.entry(region).or_default().push((visible_from, symbol));
    }

    pub fn add_member(&mut self, owner: &str, name: &str, symbol: Symbol) {
        let members = self.members.entry(owner.to_owned()).or_default();
        members.entry(name.to_owned()).or_default().push(symbol);
    }

    pub fn is_declared_in(&self, region: RegionId, name: &str) -> bool {
        self.scoped.get(name).is_some_and(|regions| regions.contains_key(&region))
    }

    /// A type, then those it extends, nearest first.
    pub fn hierarchy<'a>(&'a self, owner: &'a str) -> Vec<&'a str> {
        let (mut hierarchy, mut next) = (vec![owner], 0);
        while let Some(&current) = hierarchy.get(next) {
            for base in self.types.get(current).into_iter().flatten().take(MAX_CANDIDATES) {
                if hierarchy.len() < MAX_HIERARCHY
                    && self.types.contains_key(base)
                    && !hierarchy.contains(&base.as_str())
                {
                    hierarchy.push(base);
                }
            }
            next += 1;
        }
        hierarchy
    }

    pub fn member(&self, owner: &str, name: &str) -> Vec<Symbol> {
        let found =
            self.hierarchy(owner).into_iter().find_map(|owner| self.members.get(owner)?.get(name));
        found.into_iter().flatten().take(MAX_CANDIDATES).copied().collect()
    }
}

impl Outline {
    /// The type whose member a region is in.
    pub(in crate::syntax) fn owner_at(&self, region: RegionId) -> Option<&str> {
        self.ancestors(region).find_map(|id| self.owner_opened_by(id))
    }

    fn owner_opened_by(&self, region: RegionId) -> Option<&str> {
        match &self.regions[region].kind {
            RegionKind::Type(name) => Some(name),
            RegionKind::Function => self.functions[self.regions[region].function].owner.as_deref(),
            _ => None,
        }
    }

    /// The innermost meanings of a bare name, latest first, of those that are `wanted`.
    pub(in crate::syntax) fn look_up(
        &self,
        name: &str,
        term: &Term,
        wanted: impl Fn(&Symbol) -> bool,
    ) -> Vec<Symbol> {
        if name == UNNAMED {
            return Vec::new();
        }
        let declarations = self.names.scoped.get(name);
        for region in self.ancestors(term.region) {
            let declared =
                declarations.and_then(|regions| regions.get(&region)).into_iter().flatten();
            let visible =
                declared.rev().take(MAX_CANDIDATES).filter(|(from, _)| *from <= term.span.start);
            let mut found: Vec<Symbol> =
                visible.map(|(_, symbol)| *symbol).filter(&wanted).collect();
            if let Some(owner) = self.owner_opened_by(region)
                && found.is_empty()
                && (self.grammar.has_overloads() || self.is_python_class_body(region, term))
            {
                found = self.names.member(owner, name).into_iter().filter(&wanted).collect();
            }
            if !found.is_empty() {
                return found;
            }
        }
        let imported = self.names.aliases.get(name);
        let original = imported.and_then(|path| path.last()).map_or(name, String::as_str);
        let mut free = self.free(original);
        if let Some([.., owner, _]) = imported.map(Vec::as_slice)
            && free.is_empty()
        {
            free = self.names.member(owner, original);
        }
        free.into_iter().filter(wanted).collect()
    }

    fn is_python_class_body(&self, region: RegionId, term: &Term) -> bool {
        self.grammar == Grammar::Python
            && region == term.region
            && matches!(self.regions[region].kind, RegionKind::Type(_))
    }

    pub(in crate::syntax) fn free(&self, name: &str) -> Vec<Symbol> {
        self.names.free.get(name).into_iter().flatten().take(MAX_CANDIDATES).copied().collect()
    }

    /// What the front of a term names: `x`, `self.x`, `Type.x` or `module.x`.
    pub(in crate::syntax) fn meaning<'a>(&self, term: &'a Term) -> Meaning<'a> {
        let Some((root, rest)) = term.path.split_first() else { return (Vec::new(), &[]) };
        let is_constructor = |id: FunctionId| self.functions[id].kind == FunctionKind::Constructor;
        let wanted =
            |symbol: &Symbol| !matches!(symbol, Symbol::Function(id) if is_constructor(*id));
        let direct = self.look_up(root, term, wanted);
        let holds_attributes =
            self.grammar.is_script() && matches!(direct.first(), Some(Symbol::Function(_)));
        if direct.is_empty() || holds_attributes {
            let qualified = self.qualified(term);
            if !qualified.0.is_empty() {
                return qualified;
            }
        }
        (direct, rest)
    }

    fn qualified<'a>(&self, term: &'a Term) -> Meaning<'a> {
        for (index, pair) in term.path.windows(2).enumerate() {
            let (qualifier, name) = (pair[0].as_str(), pair[1].as_str());
            let mut found = match qualifier {
                UNNAMED | ELEMENT | RESULT | "std" => break,
                SELF => self
                    .owner_at(term.region)
                    .map(|owner| self.names.member(owner, name))
                    .unwrap_or_default(),
                OUTERMOST => self.free(name),
                _ => {
                    let imported = self.names.aliases.get(qualifier).and_then(|path| path.last());
                    self.names.member(imported.map_or(qualifier, String::as_str), name)
                }
            };
            // An instance's attribute hides its class's of the same name, but only through `self`.
            let is_field = |symbol: &Symbol| match symbol {
                Symbol::Variable(id) => self.variables[*id].storage == Storage::Field,
                Symbol::Function(_) => false,
            };
            found.sort_by_key(|symbol| is_field(symbol) != (qualifier == SELF));
            if !found.is_empty() || qualifier == SELF {
                return (found, &term.path[index + 2..]);
            }
        }
        (Vec::new(), &term.path)
    }

    /// The variable that a term starts at, and the steps that it then takes.
    pub fn variable_of<'a>(&self, term: &'a Term) -> Option<(VariableId, &'a [String])> {
        let (symbols, rest) = self.meaning(term);
        symbols.iter().find_map(|symbol| match symbol {
            Symbol::Variable(id) => Some((*id, rest)),
            Symbol::Function(_) => None,
        })
    }

    /// The value that a term's variable is declared with.
    pub fn initial_value(&self, term: &Term) -> Option<&Term> {
        self.variables[self.variable_of(term)?.0].value.as_ref()
    }

    /// A term's path with an imported name spelt out.
    pub fn full_path<'a>(&'a self, term: &'a Term) -> Vec<&'a str> {
        match self.names.aliases.get(term.root()) {
            Some(path) => path.iter().chain(term.path.iter().skip(1)).map(String::as_str).collect(),
            None => term.path.iter().map(String::as_str).collect(),
        }
    }

    /// The submission's own type of that name, then those it extends or stands for. Empty for any other name.
    pub fn own_types<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        if self.names.types.contains_key(name) { self.names.hierarchy(name) } else { Vec::new() }
    }

    /// The words of a term's type, as far as declarations and constructors tell: `vector`, `Node`. Empty if unknown.
    pub fn type_of<'a>(&'a self, term: &'a Term) -> Vec<&'a str> {
        self.infer(term, 4)
    }

    /// `depth` is how many initialisers may still be followed.
    fn infer<'a>(&'a self, term: &'a Term, depth: usize) -> Vec<&'a str> {
        let of_symbol = |symbol: &Symbol| match *symbol {
            Symbol::Function(id) => {
                self.type_words(&self.functions[id].returns, self.functions[id].region)
            }
            Symbol::Variable(id) => {
                let variable = &self.variables[id];
                let declared = self.type_words(&variable.declared, variable.region);
                match &variable.value {
                    Some(value) if declared.is_empty() && depth > 0 => self.infer(value, depth - 1),
                    _ => declared,
                }
            }
        };
        let (symbols, mut rest) = self.meaning(term);
        let mut known = symbols.first().map(of_symbol).unwrap_or_default();
        if known.is_empty() && !matches!(symbols.first(), Some(Symbol::Variable(_))) {
            let named = term.path.iter().position(|step| self.names.types.contains_key(step));
            (known, rest) = match named {
                Some(index) => (vec![term.path[index].as_str()], &term.path[index + 1..]),
                None if term.root() == SELF => {
                    (self.owner_at(term.region).into_iter().collect(), &term.path[1..])
                }
                None => return Vec::new(),
            };
        }
        let keeps_type = "[] () new clone copy borrow borrow_mut as_ref as_mut unwrap";
        for step in rest.iter().filter(|step| !is_in(step, keeps_type)) {
            let member =
                known.iter().find_map(|owner| self.names.member(owner, step).first().copied());
            known = member.as_ref().map(of_symbol).unwrap_or_default();
        }
        known
    }

    /// All that the declaration of a term's variable or field says of its type: the type, its aliases, and the value.
    pub fn description(&self, term: &Term) -> String {
        let known = self.type_of(term);
        let aliased = known.iter().take(1).filter_map(|word| self.names.types.get(*word)).flatten();
        let mut parts: Vec<&str> =
            known.iter().copied().chain(aliased.take(MAX_CANDIDATES).map(String::as_str)).collect();
        if let Some((id, [])) = self.variable_of(term) {
            parts.extend(
                self.variables[id].value.iter().flat_map(|value| &value.path).map(String::as_str),
            );
        }
        parts.join(" ")
    }

    pub(in crate::syntax) fn type_words<'a>(
        &'a self,
        declared: &'a str,
        region: RegionId,
    ) -> Vec<&'a str> {
        words(declared)
            .filter(|word| !is_in(word, "auto var const struct class mut dyn impl std unsigned _"))
            .map(|word| if word == "Self" { self.owner_at(region).unwrap_or(word) } else { word })
            .collect()
    }
}
