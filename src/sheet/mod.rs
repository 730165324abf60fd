//! Rosters and gradebooks, as spreadsheets save them.

use std::path::Path;

use crate::points::Points;

#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub group: Option<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, String> {
        Err(format!("cannot read the roster {}: rosters are not read yet", path.display()))
    }
}

pub struct Gradebook {}

pub struct Grade<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub aliases: &'a [String],
    pub share: Option<Points>,
    pub maximum: &'a Points,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub filled: usize,
    pub warnings: Vec<String>,
}

impl Gradebook {
    pub fn read(path: &Path, _column: Option<&str>, _titles: &[&str]) -> Result<Self, String> {
        Err(format!("cannot read the gradebook {}: gradebooks are not read yet", path.display()))
    }

    pub fn fill(&self, _grades: &[Grade]) -> Filled {
        Filled { bytes: Vec::new(), filled: 0, warnings: Vec::new() }
    }
}

pub fn write_csv(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    rows.iter().for_each(|row| _ = writer.write_record(row));
    writer.into_inner().unwrap_or_default()
}

pub fn as_text_cell(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}
