//! Kills, damages, reruns, shards and merges a class in any order. Exit 0 means a whole, fresh gradebook.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const STUDENTS: [&str; 6] = ["ada", "bo", "cy", "di", "ed", "flo"];
const PROGRAMS: [&str; 3] = [WRONG, PARTLY, RIGHT];
const STEPS: usize = 40;

struct Course {
    folder: Folder,
    dice: ChaCha8Rng,
    /// Each student's newest program.
    programs: BTreeMap<&'static str, usize>,
    /// What the case `odd` is worth.
    points: usize,
    /// What an override for everyone adds.
    bonus: usize,
    /// The students whose newest work the results may not have seen.
    unseen: Vec<&'static str>,
    shards_are_fresh: [bool; 2],
    results_are_newer: bool,
    steps: Vec<String>,
    successes: usize,
}

impl Course {
    fn new(seed: u64) -> Self {
        let book = STUDENTS.iter().zip(1..).map(|(id, number)| format!(",{number},{id},\n"));
        let book = format!(
            "Student,ID,SIS Login ID,t (7)\nPoints Possible,,,100\n{}",
            String::from_iter(book)
        );
        let mut course = Self {
            folder: Folder::with(&[("t.toml", SUITE), ("book.csv", &book)]),
            dice: ChaCha8Rng::seed_from_u64(seed),
            programs: BTreeMap::new(),
            points: 4,
            bonus: 0,
            unseen: Vec::new(),
            shards_are_fresh: [false; 2],
            results_are_newer: false,
            steps: Vec::new(),
            successes: 0,
        };
        STUDENTS.into_iter().for_each(|id| course.hand_in(id));
        course.run(CLASS, true);
        course
    }

    fn hand_in(&mut self, id: &'static str) {
        let program = self.dice.random_range(..PROGRAMS.len());
        let text = format!("{} # {}", PROGRAMS[program], self.steps.len());
        self.folder.write(&format!("in/{id}.sh"), text);
        self.programs.insert(id, program);
        self.unseen.push(id);
        (self.shards_are_fresh, self.results_are_newer) = ([false; 2], false);
        self.steps.push(format!("{id} hands in {program}"));
    }

    fn step(&mut self) {
        let student = *STUDENTS.choose(&mut self.dice).unwrap();
        match self.dice.random_range(0..14) {
            0 => self.hand_in(student),
            1 => {
                self.points = 18 - self.points;
                self.folder.write(
                    "t.toml",
                    SUITE.replace("points = 4", &format!("points = {}", self.points)),
                );
                (self.shards_are_fresh, self.results_are_newer) = ([false; 2], false);
                self.steps.push("the suite changes".into());
            }
            2 => {
                self.bonus = 1 - self.bonus;
                decide(&self.folder, &["student = '*'; adjust = 1"][..self.bonus]);
                self.steps.push("the overrides change".into());
            }
            3..=5 => self.damage(),
            6 => self.kill(),
            7 => self.run(CLASS, true),
            8 => self.run(&format!("{CLASS} --student {student}"), false),
            9 => {
                _ = fs::remove_dir_all(self.folder.path("late"));
                for id in self.unseen.iter().chain([&student]) {
                    self.folder
                        .write(&format!("late/{id}.sh"), self.folder.read(&format!("in/{id}.sh")));
                }
                self.run("class --suite t.toml late --out out", false);
            }
            10 => {
                let number = self.dice.random_range(1..=2);
                self.shard(number);
            }
            11 => drop(self.folder.grader(&format!("{CLASS} --shard 1/2")).exits(2)),
            choice => {
                (1..=2).filter(|_| choice == 12).for_each(|number| self.shard(number));
                self.merge();
            }
        }
    }

    fn shard(&mut self, number: usize) {
        self.folder
            .grader(&format!("class --suite t.toml in --out {number} --shard {number}/2"))
            .exits(0);
        self.shards_are_fresh[number - 1] = true;
        self.steps.push(format!("shard {number}"));
    }

