//! The bundled suite. CI also runs `grader check` on all its samples, which takes longer.

use serde_json::Value;

use crate::support::*;

fn run(arguments: &str) -> Value {
    Folder::new().report(&format!("--suite {} {arguments}", project("fixtures")))
}

fn sample(assignment: &str, name: &str, flags: &str) -> Value {
    run(&format!(
        "--assignment {assignment} {} {flags}",
        project(&format!("fixtures/{assignment}/samples/{name}"))
    ))
}

#[test]
fn the_reference_earns_full_marks_and_its_outputs_are_current() {
    let report = run("--reference");
    assert_eq!(
        (&report["subject"], &report["score"], &report["max_score"]),
        (&"reference".into(), &40.into(), &40.into())
    );
    Folder::new().grader(&format!("bless --check --suite {}", project("fixtures"))).exits(0);
}

#[test]
fn programs_that_solve_nothing_score_nothing() {
    for assignment in ["cryptarithm", "sudoku"] {
        for command in ["true", "cat", "yes", "sleep 100"] {
            let report =
                run(&format!("--assignment {assignment} --time-factor 0.05 --jobs 4 -- {command}"));
            assert_eq!(report["score"], 0, "{command} on {assignment}: {report}");
        }
    }
}

#[test]
fn any_true_sum_in_any_layout_passes_and_each_fault_has_its_reason() {
    let rows = [
        ("SEND MORE MONEY", r"9567 + 1085 = 10652", ""),
        ("SEND MORE MONEY", r"  2817\r\n+ 0368\r\n------\r\n 03185\r\n", ""),
        ("SEND MORE MONEY", r"9567+1085=10652\n2817+0368=03185", "several-solutions"),
        ("TO GO OUT", r"21 81 102\n21 81 102", "several-solutions"),
        ("TO GO OUT", r"21 81 102\nCheck: 21 + 81 = 102", "repeated-answer"),
        ("TO GO OUT", "{ op1: 21, op2: 81, sum: 102 }", ""),
        ("I BB ILL", r"Word 1: 1\nWord 2: 99\nWord 3: 100", ""),
        ("A A B", r"1) 2\n2) 2\n3) 4", ""),
        ("A A B", r"num1 = 1\nnum2 = 1\nsum = 3", "wrong-sum"),
        ("SEND MORE MONEY", "9000 1000 10000", "duplicate-digit"),
        ("SEND MORE MONEY", "9567 1085 10642", "inconsistent-letter"),
        ("SEND MORE MONEY", "9567 1085 10653", "wrong-sum"),
        ("SEND MORE MONEY", "2817 368 3185", "wrong-length"),
        ("SEND MORE MONEY", "", "no-output"),
        ("AA BB CD", r" \n", ""),
        ("AA BB CD", "No solution", "output-when-unsolvable"),
        (
            "AAAAAAAAAAAAAAAAAAAAAAAAA B AAAAAAAAAAAAAAAAAAAAAAAAA",
            "7777777777777777777777777 0 7777777777777777777777777",
            "",
        ),
    ];
    for (puzzle, printed, reason) in rows {
        let report = grade_script(
            &format!("[[case]]\nname = 'a'\nstdin = '{puzzle}'\njudge.kind = 'cryptarithm'"),
            &format!("printf '{printed}'"),
        );
        assert_eq!(outcome(&report).1, reason, "{printed}");
    }
}

#[test]
fn a_given_sudoku_is_judged_by_the_rules() {
    let rows = [
        (r"1234\n3412\n2143\n4321", ""),
        (r"[1, 2, 3, 4]\n[3, 4, 1, 2]\n[2, 1, 4, 3]\n[4, 3, 2, 1]", ""),
        (r"1 2 3 4\n3 4 1 2\n2 1 4 3\n. 3 2 1", "incomplete"),
        (r"1 2 3 4\n3 4 1 2\n2 1 4 3\n3 3 2 1", "conflict"),
        (r"2 1 3 4\n3 4 2 1\n1 2 4 3\n4 3 1 2", "changed-given"),
        (r"1234\n3412\n2143\n4321\ndigit put undone kept\n1 1 0 1\n2 7 5 2\n3 0 0 0\n4 1 0 1", ""),
        (
            r"1234\n3412\n2143\n4321\nTries:\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1 0 0 1",
            "unclear-last-board",
        ),
        (r"1234\n3412\n2143\n4321\nSolved:\n1.34\n34.2\n214.\n.321", "incomplete"),
    ];
    let suite = "[[case]]\nname = 'a'\nstdin = \"1 0 3 4\\n3 4 0 2\\n2 1 4 0\\n0 3 2 1\"\njudge.kind = 'sudoku-solve'";
    for (printed, reason) in rows {
        assert_eq!(
            outcome(&grade_script(suite, &format!(r"printf '{printed}\n'"))).1,
            reason,
            "{printed}"
        );
    }
}

#[test]
fn right_programs_earn_full_marks_whatever_the_seed() {
    for seed in 0..3 {
        for (assignment, name) in
            [("cryptarithm", "state-struct.c"), ("sudoku", "brackets-scanf-s.c")]
        {
            let report = sample(assignment, name, &format!("--seed {seed}"));
            assert_eq!(report["score"], 20, "{name}: {report}");
        }
    }
}

