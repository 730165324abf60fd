//! Keeps the beginning and the end of the text shown, divided into pages.

const HEAD_BYTES: usize = 6 << 20;
const TAIL_BYTES: usize = 512 << 10;
/// What a line costs to read beyond its bytes. Charging it bounds the number of lines.
const LINE_COST: usize = 8;

/// What the program was doing when a page was taken, from least to most trustworthy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// Skipping forward over the screen, perhaps half-way through a repaint.
    MidSweep,
    /// Going back up the screen to paint again.
    SweepEnd,
    /// Waiting, clearing the screen or printing line after line.
    AtRest,
}

/// A snapshot of the screen, or the lines printed between two clearings of it.
#[derive(Clone, Copy)]
pub struct Page<Text> {
    pub text: Text,
    pub moment: Moment,
    /// How many lines have scrolled away above it since the screen was cleared.
    pub scrolled: usize,
    /// It shows the same screen as the page before, so it may repeat that page's boards.
    pub repaints: bool,
    /// Output was dropped just before it.
    pub follows_gap: bool,
}

/// Pages in one buffer, each known by the offset at which it starts.
#[derive(Clone, Default)]
pub struct Transcript {
    text: String,
    pages: Vec<Page<usize>>,
    spent: usize,
    /// Where the head ends, in `text` and in `pages`, once it is full.
    head: Option<(usize, usize)>,
}

impl Transcript {
    pub fn start_page(&mut self, moment: Moment, scrolled: usize, repaints: bool) {
        let mut page =
            Page { text: self.text.len(), moment, scrolled, repaints, follows_gap: false };
        let pages_in_head = self.head.map_or(0, |(_, pages)| pages);
        if self.pages.len() > pages_in_head
            && let Some(empty) = self.pages.pop_if(|last| last.text == page.text)
        {
            page.follows_gap = empty.follows_gap;
            page.repaints &= empty.repaints;
        }
        self.pages.push(page);
    }

    /// Records that the last page stayed as it was until a better moment.
    pub fn confirm_page(&mut self, moment: Moment) {
        if let Some(page) = self.pages.last_mut() {
            page.moment = page.moment.max(moment);
        }
    }

    /// Counts work against the head, so that effort is bounded as well as memory.
    pub fn charge(&mut self) {
        self.spent = self.spent.saturating_add(LINE_COST);
    }

    pub fn push_line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
        self.spent = self.spent.saturating_add(line.len() + LINE_COST);
        self.close_full_head();
        if self.head.is_some_and(|(end, _)| self.text.len() - end > 2 * TAIL_BYTES) {
            let from = self.text.len() - TAIL_BYTES;
            let rest_of_line = self.text.as_bytes()[from..].iter().position(|&b| b == b'\n');
            self.drop_until(from + rest_of_line.map_or(TAIL_BYTES, |length| length + 1));
        }
    }

    /// Ends the transcript with a line that has no line end.
    pub fn push_unfinished(&mut self, line: &str) {
        self.text.push_str(line);
    }

    pub fn head_is_full(&self) -> bool {
        self.spent >= HEAD_BYTES
    }

    /// Records that a page went by unseen.
    pub fn skip_page(&mut self) {
        self.close_full_head();
        self.drop_until(self.text.len());
    }

    /// The last lines of the last page, oldest first.
    pub fn last_lines(&self, count: usize) -> Vec<&str> {
        let start = self.pages.last().map_or(0, |page| page.text);
        let mut lines: Vec<&str> = self.text[start..].lines().rev().take(count).collect();
        lines.reverse();
        lines
    }

    pub fn pages(&self) -> Vec<Page<&str>> {
        let ends = self.pages.iter().skip(1).map(|page| page.text).chain([self.text.len()]);
        let pages = self.pages.iter().zip(ends);
        pages.map(|(page, end)| page.with_text(&self.text[page.text..end])).collect()
    }

    fn close_full_head(&mut self) {
        if self.head.is_none() && self.head_is_full() {
            self.head = Some((self.text.len(), self.pages.len()));
        }
    }

    /// Drops the text between the head and `offset`. What is left of a page starts a new one.
    fn drop_until(&mut self, offset: usize) {
        let Some((head_end, head_pages)) = self.head else { return };
        let begun = self.pages.partition_point(|page| page.text <= offset);
        let Some(&cut) = self.pages[..begun].last() else { return };
        let rest = Page { text: offset, follows_gap: true, repaints: false, ..cut };
        self.pages.splice(head_pages..begun, [rest]);
        for page in &mut self.pages[head_pages..] {
            page.text -= offset - head_end;
        }
        self.text.drain(head_end..offset);
    }
}

impl<Text> Page<Text> {
    /// The same page, with its text held in another form.
    pub fn with_text<Other>(&self, text: Other) -> Page<Other> {
        let Self { moment, scrolled, repaints, follows_gap, .. } = *self;
        Page { text, moment, scrolled, repaints, follows_gap }
    }
}
