use rand::SeedableRng;

use super::*;

fn varied(inputs: &[&str]) -> Vec<Vec<i64>> {
    let shape = Shape::of_stdin(&Vec::from_iter(inputs.iter().map(|it| it.to_string()))).unwrap();
    let all = shape.vary(100, &Hints::default(), false, &mut ChaCha8Rng::seed_from_u64(0));
    let smaller = Vec::from_iter(all.iter().flat_map(|it| shape.smaller(it)));
    assert_eq!(all.len(), 100);
    let words = |it: &Variation| it.text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    all.iter().chain(&smaller).map(words).collect()
}

#[test]
fn what_the_cases_imply_is_kept() {
    type Holds = fn(&[i64]) -> bool;
    let rows: [(&[&str], Holds); 6] = [
        (&["3\n5 1 9\n", "2\n7 4\n"], |it| it[0] > 0 && it.len() as i64 == 1 + it[0]),
        (&["2\n1 5\n2 6\n9\n", "1\n3 4\n7\n"], |it| it.len() as i64 == 2 + 2 * it[0]),
        (&["2 3\n1 2 3\n6 5 4\n", "3 1\n8\n2\n5\n"], |it| it.len() as i64 == 2 + it[0] * it[1]),
        (&["4 9 2 -1\n", "7 -1\n", "3 3 -1\n"], |it| {
            it.iter().position(|n| *n == -1) == Some(it.len() - 1)
        }),
        (&["4\n1 3 8 20\n8\n", "3\n2 5 9\n1\n"], |it| it[1..it.len() - 1].is_sorted()),
        (&["80 70 60\n85", "80 70 60\n45", "80 70 60\n65"], |it| it[0] > it[1] && it[1] > it[2]),
    ];
    for (inputs, holds) in rows {
        varied(inputs).iter().for_each(|new| assert!(holds(new), "{inputs:?} gave {new:?}"));
    }
}

#[test]
fn a_month_stays_a_month() {
    let dates = varied(&["31 1 2001", "5 12 1999", "14 6 2024", "1 3 1980"]);
    assert!(dates.iter().all(|date| date[0] <= 31 && date[1] <= 12), "{dates:?}");
}

#[test]
fn every_pattern_of_ties_among_three_is_tried() {
    let all = varied(&["2 6 8", "8 6 2", "6 2 8", "2 8 6"]);
    let order = |it: &Vec<i64>| [it[0].cmp(&it[1]), it[1].cmp(&it[2]), it[0].cmp(&it[2])];
    assert_eq!(BTreeSet::from_iter(all.iter().map(order)).len(), 13);
}

#[test]
fn no_input_is_too_odd_to_learn_from() {
    let mut dice = ChaCha8Rng::seed_from_u64(0);
    let pieces = ["0", "1", "2", "-3", "2.5", "99999999999999", "push", "é", "(", " ", " ", "\n"];
    for _ in 0..300 {
        let mut input = || {
            String::from_iter(
                (0..dice.random_range(0..9)).map(|_| pieces[dice.random_range(0..12)]),
            )
        };
        let Some(shape) = Shape::of_stdin(&[input(), input(), input()]) else { continue };
        for new in shape.vary(3, &Hints::default(), true, &mut dice) {
            assert!(shape.smaller(&new).iter().all(|it| it.text.len() < new.text.len()));
        }
    }
}
