use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::syntax::Grammar::*;

fn value(text: &str) -> Value {
    parse_value(text).unwrap_or_else(|why| panic!("{text}: {why}"))
}

/// "same", "rounding" or "wrong".
fn verdict(
    expected: &str,
    returned: &Value,
    language: Grammar,
    tolerance: Option<f64>,
) -> &'static str {
    let is_close = &|a: f64, b: f64| tolerance.map(|most| (a - b).abs() <= most);
    let likeness = Likeness { language, is_close, ignore_case: false, any_order: false };
    match compare(&value(expected), returned, &likeness) {
        None => "same",
        Some(mismatch) if mismatch.is_rounding => "rounding",
        Some(_) => "wrong",
    }
}

#[test]
fn values_are_equal_by_type() {
    for (expected, returned, wanted) in [
        ("True", "true", "same"),
        ("True", "1", "wrong"),
        ("2", "2.0", "same"),
        ("2.0", "2", "same"),
        ("0", "-0.0", "same"),
        ("1", "True", "wrong"),
        ("2", "'2'", "wrong"),
        ("[1, 2]", "(1, 2)", "same"),
        ("[1, 2]", "{1, 2}", "wrong"),
        ("[1, 2]", "[2, 1]", "wrong"),
        ("[1, 2]", "[1, 2, 3]", "wrong"),
        ("{1, 2}", "{2.0, 1}", "same"),
        ("{1, 2}", "[1, 2]", "wrong"),
        ("{1, 2}", "{1, 3}", "wrong"),
        ("{1, 2}", "{1, 1, 2}", "wrong"),
        ("{(1, {3, 2})}", "{[1, {2, 3}]}", "same"),
        ("{'a': 1, 'b': [2]}", "{'b': (2,), 'a': 1}", "same"),
        ("{'a': 1}", "{'a': 2}", "wrong"),
        ("{1: 1}", "{'1': 1}", "wrong"),
        ("{}", "set()", "same"),
        ("[]", "None", "wrong"),
        ("''", "null", "wrong"),
        ("nan", "float('nan')", "same"),
        ("inf", "-inf", "wrong"),
        ("inf", "1e308", "wrong"),
        ("9007199254740993", "9007199254740992.0", "wrong"),
        ("9007199254740993", "9007199254740992", "wrong"),
        ("0.3", "0.30000000000000004", "rounding"),
        ("2", "2.0000000000000004", "rounding"),
        ("[0.3, 1]", "[0.30000000000000004, 2]", "wrong"),
        ("0.3", "0.3001", "wrong"),
    ] {
        assert_eq!(
            verdict(expected, &value(returned), Python, None),
            wanted,
            "{expected}, {returned}"
        );
    }
    let other = Value::Other("Anything()".into());
    assert_eq!(verdict("1", &other, Python, None), "wrong");
    assert_eq!(verdict("0.1", &Value::Single(0.1), Cpp, None), "same");
    assert_eq!(verdict("0.1", &Value::Single(0.11), Cpp, None), "wrong");
    assert_eq!(
        verdict("{1: 1, 10: 2, 2: 3}", &value("{'1': 1, '2': 3, '10': 2}"), JavaScript, None),
        "same"
    );
    for (expected, returned, wanted) in [
        ("True", "-4", "same"),
        ("False", "0", "same"),
        ("True", "0", "wrong"),
        ("False", "1", "wrong"),
        ("'A'", "65", "same"),
        ("'2'", "2", "wrong"),
    ] {
        assert_eq!(verdict(expected, &value(returned), C, None), wanted);
    }
}

#[test]
fn a_tolerance_holds_at_any_depth_and_hides_no_large_error() {
    for (expected, returned, wanted) in [
        ("{'a': [(1.0,)]}", "{'a': [[1.004]]}", "same"),
        ("{'a': [(1.0,)]}", "{'a': [[1.02]]}", "wrong"),
        ("{(1.0, 'b'), (1.001, 'a')}", "{(1.0, 'a'), (1.001, 'b')}", "same"),
        ("15511210043330985984000000", "15511210043330985984000001", "wrong"),
        ("15511210043330985984000000", "15511210043330985984000000", "same"),
    ] {
        assert_eq!(verdict(expected, &value(returned), Python, Some(0.01)), wanted, "{returned}");
    }
}

