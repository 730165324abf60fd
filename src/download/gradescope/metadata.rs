//! Reads `submission_metadata.yml` one record at a time.
//!
//! Nearly all of the file is the output of students' programs. That is dropped by its indentation
//! before any parser sees it, so it costs no memory, and a record that is broken spoils no other.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};

use jiff::Timestamp;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::text::pattern;
use crate::units::show_size;

const LARGEST_FILE: u64 = 4 << 30;
/// Of one line, and of one record without its results.
const MOST_KEPT: usize = 4 << 20;
const MOST_RECORDS: usize = 100_000;
const MOST_ANCHORS: usize = 100_000;
const LONGEST_VALUE: usize = 500;

#[derive(Default)]
pub struct Record {
    /// The name of the submission's folder.
    pub key: String,
    pub submitters: Vec<Submitter>,
    pub created: Option<Timestamp>,
    pub earlier_attempts: usize,
}

#[derive(Default)]
pub struct Submitter {
    pub name: String,
    pub sid: String,
    pub email: String,
}

/// What was read before an error is kept.
pub fn read(file: &mut dyn Read, records: &mut Vec<Record>) -> io::Result<()> {
    let mut file = BufReader::new(file.take(LARGEST_FILE));
    let (mut bytes, mut record) = (Vec::new(), String::new());
    let mut anchors = HashMap::new();
    let mut results_column = None;
    while next_line(&mut file, &mut bytes)? {
        let indent = bytes.iter().take_while(|&&byte| byte == b' ').count();
        if results_column.is_some_and(|column| indent > column || bytes.trim_ascii().is_empty()) {
            continue;
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_end();
        // Documents are merged. Ruby ends one after some strings, even within a record.
        if pattern!(r"^(\.\.\.|---( +!\S*)?|%.*)$").is_match(line) {
            continue;
        }
        if pattern!(r"^[^\s#{}\[\]-].*:").is_match(line) && !record.starts_with('{') {
            parse(&std::mem::take(&mut record), records);
        }
        if records.len() > MOST_RECORDS {
            return Err(io::Error::other(format!("it has more than {MOST_RECORDS} records")));
        }
        let results =
            pattern!(r#"^( +(?:- +)?)['"]?:?(?:results|output)['"]?:(?: |$)"#).captures(line);
        results_column = results.as_ref().map(|found| found[1].len());
        if record.len() < MOST_KEPT {
            record +=
                &results.map_or_else(|| without_alias(line, &mut anchors), |key| key[0].into());
            record.push('\n');
        }
    }
    parse(&record, records);
    match file.get_ref().limit() {
        0 => Err(io::Error::other(format!("it is larger than {}", show_size(LARGEST_FILE)))),
        _ => Ok(()),
    }
}

fn next_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    file.take(MOST_KEPT as u64).read_until(b'\n', line)?;
    if !line.ends_with(b"\n") {
        file.skip_until(b'\n')?;
    }
    Ok(!line.is_empty())
}

/// Ruby writes a value that it has written before as an alias, which may cross records.
fn without_alias(line: &str, anchors: &mut HashMap<String, String>) -> String {
    let Some(found) = pattern!(r"^([ -]*(?::?\w+: +)?)([&*])(\w+) *(.*)$").captures(line) else {
        return line.into();
    };
    if &found[2] == "*" {
        return format!("{}{}", &found[1], anchors.get(&found[3]).map_or("~", String::as_str));
    }
    if anchors.len() < MOST_ANCHORS && found[4].len() <= LONGEST_VALUE {
        anchors.insert(found[3].into(), found[4].into());
    }
    line.into()
}

/// Works on events, since a loader would make a number of the id `00417`.
fn parse(text: &str, records: &mut Vec<Record>) {
    let mut parser = Parser::new_from_str(text);
    // For each open collection, the key whose value is being read. A list's is always "-".
    let mut keys: Vec<Option<String>> = Vec::new();
    while let Ok((event, _)) = parser.next_token() {
        let is_key = keys.last() == Some(&None);
        match &event {
            Event::StreamEnd => break,
            Event::Scalar(key, ..) if is_key => {
                if keys.len() == 1 {
                    records.push(Record { key: key.clone(), ..Record::default() });
                }
                keys.pop();
                keys.push(Some(key.trim_start_matches(':').into()));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => _ = keys.pop(),
            Event::Scalar(..)
            | Event::Alias(_)
            | Event::MappingStart(..)
            | Event::SequenceStart(..) => {
                if let (Some(record), 2..=4) = (records.last_mut(), keys.len()) {
                    let path: Vec<_> =
                        keys[1..].iter().map(|key| key.as_deref().unwrap_or("")).collect();
                    record.note(&path, value(&event));
                }
            }
            _ => continue,
        }
        match (event, keys.last_mut()) {
            (Event::MappingStart(..), _) => keys.push(None),
            (Event::SequenceStart(..), _) => keys.push(Some("-".into())),
            (_, Some(key)) if key.as_deref() != Some("-") => *key = None,
            _ => {}
        }
    }
}

fn value(event: &Event) -> &str {
    match event {
        Event::Scalar(text, TScalarStyle::Plain, ..) if ["~", "null"].contains(&text.as_str()) => {
            ""
        }
        Event::Scalar(text, ..) => text[..text.floor_char_boundary(LONGEST_VALUE)].trim(),
        _ => "",
    }
}

impl Record {
    fn note(&mut self, path: &[&str], value: &str) {
        match (path, self.submitters.last_mut()) {
            (["submitters", "-"], _) => self.submitters.push(Submitter::default()),
            (["submitters", "-", "name"], Some(submitter)) => submitter.name = value.into(),
            (["submitters", "-", "sid"], Some(submitter)) => submitter.sid = value.into(),
            (["submitters", "-", "email"], Some(submitter)) => submitter.email = value.into(),
            (["created_at"] | ["created_at", "utc"], _) => self.created = time(value),
            (["history", "-"], _) => self.earlier_attempts += 1,
            _ => {}
        }
    }
}

/// In YAML, a time with no zone is in UTC.
fn time(written: &str) -> Option<Timestamp> {
    let found =
        pattern!(r"^([0-9-]{10})[Tt ]+([0-9:.]+) *(?:Z|UTC|([+-][0-9:]+))?$").captures(written)?;
    let zone = found.get(3).map_or("Z", |offset| offset.as_str());
    format!("{}T{}{zone}", &found[1], &found[2]).parse().ok()
}
