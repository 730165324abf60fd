//! Which cells of a gradebook are filled, and which are asked about.

use std::fs;

use super::*;

const FILL: &str = "class --suite t.toml in --out out --gradebook book.csv";
const FILL_BOTH: &str = "class --suite suite in --out out --gradebook book.csv";
const REFUSED: i32 = 2;
const ASKS: i32 = 4;

/// A Canvas export. `columns`, `points` and each of `marks` are the ends of its rows.
fn canvas(columns: &str, points: &str, marks: [&str; 3]) -> String {
    let [ada, bo, cy] = marks;
    format!(
        "Student,ID,SIS Login ID,Section,{columns}\n    Points Possible,,,,{points}\n\
         \"Ames, Ada\",1,ada,A,{ada}\n\"Berg, Bo\",2,bo,A,{bo}\n\"Cole, Cy\",3,cy,A,{cy}\n"
    )
}

fn sum_book(marks: [&str; 3]) -> String {
    canvas("Sum (77)", "20.00", marks)
}

fn titled(title: &str) -> String {
    SUITE.replace("format = 1", &format!("format = 1\ntitle = '{title}'"))
}

/// Ada has 10, Bo 6 and Cy 0, for "Sum".
fn class_with(book: &str) -> Folder {
    let folder = class();
    folder.write("t.toml", titled("Sum"));
    folder.write("book.csv", book);
    folder
}

/// For Sum and Twin, Ada has 10 and 0, Bo 6 and 10, and Cy 0 and 6.
fn two_assignments(book: &str) -> Folder {
    let folder = Folder::with(&[("book.csv", book)]);
    for (name, title, programs) in
        [("sum", "Sum", [RIGHT, PARTLY, WRONG]), ("twin", "Twin", [WRONG, RIGHT, PARTLY])]
    {
        folder.write(&format!("suite/{name}.toml"), titled(title));
        for (student, program) in ["ada", "bo", "cy"].iter().zip(programs) {
            folder.write(&format!("in/{student}/{name}.sh"), program);
        }
    }
    folder
}

fn filled(folder: &Folder) -> String {
    folder.read("out/gradebook.csv")
}

#[test]
fn a_column_with_another_title_is_filled_only_when_it_is_named() {
    let book = |marks| canvas("Midterm (77)", "20", marks);
    let folder = class_with(&book([""; 3]));
    folder.grader(FILL).exits(REFUSED).says("Midterm (77)").says("--gradebook-column");
    assert!(!folder.path("out").exists());
    let named = format!("{FILL} --gradebook-column midterm");
    folder.grader(&named).exits(0).says("t: 3 marks out of 20 in \"Midterm (77)\"");
    assert_eq!(filled(&folder), book(["20", "12", "0"]));
    let summary = folder.grader(&format!("{named} --format json")).exits(0).json();
    assert!(summary["gradebook"][0].as_str().unwrap().contains("Midterm (77)"));
}

#[test]
fn each_assignment_goes_to_its_own_column() {
    let book = |marks| canvas("Twin (78),Sum (77),Week 3 (79)", "5,10,100", marks);
    let folder = two_assignments(&book([",,"; 3]));
    for (flags, marks) in [
        ("", ["0,10,", "5,6,", "3,0,"]),
        ("--gradebook-column Sum", ["0,10,", "5,6,", "3,0,"]),
        ("--gradebook-column twin=79", [",10,0", ",6,100", ",0,60"]),
        ("--gradebook-column twin=", [",10,", ",6,", ",0,"]),
        ("--gradebook-column 'total=Week 3'", [",,50", ",,80", ",,30"]),
    ] {
        folder.grader(&format!("{FILL_BOTH} {flags}")).exits(0);
        assert_eq!(filled(&folder), book(marks), "{flags}");
    }
    folder.grader("merge out --out merged --gradebook book.csv").exits(0).says("Twin (78)");
    assert_eq!(folder.read("merged/gradebook.csv"), book(["0,10,", "5,6,", "3,0,"]));
    folder.grader(&format!("{FILL_BOTH} --gradebook-column 79")).exits(REFUSED).says("total=");
}

