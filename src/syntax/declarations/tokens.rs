//! The tokens of C or C++ without its directives, and which brackets match.

use std::ops::Range;

use crate::syntax::preprocess::tokens::{is_space, split};

pub struct Tokens<'a> {
    view: &'a str,
    spans: Vec<Range<usize>>,
    /// For a bracket that opens, the one that closes it. For any other token, itself.
    closes: Vec<usize>,
    pub is_balanced: bool,
}

pub fn is_name(token: &&str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_') && !token.ends_with('"')
}

impl<'a> Tokens<'a> {
    pub fn new(view: &'a str) -> Self {
        let mut tokens = Self { view, spans: Vec::new(), closes: Vec::new(), is_balanced: true };
        let (mut end, mut is_directive, mut open) = (0, false, Vec::new());
        for token in split(view) {
            let start = end;
            end += token.len();
            is_directive = (is_directive || token == "#") && token != "\n";
            if is_directive || is_space(token) {
                continue;
            }
            if let Some(last) = tokens.spans.last_mut()
                && matches!(&view[last.start..end], "::" | "->")
            {
                last.end = end;
                continue;
            }
            let at = tokens.spans.len();
            tokens.spans.push(start..end);
            tokens.closes.push(at);
            match token {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => match open.pop() {
                    Some(opener) => tokens.closes[opener] = at,
                    None => tokens.is_balanced = false,
                },
                _ => {}
            }
        }
        tokens.is_balanced &= open.is_empty();
        tokens
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Empty past the end.
    pub fn get(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.view[span.clone()])
    }

    pub fn before(&self, at: usize) -> &'a str {
        at.checked_sub(1).map_or("", |at| self.get(at))
    }

    pub fn close(&self, at: usize) -> usize {
        self.closes.get(at).copied().unwrap_or(at)
    }

    /// The bytes from the first of these tokens to the last.
    pub fn span(&self, range: Range<usize>) -> Range<usize> {
        let spans = self.spans.get(range.start..range.end.min(self.len())).unwrap_or_default();
        spans.first().zip(spans.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    /// On one line, with a space wherever the source has any.
    pub fn text(&self, range: Range<usize>) -> String {
        let spans = self.spans.get(range).unwrap_or_default();
        let mut text = String::new();
        for (index, span) in spans.iter().enumerate() {
            text.extend((index > 0 && spans[index - 1].end < span.start).then_some(' '));
            text += &self.view[span.clone()];
        }
        text
    }

    /// The tokens that are in no brackets, and those that open one.
    pub fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.close(at) + 1))
            .take_while(move |&at| at < range.end)
    }

    /// Like [`Self::outer`], without a template's arguments either.
    pub fn outside_angles(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let mut depth = 0_usize;
        self.outer(range).filter(move |&at| {
            let is_outside = depth == 0;
            match self.get(at) {
                "<" if is_name(&self.before(at)) && self.before(at) != "operator" => depth += 1,
                ">" => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_outside
        })
    }

    /// The parts between its commas.
    pub fn split(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let commas = self.outside_angles(range.clone()).filter(|&at| self.get(at) == ",");
        let mut start = range.start;
        let parts =
            commas.chain([range.end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// The token after any `template <...>` that starts here.
    pub fn after_template(&self, Range { start: at, end }: Range<usize>) -> usize {
        let is_template = self.get(at) == "template" && self.get(at + 1) == "<";
        let after = is_template.then(|| self.outside_angles(at..end).nth(2));
        after.flatten().unwrap_or(at)
    }
}
