//! The vocabulary of an outline. Offsets count bytes through all of a submission's files, laid end to end.

use std::ops::{Range, RangeInclusive};

pub type Span = Range<usize>;
pub type RegionId = usize;
pub type FunctionId = usize;
pub type VariableId = usize;
pub type UseId = usize;

/// The step in a path that takes an element or follows a pointer.
pub const ELEMENT: &str = "[]";
/// The step in a path that makes a fresh value: a call or a slice.
pub const RESULT: &str = "()";
/// The root of a path that starts at no name.
pub const UNNAMED: &str = "?";
/// The root of a path that starts at `this` or `self`.
pub const SELF: &str = "self";
/// The root of a path that starts at the outermost scope: `::`, `crate::`, `globalThis.`.
pub const OUTERMOST: &str = "::";

/// An expression, reduced to the chain of names it follows: `a.b[i].c()` is `a`, `b`, `[]`, `c`, `()`.
#[derive(Clone, Debug)]
pub struct Term {
    pub path: Vec<String>,
    pub span: Span,
    pub region: RegionId,
}

impl Term {
    pub fn root(&self) -> &str {
        self.path.first().map_or(UNNAMED, String::as_str)
    }

    pub fn last(&self) -> &str {
        self.path.last().map_or(UNNAMED, String::as_str)
    }

    /// The term without its last step: of a method, its receiver.
    pub fn receiver(&self) -> Option<Term> {
        let (_, path) = self.path.split_last()?;
        let (span, region) = (self.span.clone(), self.region);
        (!path.is_empty()).then(|| Term { path: path.to_vec(), span, region })
    }

    pub fn then(mut self, step: &str) -> Term {
        self.path.push(step.to_owned());
        self
    }

    pub fn has_step(&self, step: &str) -> bool {
        self.path.iter().any(|own| own == step)
    }

    /// Whether the term names storage that exists already, rather than computing a value.
    pub fn is_storage(&self) -> bool {
        self.root() != UNNAMED && !self.has_step(RESULT)
    }
}

/// A stretch of source that scopes names or steers control.
#[derive(Debug)]
pub struct Region {
    pub kind: RegionKind,
    pub parent: Option<RegionId>,
    pub span: Span,
    /// The named function, or the file's top level, that the region is part of.
    pub function: FunctionId,
}

#[derive(Debug)]
pub enum RegionKind {
    /// A file, namespace or module.
    Module(String),
    Type(String),
    Function,
    /// An anonymous function, which counts as part of the function it is written in.
    Callback {
        passed_to: String,
        repeats: bool,
        source: Option<Term>,
    },
    Loop {
        source: Option<Term>,
    },
    /// One of several branches that exclude each other; they share `choice`.
    Arm {
        choice: usize,
    },
    Try,
    Block,
}

impl Region {
    pub fn repeats(&self) -> bool {
        matches!(self.kind, RegionKind::Loop { .. } | RegionKind::Callback { repeats: true, .. })
    }

    /// What a for-each loop or an iterator adaptor runs over.
    pub fn source(&self) -> Option<&Term> {
        match &self.kind {
            RegionKind::Loop { source } | RegionKind::Callback { source, .. } => source.as_ref(),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub kind: FunctionKind,
    /// The type that it is a member of.
    pub owner: Option<String>,
    pub region: RegionId,
    pub parameters: Vec<VariableId>,
    pub arity: RangeInclusive<usize>,
    pub returns: String,
    pub yields: bool,
}

impl Function {
    /// A function whose parameters and body are still to be read.
    pub fn new(name: String, kind: FunctionKind, owner: Option<String>, region: RegionId) -> Self {
        let (parameters, returns) = (Vec::new(), String::new());
        Self { name, kind, owner, region, parameters, arity: 0..=0, returns, yields: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    TopLevel,
    Plain,
    /// A function value that was given a name.
    Lambda,
    Constructor,
    /// Run by the language or a library with no call in sight: an operator, `__iter__`, a thread's `run`.
    Implicit,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub at: usize,
    pub region: RegionId,
    pub storage: Storage,
    pub binding: Binding,
    /// The type as written; empty where there is none.
    pub declared: String,
    pub value: Option<Term>,
    /// The type that it is a member of.
    pub owner: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter,
    Field,
    Global,
    StaticMember,
    StaticLocal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    /// Neither it nor its contents can change.
    Constant,
    /// It cannot be assigned again, but its contents may change.
    Final,
    #[default]
    Assignable,
    /// Declared so that it can change: `static mut`, a `Mutex`, a `Cell`.
    Mutable,
}

/// One mention of a name.
#[derive(Debug)]
pub struct Use {
    pub term: Term,
    pub action: Action,
    /// The whole call or assignment.
    pub span: Span,
    /// Whether it is part of a condition, so that its value steers what runs next.
    pub is_tested: bool,
}

/// A binary operator with its operands.
#[derive(Debug)]
pub struct Operation {
    pub operator: &'static str,
    pub left: Term,
    pub right: Term,
}

impl Operation {
    pub fn is_equality(&self) -> bool {
        matches!(self.operator, "==" | "!=" | "===" | "!==")
    }
}

#[derive(Debug)]
pub enum Action {
    Read,
    Call(Vec<Term>),
    /// `operator` is as written: `=`, `+=`, `--`, `del`.
    Write {
        operator: String,
        value: Option<Term>,
    },
}

impl Use {
    pub fn arguments(&self) -> Option<&[Term]> {
        match &self.action {
            Action::Call(arguments) => Some(arguments),
            _ => None,
        }
    }

    pub fn is_call(&self) -> bool {
        self.arguments().is_some()
    }

    pub fn write(&self) -> Option<(&str, Option<&Term>)> {
        match &self.action {
            Action::Write { operator, value } => Some((operator, value.as_ref())),
            _ => None,
        }
    }

    pub fn writes_element(&self) -> bool {
        self.write().is_some() && self.term.has_step(ELEMENT)
    }
}

/// A statement that leaves its block.
#[derive(Debug)]
pub struct Jump {
    /// True of `return` and `throw`; false of `break`, `continue` and `goto`.
    pub leaves_function: bool,
    pub start: usize,
    pub end: usize,
    pub region: RegionId,
}

/// A use that may run a function of the submission.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub site: UseId,
    pub callee: FunctionId,
    pub certainty: Certainty,
}

impl Edge {
    pub fn is_likely(&self) -> bool {
        self.certainty > Certainty::Remote
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Enough to keep the callee from being dead code, but never evidence of recursion.
    Remote,
    /// One of several functions that fit.
    Possible,
    Sure,
}

#[derive(Debug)]
pub struct Import {
    pub path: Vec<String>,
    pub at: usize,
}

/// Source that could not be read.
#[derive(Debug)]
pub struct Flaw {
    pub span: Span,
    pub region: RegionId,
    /// Whether it may hide or displace whole blocks, not just a few tokens.
    pub structural: bool,
}
