//! Spreadsheets of our own.

use crate::text::{one_line, pattern};

/// UTF-8 with no byte order mark, commas and `\n`.
pub fn write_csv(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    // Memory takes any row.
    rows.iter().for_each(|row| _ = writer.write_record(row));
    writer.into_inner().unwrap_or_default()
}

/// Spells out what cannot be seen, and puts `'` before what a spreadsheet would take for a formula.
/// A spreadsheet that expects semicolons starts a new cell after one.
pub fn as_text_cell(text: &str) -> String {
    pattern!(r#"(^|;)([\s"]*[=+\-@＝＋－＠])"#).replace_all(&one_line(text), "$1'$2").into_owned()
}
