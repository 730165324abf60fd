use super::{saved, savings};
use crate::points::whole;
use crate::sheet::{Filled, Grade, Gradebook, OwnMarks, Request};

/// An id, a name, aliases, and thousandths of full marks.
type Given<'a> = (&'a str, &'a str, &'a str, Option<usize>);

/// `flags` are columns, or after `max ` maximums. Every column gets the same share.
fn try_fill(
    bytes: impl AsRef<[u8]>,
    titles: &[&str],
    flags: &[&str],
    given: &[Given],
) -> Result<Filled, String> {
    let named =
        |title: &&str| (title.rsplit(' ').next().unwrap().to_lowercase(), title.to_string());
    let columns = flags.iter().filter(|flag| !flag.starts_with("max "));
    let maximums = flags.iter().filter_map(|flag| flag.strip_prefix("max "));
    let request = Request {
        assignments: &Vec::from_iter(titles.iter().map(named)),
        columns: &Vec::from_iter(columns.map(ToString::to_string)),
        maximums: &Vec::from_iter(maximums.map(String::from)),
        replaces_marks: false,
    };
    let gradebook =
        Gradebook::read(saved(bytes).path(), &request).map_err(|why| why.to_string())?;
    let aliases: Vec<Vec<String>> =
        given.iter().map(|given| given.2.split_whitespace().map(Into::into).collect()).collect();
    let grades = given.iter().zip(&aliases).map(|(&(id, name, _, share), aliases)| Grade {
        id,
        name,
        aliases,
        ids: &[],
        is_missing: false,
        shares: vec![share.map(|share| whole(share) / whole(1000)); titles.len()],
    });
    Ok(gradebook.fill(&grades.collect::<Vec<_>>(), &mut OwnMarks::default()))
}

fn fill(bytes: impl AsRef<[u8]>, given: &[Given]) -> Filled {
    try_fill(bytes, &["Sudoku"], &[], given).unwrap()
}

/// The marks of a student with full marks and a short row, under `headings`. Or else the error.
fn full_marks(headings: &str, titles: &[&str], flags: &[&str]) -> String {
    let table = format!("Username\t{}\nsam\n", headings.replace(" / ", "\t"));
    let marks = |filled: Filled| {
        let text = String::from_utf8(filled.bytes).unwrap();
        text.rsplit_once("sam\t").unwrap().1.trim_end().replace('\t', "/")
    };
    try_fill(table, titles, flags, &[("sam", "", "", Some(1000))]).map_or_else(|why| why, marks)
}

