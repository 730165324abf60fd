//! Loads small suites, and looks at what they became.

use std::fs;

use super::*;
use crate::case::{Case, Check};
use crate::score::Rubric;

fn load_text(text: &str) -> Result<Suite, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.toml"), format!("format = 1\n{text}")).unwrap();
    fs::write(folder.path().join("tool.py"), "").unwrap();
    load(&folder.path().join("t.toml"), &[], Expectations::Required)
        .map_err(|problems| problems.to_string())
}

fn case(keys: &str) -> Case {
    load_text(&format!("[[case]]\nname = 'a'\n{keys}"))
        .unwrap()
        .assignments
        .remove(0)
        .cases
        .remove(0)
}

fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").split('(').next().unwrap().to_owned()
}

#[test]
fn a_judge_becomes_a_driver_and_checks() {
    let tool = "program = 'tool.py', protocol = 'icpc'";
    let rows = [
        ("stdout = 'x'".to_owned(), "Pipes: Ending Driver Compare"),
        ("stdin = 'x'\nstdout = 'x'\ndialogue = true".into(), "Transcript: Ending Driver Compare"),
        ("dialogue = [{ expect = 'x' }]".into(), "Dialogue: Ending Driver"),
        (format!("judge = {{ kind = 'checker', {tool} }}"), "Pipes: Ending Driver Checker"),
        (format!("judge = {{ kind = 'interactor', {tool} }}"), "Interactor: Ending Driver"),
        ("stdin = 'A A B'\njudge.kind = 'cryptarithm'".into(), "Pipes: Ending Driver Puzzle"),
        ("stdin = '4 1'\njudge.kind = 'sudoku'".into(), "Puzzle: Driver"),
        ("stdin = '5 1'\njudge.kind = 'sudoku'\nexit_code = 0".into(), "Puzzle: Driver Ending"),
        (
            "judge = { kind = 'all', judges = [{ kind = 'regex', pattern = 'x' }, { kind = 'contains', text = 'y' }] }".into(),
            "Pipes: Ending Driver Regex Contains",
        ),
    ];
    for (keys, expected) in rows {
        let case = case(&keys);
        let [Check::Harness, own @ .., Check::Stderr(_), Check::Files(_)] = &case.checks[..] else {
            panic!("{keys} has {:?}", case.checks);
        };
        let own: Vec<String> = own.iter().map(variant).collect();
        assert_eq!(format!("{}: {}", variant(&case.driver), own.join(" ")), expected);
    }
}

#[test]
fn only_an_exact_judge_takes_its_data_byte_for_byte() {
    let stdin = |kind| {
        let case = case(&format!("stdin = \"1\\r\\n\"\nstdout = 'x'\njudge.kind = '{kind}'"));
        case.input.stdin().unwrap().into_owned()
    };
    assert_eq!((stdin("lines"), stdin("exact")), (b"1\n".into(), b"1\r\n".into()));
}

const LAYERED: &str = "
limits = { cpu = '1s', memory = '64MiB' }
judge = { kind = 'tokens', ignore_case = true }
[[criterion]]
name = 'c'
points = 10
limits.cpu = '4s'
judge.tolerance = 0.5
[[case]]
name = 'a'
criterion = 'c'
stdout = 'x'
[[case]]
name = 'b'
criterion = 'c'
points = 4
stdout = 'x'
judge.kind = 'lines'
[[case]]
name = 'lone'
points = 2
stdout = 'x'
";

#[test]
fn a_case_inherits_from_its_criterion_unless_it_names_another_kind() {
    let cases = load_text(LAYERED).unwrap().assignments.remove(0).cases;
    let inherited = cases.iter().map(|case| {
        let comparison = Check::comparison(&case.checks).unwrap();
        (
            case.limits.cpu.as_secs(),
            case.limits.memory >> 20,
            comparison.ignore_case,
            comparison.absolute_tolerance,
        )
    });
    let expected = [(4, 64, true, Some(0.5)), (4, 64, false, None), (1, 64, true, None)];
    assert_eq!(Vec::from_iter(inherited), expected);
}

#[test]
fn a_rubric_has_the_points_of_the_selected_cases() {
    let suite = load_text(LAYERED).unwrap();
    let points = |selection| {
        let criteria = Rubric::new(&suite, selection).assignments.remove(0).criteria;
        Vec::from_iter(criteria.iter().map(|each| format!("{} {}", each.name, each.points)))
    };
    assert_eq!(points(None), ["c 10", "lone 2"]);
    assert_eq!(points(Some(&|case| case.name == "b")), ["c 8"]);
}

#[test]
fn a_case_that_cannot_be_judged_is_refused_at_its_line() {
    let rows = [
        ("", "has nothing to judge it by"),
        ("judge.kind = 'any-output'", "checks nothing"),
        ("stdout = 'x'\njudge.kind = 'no-output'", "does not read its expected output"),
        ("stdout = 'x'\ndialogue = [{ expect = 'x' }]", "does not read its expected output"),
        ("generate.program = 'tool.py'", "generated cases need a `reference`"),
        ("stdin = 'a b'\njudge.kind = 'cryptarithm'", "three upper-case words"),
        ("stdin = '4 1'\njudge = { kind = 'sudoku', check = 'rejects' }", "nothing to reject"),
    ];
    for (keys, cause) in rows {
        let problems = load_text(&format!("[[case]]\nname = 'a'\n{keys}")).unwrap_err();
        assert!(problems.contains(cause) && problems.contains("t.toml:2: "), "{problems}");
    }
}

#[test]
fn criteria_come_after_what_they_require_and_a_circle_is_left_out() {
    assert_eq!(in_order_of_need(&[vec![2], vec![], vec![1], vec![4], vec![3]]), [1, 2, 0]);
}
