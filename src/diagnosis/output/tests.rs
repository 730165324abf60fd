use rand::{RngExt, SeedableRng};

use super::*;
use crate::case::Layout;
use crate::files::File;
use crate::language::Language;
use crate::submission::SourceFile;
use crate::syntax::Grammar;

/// `others` are the expected outputs of other visible cases.
fn explained(expected: &str, printed: &str, others: &[&str], source: &str) -> Option<Mistake> {
    let language = Language { grammar: Some(Grammar::C), ..Default::default() };
    let mut sources = Sources::default();
    sources.files.extend(
        (!source.is_empty())
            .then(|| SourceFile::new(&File::new("a.c", source.to_owned()), &language)),
    );
    let answers = &Answers::of(others.iter().chain([&expected]).map(|it| it.as_bytes()));
    let (expected, printed) = (expected.as_bytes(), printed.as_bytes());
    explain(&Outputs { expected, printed, comparison: Comparison::default(), answers }, &sources)
}

#[test]
fn each_difference_is_said_with_its_evidence() {
    use Kind::*;
    #[rustfmt::skip]
    let cases = [
        ("Mean: 5.00", "Mean: 5.000000", NumberFormat, "Your numbers are right. The task prints `Mean: 5.00`, with two decimals, and you print `5.000000`."),
        ("3.33 1.00", "3.333333 1.000000", NumberFormat, "Your numbers are right."),
        ("1000", "1,000", NumberFormat, "The task prints `1000`, and you print `1,000`."),
        ("1200000", "1.2e+06", NumberFormat, "`1.2e+06`"),
        ("Mean: 2.50", "Mean: 2.00", WrongValue, "The fraction is lost"),
        ("Mean: 2.5", "Mean: 2", WrongValue, "Your words are right, but a value is not."),
        ("2432902008176640000", "2432902008176640001", WrongValue, "you print `2432902008176640001`"),
        ("a b", "a\tb", Spacing, "The task prints `a·b`, and you print `a\\tb`, where `·` is a space and `\\t` is a tab."),
        ("1\n2\n", "1 2\n", Spacing, "`1\\n2"),
        ("1 2 3", "123", Spacing, "`1·2·3`"),
        ("Check sum", "Checksum", Spacing, "`Checksum`"),
        ("Yes", "YES", LetterCase, "capital letters count"),
        ("The sum is 5", "Sum: 5", Wording, "The task prints `The sum is 5`, and you print `Sum: 5`."),
        ("0 is the median", "The median is 0", Wording, "you print `The median is 0`"),
        ("5", "Enter a number: 5", ExtraText, "You print the prompt `Enter a number:`"),
        ("4\n3\nBye", "4\n3\n0\nBye", ExtraText, "You print `0` after `3`, and the task does not."),
        ("Sum is 5.", "Sum is 5", MissingText, "The task prints `.` after `Sum is 5`, and you do not."),
        ("1\n2\n3\n4", "1\n3\n4", MissingText, "The task prints `2` after `1`"),
        ("5", "", MissingText, "You print nothing"),
        ("4\n3\n2", "2\n3\n4", Order, "another order"),
        ("ann\nbob", "bob\nann", Order, "another order"),
        ("Mean: 3\nTop: 4", "Mean: 1\nMean: 3\nTop: 4", ExtraText, "You print `Mean: 1` first"),
        ("Sum 5\nBye", "Sum 6\nbye", WrongValue, "There is more to mend."),
    ];
    for (expected, printed, kind, words) in cases {
        let mistake = explained(expected, printed, &[], "").unwrap();
        assert!(
            mistake.kind == kind && mistake.message.contains(words),
            "{printed:?}: {mistake:?}"
        );
    }
}

