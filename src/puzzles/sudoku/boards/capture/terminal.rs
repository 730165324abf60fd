//! Sends output to the cheap printer for as long as it can, and to the emulator when it must.

use super::decoder::{Command, Event};
use super::printer::Printer;
use super::screen::Screen;
use super::transcript::{Moment, Transcript};

const FORM_FEED: u8 = 0x0c;
const HOME: Command = Command { letter: b'H', parameters: [0, 0], private: false };

#[derive(Clone, Default)]
pub struct Terminal {
    extent: (u16, u16),
    transcript: Transcript,
    printer: Printer,
    /// Takes the printer's place while the program addresses the cursor.
    screen: Option<Box<Screen>>,
    /// The printer was sent home, which is harmless if the screen is cleared next.
    homed: bool,
    /// Whether the first line ended without a carriage return.
    on_pipe: Option<bool>,
    after_return: bool,
    skimming: bool,
}

impl Terminal {
    pub fn new(rows: u16, columns: u16) -> Self {
        let mut transcript = Transcript::default();
        transcript.start_page(Moment::AtRest, 0, false);
        Self { extent: (rows.clamp(4, 500), columns.clamp(4, 1000)), transcript, ..Self::default() }
    }

    pub fn is_deep_in_animation(&self) -> bool {
        self.screen.is_some() && self.transcript.head_is_full()
    }

    pub fn set_skimming(&mut self, skimming: bool) {
        self.skimming = skimming;
        if let Some(screen) = &mut self.screen {
            screen.skimming = skimming;
        }
    }

    pub fn snapshot(&mut self, moment: Moment) {
        if let Some(screen) = &mut self.screen {
            screen.snapshot(moment, &mut self.transcript);
        }
    }

    pub fn into_transcript(mut self) -> Transcript {
        self.snapshot(Moment::MidSweep);
        self.transcript.push_unfinished(self.printer.line());
        self.transcript
    }

    fn apply_line(&mut self, text: &str, returns: bool) {
        if self.screen.is_none()
            && !self.homed
            && self.printer.take_line(text, &mut self.transcript)
        {
            self.on_pipe.get_or_insert(!returns);
            self.after_return = false;
            return;
        }
        self.apply(Event::Text(text));
        if returns {
            self.apply(Event::Control(b'\r'));
        }
        self.apply(Event::Control(b'\n'));
    }

    pub fn apply(&mut self, event: Event) {
        if let Event::Line { text, returns } = event {
            return self.apply_line(text, returns);
        }
        if matches!(event, Event::Control(b'\n')) {
            self.on_pipe.get_or_insert(!self.after_return);
        }
        self.after_return = matches!(event, Event::Control(b'\r'));

        if self.clears(event) {
            return self.clear(event);
        }
        if self.screen.is_none() {
            match event {
                Event::Command(command) if is_home(command) => {
                    return self.homed = !self.printer.is_blank();
                }
                Event::Command(Command { private: true, .. }) => return,
                Event::Command(Command { letter: b'J', parameters: [3, _], .. }) => return,
                _ if self.homed || addresses_cursor(event) => self.start_emulating(),
                _ => {}
            }
        }
        let Some(screen) = &mut self.screen else {
            return self.printer.apply(event, usize::from(self.extent.1), &mut self.transcript);
        };
        screen.apply(event, self.on_pipe == Some(true), &mut self.transcript);
        if screen.is_only_scrolling() {
            self.printer = Printer::below(screen.hand_over(&mut self.transcript));
            self.screen = None;
        }
    }

    fn clears(&self, event: Event) -> bool {
        match event {
            Event::Control(FORM_FEED) | Event::Escape(b'c') => true,
            Event::Command(Command { letter, parameters: [first, _], private }) => match letter {
                b'J' => first == 2 || (first == 0 && self.homed),
                // Nothing reads the main screen again, so the alternate one is just a new page.
                b'h' | b'l' => private && matches!(first, 47 | 1047 | 1049),
                _ => false,
            },
            _ => false,
        }
    }

    fn clear(&mut self, event: Event) {
        if let Some(screen) = &mut self.screen {
            screen.clear(&mut self.transcript);
            if !matches!(event, Event::Command(Command { letter: b'J', .. })) {
                screen.apply(Event::Command(HOME), false, &mut self.transcript);
            }
            return;
        }
        if !self.printer.line().is_empty() {
            self.printer.end_line(&mut self.transcript);
        }
        (self.printer.lines, self.printer.cursor, self.homed) = (0, 0, false);
        self.transcript.start_page(Moment::AtRest, 0, false);
    }

    fn start_emulating(&mut self) {
        let mut printer = std::mem::take(&mut self.printer);
        let (column, printed) = (printer.cursor, printer.lines);
        let mut lines = self.transcript.last_lines(usize::from(self.extent.0) - 1);
        let scrolled = printed.saturating_sub(lines.len());
        let unfinished = printer.line();
        lines.push(unfinished);
        let mut screen = Screen::new(self.extent, &lines, column, scrolled);
        screen.skimming = self.skimming;
        self.transcript.push_line(unfinished);
        if std::mem::take(&mut self.homed) {
            screen.apply(Event::Command(HOME), false, &mut self.transcript);
        }
        self.screen = Some(Box::new(screen));
    }
}

fn is_home(command: Command) -> bool {
    matches!(command.letter, b'H' | b'f') && command.parameters.iter().all(|&place| place <= 1)
}

/// Whether the event needs more than the current line to make sense.
fn addresses_cursor(event: Event) -> bool {
    match event {
        Event::Escape(letter) => b"78DM".contains(&letter),
        Event::Command(command) => b"@ABEFHLMPSTXbdfrsu".contains(&command.letter),
        Event::Text(_) | Event::Line { .. } | Event::Control(_) => false,
    }
}
