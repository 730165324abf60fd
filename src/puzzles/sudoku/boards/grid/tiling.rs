//! Cuts stacks of rows into boards. A board that starts on the wrong row is a wrong board, so a
//! stack is read only if all of it is accounted for.

use super::document::Document;
use super::row::Symbol;
use super::stack::{Placed, Stack, TALLEST_GAP, is_stray_row};

/// The rows of one board, or of several side by side.
pub type Window<'a> = &'a [Placed<'a>];

/// How many lines of column numbers stand above and below each board.
#[derive(Clone, Copy, PartialEq)]
struct Headers {
    above: usize,
    below: usize,
}

/// In order of preference.
const HEADERS: [Headers; 4] = [
    Headers { above: 1, below: 1 },
    Headers { above: 1, below: 0 },
    Headers { above: 0, below: 0 },
    Headers { above: 0, below: 1 },
];

#[derive(Default)]
pub struct Tiling<'a> {
    pub windows: Vec<Window<'a>>,
    /// The first line of a board that the end of the output cut off.
    pub cut_off: Option<usize>,
    /// Rows explained, with a bonus for headers that recur just where they should.
    evidence: usize,
}

/// Cuts the stacks, which come from one layout and so agree about headers.
pub fn tile<'a>(document: &Document, stacks: &'a [Stack<'a>], size: usize) -> Tiling<'a> {
    let tilings = HEADERS.into_iter().map(|headers| {
        let mut tiler = Tiler { document, size, headers, tiling: Tiling::default() };
        stacks.iter().for_each(|stack| tiler.add(stack));
        tiler.tiling
    });
    tilings.rev().max_by_key(|tiling| tiling.evidence).unwrap_or_default()
}

/// The distance from each row to the next.
pub fn shape(window: Window) -> impl DoubleEndedIterator<Item = usize> + Clone {
    window.windows(2).map(|pair| pair[1].line - pair[0].line)
}

/// Whether no two rows are closer than the first two and the last two, which share a box. If any
/// are, an outer row is a header or belongs to another board.
pub fn is_regular(mut gaps: impl DoubleEndedIterator<Item = usize>) -> bool {
    let (top, bottom) = (gaps.next(), gaps.next_back());
    (bottom.is_none() || top == bottom) && gaps.all(|gap| Some(gap) >= top)
}

struct Tiler<'a, 'd> {
    document: &'d Document,
    size: usize,
    headers: Headers,
    tiling: Tiling<'a>,
}

impl<'a> Tiler<'a, '_> {
    fn period(&self) -> usize {
        self.size + self.headers.above + self.headers.below
    }

    fn add(&mut self, stack: &'a Stack<'a>) {
        let (page, rows) = (stack.page, &stack.rows[..]);
        let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return };
        let lines = self.document.pages[page].text.clone();
        let is_bare = |line| self.document.line(line).is_bare;
        let near = |distance: usize| distance <= TALLEST_GAP;
        let cut_above = self.document.is_cut_above(page)
            && near(first.line - lines.start)
            && (lines.start..first.line).all(is_bare);
        let cut_below = self.document.is_cut_below(page)
            && near(lines.end - last.line - 1)
            && (last.line + 1..lines.end - 1).all(is_bare);

        if cut_above && self.add_headless(page, rows, cut_below) || self.add_whole(page, rows) {
            return;
        }
        if cut_below && !cut_above && self.add_unfinished(page, rows) {
            return;
        }
        // One bad row should not cost every frame, so try what lies between blank lines alone.
        let joined = |above: &Placed, below: &Placed| {
            !(above.line + 1..below.line).any(|line| self.document.line(line).is_blank())
        };
        let pieces: Vec<Window> = rows.chunk_by(joined).collect();
        if pieces.len() > 1 {
            for piece in pieces.into_iter().skip(usize::from(cut_above)) {
                self.add_whole(page, piece);
            }
        }
    }

    /// Takes rows that make whole boards, perhaps between lines of text that pass for rows.
    fn add_whole(&mut self, page: usize, rows: Window<'a>) -> bool {
        if rows.len() < self.period() {
            return false;
        }
        let spare = rows.len() % self.period();
        let doubtful = |rows: Window| rows.iter().all(Placed::is_doubtful);
        let mut choices = (0..=spare).filter_map(|skip| {
            let end = rows.len() - (spare - skip);
            let kept = &rows[skip..end];
            (doubtful(&rows[..skip]) && doubtful(&rows[end..])).then(|| self.cut(page, kept))?
        });
        let (Some(windows), None) = (choices.next(), choices.next()) else { return false };
        self.accept(windows);
        true
    }

    /// Takes whole boards that are followed by the start of another.
    fn add_unfinished(&mut self, page: usize, rows: Window<'a>) -> bool {
        let (whole, rest) = rows.split_at(rows.len() - rows.len() % self.period());
        if !whole.is_empty() {
            let Some(windows) = self.cut(page, whole) else { return false };
            self.accept(windows);
        }
        self.note_cut_off(page, rest);
        true
    }

    /// Takes rows that begin anywhere in a board, by lining them up with the last board read.
    fn add_headless(&mut self, page: usize, rows: Window<'a>, cut_below: bool) -> bool {
        let Some(&model) = self.tiling.windows.last() else { return false };
        let mut choices = Vec::new();
        for skip in 0..self.period().min(rows.len()) {
            let spare = (rows.len() - skip) % self.period();
            let (whole, rest) = rows[skip..].split_at(rows.len() - skip - spare);
            let first = whole.get(self.headers.above..self.headers.above + self.size);
            if let Some(first) = first.filter(|first| shape(first).eq(shape(model)))
                && (cut_below || rest.iter().all(Placed::is_doubtful))
            {
                choices.push(((likeness(first, model), rest.is_empty()), whole, rest));
            }
        }
        choices.sort_by_key(|&(merit, ..)| std::cmp::Reverse(merit));
        match choices[..] {
            [(best, ..), (second, ..), ..] if best == second => {}
            [(_, whole, rest), ..] => {
                let Some(windows) = self.cut(page, whole) else { return false };
                self.accept(windows);
                self.note_cut_off(page, rest);
            }
            [] => return false,
        }
        true
    }

    fn note_cut_off(&mut self, page: usize, rest: Window) {
        if page + 1 == self.document.pages.len() && !rest.iter().all(Placed::is_doubtful) {
            self.tiling.cut_off = rest.first().map(|placed| placed.line);
        }
    }

    fn accept(&mut self, windows: Vec<Window<'a>>) {
        let headers = self.headers.above + self.headers.below;
        let bonus = headers * self.size * windows.len().saturating_sub(1);
        self.tiling.evidence += windows.len() * self.period() + bonus;
        self.tiling.windows.extend(windows);
    }

    /// The boards in rows that come to a whole number of them, if they all look alike.
    fn cut(&self, page: usize, rows: Window<'a>) -> Option<Vec<Window<'a>>> {
        let is_header = |placed: &Placed| placed.row.could_be_header(self.size);
        let mut windows: Vec<Window> = Vec::new();
        for tile in rows.chunks_exact(self.period()) {
            let (above, rest) = tile.split_at(self.headers.above);
            let (window, below) = rest.split_at(self.size);
            let alike = windows.first().is_none_or(|first| shape(first).eq(shape(window)));
            if !(alike && above.iter().chain(below).all(is_header) && self.is_board(window)) {
                return None;
            }
            windows.push(window);
        }
        let (first, last) = (rows.first()?, rows.last()?);
        let lines = self.document.pages[page].text.clone();
        let reach = shape(windows.first()?).max().unwrap_or(1);
        let has_stray = |edge: &Placed, beyond: &mut dyn Iterator<Item = usize>| {
            let next = beyond.take(reach).find(|&line| !self.document.line(line).is_bare);
            next.is_some_and(|line| is_stray_row(self.document, line, edge, self.size))
        };
        // Where a page is cut, the neighbours are the rest of another board.
        let strays = (self.headers.above == 0
            && !self.document.is_cut_above(page)
            && has_stray(first, &mut (lines.start..first.line).rev()))
            || (self.headers.below == 0
                && !(self.document.is_cut_below(page)
                    && lines.end - last.line <= self.period() * reach + 1)
                && has_stray(last, &mut (last.line + 1..lines.end)));
        (!strays).then_some(windows)
    }

    fn is_board(&self, window: Window) -> bool {
        let trimmed = window.iter().filter(|placed| placed.trimmed).count();
        2 * trimmed <= self.size && is_regular(shape(window)) && !has_rules_for_rows(window)
    }
}

/// Whether lines of dashes stand above well-filled rows. They are likelier rules than empty rows.
fn has_rules_for_rows(window: Window) -> bool {
    let is_dashes = |placed: &&Placed| {
        !placed.row.has_values()
            && placed.row.fields.iter().all(|field| "-_=*".contains(field.sign))
    };
    let above = &window[..window.iter().rposition(|placed| placed.row.has_values()).unwrap_or(0)];
    let rules = above.iter().filter(is_dashes).count();
    let values =
        || above.iter().flat_map(|placed| placed.row.symbols()).filter(|&s| s != Symbol::Blank);
    window.len() >= 9
        && rules >= 2
        && 2 * values().count() > (above.len() - rules).max(3) * window.len()
}

/// How many values two boards have in the same places.
fn likeness(one: Window, other: Window) -> usize {
    let pairs = one.iter().zip(other).flat_map(|(a, b)| a.row.symbols().zip(b.row.symbols()));
    pairs.filter(|&(a, b)| a == b && a != Symbol::Blank && a != Symbol::Number(0)).count()
}
