//! Real layouts, damaged as a faulty print loop or a fuzzer would damage them.

use super::dice::Dice;
use super::generated::Case;
use super::{beside, read, seeds};

const LARGEST_OUTPUT: usize = 16 << 10;

fn case(seed: u64) -> Case {
    [Case::new, beside::boards_side_by_side, beside::boards_beside_a_panel][seed as usize % 3](seed)
}

fn mutate(dice: &mut Dice, bytes: &mut Vec<u8>) {
    let (at, from) = (dice.below(bytes.len() + 1), dice.below(bytes.len() + 1));
    let length = dice.pick(&[1, 2, 7, 60, 900]);
    let piece = bytes[from..bytes.len().min(from + length)].to_vec();
    match dice.below(6) {
        0 => drop(bytes.drain(from..from + piece.len())),
        1 => drop(bytes.splice(at..at, piece.repeat(dice.pick(&[1, 1, 3, 20])))),
        2 => drop(bytes.splice(
            at..at,
            dice.pick(&[" ", "\n", "\t", " => ", "界", "9"]).repeat(length).bytes(),
        )),
        // The same fault in every row.
        3 if !piece.is_empty() => bytes.retain(|&byte| byte != piece[0]),
        4 if !piece.is_empty() => {
            let new = dice.pick(b" \n|0-.A[");
            bytes.iter_mut().filter(|byte| **byte == piece[0]).for_each(|byte| *byte = new);
        }
        _ => bytes.insert(at, dice.below(256) as u8),
    }
    bytes.truncate(LARGEST_OUTPUT);
}

#[test]
fn damaged_layouts_cause_no_panic_and_yield_no_more_than_was_printed() {
    for seed in 0..seeds(150) {
        let (case, dice) = (case(seed), &mut Dice::new(!seed));
        let mut bytes = case.output.into_bytes();
        (0..dice.pick(&[1, 2, 8])).for_each(|_| mutate(dice, &mut bytes));
        let size = dice.pick(&[case.size, case.size, case.size, 4, 6, 9]);
        let reading = read(size, &bytes);
        assert!(reading.frames.len() <= bytes.len(), "seed {seed}");
        assert!(reading.gap.is_none_or(|gap| gap <= reading.frames.len()), "seed {seed}");
        let mut shown = reading.frames.iter().map(|frame| &frame.board);
        assert!(shown.all(|board| board.cells.len() == size * size), "seed {seed}");
    }
}

/// With `BOARD_CORPUS` set to a folder, writes the fuzzer's seeds there.
#[test]
fn seeds_for_the_fuzzer() {
    let Some(folder) = std::env::var_os("BOARD_CORPUS").map(std::path::PathBuf::from) else {
        return;
    };
    std::fs::create_dir_all(&folder).unwrap();
    for seed in 0..seeds(600) {
        let Case { size, output, .. } = case(seed);
        // The fuzzer takes the size, and then how to feed the output, from the last two bytes.
        let input = [output.as_bytes(), &[size as u8, 1]].concat();
        if input.len() <= LARGEST_OUTPUT {
            std::fs::write(folder.join(format!("layout-{seed}")), input).unwrap();
        }
    }
}
