//! Finds where variables change, be it under their own name or through a parameter, an alias or a method.

use crate::syntax::facts::{
    ELEMENT, FunctionId, FunctionKind, RESULT, SELF, Storage, Term, Use, VariableId,
};
use crate::syntax::{Grammar, Outline, is_in, reachable};

/// Library methods that change their receiver.
const CHANGING_METHODS: &str = "add addAll addFirst addLast append appendleft assign borrow_mut clear compute \
    computeIfAbsent copyWithin decrementAndGet delete deleteCharAt dequeue difference_update discard emplace \
    emplace_back enqueue erase extend fetch_add fetch_or fetch_sub fill flip getAndIncrement getAndSet \
    incrementAndGet addAndGet compareAndSet insert intersection_update lock merge offer poll pop pop_back pop_front \
    popitem popleft push push_back push_front put putAll putIfAbsent remove removeAll removeFirst removeIf removeLast \
    reset resize reverse set setCharAt setLength setdefault shift sort splice store swap unshift update";
/// Library functions that change their first argument.
const CHANGING_FIRST: &str = "assign fgets fill fill_n gets heappop heappush iota memcpy memmove memset next \
    next_permutation prev_permutation qsort random_shuffle reverse rotate setAll setattr shuffle snprintf sort \
    sprintf strcat strcpy strncpy";
/// Library functions that may change any argument.
const CHANGING_ANY: &str = "getline scanf scanf_s swap";
/// Methods that lead into a collection rather than away to a copy.
const ACCESSORS: &str = "at back begin data front get top";
/// Types whose `add` and the like return a new value.
const IMMUTABLE: &str = "String BigInteger BigDecimal";

/// A use that changes a variable.
pub struct Change<'a> {
    pub variable: VariableId,
    pub by: &'a Use,
}

/// Every change, in source order.
pub fn find(outline: &Outline) -> Vec<Change<'_>> {
    let mut graph = Sharing::new(outline);
    for mention in &outline.uses {
        graph.read(mention);
    }
    graph.into_changes()
}

/// Who shares contents with whom. Its nodes are the variables, then each function's `self`.
struct Sharing<'a> {
    outline: &'a Outline,
    /// For each node, those whose contents it may stand for.
    origins: Vec<Vec<usize>>,
    /// For each node, whether it is given a fresh value, after which it may no longer share anything.
    is_refreshed: Vec<bool>,
    altered: Vec<usize>,
    /// Changes, each with the node whose being altered it depends on, if any.
    changes: Vec<(Change<'a>, Option<usize>)>,
}

impl<'a> Sharing<'a> {
    fn new(outline: &'a Outline) -> Self {
        let count = outline.variables.len() + outline.functions.len();
        let (origins, is_refreshed) = (vec![Vec::new(); count], vec![false; count]);
        let mut graph =
            Self { outline, origins, is_refreshed, altered: Vec::new(), changes: Vec::new() };
        for (id, variable) in outline.variables.iter().enumerate() {
            if let Some(value) = &variable.value {
                graph.share(id, value, outline.uses_in(&value.span).first());
            }
        }
        graph
    }

    fn self_of(&self, function: FunctionId) -> usize {
        self.outline.variables.len() + function
    }

    /// The variable whose own storage a term leads into, and whether it goes past the variable itself.
    fn holder(&self, term: &Term) -> Option<(VariableId, bool)> {
        let (id, rest) = self.outline.variable_of(term)?;
        let is_copied = |index: usize| {
            rest[index] == RESULT && (index == 0 || !is_in(&rest[index - 1], ACCESSORS))
        };
        (!(0..rest.len()).any(is_copied)).then_some((id, !rest.is_empty()))
    }

    /// The nodes that are altered along with a term's contents.
    fn nodes(&self, term: &Term) -> Vec<usize> {
        let holder = self.holder(term).map(|(id, _)| id);
        let is_member = term.root() == SELF
            || holder.is_some_and(|id| self.outline.variables[id].storage == Storage::Field);
        let function = self.outline.regions[term.region].function;
        let is_method =
            is_member && self.outline.functions[function].kind != FunctionKind::Constructor;
        holder.into_iter().chain(is_method.then(|| self.self_of(function))).collect()
    }

    fn refers(&self, variable: VariableId) -> bool {
        let declared = &self.outline.variables[variable].declared;
        match self.outline.grammar {
            Grammar::C | Grammar::Cpp | Grammar::Rust => {
                declared.contains(['*', '&']) && !declared.starts_with("const ")
            }
            _ => true,
        }
    }

    fn share(&mut self, variable: VariableId, value: &Term, by: Option<&'a Use>) {
        if self.refers(variable) {
            self.depend(variable, value, by);
        }
    }

