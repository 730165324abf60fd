use super::{saved, savings};
use crate::points::whole;
use crate::sheet::{Filled, Grade, Gradebook};

/// An id, a name, aliases, and thousandths of full marks, which are 20.
type Given<'a> = (&'a str, &'a str, &'a str, Option<usize>);

fn fill(bytes: impl AsRef<[u8]>, given: &[Given]) -> Filled {
    let aliases: Vec<Vec<String>> =
        given.iter().map(|given| given.2.split_whitespace().map(Into::into).collect()).collect();
    let maximum = &whole(20);
    let grades = given.iter().zip(&aliases).map(|(&(id, name, _, share), aliases)| Grade {
        id,
        name,
        aliases,
        ids: &[],
        share: share.map(|share| whole(share) / whole(1000)),
        maximum,
    });
    let gradebook = Gradebook::read(saved(bytes).path(), None, &["Sudoku"]).unwrap();
    gradebook.fill(&grades.collect::<Vec<_>>())
}

/// In `table`, `{old>new}` is a cell that changes.
#[track_caller]
fn assert_fills(table: &str, given: &[Given]) -> String {
    let change = crate::text::pattern!(r"\{([^>]*)>([^}]*)\}");
    let filled = fill(&*change.replace_all(table, "$1"), given);
    assert_eq!(String::from_utf8(filled.bytes).unwrap(), change.replace_all(table, "$2"));
    assert_eq!(filled.filled, change.find_iter(table).count());
    filled.warnings.join("\n")
}

#[test]
fn only_the_grades_change_however_the_file_is_saved() {
    let table = |mia, jose| {
        format!(
            "Student|ID|Section|Essay (7730)|Sudoku (7731)|Current Score\n||||Muted|\n\
             \x20   Points Possible|||5.00|2.00|(read only)\n\
             \"Example, Mia\"|4021|\"Lab \"\"2\"\"\"| 4.50|{mia}|90\n\
             \"Núñez, José\"|4022|Lab 2||{jose}|\n\"Li, Sam\"|4023|Lab 2||1.00|\n"
        )
    };
    let given = [("4021", "", "", Some(999)), ("4022", "", "", Some(1000)), ("4023", "", "", None)];
    for (before, after) in savings(&table("", "\"\"")).iter().zip(savings(&table("1.99", "\"2\"")))
    {
        assert_eq!(fill(before, &given).bytes, after);
    }
}