#[test]
fn literals_are_read_as_python_reads_them() {
    for (written, shown) in [
        ("-0x1_f", "-31"),
        ("+1_000", "1000"),
        (".5e1", "5.0"),
        ("(1)", "1"),
        ("1, 2", "(1, 2)"),
        ("[1,\n 2, # two\n]", "[1, 2]"),
        (r#""a\tb\x41\u00e9\101\d""#, r"'a\tbAéA\\d'"),
        (r"r'\n\''", r#""\\n\\'""#),
        ("'''a'b\nc'''", r#""a'b\nc""#),
        ("{'a': {1}, 2: {}}", "{'a': {1}, 2: {}}"),
    ] {
        assert_eq!(show(&value(written), Python), shown);
    }
    let deep = "[".repeat(100_000);
    for wrong in
        ["", "[1", "[1 2]", "{1: 2, 3}", "'a", "010", "1 + 2", "yes", r"'\ud800'", "-", &deep]
    {
        assert!(parse_value(wrong).is_err(), "{wrong}");
    }
}

fn random_value(random: &mut ChaCha8Rng, depth: u32) -> Value {
    let kind = random.random_range(0..if depth == 0 { 5 } else { 9 });
    let count = if kind < 5 { 0 } else { random.random_range(0..4) };
    let mut items = Vec::from_iter((0..count).map(|_| random_value(random, depth - 1)));
    match kind {
        0 => Value::None,
        1 => Value::Bool(random.random()),
        2 => Value::Integer(random.random::<i128>().to_string()),
        3 => Value::Float(
            Some(f64::from_bits(random.random())).filter(|it| !it.is_nan()).unwrap_or(0.5),
        ),
        4 => {
            let symbols = Vec::from_iter("a'\"\\\n\0\u{85}é😀#;]".chars());
            Value::Text((0..6).map(|_| symbols[random.random_range(0..symbols.len())]).collect())
        }
        5 => Value::List(items),
        6 => Value::Tuple(items),
        7 => Value::Set(items.pop().into_iter().collect()),
        _ => Value::Map(
            items
                .into_iter()
                .enumerate()
                .map(|(at, it)| (Value::Integer(at.to_string()), it))
                .collect(),
        ),
    }
}

#[test]
fn any_value_survives_both_notations_and_no_damage_to_them_panics() {
    let mut random = ChaCha8Rng::seed_from_u64(16);
    for _ in 0..2000 {
        let original = random_value(&mut random, 3);
        let (literal, mut reply) = (show(&original, Python), String::from("[s8:returned"));
        wire::encode(&original, &mut reply);
        reply.push(']');
        assert_eq!(value(&literal), original);
        assert_eq!(verdict(&literal, &original, Python, None), "same");
        assert_eq!(Reply::read(reply.as_bytes()), Reply::Returned(original));

        let cut = random.random_range(0..reply.len());
        assert!(matches!(Reply::read(&reply.as_bytes()[..cut]), Reply::Unclear(_)));
        let mut damaged = literal.into_bytes();
        let at = random.random_range(0..damaged.len());
        damaged[at] = random.random();
        let _ = parse_value(&String::from_utf8_lossy(&damaged));
    }
    let deep = format!("[s8:returned{}", "[".repeat(100_000));
    assert_eq!(Reply::read(deep.as_bytes()), Reply::TooLarge);
}

#[test]
fn code_is_parted_before_its_last_expression() {
    for (grammar, text, setup, last) in [
        (Python, "  s = S()\n  s.pop(\n    1)  # done", "s = S()", "s.pop(\n  1)"),
        (Python, "for x in y:\n    f(x)", "for x in y:\n    f(x)", ""),
        (Python, "x = f(1)", "x = f(1)", ""),
        (JavaScript, "const s = new S()\ns.size", "const s = new S()", "s.size"),
        (
            Java,
            "import java.io.*;\nS s = new S();\ns.size() + 1",
            "import java.io.*;\nS s = new S();",
            "s.size() + 1",
        ),
        (Java, "new S().size();", "", "new S().size()"),
        (Cpp, "#include <set>\nS s{1};\ns.size() // two", "#include <set>\nS s{1};", "s.size()"),
        (C, "int a[] = {2, 1};\nsort(a, 2);\na[0];", "int a[] = {2, 1};\nsort(a, 2);", "a[0]"),
        (Rust, "let mut s = S::new();\ns.len()", "let mut s = S::new();", "s.len()"),
        (Rust, "f(Some(1));", "", "f(Some(1))"),
    ] {
        let Target::Code(code) = Call::parse(text, Some(grammar)).unwrap().target else {
            panic!("{text}")
        };
        assert_eq!((&*code.setup, &*code.last), (setup, last));
    }
    let why = Call::parse("S s = new S();\ns.push(1;\ns.size()", Some(Java)).unwrap_err();
    assert!(why.to_string().contains("not valid Java, at its line 2"), "{why}");
}

#[test]
fn an_exception_is_known_by_its_bases_and_in_other_languages() {
    for (wanted, grammar, names, message, is_right) in [
        ("LookupError", Python, "KeyError LookupError Exception", "", true),
        ("ValueError", Python, "TypeError Exception", "", false),
        ("Exception", Python, "NameError Exception", "", true),
        ("IllegalArgumentException", Python, "ValueError Exception", "", true),
        ("ValueError", Java, "IllegalArgumentException RuntimeException", "", true),
        ("ValueError", Java, "NullPointerException RuntimeException", "", false),
        (
            "java.util.NoSuchElementException",
            Java,
            "EmptyStackException RuntimeException",
            "",
            false,
        ),
        ("ValueError", Cpp, "invalid_argument logic_error", "", true),
        ("std::out_of_range", Cpp, "invalid_argument logic_error", "", false),
        ("ValueError", JavaScript, "Error", "negative", true),
        ("ValueError", JavaScript, "Error", "not implemented", false),
        ("ValueError", JavaScript, "TypeError Error", "Cannot read properties of null", false),
        ("RangeError", JavaScript, "Error", "", false),
        ("ValueError", Rust, "Err String", "negative", true),
        ("ValueError", Rust, "panic", "index out of bounds: the len is 0", false),
        ("IndexError", Rust, "panic", "index out of bounds: the len is 0", true),
        ("panic", Rust, "panic", "not yet implemented", false),
        ("Overdrawn", Rust, "Err BankError", "Overdrawn { by: 3 }", true),
        ("Overdrawn", Rust, "Err BankError", "Closed", false),
    ] {
        let names = names.split(' ').map(String::from).collect();
        let raised = Raised { names, message: message.into(), trace: String::new() };
        assert_eq!(raised.is(wanted, grammar), is_right, "{wanted} in {grammar:?}: {raised:?}");
    }
}

#[test]
fn names_differ_in_style_alone() {
    assert!(is_same_name("digit_sum", "digitSum") && is_same_name("to_json", "toJSON"));
    assert!(!is_same_name("total", "_total") && !is_same_name("sum", "sums"));
}
