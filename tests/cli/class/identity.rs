//! Whose work is whose.

use super::*;

const ROSTER: &str = "class --suite t.toml in --out out --roster roster.csv";
const BOTH: &str = "class --suite t.toml in --out out --roster book.csv --gradebook book.csv";
const BOOK: &str = "class --suite t.toml in --out out --gradebook book.csv";

fn with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("t.toml", SUITE);
    folder
}

/// A Canvas gradebook of these rows, each `name,id,login,mark`.
fn canvas(rows: &str) -> String {
    format!("Student,ID,SIS Login ID,t (77)\nPoints Possible,,,10\n{rows}")
}

/// The last cell of each student's row.
fn marks(folder: &Folder) -> Vec<String> {
    let book = folder.read("out/gradebook.csv");
    let rows = book.lines().skip(1).filter(|row| !row.starts_with("Points"));
    rows.map(|row| row.rsplit(',').next().unwrap().to_owned()).collect()
}

#[test]
fn a_group_shares_nothing_until_it_is_called_a_team() {
    let right = format!("{RIGHT} # by-ada");
    let roster = "id,Group\nada,Tue 10:00\nbo,Tue 10:00\ncy,Tue 10:00\n";
    let folder = with(&[("roster.csv", roster), ("in/ada.sh", &right), ("in/bo.sh", WRONG)]);
    folder.grader(ROSTER).exits(2).says("Tue 10:00").says("--groups ignore");
    assert!(!folder.path("out").exists());
    folder.grader(&format!("{ROSTER} --groups ignore")).exits(0);
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 0 graded", "cy 0 missing"]);
    assert!(folder.files_with("out/feedback/bo", "by-ada").is_empty());
    folder.grader(&format!("{ROSTER} --groups teams")).exits(0);
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 10 graded", "cy 10 graded"]);
}

#[test]
fn a_canvas_group_is_a_team_once_the_roster_lists_it() {
    let folder = with(&[("in/nightowls_1_9_sum.sh", RIGHT)]);
    folder.write("book.csv", canvas("Ada Ames,1,ada,\nBo Berg,2,bo,\n"));
    folder.grader(BOTH).exits(4).says("may be a group's");
    assert_eq!(marks(&folder), ["10", ""]);
    folder.write("roster.csv", "id,name,group\n1,Ada Ames,Night Owls\n2,Bo Berg,Night Owls\n");
    folder.grader(&format!("{ROSTER} --gradebook book.csv")).exits(0);
    assert_eq!(marks(&folder), ["10", "10"]);
}

#[test]
fn an_lms_number_is_no_student_number() {
    let moodle = |name, id| format!("in/{name}_{id}_assignsubmission_file/sum.sh");
    let brightspace = |name, id| format!("in/{id}-64 - {name} - Jan 2, 2027 905 PM/sum.sh");
    for [ada, bo] in [
        [moodle("Ada Ames", 12), moodle("Bo Berg", 13)],
        [brightspace("Ada Ames", 12), brightspace("Bo Berg", 13)],
    ] {
        for (heading, command) in [("ID number", BOTH), ("id", BOTH), ("ID number", BOOK)] {
            let folder = with(&[(&ada, RIGHT), (&bo, PARTLY)]);
            let header = format!("{heading},Name,t Points Grade <Numeric MaxPoints:10>");
            folder.write("book.csv", format!("{header}\n13,Ada Ames,\n12,Bo Berg,\n"));
            folder.grader(command).exits(0);
            assert_eq!(marks(&folder), ["10", "6"], "{ada} {heading}");
            assert!(folder.read("out/grades.csv").contains("Ada Ames,10,"));
        }
    }
}

#[test]
fn only_a_shared_prefix_is_taken_off() {
    let book = canvas("Ann Ames,1,ann,\nBo Berg,2,bo,\n");
    let folder = with(&[("book.csv", &book), ("in/mary-ann.sh", RIGHT), ("in/bo.sh", PARTLY)]);
    folder.grader(BOTH).exits(4).says("mary-ann handed in work, but is not on the roster");
    assert_eq!(marks(&folder), ["", "6"]);
    let folder =
        with(&[("book.csv", &book), ("in/hw-1-ann/a.sh", RIGHT), ("in/hw-1-bo/a.sh", PARTLY)]);
    folder.grader(BOTH).exits(0);
    assert_eq!(marks(&folder), ["10", "6"]);
    folder.write("in/mary-ann/a.sh", WRONG);
    folder.grader(BOTH).exits(4).says("mary-ann handed in work, but is not");
    assert_eq!(marks(&folder), ["", "6"]);
}

#[test]
fn a_namesake_with_another_id_keeps_their_mark() {
    let book = canvas("\"Zhang, Wei\",5555,wz,9\n\"Ames, Ada\",1,ada,\n");
    let files =
        [("book.csv", &*book), ("in/zhangwei_4021_8_a.sh", WRONG), ("in/amesada_1_9_a.sh", RIGHT)];
    let folder = with(&files);
    folder.grader(BOOK).says("4021");
    assert_eq!(marks(&folder), ["9", "10"]);
    folder.grader(BOTH).exits(4).says("resembles 5555");
    assert_eq!(marks(&folder), ["9", "10"]);
}

