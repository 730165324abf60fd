//! Walks one file's tree and records its facts. The six grammars name their nodes much alike, so one walk serves all.

mod c_family;
mod control;
pub(super) mod declarator;
mod expressions;
mod functions;
mod implied;
mod imports;
mod parameters;
mod paths;
mod types;
mod variables;

use std::collections::HashSet;

use tree_sitter::{Node, Tree};

use super::facts::*;
use super::names::Symbol;
use super::parse::{MAX_DEPTH, children, field, text_of};
use super::{Grammar, Outline, words};
pub use implied::declare_implied;

/// A missing `tree` stands for a file that passed the limits.
pub fn read(outline: &mut Outline, path: &str, text: &str, base: usize, tree: Option<&Tree>) {
    let mut parts = path.rsplit(['/', '\\']).map(|part| part.split('.').next().unwrap_or(part));
    let module =
        parts.find(|stem| !super::is_in(stem, "mod __init__")).unwrap_or_default().to_owned();
    let (region, function, span) =
        (outline.regions.len(), outline.functions.len(), base..base + text.len());
    outline.names.modules.insert(module.clone());
    let kind = RegionKind::Module(module);
    outline.regions.push(Region { kind, parent: None, span: span.clone(), function });
    outline.functions.push(Function::new(String::new(), FunctionKind::TopLevel, None, region));
    let Some(tree) = tree else {
        return outline.flaws.push(Flaw { span, region, structural: true });
    };
    let grammar = outline.grammar;
    let mut reader = Reader {
        outline,
        grammar,
        text,
        base,
        region,
        depth: 0,
        outer: HashSet::new(),
        class_alias: None,
        receiver: None,
        self_alias: None,
        in_dataclass: false,
        in_condition: false,
    };
    reader.visit(tree.root_node());
    reader.note_flaws(tree.root_node(), region);
}

struct Reader<'a> {
    outline: &'a mut Outline,
    grammar: Grammar,
    text: &'a str,
    /// The file's offset in the outline.
    base: usize,
    region: RegionId,
    depth: usize,
    /// Names that a Python function has declared `global` or `nonlocal`.
    outer: HashSet<(RegionId, &'a str)>,
    /// The word that stands for the class in a class method: `cls`, or `this` in a static one.
    class_alias: Option<&'a str>,
    /// The word that the Python class being read has in place of `self`.
    receiver: Option<&'a str>,
    /// That word, within a method that takes it.
    self_alias: Option<&'a str>,
    /// Whether the Python class being read turns annotated attributes into fields.
    in_dataclass: bool,
    in_condition: bool,
}

impl<'a> Reader<'a> {
    fn visit(&mut self, node: Node) {
        self.deeper(node, Self::dispatch);
    }

    /// Every recursive descent passes through here, which is what bounds the stack.
    fn deeper(&mut self, node: Node, read: impl FnOnce(&mut Self, Node)) {
        if self.depth >= MAX_DEPTH {
            let flaw = Flaw { span: self.span(node), region: self.region, structural: true };
            return self.outline.flaws.push(flaw);
        }
        self.depth += 1;
        read(self, node);
        self.depth -= 1;
    }

    fn dispatch(&mut self, node: Node) {
        let handled = self.read_import(node)
            || self.read_type(node)
            || self.read_function(node)
            || self.read_variables(node)
            || self.read_control(node)
            || self.read_expression(node);
        if !handled {
            self.visit_children(node);
        }
    }

    fn visit_children(&mut self, node: Node) {
        self.visit_all(children(node));
    }

