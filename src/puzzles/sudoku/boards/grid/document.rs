//! The kept text as numbered lines. An animation repeats most of its lines, so each distinct line
//! is taken apart only once.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::super::capture::Page;
use super::line::Line;
use super::spelling;

pub struct Document {
    pub distinct: Vec<Line>,
    /// Every line in order, as an index into `distinct`.
    pub ids: Vec<usize>,
    /// Each page's text is a range of `ids`.
    pub pages: Vec<Page<Range<usize>>>,
    /// The last line has no line end, so the output may have stopped in the middle of it.
    pub ends_abruptly: bool,
}

impl Document {
    pub fn new(pages: &[Page<&str>], size: usize) -> Self {
        Self::of_lines(pages, size, |text| Line::new(text, size))
    }

    /// With every value one column wide, for boards that pad neither numbers nor empty cells.
    pub fn narrowed(pages: &[Page<&str>], size: usize) -> Self {
        Self::of_lines(pages, size, |text| Line::new(&spelling::narrowed(text), size))
    }

    fn of_lines(pages: &[Page<&str>], size: usize, line: impl Fn(&str) -> Line) -> Self {
        let mut known: HashMap<Cow<str>, usize> = HashMap::new();
        let mut document = Self {
            distinct: Vec::new(),
            ids: Vec::new(),
            pages: Vec::new(),
            ends_abruptly: pages.last().is_some_and(|page| !page.text.ends_with('\n')),
        };
        for page in pages {
            let start = document.ids.len();
            let lines: Vec<&str> = page.text.lines().collect();
            let mut rest = &lines[..];
            while let Some(&first) = rest.first() {
                let (text, used) = match wrapped_list(rest, size) {
                    Some(used) => (Cow::Owned(rest[..used].join(" ")), used),
                    None => (Cow::Borrowed(first), 1),
                };
                document.ids.push(*known.entry(text).or_insert_with_key(|text| {
                    document.distinct.push(line(text));
                    document.distinct.len() - 1
                }));
                rest = &rest[used..];
            }
            document.pages.push(page.with_text(start..document.ids.len()));
        }
        document
    }

    /// The whole document once for each of the panes, with every line as `cut` leaves it there.
    pub fn in_panes(
        &self,
        panes: &[usize],
        size: usize,
        cut: impl Fn(&Line, usize) -> Vec<char>,
    ) -> Self {
        let mut known: HashMap<Vec<char>, usize> = HashMap::new();
        let (mut distinct, mut ids, mut pages) = (Vec::new(), Vec::new(), Vec::new());
        for &pane in panes {
            let new_id = |line| {
                *known.entry(cut(line, pane)).or_insert_with_key(|columns| {
                    distinct.push(Line::of_columns(columns.clone(), size));
                    distinct.len() - 1
                })
            };
            let new_ids: Vec<usize> = self.distinct.iter().map(new_id).collect();
            let top = ids.len();
            let moved = |page: &Page<Range<usize>>| {
                page.with_text(top + page.text.start..top + page.text.end)
            };
            pages.extend(self.pages.iter().map(moved));
            ids.extend(self.ids.iter().map(|&id| new_ids[id]));
        }
        Self { distinct, ids, pages, ends_abruptly: self.ends_abruptly }
    }

    pub fn line(&self, index: usize) -> &Line {
        &self.distinct[self.ids[index]]
    }

    /// Whether the page may begin in the middle of a board.
    pub fn is_cut_above(&self, page: usize) -> bool {
        self.pages[page].follows_gap || self.pages[page].scrolled > 0
    }

    /// Whether the page may end in the middle of a board.
    pub fn is_cut_below(&self, page: usize) -> bool {
        self.pages.get(page + 1).is_none_or(|next| next.follows_gap || next.repaints)
    }
}

/// How many lines hold one row that NumPy, Node or Rust has wrapped inside its brackets.
fn wrapped_list(lines: &[&str], size: usize) -> Option<usize> {
    let is_list_text = |c: char| c.is_ascii_digit() || " ,.".contains(c);
    let first = lines.first()?;
    let opened = first.trim_end_matches(is_list_text);
    if !opened.ends_with('[') {
        return None;
    }
    let count = |text: &str| text.split([' ', ',']).filter(|item| !item.is_empty()).count();
    let mut items = count(&first[opened.len()..]);
    for (index, line) in lines.iter().enumerate().take(size + 2).skip(1) {
        let rest = line.trim_start_matches(is_list_text);
        items += count(&line[..line.len() - rest.len()]);
        if !rest.is_empty() {
            return (rest.starts_with(']') && items == size).then_some(index + 1);
        }
    }
    None
}