#[test]
fn a_loose_program_holds_the_missing_and_the_staffs_files_do_not() {
    let folder = with(&[("in/amesada_1_9_sum.sh", RIGHT), ("in/colecy_3_8_sum.sh", PARTLY)]);
    folder.write("book.csv", canvas("Ada Ames,1,ada,\nBo Berg,2,bo,\nCy Cole,3,cy,\n"));
    folder.zip("in/export.zip", &[("amesada_1_9_sum.sh", RIGHT)]);
    for staffs in ["README.md", "scores.csv", "questions.pdf", "solution.sh", ".idea/x"] {
        folder.write(&format!("in/{staffs}"), "");
    }
    for (name, held) in [
        ("bo.sh", ["10", "", "6"]),
        ("bo.txt", ["10", "", "6"]),
        ("sum.sh.txt", ["10", "", "6"]),
        ("cy fixed.sh", ["10", "", ""]),
    ] {
        folder.write(&format!("in/{name}"), RIGHT);
        folder.grader(BOTH).exits(4).says(&format!("was not placed: {name}"));
        assert_eq!(marks(&folder), held, "{name}");
        std::fs::remove_file(folder.path(&format!("in/{name}"))).unwrap();
    }
    folder.grader(BOTH).exits(0);
    assert_eq!(marks(&folder), ["10", "0", "6"]);
}

#[test]
fn a_handout_among_plain_files_is_no_student() {
    let folder = class();
    folder.write("roster.csv", "id\nada\nbo\ncy\ndi\n");
    folder.write("in/week three.pdf", "");
    folder.write("in/solution.sh", RIGHT);
    folder.grader(ROSTER).exits(0);
    assert_eq!(grades(&folder), ["ada 10 graded", "bo 6 graded", "cy 0 graded", "di 0 missing"]);
}

#[test]
fn an_instructors_file_does_not_make_a_class_one_student() {
    let class = |own: &str, count| {
        let folder = with(&[(&format!("in/hw1/{own}"), RIGHT)]);
        (1..=count).for_each(|number| folder.write(&format!("in/hw1/s{number}.sh"), WRONG));
        folder
    };
    let folder = class("solution.sh", 8);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), Vec::from_iter((1..=8).map(|it| format!("s{it} 0 graded"))));
    for (own, count) in [("solution.sh", 3), ("main.sh", 8), ("Makefile", 8), (".git/HEAD", 8)] {
        class(own, count).grader(CLASS).exits(2).says("give in/hw1 itself");
    }
    let folder = class("solution.sh", 8);
    folder.write("in/mine.sh", RIGHT);
    folder.grader(CLASS).exits(2).says("give in/hw1 itself");
    let folder = with(&[("in/notes.txt", "")]);
    folder
        .zip("in/hw1.zip", &[("hw1/ada.sh", WRONG), ("hw1/bo.sh", WRONG), ("hw1/main.sh", RIGHT)]);
    folder.grader(CLASS).exits(2).says("give in/hw1.zip itself");
}

#[test]
fn a_program_of_several_files_is_still_a_class_of_one() {
    let main = ". \"$(dirname \"$0\")/input.sh\"; . \"$(dirname \"$0\")/output.sh\"";
    let folder = with(&[
        ("in/ada/solution.sh", main),
        ("in/ada/input.sh", "read a b"),
        ("in/ada/output.sh", "echo $((a + b))"),
    ]);
    folder.grader(CLASS).exits(0);
    assert_eq!(grades(&folder), ["ada 10 graded"]);
}

#[test]
fn a_program_for_each_assignment_is_still_a_class_of_one() {
    let folder = Folder::new();
    for name in ["first", "second", "third"] {
        folder.write(&format!("s/{name}.toml"), SUITE);
        folder.write(&format!("in/ada/{name}.sh"), RIGHT);
    }
    folder.grader("class --suite s in --out out").exits(0);
    assert_eq!(grades(&folder), ["ada 30 graded"]);
}

#[test]
fn ids_and_names_stay_text() {
    let folder =
        with(&[("in/a\x1b[2Jb.sh", RIGHT), ("in/c\u{202e}d.sh", WRONG), ("in/e.sh", WRONG)]);
    folder.write("roster.csv", "id,name\ne,E\u{9b}\u{2066}ve\n");
    let said = folder.grader(ROSTER).exits(4).says(r"a\x1b[2Jb");
    let json = folder.grader(&format!("{ROSTER} --format json")).stdout;
    let paths = walkdir::WalkDir::new(folder.path("out")).into_iter();
    let paths = paths.filter(|entry| entry.as_ref().unwrap().file_type().is_dir());
    let paths = paths.map(|entry| entry.unwrap().path().display().to_string()).collect();
    let pages = ["grades.csv", "index.html", "feedback/e/index.html"];
    let pages = pages.map(|name| folder.read(&format!("out/{name}")));
    for text in [said.stdout, said.stderr, json, paths].into_iter().chain(pages) {
        assert!(!text.contains(['\x1b', '\u{9b}', '\u{202e}', '\u{2066}']), "{text:?}");
    }
}
