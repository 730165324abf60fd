use super::{Opened, assert_says, every_way, listed, zip_of};
use crate::download::Time;

fn local(time: &str) -> Option<Time> {
    Some(Time::Local(time.parse().unwrap()))
}

fn exact(time: &str) -> Option<Time> {
    Some(Time::Exact(time.parse().unwrap()))
}

#[test]
fn canvas_gives_ids_late_flags_and_original_names() {
    let inner = zip_of(&[("hw/main.c", "c"), ("__MACOSX/hw/._main.c", "")]);
    let files: &[(&str, &[u8])] = &[
        ("examplemia_4021_88310_lab_1_2_a.py", b"a"),
        ("examplemia_4021_88311_Main-1.java", b"class Main {}"),
        ("oneilsam_LATE_4022_88377_hw-2.zip", &inner),
        ("山田太郎_late_4023_link.html", b"url"),
        ("late_4024_88400_demo.mp4", b""),
        ("LATE_anon_x7Kq2_88500_a.py", b"d"),
        ("notes.pdf", b""),
    ];
    every_way(files, |class| {
        assert_eq!(class.download.layout, "Canvas");
        assert_eq!(class.ids(), ["4021", "4022", "4023", "4024", "anon_x7Kq2"]);
        let late: Vec<bool> =
            class.download.entries.iter().map(|entry| entry.flagged_late).collect();
        assert_eq!(late, [false, true, true, false, true]);
        assert_eq!(class.files("4021"), ["Main.java=class Main {}", "lab_1_2_a.py=a"]);
        assert_eq!(class.files("4022"), ["hw/main.c=c"]);
        assert_eq!(class.entry("4023").name, "山田太郎");
        assert_says(&class.work("4023").warnings, "no file was uploaded");
        assert_says(&class.work("4024").warnings, "demo.mp4");
        assert_eq!(class.download.unplaced.len(), 1);
        assert_says(&class.download.unplaced, "notes.pdf: ");
    });
}

#[test]
fn names_that_fit_canvas_by_chance_merge_no_students() {
    for names in [["ada_2026_10_hw.py", "bob_2026_11_hw.py"], ["lab_1_2_ada.py", "lab_1_2_bob.py"]]
    {
        let class = Opened::unzipped(&names.map(|name| (name, "")));
        assert_eq!((class.download.layout, class.ids().len()), ("folder", 2));
    }
}

#[test]
fn the_folder_that_holds_only_a_download_stands_for_it() {
    let zip = zip_of(&[("mia_1_10_a.py", "a"), ("sam_2_11_a.py", "b")]);
    let class = Opened::unzipped(&[("submissions.zip", zip), ("roster.csv", Vec::new())]);
    assert_eq!(class.files("2"), ["a.py=b"]);
    assert_says(&class.download.unplaced, "roster.csv: ");
}

#[test]
fn moodle_has_three_shapes_teams_and_typed_text() {
    let files = [
        ("Mia Example_5512_assignsubmission_file/src/a.py", "a"),
        ("Mia Example_5512_assignsubmission_onlinetext/onlinetext.html", "hi"),
        ("Zoe\u{308} O'Brien_5513_assignsubmission_file_/a.py", "b"),
        ("Sam Li_5514_assignsubmission_file_my_a.py", "c"),
        ("Kim Po_5515_assignsubmission_onlinetext_onlinetext.html", "d"),
        ("Default group_assignsubmission_file/a.py", "e"),
    ];
    every_way(&files, |class| {
        assert_eq!(class.download.layout, "Moodle");
        assert_eq!(class.ids(), ["5512", "5513", "5514", "5515", "Default group"]);
        assert_eq!(class.files("5512"), ["onlinetext/onlinetext.html=hi", "src/a.py=a"]);
        assert_eq!(class.entry("5513").name, "Zoë O'Brien");
        assert_eq!(class.files("5513"), ["a.py=b"]);
        assert_eq!(class.files("5514"), ["my_a.py=c"]);
        assert_says(&class.work("5515").warnings, "no file was uploaded");
        assert!(class.download.unplaced.is_empty());
    });
}