#[test]
fn an_assignment_with_no_column_is_asked_about() {
    let folder = two_assignments(&sum_book([""; 3]));
    folder.grader(FILL_BOTH).exits(ASKS).says("no column for twin");
    assert_eq!(filled(&folder), sum_book(["20", "12", "0"]));
    folder.grader(&format!("{FILL_BOTH} --gradebook-column twin=")).exits(0);
}

#[test]
fn an_override_of_the_total_is_not_split_and_a_review_holds_one_cell() {
    let book = |marks| canvas("Sum (77),Twin (78)", "10,10", marks);
    let folder = two_assignments(&book([","; 3]));
    let entry = "[[override]]\nstudent = 'bo'\nadjust = -1\nreason = 'So.'\n";
    folder.write("o.toml", entry);
    let command = format!("{FILL_BOTH} --overrides o.toml");
    folder.grader(&command).exits(ASKS).says("Add `assignment`");
    assert_eq!(filled(&folder), book(["10,0", ",", "0,6"]));

    folder.write("o.toml", format!("{entry}assignment = 'twin'\n"));
    fs::remove_file(folder.path("in/cy/twin.sh")).unwrap();
    folder.write("in/cy/twin.rb", "puts 4");
    folder.grader(&command).exits(ASKS);
    assert_eq!(filled(&folder), book(["10,0", "6,9", "0,"]));
}

#[test]
fn a_maximum_that_is_not_stated_must_be_given() {
    let book = |[ada, bo, cy]: [&str; 3]| {
        format!(
            "Username,Assignment: Sum (Real),Assignment: Sum (Letter),Course total (Real)\n\
             ada,{ada},-,-\nbo,{bo},-,-\ncy,{cy},-,-\ndi,85.00,B,85.00\n"
        )
    };
    let folder = class_with(&book(["-"; 3]));
    folder.grader(FILL).exits(REFUSED).says("--gradebook-max");
    assert!(!folder.path("out").exists());
    folder.grader(&format!("{FILL} --gradebook-max 100")).exits(0).says("no grade");
    assert_eq!(filled(&folder), book(["100", "60", "0"]));
}

#[test]
fn a_mark_that_we_did_not_write_is_replaced_only_on_request() {
    let folder = class_with(&sum_book(["20.00", "9.5", "N/A"]));
    folder.grader(FILL).exits(ASKS).says("bo has \"9.5\" and earned 12").says("--replace-marks");
    assert_eq!(filled(&folder), folder.read("book.csv"));
    folder.grader(&format!("{FILL} --replace-marks")).exits(0).says("cy had \"N/A\"");
    assert_eq!(filled(&folder), sum_book(["20.00", "12", "0"]));

    folder.write("book.csv", sum_book(["EX", "", ""]));
    folder.grader(&format!("{FILL} --replace-marks")).exits(0).says("excused");
    assert_eq!(filled(&folder), sum_book(["EX", "12", "0"]));
}

#[test]
fn a_regrade_replaces_our_own_marks_and_no_others() {
    let folder = class_with(&sum_book([""; 3]));
    folder.grader(FILL).exits(0);
    folder.write("in/bo/sum.sh", RIGHT);
    folder.grader(CLASS).exits(0);
    folder.write("book.csv", sum_book(["20.00", "12.00", "0.00"]));
    folder.grader(FILL).exits(0);
    assert_eq!(filled(&folder), sum_book(["20.00", "20", "0.00"]));

    // The 20 is uploaded, and then a person changes it back.
    folder.write("book.csv", filled(&folder));
    folder.grader(FILL).exits(0);
    folder.write("book.csv", sum_book(["20.00", "12.00", "0.00"]));
    folder.grader(FILL).exits(ASKS).says("bo has \"12.00\"");
}

