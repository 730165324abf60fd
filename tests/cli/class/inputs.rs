//! Downloads, rosters and gradebooks.

use super::*;

#[test]
fn the_results_have_their_fixed_layout() {
    let folder = class();
    folder.write("in/di/essay.txt", "");
    folder
        .grader(CLASS)
        .exits(0)
        .says("di: There is no work for t")
        .says("found essay.txt")
        .never_says("another assignment");
    let wanted = "id,name,score,max_score,status,even,odd,roster_id,days_late,t_subtotal\nada,,10,10,graded,6,4,,,10\nbo,,6,10,graded,6,0,,,6\ncy,,0,10,graded,0,0,,,0\ndi,,0,10,missing,0,0,,,0\n";
    assert_eq!(folder.read("out/grades.csv"), wanted);
    for file in [
        "index.html",
        "staff/bo/report.json",
        "staff/bo/index.html",
        "feedback/bo/index.html",
        "feedback/bo/feedback.txt",
        "submissions/bo/sum.sh",
    ] {
        assert!(folder.path("out").join(file).exists(), "{file}");
    }
}

#[test]
fn every_lms_gives_the_same_scores() {
    let students =
        [("101", "Ada Ames", RIGHT), ("102", "Bo Berg", PARTLY), ("103", "Zoë 李", WRONG)];
    type Layout = fn(&str, &str) -> String;
    let layouts: [Layout; 5] = [
        |id, name| format!("{}_{id}_9{id}_sum-1.sh", name.to_lowercase().replace(' ', "")),
        |id, name| format!("{name}_{id}_assignsubmission_file/sum.sh"),
        |id, _| format!("Sums_{id}_attempt_2027-01-02-21-05-09_sum.sh"),
        |id, name| format!("{id}-640 - {name} - Jan 2, 2027 905 PM/sum.sh"),
        |id, _| format!("assignment_1_export/submission_9{id}/sum.sh"),
    ];
    for (index, layout) in layouts.into_iter().enumerate() {
        let mut entries: Vec<(String, String)> =
            students.iter().map(|(id, name, work)| (layout(id, name), work.to_string())).collect();
        let records = students.map(|(id, name, _)| {
            format!("submission_9{id}:\n  :submitters:\n  - :name: {name}\n    :sid: '{id}'\n")
        });
        entries.extend(
            (index == 4)
                .then(|| ("assignment_1_export/submission_metadata.yml".into(), records.concat())),
        );
        let folder = Folder::with(&[("t.toml", SUITE)]);
        folder.zip("in.zip", &entries);
        folder.grader("class --suite t.toml in.zip --out out").exits(0);
        assert_eq!(
            grades(&folder),
            ["101 10 graded", "102 6 graded", "103 0 graded"],
            "{entries:?}"
        );
    }
}

#[test]
fn a_bad_submission_stops_no_other() {
    let folder = class();
    folder.zip("in/di.zip", &[("../sum.sh", RIGHT)]);
    folder.write("in/ed.zip", "not a zip");
    folder.grader(CLASS).exits(4).says("leads out of it");
    assert_eq!(
        grades(&folder),
        ["ada 10 graded", "bo 6 graded", "cy 0 graded", "di  needs-review", "ed  needs-review"]
    );
}

#[test]
fn what_would_spoil_every_grade_is_refused() {
    let folder = class();
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.grader("class --suite t.toml empty --out out").exits(2);
    folder.write("s/t.toml", SUITE);
    folder.write("s/essay.toml", sum_suite("required_files = ['essay.c']"));
    folder
        .grader("class --suite s in --out out")
        .exits(2)
        .says("nobody has work for essay")
        .says("--assignment");
    folder.write("mine/submissions/ada/sum.sh", RIGHT);
    folder
        .grader("class --suite t.toml mine/submissions --out mine")
        .exits(2)
        .says("would be replaced");
}

#[test]
fn a_roster_gives_names_aliases_and_groups() {
    let folder = class();
    folder.write("roster.csv", "\u{feff}ID,Name,Alias,Group\r\n00123,\"Núñez, José\",ada,red\r\n00124,=1+1,,red\r\nbo,Bo,,\r\n00126,Absent,,\r\n");
    folder
        .grader(&format!("{CLASS} --roster roster.csv --groups teams"))
        .exits(4)
        .says("cy handed in work, but is not on the roster");
    assert_eq!(
        grades(&folder),
        ["00124 10 graded", "00126 0 missing", "ada 10 graded", "bo 6 graded", "cy 0 graded"]
    );
    let table = folder.read("out/grades.csv");
    assert!(table.contains("\"Núñez, José\"") && !table.contains(",=1+1"), "{table}");
}

#[test]
fn a_gradebook_is_filled_in_and_scaled() {
    let folder = class();
    let book = |ada, bo| {
        format!(
            "Student;ID;SIS Login ID;Section;Sums (77)\r\n    Points Possible;;;;2,50\r\nAmes, Ada;1;ada;A;{ada}\r\nBerg, Bo;2;bo;A;{bo}\r\n"
        )
    };
    folder.write("book.csv", book("", ""));
    folder
        .grader(&format!("{CLASS} --gradebook book.csv --gradebook-column sums"))
        .exits(4)
        .says("cy");
    assert_eq!(folder.read("out/gradebook.csv"), book("2,5", "1,5"));
}

#[test]
fn a_later_upload_with_no_program_zeroes_nobody() {
    let folder = Folder::with(&[("t.toml", SUITE), ("roster.csv", "id,group\n1,red\n2,red\n3,\n")]);
    for (id, time, name) in
        [(1, 900, "sum.sh"), (2, 905, "review.pdf"), (3, 900, "sum.sh"), (3, 905, "report.pdf")]
    {
        folder.write(&format!("in/{id}-64 - Ada Ames - Jan 2, 2027 {time} PM/{name}"), RIGHT);
    }
    folder
        .grader(&format!("{CLASS} --roster roster.csv --groups teams"))
        .exits(4)
        .says("another upload");
    assert_eq!(grades(&folder), ["1 10 graded", "2 10 graded", "3  needs-review"]);
}