#[test]
fn blackboard_takes_the_latest_attempt_and_believes_the_receipt() {
    let receipt = "Name: Mia (Mimi) Example (m_ex)\r\nAssignment: HW_1\r\n\r\nFiles:\r\n\
        \tOriginal filename: my a+b.py\r\n\
        \tFilename: HW_1_m_ex_attempt_2026-10-02-21-05-09_my a2bb.py\r\n";
    let files = [
        ("HW_1_m_ex_attempt_2026-10-01-08-00-00_old.py", "old"),
        ("HW_1_m_ex_attempt_2026-10-02-21-05-09.txt", receipt),
        ("HW_1_m_ex_attempt_2026-10-02-21-05-09_my a2bb.py", "new"),
        ("HW_1_s_li_attempt_2026-10-02-10-00-00_notes.txt", "no receipt"),
        ("HW_1_kim_attempt_2026-10-02-11-00-00.txt", "Name: Kim Po (kim)\n"),
    ];
    every_way(&files, |class| {
        assert_eq!(class.download.layout, "Blackboard");
        assert_eq!(class.ids(), ["kim", "m_ex", "s_li"]);
        let mia = class.entry("m_ex");
        assert_eq!((mia.name.as_str(), mia.attempts), ("Mia (Mimi) Example", 2));
        assert_eq!(mia.submitted, local("2026-10-02T21:05:09"));
        assert_eq!(class.files("m_ex"), ["my a+b.py=new"]);
        let earlier: Vec<_> = class.download.earlier(mia).map(|it| listed(&it)).collect();
        assert_eq!(earlier, [["old.py=old"]]);
        assert_eq!(class.files("s_li"), ["notes.txt=no receipt"]);
        assert!(class.files("kim").is_empty());
    });
    let names =
        ["HW_1_m_ex_attempt_2026-10-01-08-00-00_a.py", "HW_1_sam_poging_2026-10-01-08-00-00_a.py"];
    assert_eq!(Opened::unzipped(&names.map(|name| (name, ""))).ids(), ["m_ex", "sam"]);
}

#[test]
fn brightspace_orders_attempts_by_time_not_by_spelling() {
    let files = [
        ("31007-64020 - Mia Example - Oct 2, 2026 905 PM/a.py", "early"),
        ("31007-64020 - Mia Example - Oct 10, 2026 1205 AM/a.py", "late"),
        ("31007-64020 - Mia Example - Sep 30, 2026 1159 PM/a.py", "earliest"),
        ("31008-64020 - sli2 - Sam Li - Oct 2, 2026 1230 PM - hw - 2026 v2.py", "b"),
        ("31009-64020 - Kim - Po - 02-10-2026 0905/a.py", "one"),
        ("31009-64020 - Kim - Po - 03-09-2026 0905/a.py", "other"),
        ("index.html", ""),
    ];
    every_way(&files, |class| {
        assert_eq!(class.download.layout, "Brightspace");
        assert_eq!(class.files("31007"), ["a.py=late"]);
        assert_eq!(class.entry("31007").attempts, 3);
        assert_eq!(class.entry("31007").submitted, local("2026-10-10T00:05"));
        assert_eq!(class.files("31008"), ["hw - 2026 v2.py=b"]);
        assert_eq!(class.entry("31008").aliases, ["sli2"]);
        assert_eq!(class.entry("31009").name, "Kim - Po");
        assert!(class.work("31009").refusal.unwrap().contains("latest attempt"));
        assert!(class.download.unplaced.is_empty());
    });
}

#[test]
fn brightspace_times_are_read_in_many_spellings() {
    let spellings = [
        "Oct 2, 2026 9_05 PM",
        "October 2, 2026 0905\u{202f}p.m.",
        "2 October, 2026 2105",
        "2 okt. 2026 21_05",
        "2 de octubre de 2026 2105",
        "2026-10-02 21 h 05",
        "Oct 2, 2026 905 PM (1)",
    ];
    for spelling in spellings {
        let class = Opened::unzipped(&[(format!("1-2 - Mia - {spelling}/a.py"), "")]);
        assert_eq!(class.entry("1").submitted, local("2026-10-02T21:05"), "{spelling}");
    }
}

