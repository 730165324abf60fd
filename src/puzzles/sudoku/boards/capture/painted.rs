//! What the screen is known to show. An animation paints most of it again as it was, and the
//! emulator is slow enough that it pays not to tell it.

use unicode_width::UnicodeWidthChar;

const UNKNOWN: char = '\0';

/// By row and column. Only characters that take one column are ever known.
#[derive(Clone)]
pub struct Painted {
    rows: Vec<Vec<char>>,
    width: usize,
}

impl Painted {
    pub fn new((rows, width): (u16, u16)) -> Self {
        Self { rows: vec![Vec::new(); rows.into()], width: width.into() }
    }

    /// How many columns `text` takes, if it stands at this place already.
    pub fn has(&self, (row, column): (u16, u16), text: &str) -> Option<usize> {
        let mut known = self.rows[usize::from(row)].get(column.into()..)?.iter();
        text.chars().try_fold(0, |count, new| (known.next() == Some(&new)).then_some(count + 1))
    }

    pub fn note(&mut self, (row, column): (u16, u16), text: &str) {
        let (start, count) = (usize::from(column), text.chars().count());
        let has_width = |width| !text.is_ascii() && text.chars().any(|c| c.width() == width);
        // Text that wraps may scroll, and an accent may join a letter on the row above.
        if start + 2 * count >= self.width || has_width(Some(0)) || has_width(None) {
            return self.forget_all();
        } else if text.chars().any(|c| c.width() != Some(1)) {
            return self.forget_from((row, 0));
        }
        let known = &mut self.rows[usize::from(row)];
        known.resize(known.len().max(start + count), UNKNOWN);
        known[start..].iter_mut().zip(text.chars()).for_each(|(old, new)| *old = new);
    }

    /// Forgets the rest of a row.
    pub fn forget_from(&mut self, (row, column): (u16, u16)) {
        self.rows[usize::from(row)].truncate(column.into());
    }

    /// Forgets the rest of a row, and the rows below it.
    pub fn forget_below(&mut self, place: (u16, u16)) {
        self.forget_from(place);
        self.rows[usize::from(place.0) + 1..].iter_mut().for_each(Vec::clear);
    }

    pub fn forget_all(&mut self) {
        self.forget_below((0, 0));
    }
}