    fn visit_all<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) {
        for node in nodes {
            self.visit(node);
        }
    }

    fn visit_conditions<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) {
        let before = std::mem::replace(&mut self.in_condition, true);
        self.visit_all(nodes);
        self.in_condition = before;
    }

    fn text(&self, node: Node) -> &'a str {
        text_of(node, self.text)
    }

    fn field_text(&self, node: Node, names: &[&str]) -> &'a str {
        field(node, names).map_or("", |child| self.text(child))
    }

    fn span(&self, node: Node) -> Span {
        self.base + node.start_byte()..self.base + node.end_byte()
    }

    /// Runs `read` inside a new region.
    fn within(&mut self, kind: RegionKind, node: Node, read: impl FnOnce(&mut Self)) {
        let parent = self.region;
        let is_function = matches!(kind, RegionKind::Function | RegionKind::Callback { .. });
        let function = match kind {
            RegionKind::Function => self.outline.functions.len() - 1,
            _ => self.outline.regions[parent].function,
        };
        self.region = self.outline.regions.len();
        let span = self.span(node);
        self.outline.regions.push(Region { kind, parent: Some(parent), span, function });
        let in_condition = self.in_condition;
        self.in_condition &= !is_function;
        read(self);
        (self.region, self.in_condition) = (parent, in_condition);
    }

    /// The nearest region that is a module, a type or a function of any kind.
    fn home(&self) -> RegionId {
        use RegionKind::{Callback, Function, Module, Type};
        let regions = &self.outline.regions;
        let is_home = |id: &RegionId| {
            matches!(regions[*id].kind, Module(_) | Type(_) | Function | Callback { .. })
        };
        self.outline.ancestors(self.region).find(is_home).unwrap_or(self.region)
    }

    fn type_name(&self, region: RegionId) -> Option<String> {
        let RegionKind::Type(name) = &self.outline.regions[region].kind else { return None };
        Some(name.clone())
    }

    fn record(&mut self, term: Term, action: Action, node: Node) {
        let (span, is_tested) = (self.span(node), self.in_condition);
        self.outline.uses.push(Use { term, action, span, is_tested });
    }

    /// Records a read of a name that `node` implies without spelling it.
    fn record_read(&mut self, name: &str, node: Node) {
        let term = Term { path: vec![name.to_owned()], span: self.span(node), region: self.region };
        self.record(term, Action::Read, node);
    }

    /// Records errors in a pass of their own, since the walk skips parts that it has no use for.
    fn note_flaws(&mut self, root: Node, file: RegionId) {
        let mut bodies: Vec<RegionId> = (file..self.outline.regions.len()).collect();
        bodies.sort_by_key(|id| self.outline.regions[*id].span.start);
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if !node.is_error() && !node.is_missing() {
                pending.extend(node.children(&mut node.walk()).filter(Node::has_error));
                continue;
            }
            let (span, text, regions) = (self.span(node), self.text(node), &self.outline.regions);
            let opened = bodies.partition_point(|id| regions[*id].span.start <= span.start);
            let latest = bodies[opened.saturating_sub(1)];
            let covers = |id: &RegionId| span.end <= regions[*id].span.end;
            let region = self.outline.ancestors(latest).find(covers).unwrap_or(file);
            let unbalanced =
                node.kind() == "}" || text.matches('{').count() != text.matches('}').count();
            let structural = unbalanced || words(text).count() > 40 || text.lines().count() > 3;
            self.outline.flaws.push(Flaw { span, region, structural });
        }
    }
}

impl Outline {
    /// Makes `name` known in a region: as a member if that is a type, and to other files if it is a module.
    fn bind(&mut self, region: RegionId, name: &str, visible_from: usize, symbol: Symbol) {
        match &self.regions[region].kind {
            RegionKind::Type(owner) => self.names.add_member(owner, name, symbol),
            RegionKind::Module(module) => {
                self.names.add_scoped(region, name, 0, symbol);
                // A Java file has its class's name, and nothing but classes in it.
                if self.grammar != Grammar::Java {
                    self.names.add_member(module, name, symbol);
                }
                self.names.free.entry(name.to_owned()).or_default().push(symbol);
            }
            _ => self.names.add_scoped(region, name, visible_from, symbol),
        }
    }
}