#[test]
fn each_sudoku_fault_has_its_reason() {
    let rows = [
        ("accepts-non-square.cpp", "size-6", "accepted-invalid"),
        ("refuses-all-blank.cpp", "accepts-4-empty", "rejected-valid"),
        ("erases-with-repeats.c", "generates-9-a", "wrong-blank-count"),
        ("fixed-seed.cpp", "runs-differ", "same-puzzle"),
        ("never-backtracks.cpp", "solves-9-empty", "incomplete"),
        ("prints-saved-grid.cpp", "solves-9-a", "changed-given"),
        ("display-off", "displays-9", "no-progress"),
        ("breadth-first.cpp", "depth-first-a", "not-depth-first"),
        ("starts-over.c", "depth-first-hard", "not-depth-first"),
    ];
    for (name, case, reason) in rows {
        assert_eq!(outcome(&sample("sudoku", name, &format!("--case {case}"))).1, reason, "{name}");
    }
}

#[test]
fn cryptarithm_faults_shrink_to_four_letters() {
    let rows = [
        ("drops-leading-zeros.cpp", "a-bcd-ef"),
        ("ignores-last-carry.cpp", "ab-cd-e"),
        ("prints-every-answer.cpp", "zz-qy-ajj"),
        ("rejects-duplicates-late.cpp", "abb-aba-ccd"),
        ("shares-digits.c", "eat-that-apple"),
        ("converts-letters-crash.cpp", "eat-that-apple"),
        ("keeps-repeated-letters.cpp", "cross-roads-danger"),
    ];
    for (name, case) in rows {
        let report = sample("cryptarithm", name, &format!("--case {case}"));
        let smaller = cases(&report)[0]["evidence"]["smaller"]["input"]
            .as_str()
            .unwrap_or_else(|| panic!("{name}: {report}"));
        assert!(
            ('A'..='Z').filter(|&letter| smaller.contains(letter)).count() <= 4,
            "{name}: {smaller}"
        );
    }
}

#[test]
fn one_cryptarithm_fault_costs_one_criterion() {
    // The quick cases of each criterion.
    let names = ["to-go-out", "me-me-bee", "drawn-[12]", "abb-*", "boo-*", "zz-*", "aa-bb-cd"];
    let flags = names.map(|name| format!("--case {name}")).join(" ");
    let rows = [
        ("drops-leading-zeros.cpp", "leading-zeros"),
        ("prints-every-answer.cpp", "one-solution"),
        ("rejects-duplicates-late.cpp", "unique-digits"),
    ];
    for (name, criterion) in rows {
        let report = sample("cryptarithm", name, &flags);
        let failed = cases(&report).iter().filter(|case| case["verdict"] != "passed");
        let mut criteria: Vec<&Value> = failed.map(|case| &case["criterion"]).collect();
        criteria.dedup();
        assert_eq!(criteria, [criterion], "{name}");
    }
}

#[test]
fn the_reference_is_a_program() {
    let folder = Folder::new();
    Said::by(&mut folder.shell("echo TO GO OUT | grader reference cryptarithm"))
        .exits(0)
        .says("   21\n + 81\n  102\n");
    Said::by(&mut folder.shell("printf '5\\n4\\n3\\n' | grader reference sudoku --no-display"))
        .exits(0)
        .says("square")
        .says("Solution")
        .never_says("Step");
}

#[test]
fn a_search_that_always_guesses_right_goes_to_review() {
    let programs = [("reveals-its-answer.cpp", "g++"), ("replays-its-key.py", "python3")];
    for (name, _) in programs.into_iter().filter(|(_, tool)| has(&[tool])) {
        let program = project(&format!("tests/programs/{name}"));
        let report = run(&format!("--assignment sudoku {program} --case depth-first-a"));
        assert_eq!(outcome(&report), ("needs-review", "unclear-search"), "{name}");
    }
}

#[test]
fn a_search_that_gets_stuck_is_not_taken_for_a_replay() {
    let program = project("tests/programs/stops-at-a-dead-end.c");
    let judged = |case| run(&format!("--assignment sudoku {program} --case {case}"));
    assert_eq!(outcome(&judged("solves-9-a")), ("wrong-answer", "incomplete"));
    assert_eq!(outcome(&judged("depth-first-a")), ("passed", ""));
}

#[test]
fn no_review_is_asked_where_another_case_has_lost_the_points() {
    let case = |name, puzzle| {
        format!("[[case]]\nname = '{name}'\ncriterion = 'all'\nstdin = '{puzzle}'\n")
    };
    let criterion =
        "judge.kind = 'cryptarithm'\n[[criterion]]\nname = 'all'\ncredit = 'all-or-nothing'\n";
    let suite = [criterion.to_owned(), case("a", "TO GO OUT"), case("b", "A A B")].concat();
    let report = grade_script(&suite, "echo 21 81 102; echo Check: 21 + 81 = 102");
    assert_eq!((&report["score"], outcome(&report).1), (&0.into(), "nothing-at-stake"));
}