/// In `table`, `{old>new}` is a cell that changes.
#[track_caller]
fn assert_fills(table: &str, given: &[Given]) -> String {
    let change = crate::text::pattern!(r"\{([^>]*)>([^}]*)\}");
    let filled = fill(&*change.replace_all(table, "$1"), given);
    assert_eq!(String::from_utf8(filled.bytes).unwrap(), change.replace_all(table, "$2"));
    let questions = filled.questions.into_iter().map(|question| question.what);
    Vec::from_iter(questions.chain(filled.warnings)).join("\n")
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
fn brightspace_states_its_maximum_in_the_heading() {
    let warnings = assert_fills(
        "OrgDefinedId;Username;Sudoku Points Grade <Numeric MaxPoints:12,5 Weight:1>;\
         HW Subtotal Numerator;End-of-Line Indicator\n#00417;#mex;{>13,75};;#\n#00418;#sli{>;0}\n",
        &[("mex", "", "", Some(1100)), ("418", "", "", Some(0))],
    );
    assert!(warnings.starts_with("grades above the maximum") && warnings.ends_with(": mex"));
}

#[test]
fn every_doubt_is_told() {
    let told = assert_fills(
        "id,name,Sudoku [Total Pts: 20 Score] |7\n1,Mia,{Needs Grading(2.00)>2}\n2,Sam Li,\n\
         3,Sam Li,\n4,Kim Po,EX\n5,Al Ng,Needs Grading(7.00)\n6,Bo Ek,-3\n",
        &[
            ("1", "", "", Some(100)),
            ("Sam Li", "", "", Some(200)),
            ("4", "", "", Some(300)),
            ("5", "", "", Some(400)),
            ("6", "", "", Some(150)),
            ("94", "Nobody", "", Some(800)),
        ],
    );
    for part in [
        "no row for 94 (Nobody).",
        "which row of the gradebook is for Sam Li.",
        "5 has \"Needs Grading(7.00)\" and earned 8 and 6 has \"-3\" and earned 3.",
        "no grade, left as they were: 2 (Sam Li) and 3 (Sam Li)\n",
        "excused, left as they were: 4",
    ] {
        assert!(told.contains(part), "{part} in {told}");
    }
}

#[test]
fn a_column_is_filled_unasked_only_if_it_has_the_title() {
    let marks = |heading: &str, title| full_marks(heading, &[title], &["max 5"]);
    for (heading, title) in [
        ("sum (7)", "Sum"),
        ("HW01 (7)", "hw 1"),
        ("Homework 3: Sum (7)", "Sum"),
        ("Sum (7)", "Lab 1: Sum"),
        ("Assignment: Lab 1 - Sum (Real)", "Lab 1: Sum"),
        ("Aufgabe: Sum (Punkte)", "Sum"),
        ("Sum (part 2) |7", "Sum (part 2)"),
        ("Sum Points Grade", "Sum"),
    ] {
        assert_eq!(marks(heading, title), "5", "{heading}");
    }
    for (heading, title) in [
        ("Sum of squares (7)", "Sum"),
        ("Sum (resit)", "Sum"),
        ("Quiz: Sum (Real)", "Sum"),
        ("Midterm: Sum (7)", "Sum"),
        ("Lab 2: Sum (7)", "Lab 1: Sum"),
        ("Lab 1.1 (7)", "Lab 11"),
        ("Lab 10 (7)", "Lab 1"),
        ("Grade", "Sum"),
    ] {
        assert!(marks(heading, title).contains("it has no column for \""), "{heading}");
    }
    for twins in ["Sum (7) / Sum (8)", "Sum (7) / Lab 2: Sum (8)"] {
        assert!(marks(twins, "Sum").contains("could go in"), "{twins}");
    }
}

#[test]
fn the_flags_say_which_score_goes_where() {
    let marks = |flags: &[&str]| {
        let headings = "Sum [Total Pts: 1 Score] |11 / a=b [Total Pts: 2 Score] |12 / \
                        Maze (Real) / Total [Total Pts: up to 3 Score] |14";
        full_marks(headings, &["Sum", "Maze"], flags)
    };
    assert_eq!(marks(&["max 7"]), "1//7");
    assert_eq!(marks(&["sum=a=b", "max maze=7.5"]), "/2/7.5");
    assert_eq!(marks(&["maze=Sum"]), "1");
    for (flags, cause) in [
        (&[][..], "--gradebook-max maze=POINTS"),
        (&["12"], "say which score"),
        (&["sum=11", "maze=11"], "would both go in"),
        (&["sum=11", "sum=12"], "twice for sum"),
        (&["smu=11"], "before `=` are sum, maze and total"),
        (&["total=14"], "no column \"14\" that takes grades"),
        (&["maze=", "max 7"], "another maximum"),
        (&["max 7", "max sum=7"], "is out of 1, and"),
        (&["max 0"], "not a number above 0"),
        (&["max 7", "max 8"], "given twice"),
    ] {
        assert!(marks(flags).contains(cause), "{flags:?}: {}", marks(flags));
    }
}

#[test]
fn a_scale_is_stated_in_points_or_is_given() {
    for (heading, marks) in [
        ("Sum [Total Pts: 1,000 Score] |7", "1000"),
        ("Sum [Total Pts: 100 Percentage] |7", "100"),
        ("Sum [Total Pts: 12.5] |7", "12.5"),
        ("Sum [Gesamtpunktzahl: 12,5 Punktzahl] |7", "12,5"),
    ] {
        assert_eq!(full_marks(heading, &["Sum"], &[]), marks);
    }
    for heading in [
        "Sum [Total Pts: 20 Percentage] |7",
        "Sum [Total Pts: 20 Letter] |7",
        "Sum [Total Pts: 0 Text] |7",
        "Assignment: Sum (Percentage)",
        "Sum Points Grade",
        "Sum",
    ] {
        assert!(full_marks(heading, &["Sum"], &[]).contains("--gradebook-max"), "{heading}");
        assert_eq!(full_marks(heading, &["Sum"], &["max 50"]), "50");
    }
    for mark in ["85%", "B+"] {
        let table = format!("Student,ID,Sum (7)\nPoints Possible,,20\nMia,1,{mark}\nSam,2,\n");
        assert!(try_fill(table, &["Sum"], &[], &[]).err().unwrap().contains("not as points"));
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
        let error = try_fill(table, &["A"], &[], &[]).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_gradebook_never_panics() {
    let table =
        "sep=,\nStudent,ID,Sudoku (1)\nPoints Possible,,1.5\n\"Zoë, Li\",4,\nParticipant 5\n";
    for (at, symbol) in table.char_indices() {
        for damage in ["", "\"", "\r", ",", "é"] {
            let damaged = [&table[..at], damage, &table[at + symbol.len_utf8()..]].concat();
            _ = try_fill(damaged, &["Sudoku", ""], &[], &[("4", "Li", "", Some(1000))]);
        }
    }
}

#[test]
fn a_maximum_may_have_an_exponent() {
    let read = ["1.000E+01", "1,25e+02", "5E-01", "1E+99"].map(crate::sheet::numbers::number);
    assert_eq!(read, [Some(whole(10)), Some(whole(125)), Some(whole(1) / whole(2)), None]);
}