#[test]
fn other_cases_and_the_source_tell_an_answer_from_a_fixed_word() {
    use Kind::*;
    let grades = ["You get an A grade", "You get an C grade", "You have failed"];
    let all = r#"puts("You get an B grade"); puts("You get an C grade"); puts("You have failed");"#;
    let sums = ["Sum is -", "Sum is #"];
    #[rustfmt::skip]
    let cases: [(&str, &str, &[&str], &str, Kind); 8] = [
        ("You get an B grade", "You get an C grade", &grades, all, WrongValue),
        ("You get an B grade", "You have failed", &grades, all, WrongValue),
        ("You get an B grade", "You get a B grade", &grades, r#"puts("You get a B grade");"#, Wording),
        ("You have failed", "You have faild", &grades, r#"puts("You have faild");"#, Wording),
        ("Sum is I", "Sum is i", &sums, r#"printf("Sum is %c", sum);"#, WrongValue),
        ("Sum is I", "Sum is  ", &sums, r#"printf("Sum is %c", sum);"#, WrongValue),
        ("7 is prime", "7 is not prime", &["8 is not prime", "5 is prime", "2 is prime"], r#"printf("%d is not prime", n);"#, WrongValue),
        ("Give 3 numbers: 6", "Give 4 numbers: 6", &["Give 3 numbers: 1"], r#"printf("Give 4 numbers: ");"#, Wording),
    ];
    for (expected, printed, others, source, kind) in cases {
        let mistake = explained(expected, printed, others, source).unwrap();
        assert_eq!(mistake.kind, kind, "{printed:?}: {mistake:?}");
    }
}

#[test]
fn lines_that_are_right_are_not_part_of_a_mistake() {
    let said =
        |expected, printed, source| explained(expected, printed, &[], source).unwrap().message;
    assert_eq!(
        said("Left: 0\n1) Pay 2) Quit\nChoice: 2", "No funds\n1) Pay 2) Quit\nChoice: 2", ""),
        "The task prints `Left: 0`, and you print `No funds`."
    );
    let (drawing, source) = ("  *\n ***\n*****", "putchar('*');");
    assert!(
        said(drawing, "  *\n **\n***", source)
            .starts_with("The task prints `***`, and you print `**`.")
    );
    assert_eq!(
        said(drawing, "  *\n ***", source),
        "The task prints `*****` after `***`, and you do not."
    );
}

#[test]
fn a_drawing_is_placed_at_the_line_that_prints_its_sign() {
    let source = "printf(\" \");\nprintf(\"*\");\nprintf(\"\\n\");";
    for printed in ["  *\n **\n***\n", "  *\n ****\n*****\n", ""] {
        let mistake = explained("  *\n ***\n*****\n", printed, &[], source).unwrap();
        assert_eq!(Vec::from_iter(mistake.places.iter().map(|it| it.line)), [2], "{printed:?}");
    }
}

#[test]
fn a_far_difference_in_a_long_output_is_found() {
    let lines = |wrong| {
        String::from_iter((0..50_000).map(|it| format!("{}\n", it + i32::from(it == wrong))))
    };
    let mistake = explained(&lines(-1), &lines(40_000), &[], "").unwrap();
    let message =
        "The task prints `40000`, and you print `40001`. That is on line 40001 of the output.";
    assert_eq!(mistake.message, message);
}

#[test]
fn a_mistake_is_named_exactly_where_the_judge_sees_a_difference() {
    let mut dice = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    let pieces: [&[u8]; 12] =
        [b"a", b"Ab", b"ab", b"1", b"1.0", b"-", b",", b" ", b"\n", b"\t", b"\xff", "é".as_bytes()];
    for _ in 0..5000 {
        let mut draw = |most| {
            Vec::from_iter((0..dice.random_range(0..7)).map(|_| pieces[dice.random_range(0..most)]))
                .concat()
        };
        let (expected, printed) = (&draw(10), &draw(12));
        for layout in [Layout::Exact, Layout::Lines, Layout::Tokens] {
            let comparison = Comparison { layout, ..Comparison::default() };
            let outputs = Outputs { expected, printed, comparison, answers: &Answers::default() };
            let is_named = explain(&outputs, &Sources::default()).is_some();
            let is_wrong = !crate::case::compare(&comparison, b"", expected, printed).is_passed();
            assert_eq!(
                is_named,
                is_wrong,
                "{layout:?} {:?} {:?}",
                text::visible(expected),
                text::visible(printed)
            );
        }
    }
}
