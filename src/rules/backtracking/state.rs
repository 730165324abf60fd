//! What a recursive call does with the partial solution: takes a change back, overwrites it, or passes on a longer copy.

use super::call::{Call, MAX_READ, SHARED, holder, in_header};
use crate::rules::effects::{grows, prints};
use crate::syntax::facts::{ELEMENT, Edge, RESULT, SELF, Span, Storage, Term, Use};
use crate::syntax::is_in;
use crate::text::pattern;

impl<'a> Call<'a> {
    /// The variables in which the call's choice is recorded.
    pub fn states(&self) -> Vec<&'a str> {
        let mut states = self.undone();
        states.extend(self.undone_in_element());
        states.extend(self.overwritten());
        states.extend(self.copied());
        states
    }

    /// What the call can see, and is changed on the way to it.
    pub fn marked(&self) -> impl Iterator<Item = (&'a str, &'a Use)> {
        self.before.iter().copied().filter(|(name, by)| {
            let is_private = holder(&by.term) == *name && self.local(&by.term).is_some();
            // A counter of calls holds no choice.
            let counts = by.term.path.len() <= 1 + usize::from(by.term.root() == SELF)
                && by.write().is_some_and(|(operator, value)| {
                    operator == "++"
                        || (operator == "+="
                            && value.is_some_and(|step| self.outline.source(&step.span) == "1"))
                });
            !counts && (!is_private || self.depends_on(&self.site.span, name))
        })
    }

    /// Changed before the call, and changed back after it.
    fn undone(&self) -> Vec<&'a str> {
        let adds = |by: &Use| {
            (grows(by) && !self.outline.is_own(by))
                || by.write().is_some_and(|(operator, _)| is_in(operator, "++ +="))
        };
        let is_taken_back = |(name, by): &(&str, &Use)| {
            let is_counter =
                self.choices.contains(name) && by.term.path.len() == 1 && !by.is_call();
            !is_counter
                && self.after.iter().any(|(other, back)| other == name && !(adds(by) && adds(back)))
        };
        let changed = self.marked().filter(is_taken_back).map(|(name, _)| name);
        changed.chain(self.undone_by_calls()).collect()
    }

    /// The element that a loop has reached is set before the call and again after it: `for (char& slot : owner)`.
    fn undone_in_element(&self) -> Option<&'a str> {
        let (outline, region) = (self.outline, self.loops.first()?);
        let source = region.source()?;
        let sets_element = |mention: &&Use| {
            mention.write().is_some()
                && outline.initial_value(&mention.term).is_some_and(|it| it.span == source.span)
        };
        let sets = outline.uses_in(&region.span).iter().take(MAX_READ).filter(sets_element);
        let is_set = sets.clone().any(|by| by.span.end <= self.site.span.start);
        let is_reset = sets.clone().any(|by| by.span.start >= self.site.span.end);
        (is_set && is_reset).then(|| holder(source))
    }

    /// Two calls with the same arguments stand around it, as `p.replace(c, d)` and `p.unreplace(c, d)` do.
    fn undone_by_calls(&self) -> Option<&'a str> {
        let outline = self.outline;
        let is_step = |mention: &&Use| {
            let is_method = outline.variable_of(&mention.term).is_some() && !prints(mention);
            let is_helper = outline.is_own(mention)
                && outline.edges_at(mention).all(|edge| edge.callee != self.function);
            mention.arguments().is_some_and(|arguments| !arguments.is_empty())
                && !mention.is_tested
                && (is_method || (is_helper && self.has_choice(&mention.span)))
        };
        let may_swap = |step: &Use| {
            outline.edges_at(step).any(|edge| outline.body(edge.callee).any(Use::writes_element))
        };
        let steps: Vec<&Use> = outline.body(self.function).filter(is_step).take(32).collect();
        let given = |step: &Use| -> Vec<String> {
            step.arguments()
                .into_iter()
                .flatten()
                .take(8)
                .map(|term| outline.spelling(term))
                .collect()
        };
        let is_reversed = |step: &&&Use| {
            steps.iter().any(|back| {
                back.span.start >= self.site.span.end
                    && (holder(&back.term) == holder(&step.term) || outline.is_own(back))
                    && (back.term.last() != step.term.last() || may_swap(step))
                    && given(back) == given(step)
            })
        };
        let mut earlier = steps.iter().filter(|step| step.span.end <= self.site.span.start);
        earlier.find(is_reversed).map(|step| holder(&step.term))
    }

    /// Given the choice before the call, so that the next choice replaces it: `queen[row] = column`.
    fn overwritten(&self) -> Vec<&'a str> {
        let stores_choice = |(name, by): &(&str, &Use)| {
            if self.loops.is_empty() {
                return false;
            }
            let is_part = by.is_call() || by.term.path.len() > 1;
            let is_piled = grows(by) && !self.outline.is_own(by) && !self.choices.contains(name);
            is_part && !is_piled && self.has_choice(&by.span)
        };
        self.marked().filter(stores_choice).map(|(name, _)| name).collect()
    }

    /// Handed on with the choice added: `path + [step]`, `used | bit`, `board.with(move)`.
    fn copied(&self) -> Vec<&'a str> {
        let outline = self.outline;
        let mut states = Vec::new();
        for (argument, parameter) in self.arguments() {
            // A keyword argument names its own place.
            let keyword = pattern!(r"^(\w+)\s*=[^=>]").captures(outline.excerpt(&argument.span));
            let Some(parameter) =
                keyword.and_then(|found| found.get(1)).map(|name| name.as_str()).or(parameter)
            else {
                continue;
            };
            if !self.depends_on(&argument.span, parameter) || self.is_part(argument, parameter) {
                continue;
            }
            let is_changed_copy = self
                .local(argument)
                .is_some_and(|local| self.before.iter().any(|(name, _)| *name == local.name));
            let is_extended = if self.loops.is_empty() {
                is_changed_copy
                    || self.origins(&argument.span).iter().any(|span| self.adds_item(span))
            } else {
                self.has_choice(&argument.span)
                    && !self.is_position(argument)
                    && !self.is_recurrence()
            };
            states.extend(is_extended.then_some(parameter));
        }
        let receiver = self.site.term.receiver();
        let is_new_receiver = receiver.is_some_and(|receiver| {
            let is_made = |term: &Term| term.has_step(RESULT);
            (is_made(&receiver)
                || self
                    .local(&receiver)
                    .and_then(|local| local.value.as_ref())
                    .is_some_and(is_made))
                && self.has_choice(&self.front())
        });
        states.extend(is_new_receiver.then_some(SHARED));
        states
    }

    /// Whether an argument is made of nothing but the counters of the loops, and so holds no earlier choice.
    fn is_position(&self, argument: &Term) -> bool {
        let outline = self.outline;
        let is_counter = |mention: &Use| {
            self.loops.iter().any(|region| match region.source() {
                Some(source) => {
                    let is_range =
                        source.root() == "range" || outline.excerpt(&source.span).contains("..");
                    is_range
                        && outline
                            .initial_value(&mention.term)
                            .is_some_and(|value| value.span == source.span)
                }
                None => outline.uses_in(&region.span).iter().take(16).any(|step| {
                    step.write().is_some()
                        && step.term.path == mention.term.path
                        && in_header(outline, region, step)
                }),
            })
        };
        outline.uses_in(&argument.span).iter().take(MAX_READ).all(is_counter)
    }

    /// The variable that holds the choice, if this call and an `earlier` one move on alike and only one takes an item.
    pub fn takes_or_leaves(&self, earlier: &Self) -> Option<&'a str> {
        let outline = self.outline;
        let (mut moves_on, mut differences) = (false, Vec::new());
        for ((one, parameter), (other, _)) in self.arguments().zip(earlier.arguments()) {
            let parameter = parameter?;
            let is_kept = |argument: &Term| outline.spelling(argument) == parameter;
            if outline.spelling(one) == outline.spelling(other) {
                moves_on |= !is_kept(one);
            } else {
                let changed =
                    [(one, other), (other, one)].into_iter().find(|(_, kept)| is_kept(kept));
                differences.push((parameter, outline.uses_in(&changed?.0.span)));
            }
        }
        let is_marked = self.marked().next().is_some();
        // `n - 1` alone takes nothing: that is how a binomial is worked out.
        let takes = |(parameter, uses): &&(&str, &[Use])| {
            uses.iter().any(|mention| mention.term.root() == *parameter)
                && (uses.len() > 1 || is_marked)
        };
        let between = earlier.site.span.end..self.site.span.start;
        let set_between = self
            .marked()
            .find(|(_, by)| differences.is_empty() && between.contains(&by.span.start));
        let state = differences
            .iter()
            .find(takes)
            .map(|(name, _)| *name)
            .or(set_between.map(|(name, _)| name));
        state.filter(|_| moves_on && self.function == earlier.function)
    }

    /// Whether an expression joins a value with an item, a text or a bit, as no index or size is joined.
    fn adds_item(&self, span: &Span) -> bool {
        let outline = self.outline;
        let is_item = |term: &Term| {
            let text = outline.source(&term.span);
            let value = self.local(term).and_then(|local| local.value.as_ref()).unwrap_or(term);
            value.last() == ELEMENT
                || value.path.iter().any(|step| is_in(step, "charAt get at"))
                || text.starts_with(['"', '\'', '`', '[', '{'])
                || text.ends_with(",)")
                || text.contains("<<")
        };
        let joins = outline.operations_in(span).iter().take(MAX_READ).any(|operation| {
            is_in(operation.operator, "+ -")
                && (is_item(&operation.left) || is_item(&operation.right))
        });
        let spreads = pattern!(
            r#"[^|]\|[^|]*$|\^|\.\.\.\w+\s*,|,\s*\.\.\.|[\[({]\*+\w|\.(concat|union)\(|^(`|f["']|&?format\b)"#
        );
        let text = outline.excerpt(span);
        // The bars of a Rust closure are no bitwise or.
        joins || (spreads.is_match(text) && !text.contains("(|"))
    }

    /// Whether the function has one parameter, and only asks for its value at smaller numbers.
    pub fn is_recurrence(&self) -> bool {
        let lowers =
            |argument: &Term| pattern!(r"^\w+(-\w+)+$").is_match(&self.outline.spelling(argument));
        matches!(self.site.arguments(), Some([only]) if lowers(only)) && self.before.is_empty()
    }

    /// Whether an argument rests on a halving, as in a merge sort.
    pub fn halves(&self) -> bool {
        let halves =
            |span: &Span| pattern!(r"(/\s*2|>>\s*1)\b").is_match(self.outline.excerpt(span));
        self.origins(&self.site.span).iter().any(halves)
    }

    /// Whether the call only descends into data that exists already, as in `show(node.left)`.
    pub fn descends(&self) -> bool {
        let receiver = self.site.term.receiver().map(|term| Term { span: self.front(), ..term });
        let into_receiver = receiver.is_some_and(|receiver| {
            let is_member = |input: &&Use| {
                let variable = self.outline.variable_of(&input.term);
                variable.is_some_and(|(id, _)| self.outline.variables[id].storage == Storage::Field)
            };
            let field = self.inputs(&receiver.span).into_iter().find(is_member);
            field.is_some_and(|field| self.is_part(&receiver, holder(&field.term)))
        });
        into_receiver
            || self.arguments().any(|(argument, parameter)| {
                parameter.is_some_and(|parameter| self.is_part(argument, parameter))
            })
    }

    fn is_part(&self, term: &Term, whole: &str) -> bool {
        let outline = self.outline;
        let is_stored = |term: &Term| {
            term.is_storage()
                || term.last() == ELEMENT
                || term.path.iter().any(|step| is_in(step, "get at as_ref as_deref"))
        };
        let value = self.local(term).map_or(Some(term), |local| local.value.as_ref());
        let is_callback_parameter = self.choices.contains(term.root())
            && term.path.len() == 1
            && self.local(term).is_none();
        let sources = self
            .loops
            .iter()
            .filter(|_| is_callback_parameter)
            .filter_map(|region| Some(region.source()?.span.start..region.span.start));
        let spans: Vec<Span> = sources.chain([term.span.clone()]).collect();
        let inputs: Vec<&Use> = spans.iter().flat_map(|span| self.inputs(span)).collect();
        // Successors that a function works out are no stored data.
        let computes = |input: &&Use| {
            let is_handed_in = input.is_call()
                && outline.variable_of(&input.term).is_some_and(|(id, rest)| {
                    rest.is_empty() && outline.variables[id].storage == Storage::Parameter
                });
            let is_own =
                |edge: &Edge| edge.is_likely() && outline.body(edge.callee).nth(1).is_some();
            !std::ptr::eq(*input, self.site)
                && (is_handed_in || outline.edges_at(input).any(is_own))
        };
        let is_listed = spans
            .iter()
            .flat_map(|span| self.origins(span))
            .any(|span| outline.source(&span).starts_with(['[', '(']));
        value.is_some_and(|value| {
            is_stored(value) && (value.path.len() > 1 || is_callback_parameter)
        }) && inputs.iter().any(|input| holder(&input.term) == whole)
            && !inputs.iter().any(computes)
            && !is_listed
            && (self.loops.is_empty() || self.has_choice(&term.span))
    }
}
