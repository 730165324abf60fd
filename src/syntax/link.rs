//! Joins each call, and each function passed by name, to the functions that it may run.

use std::collections::HashMap;

use super::facts::*;
use super::names::{MAX_CANDIDATES, Symbol};
use super::{Grammar, Outline, is_in};

/// Methods that collections and strings have too, so that a call on an unknown receiver is most likely theirs.
const LIBRARY_METHODS: &str = "add append at back begin clear clone contains containsKey copy count empty end equals \
    erase fill find fmt forEach front get has hashCode index indexOf insert isEmpty is_empty items iter join keys \
    len length map next peek poll pop print println push push_back put remove replace reset reverse set shift \
    shuffle size sort swap toString to_string top update values write __init__";

type Targets = Vec<(FunctionId, Certainty)>;

pub fn edges(outline: &Outline) -> Vec<Vec<Edge>> {
    let mut linker = Linker { outline, special: HashMap::new() };
    for (id, function) in outline.functions.iter().enumerate() {
        if let (Some(owner), FunctionKind::Constructor | FunctionKind::Implicit) =
            (&function.owner, function.kind)
        {
            linker.special.entry(owner).or_default().push(id);
        }
    }
    let mut edges = vec![Vec::new(); outline.functions.len()];
    for (site, mention) in outline.uses.iter().enumerate() {
        let targets = match &mention.action {
            Action::Call(arguments) => linker.called(&mention.term, arguments),
            Action::Read => linker.passed(&mention.term),
            Action::Write { .. } => continue,
        };
        let leaving =
            targets.into_iter().map(|(callee, certainty)| Edge { site, callee, certainty });
        edges[outline.function_of(mention)].extend(leaving);
    }
    edges
}

struct Linker<'a> {
    outline: &'a Outline,
    /// Each type's constructors and implicitly called methods.
    special: HashMap<&'a str, Vec<FunctionId>>,
}

fn functions(symbols: &[Symbol]) -> Vec<FunctionId> {
    symbols
        .iter()
        .filter_map(|symbol| if let Symbol::Function(id) = symbol { Some(*id) } else { None })
        .collect()
}

fn all(functions: Vec<FunctionId>, certainty: Certainty) -> Targets {
    functions.into_iter().map(|id| (id, certainty)).collect()
}