    /// Notes that `value` is altered if `node` is.
    fn depend(&mut self, node: usize, value: &Term, by: Option<&'a Use>) {
        let origins = self.nodes(value);
        self.origins[node].extend(origins);
        if let (Some((variable, _)), Some(by)) = (self.holder(value), by) {
            self.changes.push((Change { variable, by }, Some(node)));
        }
    }

    fn alter(&mut self, term: &Term, by: &'a Use) {
        self.altered.extend(self.nodes(term));
        self.changes.extend(self.holder(term).map(|(variable, _)| (Change { variable, by }, None)));
    }

    fn read(&mut self, mention: &'a Use) {
        if let Some((operator, value)) = mention.write() {
            self.read_write(mention, operator, value);
        } else if let Some(arguments) = mention.arguments() {
            if self.outline.is_own(mention) {
                self.read_own_call(mention, arguments)
            } else {
                self.read_library_call(mention, arguments)
            }
        }
    }

    fn read_write(&mut self, mention: &'a Use, operator: &str, value: Option<&Term>) {
        let Some((variable, false)) = self.holder(&mention.term) else {
            return self.alter(&mention.term, mention);
        };
        self.changes.push((Change { variable, by: mention }, None));
        let is_field = self.outline.variables[variable].storage == Storage::Field;
        // Assigning to a C++ reference assigns to what it refers to.
        if self.outline.grammar == Grammar::Cpp
            && self.outline.variables[variable].declared.ends_with('&')
        {
            return self.altered.extend(self.nodes(&mention.term));
        }
        if is_field {
            self.altered.extend(self.nodes(&mention.term).into_iter().skip(1));
        }
        match value.filter(|_| operator == "=") {
            Some(value) if value.is_storage() => self.share(variable, value, Some(mention)),
            Some(_) => self.is_refreshed[variable] |= !is_field,
            None => {}
        }
    }

    fn read_own_call(&mut self, mention: &'a Use, arguments: &[Term]) {
        let outline = self.outline;
        for edge in outline.edges_at(mention).filter(|edge| edge.is_likely()) {
            let callee = &outline.functions[edge.callee];
            for (position, argument) in arguments.iter().enumerate().take(callee.parameters.len()) {
                let keyword =
                    outline.excerpt(&argument.span).split_once('=').map(|(name, _)| name.trim());
                let is_named = |id: &&usize| Some(outline.variables[**id].name.as_str()) == keyword;
                let named = callee.parameters.iter().take(32).find(is_named);
                self.share(*named.unwrap_or(&callee.parameters[position]), argument, Some(mention));
            }
            if callee.owner.is_some() && callee.kind != FunctionKind::Constructor {
                let implied = || Term { path: vec![SELF.to_owned()], ..mention.term.clone() };
                let receiver = mention.term.receiver().unwrap_or_else(implied);
                self.depend(self.self_of(edge.callee), &receiver, Some(mention));
            }
        }
    }

    fn read_library_call(&mut self, mention: &'a Use, arguments: &[Term]) {
        let (outline, name) = (self.outline, mention.term.last());
        let receiver = mention.term.receiver().filter(|term| outline.variable_of(term).is_some());
        if let Some(receiver) = receiver {
            let is_value = || {
                receiver.last() != ELEMENT
                    && outline.type_of(&receiver).first().is_some_and(|word| is_in(word, IMMUTABLE))
            };
            if is_in(name, CHANGING_METHODS) && !is_value() {
                self.alter(&receiver, mention);
            }
            return;
        }
        let changed = match name {
            "arraycopy" => arguments.get(2..3),
            // A method of a fresh value, as in `[..xs].sort(order)`, leaves its arguments alone.
            _ if !mention.term.is_storage() => None,
            _ if is_in(name, CHANGING_ANY) => Some(arguments),
            _ if is_in(name, CHANGING_FIRST) => arguments.get(..1),
            _ => None,
        };
        changed.into_iter().flatten().for_each(|target| self.alter(target, mention));
    }

    fn into_changes(self) -> Vec<Change<'a>> {
        let shared = |node: usize| {
            if self.is_refreshed[node] { Vec::new() } else { self.origins[node].clone() }
        };
        let altered = reachable(self.origins.len(), self.altered.iter().copied(), shared);
        let happens = |(_, condition): &(Change, Option<usize>)| {
            condition.is_none_or(|node| altered[node] && !self.is_refreshed[node])
        };
        let mut changes: Vec<Change> =
            self.changes.into_iter().filter(happens).map(|(change, _)| change).collect();
        changes.sort_by_key(|change| change.by.span.start);
        changes
    }
}