    /// A merge cannot know of a change that no folder has seen, so it is tried only where one has.
    fn merge(&mut self) {
        if self.shards_are_fresh.contains(&true) || self.results_are_newer {
            self.run("merge 1 2 --out out", false);
        }
    }

    fn damage(&mut self) {
        let place = *["out", "out", "out/.grader", "1"].choose(&mut self.dice).unwrap();
        let files = if self.folder.path(place).exists() {
            contents(&self.folder, place)
        } else {
            Vec::new()
        };
        let files =
            Vec::from_iter(files.into_iter().filter(|(path, _)| !path.ends_with("overrides.toml")));
        let is_class = self.dice.random_ratio(1, 4);
        let class = files.iter().find(|(path, _)| is_class && path.ends_with("class.json"));
        let Some((path, bytes)) = class.or(files.choose(&mut self.dice)) else { return };
        match self.dice.random() {
            true => fs::remove_file(path).unwrap(),
            false => fs::write(path, &bytes[..self.dice.random_range(..=bytes.len())]).unwrap(),
        }
        self.results_are_newer = false;
        self.steps.push(format!("damage to {}", path.display()));
    }

    /// Kills a run once it has begun to write, and a little more.
    fn kill(&mut self) {
        let command = *[CLASS, CLASS, "merge 1 2 --out out"].choose(&mut self.dice).unwrap();
        let pause = Duration::from_micros(self.dice.random_range(0..20_000));
        if command != CLASS && self.shards_are_fresh != [true; 2] {
            return;
        }
        let mut run = self.folder.command(GRADER);
        let mut run = run
            .args(command.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !self.folder.path("out/.grader/unfinished").exists()
            && run.try_wait().unwrap().is_none()
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(pause);
        run.kill().unwrap();
        run.wait().unwrap();
        self.steps.push(format!("killed: {command}"));
    }

    /// A whole run from the whole download must mend anything.
    fn run(&mut self, command: &str, must_succeed: bool) {
        let said = self.folder.grader(&format!("{command} --gradebook book.csv"));
        self.steps.push(format!("{command}: {}", said.code));
        let story = format!("{}\n{}{}", self.steps.join("\n"), said.stdout, said.stderr);
        assert!(said.code == 0 || (!must_succeed && [2, 4].contains(&said.code)), "{story}");
        if said.code != 0 {
            return;
        }
        let (book, grades) = (self.folder.read("out/gradebook.csv"), grades(&self.folder));
        assert_eq!(grades.len(), STUDENTS.len(), "{story}");
        for ((id, &program), row) in self.programs.iter().zip(grades) {
            let (score, maximum) = ([0, 6, 6 + self.points][program] + self.bonus, 6 + self.points);
            assert!(row.starts_with(&format!("{id} {score} ")), "{row} after\n{story}");
            assert!(
                book.contains(&format!(",{id},{}\n", score * 100 / maximum)),
                "{book} after\n{story}"
            );
            assert!(
                self.folder
                    .read(&format!("out/feedback/{id}/feedback.txt"))
                    .contains(&format!("{score}/{maximum}")),
                "{story}"
            );
            let [kept, own] = [format!("out/submissions/{id}/{id}.sh"), format!("in/{id}.sh")]
                .map(|path| self.folder.read(&path));
            assert_eq!(kept, own, "{story}");
        }
        self.unseen.clear();
        self.results_are_newer = true;
        self.successes += 1;
    }
}

#[test]
fn no_order_of_mishaps_gives_a_short_or_stale_gradebook_with_exit_0() {
    let seeds = std::env::var("GRADER_TEST_SEEDS").map_or(6, |count| count.parse().unwrap());
    let mut successes = 0;
    for seed in 0..seeds {
        let mut course = Course::new(seed);
        for _ in 0..STEPS {
            course.step();
        }
        course.run(CLASS, true);
        successes += course.successes - 2;
    }
    assert!(successes > seeds as usize, "hardly any run went through");
}