const METADATA: &str = "---
submission_1:
  :submitters:
  - :name: Mia Example
    :sid: 00417
    :email: mia@example.edu
  - :name: \"Zo\\xEB Li\"
    :sid:
    :email: zoe@example.edu
  :created_at: &1 2026-10-03 04:05:09.120000000 Z
  :results:
    output: |+
      submission_9:
        :submitters: \x01\t[

...
  :history:
  - :created_at: 2026-10-01 00:00:00.000000000 Z
    :submitters:
    - :name: Not Current
    :results:
      score: 1
  - :created_at: 2026-10-02 00:00:00.000000000 Z
...
---
submission_2:
  :submitters: [ }
submission_3:
  :submitters:
  - {':name': Sam, ':sid': '0', ':email': sam@example.edu}
  :created_at: *1
  :history: []
submission_4:
  :submitters:
  - :name: Kim
    :sid: '0'
    :email: kim@example.edu
  :created_at: 2026-10-02 21:05:09 -07:00
submission_5:
  :submitters:
  - :email: kim@example.edu
  :created_at: 2026-09-01 00:00:00 Z
submission_6:
  :submitters:
  - :sid: 6
";

#[test]
fn gradescope_reads_every_record_that_it_can() {
    let mut files = vec![("export/submission_metadata.yml".to_owned(), METADATA.to_owned())];
    files.extend(
        (1..=5).map(|number| (format!("export/submission_{number}/a.py"), number.to_string())),
    );
    every_way(&files, |class| {
        assert_eq!(class.download.layout, "Gradescope");
        assert_eq!(class.ids(), ["00417", "kim@example.edu", "sam@example.edu", "submission_2"]);
        let mia = class.entry("00417");
        assert_eq!((mia.name.as_str(), mia.attempts), ("Mia Example", 3));
        assert_eq!(mia.aliases, ["mia@example.edu"]);
        assert_eq!(mia.partners.len(), 1);
        assert_eq!((&*mia.partners[0].id, &*mia.partners[0].name), ("zoe@example.edu", "Zoë Li"));
        assert_eq!(mia.submitted, exact("2026-10-03T04:05:09.12Z"));
        assert_eq!(class.entry("sam@example.edu").submitted, mia.submitted);
        assert_eq!(class.entry("kim@example.edu").submitted, exact("2026-10-03T04:05:09Z"));
        assert_eq!(class.files("kim@example.edu"), ["a.py=4"]);
        assert_says(&class.work("submission_2").warnings, "does not say whose");
        assert_says(&class.download.unplaced, "submission_5: there is a later");
        assert_says(&class.download.unplaced, "submission_6: ");
    });
}

#[test]
fn gradescope_passes_over_results_of_any_size() {
    let output = "x".repeat(5 << 20);
    let metadata = format!(
        "submission_1:\n  :results:\n    output: {output}\n  :submitters:\n  - :sid: ada\n"
    );
    let files = [("submission_metadata.yml", metadata.as_str()), ("submission_1/a.py", "")];
    assert_eq!(Opened::unzipped(&files).ids(), ["ada"]);
}

#[test]
fn a_large_zip_is_read_from_many_threads() {
    let files: Vec<_> =
        (1..=2000).map(|id| (format!("s_{id}_9{id}_a.py"), id.to_string())).collect();
    let class = Opened::zip(&zip_of(&files));
    assert_eq!(class.ids().len(), 2000);
    std::thread::scope(|scope| {
        for entries in class.download.entries.chunks(500) {
            scope.spawn(|| {
                for entry in entries.iter() {
                    assert_eq!(
                        class.download.submission(entry, None).files[0].bytes,
                        entry.id.as_bytes()
                    );
                }
            });
        }
    });
}
