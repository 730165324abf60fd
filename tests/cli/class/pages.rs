//! The pages, as a browser shows them.

use super::*;

const TRAP: &str = "<img src=x onerror=\"document.title='sprung'\">";

fn hostile_class() -> Folder {
    let folder = class();
    folder.write(
        "t.toml",
        format!("{SUITE}[[case]]\nname = 'MARKER'\nhidden = true\nstdin = 'MARKER'\nstdout = ''"),
    );
    folder.write(
        &format!("in/{TRAP}/{TRAP}.sh"),
        format!("tee /dev/stderr; cat <<'END'\n{TRAP}\nEND"),
    );
    folder.grader(CLASS).exits(0);
    folder
}

#[test]
fn feedback_holds_nothing_hidden_and_nothing_of_anyone_elses() {
    let folder = hostile_class();
    assert!(
        folder.files_with("out/feedback", "MARKER").is_empty()
            && !folder.files_with("out/staff", "MARKER").is_empty()
    );
    assert!(folder.files_with("out/feedback/bo", "ada").is_empty());
    assert!(
        folder.files_with("out", "<img").iter().all(|path| path.extension().unwrap() != "html")
    );
}

#[test]
fn the_table_sorts_and_filters_and_students_text_stays_text() {
    if !has(&["chromium"]) {
        return;
    }
    let folder = hostile_class();
    folder.write("in/Zoë Ade/sum.sh", WRONG);
    folder.grader(CLASS).exits(0);
    let driver = r##"<script>
        const score = document.querySelectorAll("#students th")[2], field = document.getElementById("filter");
        const ids = () => [...document.querySelectorAll("#students tbody tr")].filter(row => !row.hidden).map(row => row.cells[1].textContent);
        score.click(); score.click();
        const best = ids().slice(0, 2);
        const found = ["CY", "zoe", "ade"].map(text => { field.value = text; field.dispatchEvent(new Event("input")); return ids(); });
        document.title += ` [${best} | ${found} | ${document.getElementById("shown").textContent} | ${document.images.length}]`;
        </script>"##;
    folder.write("out/driven.html", folder.read("out/index.html") + driver);
    let flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run --user-data-dir=profile";
    Said::by(
        &mut folder.shell(&format!("chromium {flags} --dump-dom file://$PWD/out/driven.html")),
    )
    .says("class report [ada,bo | cy,Zoë Ade,Zoë Ade | 1 of 5 | 0]</title>");
}

#[test]
fn the_report_says_who_failed_each_case_and_a_lowered_score_is_not_shown_as_full() {
    let folder = class();
    decide(&folder, &["student = 'ada'; score = 0"]);
    folder.grader(CLASS).exits(0);
    let report = folder.read("out/index.html");
    assert!(report.contains("<span class=\"count\">2</span><span class=\"what\">odd</span>"));
    let page = folder.read("out/feedback/ada/index.html");
    assert!(page.contains("the score is not full") && !page.contains("total good"));
}
