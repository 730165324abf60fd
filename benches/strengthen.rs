//! What `grader strengthen` costs: alone against plain builds of the reference, and with a class against its grading.

mod support;

use std::{fs, io};

use support::{grader, interleave_cold, run, shell};

const BUILDS: usize = 200;
const STUDENTS: usize = 200;

const REFERENCE: &str = r#"#include <stdio.h>

static char letter(int mark) {
    if (mark >= 90) return 'A';
    if (mark >= 75) return 'B';
    if (mark >= 50) return 'C';
    return 'F';
}

int main(void) {
    int count, marks[100];
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        scanf("%d", &marks[i]);
    }
    int best = marks[0], sum = 0, passed = 0;
    for (int i = 0; i < count; i++) {
        sum += marks[i];
        if (marks[i] > best) {
            best = marks[i];
        }
        if (letter(marks[i]) != 'F') {
            passed++;
        }
    }
    printf("Best: %d, %c\n", best, letter(best));
    printf("Mean: %d\n", sum / count);
    printf("Passed: %d\n", passed);
    return 0;
}
"#;

/// What a student writes in place of what. The suite catches only the last two.
const VERSIONS: [(&str, &str); 6] = [
    ("", ""),
    ("", ""),
    (">= 90", "> 90"),
    (">= 50", "> 50"),
    ("sum += ", "sum = "),
    ("Mean", "mean"),
];

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let inputs = [
        "3\\n40 95 60",
        "1\\n80",
        "4\\n10 20 30 45",
        "2\\n55 70",
        "5\\n100 0 77 64 12",
        "2\\n99 98",
    ];
    let cases = inputs
        .iter()
        .zip(1..)
        .map(|(stdin, number)| format!("[[case]]\nname = 'n{number}'\nstdin = \"{stdin}\\n\"\n"));
    fs::write(
        folder.join("t.toml"),
        format!("format = 1\nreference = 'ref.c'\n{}", String::from_iter(cases)),
    )?;
    fs::write(folder.join("ref.c"), REFERENCE)?;
    fs::create_dir(folder.join("in"))?;
    for (index, (right, wrong)) in VERSIONS.iter().cycle().take(STUDENTS).enumerate() {
        fs::write(
            folder.join(format!("in/s{index}.c")),
            format!("{}// {index}\n", REFERENCE.replacen(right, wrong, 1).replace("marks", "all")),
        )?;
    }
    let command =
        |words: &str| run(&mut grader(folder, &format!("{words} --suite t.toml --no-cache")));
    command("bless")?;
    println!("{}", support::machine());

    let builds = format!("for _ in $(seq {BUILDS}); do gcc -O2 -w ref.c -o plain; done");
    let [builds, alone] =
        interleave_cold(2, [&|| run(&mut shell(folder, &builds)), &|| command("strengthen")])?;
    println!(
        "\n{BUILDS} plain builds {builds}\nstrengthen {alone}: {:.2} times as long",
        alone.ratio_to(&builds)
    );
    let [grading, with_class] = interleave_cold(
        2,
        [&|| command("class in --out out"), &|| command("strengthen --class out")],
    )?;
    println!(
        "\ngrading {STUDENTS} {grading}\nstrengthen --class {with_class}: {:.2} times as long",
        with_class.ratio_to(&grading)
    );
    Ok(())
}
