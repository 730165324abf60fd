//! What naming mistakes costs: a class with and without `--no-diagnosis`, against a plain build of one program.

mod support;

use std::{fs, io};

use support::{account, grader, median, shell};

const ROUNDS: usize = 3;
const COPIES: usize = 4;

const PROGRAM: &str = r#"#include <stdio.h>
int main(void) {
    int count, values[8], largest = -1000;
    scanf("%d", &count);
    for (int i = 0; i < count; i++) scanf("%d", &values[i]);
    for (int i = 0; i < count; i++)
        if (values[i] > largest) largest = values[i];
    printf("The largest is %d.\n", largest);
    return 0;
}
"#;

/// One student's each: what they write in place of what. As in a real class, most go wrong in the output alone.
const FAULTS: [(&str, &str); 10] = [
    ("is %d.", "is  %d."),
    ("The largest", "the largest"),
    ("largest is", "biggest is"),
    ("%d.\\n", "%d\\n"),
    ("= -1000", "= 0"),
    ("> largest", "< largest"),
    ("i++)\n", "i += 2)\n"),
    (" = -1000", ""),
    ("values[8]", "values[2]"),
    ("scanf(\"%d\", &count);", "scanf(\"%d\", &count); while (count == 1) {}"),
];

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let inputs: [&[i32]; 8] = [
        &[4],
        &[1, 2],
        &[2, 1],
        &[-3, -9],
        &[1, 5, 3],
        &[7, 7, 7],
        &[0, -1, 4, 9],
        &[-8, -2, -5, -6],
    ];
    let cases = inputs.iter().enumerate().map(|(index, values)| {
        let stdin = String::from_iter(values.iter().map(|value| format!(" {value}")));
        let (count, largest) = (values.len(), values.iter().max().unwrap_or(&0));
        format!("[[case]]\nname = 'n{index}'\nstdin = \"{count}{stdin}\\n\"\nstdout = 'The largest is {largest}.'\n")
    });
    fs::write(
        folder.join("t.toml"),
        format!("format = 1\nlimits.cpu = '1s'\n{}", String::from_iter(cases)),
    )?;
    fs::write(folder.join("plain.c"), PROGRAM)?;
    let students = FAULTS.len() * COPIES;
    for (index, (right, wrong)) in FAULTS.iter().cycle().take(students).enumerate() {
        for (class, source) in
            [("failing", PROGRAM.replace(right, wrong)), ("passing", PROGRAM.into())]
        {
            fs::create_dir_all(folder.join(class))?;
            fs::write(folder.join(format!("{class}/s{index}.c")), format!("{source}// {index}\n"))?;
        }
    }
    let cpu = |mut command| {
        account(&mut command).map(|it| (it.own_cpu + it.children_cpu) / students as f64)
    };
    println!(
        "{}\n\nprocessor time for each of {students} C programs, median of {ROUNDS} rounds",
        support::machine()
    );
    for class in ["failing", "passing"] {
        let grade = |flag| {
            cpu(grader(
                folder,
                &format!("class --suite t.toml {class} --out out-{class} --no-cache {flag}"),
            ))
        };
        let mut ratios = Vec::new();
        for _ in 0..ROUNDS {
            let build = cpu(shell(
                folder,
                &format!("for _ in $(seq {students}); do gcc -O2 plain.c -o plain; done"),
            ))?;
            ratios.push((grade("")? - grade("--no-diagnosis")?) / build);
        }
        println!("  {class}: diagnosis adds {:.2} plain builds", median(ratios));
    }
    Ok(())
}
