//! `class` and `merge`.

mod identity;
mod inputs;
mod judgement;
mod pages;
mod records;
mod resuming;

use crate::support::*;

const SUITE: &str = r#"format = 1
language.shell = { extensions = ["sh"], run = ["sh", "{folder}/{entry}"] }
[[case]]
name = "even"
stdin = "2 2\n"
stdout = "4"
points = 6
[[case]]
name = "odd"
stdin = "2 3\n"
stdout = "5"
points = 4
"#;
const RIGHT: &str = "read a b; echo $((a + b))";
const PARTLY: &str = "read a b; echo $((a * b))";
const WRONG: &str = "echo 0";
const CLASS: &str = "class --suite t.toml in --out out";

/// Ada has 10, Bo 6 and Cy 0.
fn class() -> Folder {
    Folder::with(&[
        ("t.toml", SUITE),
        ("in/ada/sum.sh", RIGHT),
        ("in/bo/sum.sh", PARTLY),
        ("in/cy.sh", WRONG),
    ])
}

/// "id score status" for each row of grades.csv.
fn grades(folder: &Folder) -> Vec<String> {
    let rows = csv::Reader::from_path(folder.path("out/grades.csv"))
        .unwrap()
        .into_records()
        .map(Result::unwrap);
    rows.map(|row| format!("{} {} {}", &row[0], &row[2], &row[4])).collect()
}
