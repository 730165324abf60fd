//! Cases that talk with the program on a terminal.

use crate::support::*;

const GREETER: &str = "#include <stdio.h>\nint main() { char name[99]; printf(\"Name: \"); scanf(\"%s\", name); printf(\"Hello, %s\\n\", name); }";
const PASTED: &str =
    "format = 1\n[[case]]\nname = 'a'\nstdin = 'Ada'\nstdout = \"Name: Ada\\nHello, Ada\"\n";

#[test]
fn a_pasted_transcript_passes_as_a_dialogue_and_is_explained_otherwise() {
    let folder = Folder::with(&[("t.toml", PASTED), ("a.c", GREETER)]);
    folder.grader("run --suite t.toml a.c").exits(1).says("dialogue = true");
    folder.write("t.toml", format!("{PASTED}dialogue = true"));
    folder.grader("run --suite t.toml a.c").exits(0);
    folder.grader("run --suite t.toml -- cat").exits(1);
}

#[test]
fn prompts_work_in_the_other_languages() {
    let programs = [
        ("a.py", "print('Hello,', input('Name: '))"),
        (
            "a.js",
            "const io = require('readline').createInterface(process.stdin, process.stdout);\nio.question('Name: ', name => { console.log('Hello, ' + name); io.close(); });",
        ),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.print(\"Name: \"); String name = new java.util.Scanner(System.in).next(); System.out.println(\"Hello, \" + name); } }",
        ),
    ];
    for (name, source) in programs.into_iter().filter(|_| has(&["python3", "node", "javac"])) {
        Folder::with(&[("t.toml", &format!("{PASTED}dialogue = true")), (name, source)])
            .grader(&format!("run --suite t.toml {name}"))
            .exits(0);
    }
}

#[test]
fn steps_are_met_in_order_and_not_by_our_own_typing() {
    let suite = "[[case]]\nname = 'a'\ndialogue = [{ expect = 'Number?', send = '42' }, { expect = '42', end = true }]";
    let rows = [
        ("printf 'Number? '; read n; echo It is $n.", ""),
        ("printf 'Number? '; read n; echo $n; cat", ""),
        ("printf 'Number? '; read n", "missing-text"),
        ("printf 'Number? '; read n; echo 1$n -$n $n.5 $n,000", "missing-text"),
        ("read n; echo Number? $n", "missing-text"),
        ("echo Number? 42", "ended-early"),
        ("printf 'Number? '; read n; echo $n; exit 1", "exit-status"),
        ("printf 'Number? '; read n; echo $n; while :; do read more; done", "still-waiting"),
    ];
    for (script, reason) in rows {
        assert_eq!(outcome(&grade_script(suite, script)).1, reason, "{script}");
    }
}
