mod gradebooks;
mod rosters;

use tempfile::NamedTempFile;

use super::{as_text_cell, write_csv};
use crate::text::composed;

fn saved(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// The ways to save a table that is written with `|` between its cells.
fn savings(table: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let (commas, semicolons) = (table.replace('|', ","), table.replace('|', ";"));
    let tabs = table.replace('|', "\t").replace('\n', "\r\n");
    vec![
        format!("\u{feff}{}", commas.replace('\n', "\r\n")).into(),
        commas.replace('\n', "\r").into(),
        commas.trim_end().into(),
        format!("CS 101; fall; all sections\n,,\n\n{}", commas.replace('\n', ",,\n,,,\n")).into(),
        format!("sep=;\r\n{semicolons}").into(),
        format!("\u{feff}sep=;\r\n{semicolons}").into(),
        encoding_rs::WINDOWS_1252.encode(&semicolons).0.into(),
        utf16(&format!("\u{feff}{tabs}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{tabs}"), u16::to_be_bytes),
        commas.into(),
    ]
}

#[test]
fn no_cell_of_ours_becomes_a_formula() {
    for ordinary in ["00123", "Núñez, José", "O'Brien-Li", "a@example.edu", ""] {
        assert_eq!(as_text_cell(ordinary), ordinary);
    }
    for formula in ["=1+1", "+1", "-x", "@SUM(A1)", "  =1"] {
        assert_eq!(as_text_cell(formula), format!("'{formula}"));
    }
    assert_eq!(as_text_cell("a;=1\n=2\x1b\u{202e}"), r"a;'=1\n=2\x1b\u{202e}");
}

#[test]
fn our_csv_is_plain() {
    let rows = [vec!["id".into(), "name".into()], vec!["00123".into(), "Núñez, \"Jo\"".into()]];
    assert_eq!(write_csv(&rows), "id,name\n00123,\"Núñez, \"\"Jo\"\"\"\n".as_bytes());
}

#[test]
fn accents_join_their_letters() {
    let apart = "Nguye\u{302}\u{303}n и\u{306} か\u{3099} \u{1112}\u{1161}\u{11ab} q\u{301}";
    assert_eq!(composed(apart), "Nguyễn й が 한 q\u{301}");
}
