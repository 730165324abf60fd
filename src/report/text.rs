//! The report for a terminal or a log.

use std::fmt::Write;

use anstyle::{AnsiColor, Style as Paint};
use unicode_width::UnicodeWidthStr;

use super::Report;
use super::feedback::{Feedback, Field, Item, Mark, Style};

const WIDTH: usize = 78;
const LABEL_WIDTH: usize = 10;
const BOLD: Paint = Paint::new().bold();
const DIM: Paint = Paint::new().dimmed();
const RED: Paint = AnsiColor::Red.on_default();
const GREEN: Paint = AnsiColor::Green.on_default();
const YELLOW: Paint = AnsiColor::Yellow.on_default();

/// With colours, which whoever prints it may strip.
pub fn render(report: &Report) -> String {
    let feedback = Feedback::new(report);
    let mut out = format!("{}\n", feedback.heading);
    for section in &feedback.sections {
        _ = writeln!(out, "\n{BOLD}{}{BOLD:#}", spread(&section.title, &section.score, WIDTH));
        section.items.iter().for_each(|each| item(&mut out, each));
        out.truncate(out.trim_end().len());
        out.push('\n');
    }
    feedback.adjustments.iter().for_each(|each| item(&mut out, each));
    _ = writeln!(out, "\n{BOLD}{}{BOLD:#}", spread("total", &feedback.total, WIDTH));
    if !feedback.summary.is_empty() {
        _ = writeln!(out, "{}", feedback.summary);
    }
    out
}

/// Fields with no colour and no margin, for formats that hold text.
pub fn plain<'a>(blocks: impl IntoIterator<Item = &'a Vec<Field>>) -> String {
    let mut out = String::new();
    for block in blocks {
        block.iter().for_each(|each| field(&mut out, each, ""));
        out.push('\n');
    }
    anstream::adapter::strip_str(out.trim_end()).to_string()
}

fn item(out: &mut String, item: &Item) {
    let paint = match item.mark {
        Mark::Passed => GREEN,
        Mark::Failed => RED,
        Mark::Undecided => YELLOW,
        Mark::Remark => DIM,
    };
    let line = spread(&item.title, &format!("{}  {:>7}", item.tally, item.score), WIDTH - 4);
    _ = writeln!(out, "  {paint}{}{paint:#} {}", item.mark.symbol(), line.trim_end());
    for block in &item.blocks {
        out.push('\n');
        block.iter().for_each(|each| field(out, each, "    "));
    }
    if !item.blocks.is_empty() {
        out.push('\n');
    }
}

fn field(out: &mut String, field: &Field, margin: &str) {
    for (index, line) in field.text.split('\n').enumerate() {
        let line = match &field.style {
            Style::Difference if index == 0 => format!("{DIM}{line}{DIM:#}"),
            Style::Difference if line.starts_with('-') => format!("{GREEN}{line}{GREEN:#}"),
            Style::Difference if line.starts_with('+') => format!("{RED}{line}{RED:#}"),
            Style::Board(_) => line
                .replace('[', "\0")
                .replace(']', &format!("]{RED:#}"))
                .replace('\0', &format!("{RED}[")),
            _ => line.to_owned(),
        };
        match index {
            0 => _ = writeln!(out, "{margin}{DIM}{:LABEL_WIDTH$}{DIM:#}{line}", field.label),
            _ if line.is_empty() => out.push('\n'),
            _ => _ = writeln!(out, "{margin}{:LABEL_WIDTH$}{line}", ""),
        }
    }
}

fn spread(left: &str, right: &str, width: usize) -> String {
    let gap = width.saturating_sub(left.width() + right.width()).max(2);
    format!("{left}{:gap$}{right}", "")
}