#[test]
fn a_moodle_worksheet_is_filled_in_any_language() {
    let warnings = assert_fills(
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden\n\
         Teilnehmer/in1,Mia,,{>\"87,5\"},\"100,00\",Ja\n\
         Teilnehmer/in2,Sam,,,\"100,00\",Nein\n\
         Teilnehmer/in3,Kim,,{>100},\"100,00\",Ja\n",
        &[("1", "Mia", "", Some(875)), ("2", "Sam", "", Some(500)), ("3", "Kim", "", Some(1100))],
    );
    assert!(
        warnings.contains("locked, left as they were: 2 (Sam)")
            && warnings.contains("one: 3 (Kim)")
    );
    assert_fills(
        "Tunniste,Koko nimi,Arvosana,Korkein,Voi muuttaa,Muokattu (palautus),Muokattu (arvosana)\n\
         Osallistuja 1,Mia,{>2.5},5.00,Kyllä,-,-\n",
        &[("1", "", "", Some(500))],
    );
}

#[test]
fn a_moodle_worksheet_may_have_been_rearranged() {
    assert_fills(
        "Grade can be changed,Maximum grade,Full name,Grade,Identifier\n\
         Yes,8.00,Mia,{>4},Participant 1\nNo,8.00,Sam,,Participant 2\n\
         Yes,,Kim,{>4},Participant 3\n",
        &["1", "2", "3"].map(|id| (id, "", "", Some(500))),
    );
}

#[test]
fn a_moodle_export_states_no_maximum() {
    let warnings = assert_fills(
        "First name,Last name,ID number,Email address,Assignment: Maze (Real),\
         Assignment: Maze (Percentage),Course total (Real),Last downloaded from this course\n\
         Mia,Example,,Mia@example.edu,{->17.5},-,-,1790000000\n",
        &[("5512", "", "mia@example.edu", Some(875))],
    );
    assert!(warnings.ends_with("out of 20"), "{warnings}");
}

#[test]
fn brightspace_states_its_maximum_in_the_heading() {
    let warnings = assert_fills(
        "OrgDefinedId;Username;Sudoku Points Grade <Numeric MaxPoints:12,5 Weight:1>;\
         HW Subtotal Numerator;End-of-Line Indicator\n#00417;#mex;{>13,75};;#\n#00418;#sli{>;0}\n",
        &[("mex", "", "", Some(1100)), ("418", "", "", Some(0))],
    );
    assert_eq!(warnings, "");
}

#[test]
fn every_doubt_is_told() {
    let warnings = assert_fills(
        "id,name,email,grade\n1,\"Example, Mia\",,{>2}\n2,Sam Li,,\n3,Sam Li,,\n4,Kim Po,,EX\n\
         5,Al Ng,,{7>8}\n6,Bo Ek,bo@example.edu,\n7,Cy Oh,,\n8,Di Wu,dw@example.edu,{>18}\n",
        &[
            ("90", "examplemia", "", Some(100)),
            ("91", "Sam Li", "", Some(200)),
            ("4", "", "", Some(300)),
            ("5", "", "", Some(400)),
            ("92", "", "bo@example.edu", Some(500)),
            ("93", "", "bo@example.edu", Some(600)),
            ("7", "Al Ng", "", Some(700)),
            ("94", "Nobody", "", Some(800)),
            ("dw", "", "", Some(900)),
        ],
    );
    for told in [
        "aliases): 94 (Nobody)\n",
        "ambiguous: 91 (Sam Li), 92, 93 and 7 (Al Ng)\n",
        "uploading: 90 (examplemia) to row 2 and dw to row 9\n",
        "no grade, left as they were: 2 (Sam Li), 3 (Sam Li), 6 (Bo Ek) and 7 (Cy Oh)\n",
        "excused, left as they were: 4 (Kim Po)\n",
        "replaced: 5 (Al Ng)\n",
    ] {
        assert!(warnings.contains(told), "{told} in {warnings}");
    }
}

#[test]
fn the_column_is_asked_for_or_found_by_its_title() {
    let file = saved(
        "Student,ID,Section,Lab 1 (11),Lab 10 (12),HW: Final Grade Essay (13),Final Score\n\
         Points Possible,,,1,2,3,(read only)\n\"Li, Sam\",4,,,,,\n",
    );
    let written = |column, titles: &[&str]| {
        let grade = Grade {
            id: "4",
            name: "",
            aliases: &[],
            ids: &[],
            share: Some(whole(1)),
            maximum: &whole(9),
        };
        let bytes = Gradebook::read(file.path(), column, titles)
            .map_err(|error| error.to_string())?
            .fill(&[grade])
            .bytes;
        Ok::<_, String>(
            String::from_utf8(bytes)
                .unwrap()
                .rsplit_once(",4,")
                .unwrap()
                .1
                .replace([',', '\n'], ""),
        )
    };
    for (column, expected) in [("Lab 10 (12)", "2"), ("lab 1", "1"), ("13", "3")] {
        assert_eq!(written(Some(column), &["Essay"]).unwrap(), expected);
    }
    assert_eq!(written(None, &["lab-1", "maze"]).unwrap(), "1");
    assert_eq!(written(None, &["essay"]).unwrap(), "3");
    for titles in [&["maze"][..], &["Lab 1", "essay"]] {
        let error = written(None, titles).unwrap_err();
        assert!(
            error.contains("\"Lab 10 (12)\"") && error.contains("--gradebook-column"),
            "{error}"
        );
    }
    for column in ["ID", "Final Score", "Lab 2"] {
        assert!(written(Some(column), &[]).unwrap_err().contains("only \"Lab 1 (11)\""));
    }
}

#[test]
fn a_gradebook_that_cannot_take_points_is_refused() {
    for (table, cause) in [
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Mia,,Good\n", "no maximum grade"),
        ("Identifier,Status,Maximum grade\nParticipant 1,,10.00\n", "no column for grades"),
        ("Student,ID,Section,Current Score\nMia,1,,\n", "no column for grades"),
        ("Student;ID;A (1)\nPoints Possible;;1.000\nMia;1;\n", "row 2: the maximum 1.000"),
        ("Student,ID,A (1)\nPoints Possible,,ten\nMia,1,\n", "row 2: the maximum \"ten\""),
    ] {
        let error = Gradebook::read(saved(table).path(), None, &[]).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_gradebook_never_panics() {
    let table =
        "sep=,\nStudent,ID,Sudoku (1)\nPoints Possible,,1.5\n\"Zoë, Li\",4,\nParticipant 5\n";
    for (at, symbol) in table.char_indices() {
        for damage in ["", "\"", "\r", ",", "é"] {
            let file = saved([&table[..at], damage, &table[at + symbol.len_utf8()..]].concat());
            let grade = Grade {
                id: "4",
                name: "Li",
                aliases: &[],
                ids: &[],
                share: Some(whole(1)),
                maximum: &whole(0),
            };
            _ = Gradebook::read(file.path(), None, &[""]).map(|gradebook| gradebook.fill(&[grade]));
        }
    }
}

#[test]
fn a_maximum_may_have_an_exponent() {
    let read = ["1.000E+01", "1,25e+02", "5E-01", "1E+99"].map(crate::sheet::column::number);
    assert_eq!(read, [Some(whole(10)), Some(whole(125)), Some(whole(1) / whole(2)), None]);
}