impl Linker<'_> {
    /// A function that is named without being called is taken to be called by whoever receives it.
    fn passed(&self, term: &Term) -> Targets {
        let (symbols, rest) = self.outline.meaning(term);
        let mut named = functions(&symbols);
        if matches!(symbols.first(), Some(Symbol::Function(_))) && rest.is_empty() {
            // Java passes a method only as `owner::name`, and C++ cannot pass an overloaded one.
            if self.outline.grammar == Grammar::Java && term.path.len() == 1 {
                named.retain(|id| self.outline.functions[*id].kind == FunctionKind::Lambda);
            }
            let certainty = if named.len() == 1 { Certainty::Sure } else { Certainty::Possible };
            return all(named, certainty);
        }
        let mut targets = self.implied_by_type(term);
        if term.path.len() > 1 {
            targets.extend(all(self.methods_named(term.last()), Certainty::Remote));
        }
        targets
    }

    fn called(&self, callee: &Term, arguments: &[Term]) -> Targets {
        let outline = self.outline;
        let (symbols, rest) = if outline.grammar == Grammar::Java && callee.path.len() == 1 {
            let is_function = |symbol: &Symbol| matches!(symbol, Symbol::Function(_));
            (outline.look_up(callee.root(), callee, is_function), &[][..])
        } else {
            outline.meaning(callee)
        };
        let mut named = functions(&symbols);
        let is_lambda = named.iter().any(|id| outline.functions[*id].kind == FunctionKind::Lambda);
        let is_variable = matches!(symbols.first(), Some(Symbol::Variable(_))) && !is_lambda;
        let mut targets = match rest {
            [] if !named.is_empty() && (!is_variable || outline.grammar.has_overloads()) => {
                if outline.grammar == Grammar::Cpp
                    && named.iter().all(|id| outline.functions[*id].owner.is_none())
                {
                    // Overloads may be spread over files.
                    let elsewhere = functions(&outline.free(callee.last()));
                    let is_new = |id: &FunctionId| !symbols.contains(&Symbol::Function(*id));
                    named.extend(elsewhere.into_iter().filter(|id| !is_lambda && is_new(id)));
                }
                let mut targets = self.overloads(named, arguments);
                targets.extend(self.overriders(callee, &targets));
                targets
            }
            [.., last]
                if !named.is_empty()
                    && !rest.iter().any(|step| step == RESULT)
                    && (is_lambda || is_in(last, "call apply bind")) =>
            {
                all(named, Certainty::Sure)
            }
            _ if !is_variable && outline.names.types.contains_key(callee.last()) => {
                self.constructors(callee.last(), arguments)
            }
            [] | [_]
                if (is_variable && rest.is_empty())
                    || callee.path == [SELF, ELEMENT]
                    || callee.path == [SELF] =>
            {
                let operator =
                    if outline.grammar == Grammar::Cpp { "operator()" } else { "__call__" };
                self.method(&callee.clone().then(operator), arguments)
            }
            _ => self.method(callee, arguments),
        };
        targets.extend(self.implied_by_type(callee));
        targets
    }

    /// A call through `self` may land in a subclass.
    fn overriders(&self, callee: &Term, found: &Targets) -> Targets {
        let owner_of = |id: FunctionId| self.outline.functions[id].owner.as_deref();
        let Some(base) = found.first().and_then(|(id, _)| owner_of(*id)) else { return Vec::new() };
        let mut methods = self.methods_named(callee.last());
        methods.retain(|id| {
            owner_of(*id)
                .is_some_and(|owner| self.outline.names.hierarchy(owner)[1..].contains(&base))
        });
        let is_through_self = callee.path.len() == 1 || callee.root() == SELF;
        all(methods, if is_through_self { Certainty::Possible } else { Certainty::Remote })
    }

    fn methods_named(&self, name: &str) -> Vec<FunctionId> {
        let methods = self.outline.names.methods.get(name);
        methods.into_iter().flatten().take(MAX_CANDIDATES).copied().collect()
    }

    fn special(&self, owner: &str, kind: FunctionKind) -> Vec<FunctionId> {
        let hierarchy = self.outline.own_types(owner);
        let special = hierarchy.iter().filter_map(|owner| self.special.get(owner)).flatten();
        let special = special.take(MAX_CANDIDATES);
        special.copied().filter(|id| self.outline.functions[*id].kind == kind).collect()
    }

    fn constructors(&self, owner: &str, arguments: &[Term]) -> Targets {
        let constructors = self.special(owner, FunctionKind::Constructor).into_iter();
        let (own, inherited) = constructors
            .partition(|id| self.outline.functions[*id].owner.as_deref() == Some(owner));
        [self.overloads(own, arguments), all(inherited, Certainty::Remote)].concat()
    }

    /// Code that names a type may set off its operators and the like.
    fn implied_by_type(&self, term: &Term) -> Targets {
        let implicit = |step: &String| self.special(step, FunctionKind::Implicit);
        all(term.path.iter().take(3).flat_map(implicit).collect(), Certainty::Remote)
    }

    fn method(&self, callee: &Term, arguments: &[Term]) -> Targets {
        let outline = self.outline;
        let Some(receiver) = callee.receiver() else { return Vec::new() };
        let mut candidates = self.methods_named(callee.last());
        if outline.grammar == Grammar::JavaScript
            && outline.names.aliases.contains_key(receiver.last())
        {
            candidates.extend(functions(&outline.free(callee.last())));
        }
        // `Vec::new` and `JSON.parse` are the library's, whatever the submission calls its own methods.
        let name = receiver.root();
        let is_library_type = receiver.path.len() == 1
            && name.starts_with(char::is_uppercase)
            && !outline.names.types.contains_key(name)
            && !outline.names.aliases.contains_key(name)
            && outline.meaning(&receiver).0.is_empty();
        if candidates.is_empty() || receiver.root() == "std" || is_library_type {
            return Vec::new();
        }
        let owner_of =
            |id: &FunctionId| outline.functions[*id].owner.as_deref().unwrap_or_default();
        if receiver.root() == "super" {
            let own = outline.owner_at(callee.region);
            candidates.retain(|id| {
                own.is_some_and(|own| outline.names.hierarchy(own)[1..].contains(&owner_of(id)))
            });
            return self.overloads(candidates, arguments);
        }
        let mut known = outline.type_of(&receiver);
        let is_common = is_in(callee.last(), LIBRARY_METHODS);
        if is_common && receiver.last() != ELEMENT {
            // In `vector<Node> v`, `v.size()` is the vector's.
            known.truncate(1);
        }
        let related = |one: &str, other: &str| outline.names.hierarchy(one).contains(&other);
        let mut typed = candidates.clone();
        typed.retain(|id| {
            known.iter().any(|word| related(word, owner_of(id)) || related(owner_of(id), word))
        });
        if !typed.is_empty() {
            return self.overloads(typed, arguments);
        }
        let is_foreign =
            known.iter().any(|word| word.len() > 1 && outline.names.types.contains_key(*word));
        if is_common || is_foreign {
            return all(candidates, Certainty::Remote);
        }
        if outline.grammar != Grammar::JavaScript
            || candidates.iter().any(|id| self.accepts(*id, arguments.len()))
        {
            candidates.retain(|id| self.accepts(*id, arguments.len()));
        }
        self.overloads(candidates, arguments)
    }

    fn accepts(&self, id: FunctionId, count: usize) -> bool {
        let Function { name, arity, .. } = &self.outline.functions[id];
        let by_prototype = self.outline.names.defaults.get(&(name.clone(), *arity.end()));
        arity.contains(&count)
            || by_prototype.is_some_and(|fewest| (fewest..=arity.end()).contains(&&count))
    }

    /// Those of several functions with one name that fit the arguments best.
    fn overloads(&self, mut candidates: Vec<FunctionId>, arguments: &[Term]) -> Targets {
        if self.outline.grammar.has_overloads() {
            candidates.retain(|id| self.accepts(*id, arguments.len()));
            if candidates.len() > 1 {
                let given: Vec<Vec<&str>> =
                    arguments.iter().take(8).map(|term| self.argument_type(term)).collect();
                let best = candidates.iter().map(|id| self.fit(*id, &given)).max();
                candidates.retain(|id| Some(self.fit(*id, &given)) == best);
            }
        }
        let certainty = if candidates.len() == 1 { Certainty::Sure } else { Certainty::Possible };
        all(candidates, certainty)
    }

    fn argument_type<'a>(&'a self, argument: &'a Term) -> Vec<&'a str> {
        let text = self.outline.excerpt(&argument.span);
        let is_arithmetic =
            argument.root() == UNNAMED && text.ends_with(|c: char| c.is_ascii_digit());
        match self.outline.type_of(argument) {
            _ if is_arithmetic => vec!["int"],
            _ if text.starts_with('"') => vec!["string"],
            known if known.is_empty() && text.starts_with("new ") => {
                super::words(text).skip(1).take(1).collect()
            }
            known => known,
        }
    }

    fn fit(&self, id: FunctionId, given: &[Vec<&str>]) -> usize {
        let score = |(parameter, given): (&VariableId, &Vec<&str>)| {
            let parameter = &self.outline.variables[*parameter];
            let wanted = self.outline.type_words(&parameter.declared, parameter.region);
            let heads_agree =
                wanted.first().zip(given.first()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
            usize::from(heads_agree) + usize::from(heads_agree && wanted == *given)
        };
        self.outline.functions[id].parameters.iter().zip(given).map(score).sum()
    }
}
