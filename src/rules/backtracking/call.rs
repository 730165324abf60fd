//! One recursive call, with the choice that it tries and the state that it is handed.

use std::collections::HashSet;

use crate::rules::changes::{self, Change};
use crate::rules::effects::Effect;
use crate::syntax::Outline;
use crate::syntax::facts::{
    FunctionId, Region, RegionKind, SELF, Span, Storage, Term, Use, Variable,
};
use crate::text::pattern;

/// The most initialisers that are followed from one expression.
const MAX_ORIGINS: usize = 16;
/// The most uses, changes or arguments that are read for one question.
pub const MAX_READ: usize = 200;
/// Stands for whatever a helper changes without being handed it.
pub const SHARED: &str = "*";

/// Where a submission's variables change.
pub struct Changes<'a> {
    pub outline: &'a Outline,
    all: Vec<Change<'a>>,
    /// Changes a variable that outlives the function.
    pub shared: Effect<'a>,
}

impl<'a> Changes<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let all = changes::find(outline);
        let is_shared = |change: &&Change| {
            let variable = &outline.variables[change.variable];
            outline.regions[variable.region].function != outline.function_of(change.by)
                || !matches!(variable.storage, Storage::Local | Storage::Parameter)
        };
        let terms = all.iter().filter(is_shared).map(|change| &change.by.term);
        Self { outline, shared: Effect::of_terms(outline, terms), all }
    }

    /// The changes that start in a span, each with the name of what it changes.
    pub fn within(&self, span: &Span) -> Vec<(&'a str, &'a Use)> {
        let outline = self.outline;
        let first = self.all.partition_point(|change| change.by.span.start < span.start);
        let direct = self.all[first..].iter().take_while(|change| change.by.span.start < span.end);
        let direct =
            direct.map(|change| (outline.variables[change.variable].name.as_str(), change.by));
        let by_helpers = outline.uses_in(span).iter().filter(|mention| {
            outline.edges_at(mention).any(|edge| edge.is_likely() && self.shared.by(edge.callee))
        });
        direct.take(MAX_READ).chain(by_helpers.take(MAX_READ).map(|by| (SHARED, by))).collect()
    }
}

/// The variable that a term starts at: `x` for both `x[i]` and `self.x[i]`.
pub fn holder(term: &Term) -> &str {
    term.path.get(usize::from(term.root() == SELF)).map_or(SELF, String::as_str)
}

pub struct Call<'a> {
    pub outline: &'a Outline,
    pub site: &'a Use,
    pub function: FunctionId,
    /// The loops and iterators that repeat it, innermost first.
    pub loops: Vec<&'a Region>,
    /// The variables that differ from one pass of those to the next.
    pub choices: HashSet<&'a str>,
    /// What its function changes on the way to it.
    pub before: Vec<(&'a str, &'a Use)>,
    /// What its function changes afterwards.
    pub after: Vec<(&'a str, &'a Use)>,
}

impl<'a> Call<'a> {
    /// `sites` are all the recursive calls of its cycle.
    pub fn new(changes: &Changes<'a>, site: &'a Use, sites: &[&Use]) -> Self {
        let outline = changes.outline;
        let function = outline.function_of(site);
        let loops = repeating(outline, site);
        let holds_result = |span: &Span| sites.iter().any(|other| span.contains(&other.span.start));
        let mut choices = HashSet::new();
        let repeated = loops.last().map(|outermost| outline.uses_in(&outermost.span));
        for mention in repeated.into_iter().flatten().take(MAX_READ) {
            let variable = outline.variable_of(&mention.term).map(|(id, _)| &outline.variables[id]);
            let is_fresh = |variable: &Variable| {
                loops.iter().any(|region| region.span.contains(&variable.at))
                    && variable.value.as_ref().is_none_or(|value| {
                        !value.span.contains(&site.span.start)
                            || variable.storage == Storage::Parameter
                    })
            };
            let is_stepped = mention.write().is_some()
                && !holds_result(&mention.span)
                && (mention.term.path.len() == 1
                    || loops.iter().any(|region| in_header(outline, region, mention)));
            if is_stepped || variable.is_some_and(is_fresh) {
                choices.insert(holder(&mention.term));
            }
        }
        let mut changed = changes.within(outline.span_of(function));
        changed.retain(|(_, by)| outline.function_of(by) == function && !holds_result(&by.span));
        let is_on_the_way = |by: &Use| {
            let around = outline.enclosing(by.term.region).map(|id| &outline.regions[id]);
            let mut arms = around.filter(|region| matches!(region.kind, RegionKind::Arm { .. }));
            by.span.end <= site.span.start && arms.all(|arm| arm.span.contains(&site.span.start))
        };
        let before = changed.iter().copied().filter(|(_, by)| is_on_the_way(by)).collect();
        changed.retain(|(_, by)| by.span.start >= site.span.end);
        Self { outline, site, function, loops, choices, before, after: changed }
    }

