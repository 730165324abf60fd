//! Lines up two outputs: first their lines, then their numbers, and then the rest.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::atoms::{Atoms, breaks, keys};
use super::differences::Comparer;

/// Indices of atoms, expected and printed.
type Pair = (Range<usize>, Range<usize>);

/// Each line's atoms, and its text with its margin.
fn lines<'a>(atoms: &Atoms<'a>) -> (Vec<Range<usize>>, Vec<&'a [u8]>) {
    let starts = Vec::from_iter((0..atoms.all.len()).filter(|at| atoms.starts_line(*at)));
    let text = |line: &Range<usize>| {
        let (span, gap) = (atoms.span(line), atoms.all[line.start].gap);
        let margin = gap.iter().rev().take_while(|byte| **byte != b'\n').count();
        &atoms.bytes[span.start - margin..span.end]
    };
    starts.windows(2).map(|it| (it[0]..it[1], text(&(it[0]..it[1])))).unzip()
}

impl Comparer<'_> {
    /// Both outputs from start to end, as pairs of atoms and the stretches between those.
    pub(super) fn parts(&self) -> Vec<Pair> {
        let ends = (self.expected.all.len() - 1, self.printed.all.len() - 1);
        let mut parts = Vec::new();
        for stretch in self.by_lines().unwrap_or_else(|| vec![(0..ends.0, 0..ends.1)]) {
            let (mut done, end) =
                ((stretch.0.start, stretch.1.start), (stretch.0.end, stretch.1.end));
            for (a, b) in self.anchors(stretch) {
                self.split_at_equals(done.0..a, done.1..b, &mut parts);
                parts.push((a..a + 1, b..b + 1));
                done = (a + 1, b + 1);
            }
            self.split_at_equals(done.0..end.0, done.1..end.1, &mut parts);
        }
        parts.push((ends.0..ends.0 + 1, ends.1..ends.1 + 1));
        parts
    }

    /// The lines side by side, if some are right in their places, or whole lines alone are added or missing.
    fn by_lines(&self) -> Option<Vec<Pair>> {
        let ((wanted, old), (found, new)) = (lines(&self.expected), lines(&self.printed));
        let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
        let equal = operations.iter().filter(|it| it.tag() == DiffTag::Equal);
        let shared: usize = equal.map(|it| it.old_range().len()).sum();
        let in_place = old.iter().zip(&new).filter(|(a, b)| a == b).count();
        if shared == 0 || keys(&self.expected.all) == keys(&self.printed.all) {
            return None;
        } else if old.len() == new.len() {
            return (in_place == shared).then(|| wanted.into_iter().zip(found).collect());
        }
        let mut done = (0, 0);
        let start =
            |lines: &[Range<usize>], index: usize| lines[..index].last().map_or(0, |it| it.end);
        let stretches = operations.iter().map(|operation| {
            let first = done;
            done = (done.0 + operation.old_range().len(), done.1 + operation.new_range().len());
            (
                start(&wanted, first.0)..start(&wanted, done.0),
                start(&found, first.1)..start(&found, done.1),
            )
        });
        (shared == old.len().min(new.len())).then(|| stretches.collect())
    }

    /// Where both have equally many numbers, each stands for its opposite, whatever lies around it.
    fn anchors(&self, (wanted, found): Pair) -> Vec<(usize, usize)> {
        let wanted = Vec::from_iter(self.expected.numbers(wanted));
        let found = Vec::from_iter(self.printed.numbers(found));
        let answers = Vec::from_iter(wanted.iter().copied().filter(|at| !self.is_fixed(*at)));
        let computed = Vec::from_iter(found.iter().copied().filter(|at| !self.is_written(*at)));
        let is_comparable =
            !self.expected.is_cut || breaks(self.expected.bytes) == breaks(self.printed.bytes);
        let choices = [(wanted, found), (answers, computed)].into_iter();
        let mut even =
            choices.filter(|(wanted, found)| wanted.len() == found.len() && is_comparable);
        even.next()
            .map(|(wanted, found)| wanted.into_iter().zip(found).collect())
            .unwrap_or_default()
    }

    fn split_at_equals(&self, wanted: Range<usize>, found: Range<usize>, parts: &mut Vec<Pair>) {
        let mut done = (wanted.start, found.start);
        let (old, new) = (keys(&self.expected.all[wanted]), keys(&self.printed.all[found]));
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            // The index on the side that an operation leaves alone is not always where it stands.
            let wanted = done.0..done.0 + operation.old_range().len();
            let found = done.1..done.1 + operation.new_range().len();
            done = (wanted.end, found.end);
            match operation.tag() {
                DiffTag::Equal => {
                    parts.extend(wanted.zip(found).map(|(a, b)| (a..a + 1, b..b + 1)))
                }
                _ => self.split_at_numbers(wanted, found, parts),
            }
        }
    }

    fn split_at_numbers(
        &self,
        mut wanted: Range<usize>,
        mut found: Range<usize>,
        parts: &mut Vec<Pair>,
    ) {
        let (expected, printed) = (&self.expected, &self.printed);
        let is_one = self.is_one_number(&wanted, &found)
            || expected.joined(&wanted) == printed.joined(&found);
        while let Some(a) = expected.numbers(wanted.clone()).next().filter(|_| !is_one) {
            let mut numbers = printed.numbers(found.clone());
            let alike =
                numbers.clone().take(8).find(|b| expected.all[a].is_written_as(&printed.all[*b]));
            let Some(b) = alike.or_else(|| numbers.find(|b| !self.is_written(*b))) else { break };
            parts.extend(
                (a > wanted.start || b > found.start).then_some((wanted.start..a, found.start..b)),
            );
            parts.push((a..a + 1, b..b + 1));
            (wanted.start, found.start) = (a + 1, b + 1);
        }
        parts.extend((!wanted.is_empty() || !found.is_empty()).then_some((wanted, found)));
    }
}