#[test]
fn the_first_releases_marks_are_known_by_its_scores() {
    let folder = class_with(&sum_book(["20", "12", "5"]));
    folder.grader(CLASS).exits(0);
    let path = "out/.grader/class.json";
    let mut stored: serde_json::Value = serde_json::from_str(&folder.read(path)).unwrap();
    stored.as_object_mut().unwrap().remove("own_marks").unwrap();
    folder.write(path, stored.to_string());
    folder.write("in/bo/sum.sh", RIGHT);
    folder.grader(CLASS).exits(0);
    folder.grader(FILL).exits(ASKS).says("cy has \"5\"");
    assert_eq!(filled(&folder), sum_book(["20", "20", "5"]));
}

#[test]
fn a_grade_with_no_row_is_a_question_and_a_row_with_no_grade_is_not() {
    let others = "\"Dunn, Di\",4,di,A,\n\"Student, Test\",5,9f3c,A,\n";
    let folder = class_with(&(sum_book([""; 3]) + others));
    folder.grader(FILL).exits(0).says("Dunn, Di").never_says("Student, Test");
    folder.write("in/eve.sh", RIGHT);
    folder.grader(FILL).exits(ASKS).says("no row for eve");
    assert_eq!(filled(&folder), sum_book(["20", "12", "0"]) + others);
}

#[test]
fn work_that_the_lms_has_and_we_lack_gets_no_zero() {
    let book = |ada, di, eve| {
        format!(
            "Username,Sum [Total Pts: 10 Score] |7\nada,{ada}\nbo,6\ncy,0\ndi,{di}\neve,{eve}\n"
        )
    };
    let folder = class_with(&book("Needs Grading", "Needs Grading", ""));
    folder.write("roster.csv", "id\nada\nbo\ncy\ndi\neve\n");
    folder.grader(&format!("{FILL} --roster roster.csv")).exits(ASKS).says("work from di");
    assert_eq!(filled(&folder), book("10", "Needs Grading", "0"));
}

#[test]
fn some_cases_or_one_shard_fill_nothing() {
    let folder = class_with(&sum_book([""; 3]));
    folder.grader(&format!("{FILL} --case even")).exits(ASKS).says("only some cases");
    assert!(!folder.path("out/gradebook.csv").exists());
    let shard = "class --suite t.toml in --out half --gradebook book.csv --shard 1/2";
    folder.grader(shard).exits(ASKS).says("one shard");
    assert!(!folder.path("half/gradebook.csv").exists());
}

#[test]
fn blackboards_gradebook_comes_back_as_it_came() {
    let book = |[ada, bo, cy]: [&str; 3]| -> Vec<u8> {
        let rows = [
            "Last Name,First Name,Username,Student ID,Last Access,Availability,\
             Total [Total Pts: up to 1,020 Score] |1672890,Sum [Total Pts: 20 Score] |1672899"
                .into(),
            format!("Ames,Ada,ada,901,2027-01-05 10:00:00,Yes,,{ada}"),
            format!("Berg,Bö,bo,,2027-01-05 10:00:00,Yes,7.00,{bo}"),
            format!("Cole,Cy,cy,903,,Yes,,{cy}"),
        ];
        let quoted = rows.map(|row: String| format!("\"{}\"\r\n", row.replace(',', "\"\t\"")));
        let text = format!("\u{feff}{}", quoted.concat()).replace("1\"\t\"020", "1,020");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let folder = class_with("");
    folder.write("gc.xls", book(["Needs Grading", "Needs Grading", "In Progress"]));
    for flags in ["", "--gradebook-column 1672899", "--gradebook-column '|1672899'"] {
        folder.grader(&format!("{CLASS} --gradebook gc.xls {flags}")).exits(0);
        assert_eq!(fs::read(folder.path("out/gradebook.xls")).unwrap(), book(["20", "12", "0"]));
    }
    assert!(!folder.path("out/gradebook.csv").exists());
}