    /// The variable that a term starts at, if the call's own function declares it.
    pub fn local(&self, term: &Term) -> Option<&'a Variable> {
        let variable = &self.outline.variables[self.outline.variable_of(term)?.0];
        let is_own = self.outline.regions[variable.region].function == self.function;
        (is_own && variable.storage == Storage::Local).then_some(variable)
    }

    /// A span, and the initialisers of the local variables that it depends on.
    pub fn origins(&self, span: &Span) -> Vec<Span> {
        let (mut spans, mut next) = (vec![span.clone()], 0);
        while let Some(span) = spans.get(next).cloned() {
            for mention in self.outline.uses_in(&span).iter().take(MAX_READ) {
                if let Some(value) =
                    self.local(&mention.term).and_then(|local| local.value.as_ref())
                    && spans.len() < MAX_ORIGINS
                    && !spans.contains(&value.span)
                {
                    spans.push(value.span.clone());
                }
            }
            next += 1;
        }
        spans
    }

    /// The uses that a span's value depends on.
    pub fn inputs(&self, span: &Span) -> Vec<&'a Use> {
        let origins = self.origins(span);
        origins.iter().flat_map(|span| self.outline.uses_in(span)).take(MAX_READ).collect()
    }

    pub fn depends_on(&self, span: &Span, name: &str) -> bool {
        self.inputs(span)
            .iter()
            .any(|input| input.term.root() == name || holder(&input.term) == name)
    }

    pub fn has_choice(&self, span: &Span) -> bool {
        let mut uses = self.outline.uses_in(span).iter().take(MAX_READ);
        uses.any(|mention| self.choices.contains(holder(&mention.term)))
    }

    /// Each argument, with the caller's own parameter in that place.
    pub fn arguments(&self) -> impl Iterator<Item = (&'a Term, Option<&'a str>)> + use<'a> {
        let outline = self.outline;
        let parameters = &outline.functions[self.function].parameters;
        let arguments = self.site.arguments().unwrap_or_default();
        arguments.iter().take(MAX_ORIGINS).enumerate().map(move |(place, argument)| {
            (argument, parameters.get(place).map(|id| outline.variables[*id].name.as_str()))
        })
    }

    /// What stands before the arguments: the receiver, and the function's name.
    pub fn front(&self) -> Span {
        let first = self.site.arguments().and_then(<[Term]>::first);
        self.site.span.start..first.map_or(self.site.span.end, |first| first.span.start)
    }

    /// The uses between the start of the outermost loop and the call.
    pub fn lead_up(&self) -> impl Iterator<Item = &'a Use> + use<'a> {
        let start = self.loops.last().map_or(self.site.span.start, |region| region.span.start);
        // A comprehension's conditions are written after its element.
        let is_comprehension = |region: &&&Region| {
            let text = self.outline.source(&region.span);
            text.starts_with(['[', '(', '{']) && matches!(region.kind, RegionKind::Loop { .. })
        };
        let end = self
            .loops
            .iter()
            .rfind(is_comprehension)
            .map_or(self.site.span.start, |region| region.span.end);
        let call = self.site.span.clone();
        let uses = self.outline.uses_in(&(start..end)).iter().take(MAX_READ);
        uses.filter(move |mention| !call.contains(&mention.span.start))
    }
}

/// The loops that can come to a call again, innermost first. One that looks for the next thing to choose for, and
/// returns once that has been tried, is not among them, nor is any around it.
fn repeating<'a>(outline: &'a Outline, site: &Use) -> Vec<&'a Region> {
    let mut loops = Vec::new();
    for id in outline.loops_around(site.term.region) {
        let region = &outline.regions[id];
        let is_left = |inner: &&Region| {
            let after = outline.jumps_in(&(inner.span.end + 1..region.span.end));
            // Any earlier jump may lead round this one.
            after.iter().find(|jump| jump.start >= inner.span.end).is_some_and(|jump| {
                let place = &outline.regions[jump.region];
                jump.leaves_function
                    && matches!(region.kind, RegionKind::Loop { .. })
                    && place.span.contains(&inner.span.start)
            })
        };
        let skips_it = |inner: &&Region| {
            let is_labelled =
                |text: &str| pattern!(r"^(continue|break|goto)\s+'?\w").is_match(text);
            outline
                .jumps_in(&inner.span)
                .iter()
                .any(|jump| is_labelled(outline.source(&(jump.start..jump.end))))
        };
        if loops.last().is_some_and(|inner| is_left(inner) && !skips_it(inner)) {
            break;
        }
        loops.push(region);
    }
    loops
}

/// Whether a use is in the header of a `while` or a three-part `for`.
pub fn in_header(outline: &Outline, region: &Region, mention: &Use) -> bool {
    matches!(region.kind, RegionKind::Loop { source: None })
        && std::ptr::eq(&outline.regions[mention.term.region], region)
        && mention.span.start < region.span.start + outline.header(region).len()
}
