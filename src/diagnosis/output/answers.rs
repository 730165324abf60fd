//! Tells a task's fixed words from its answers, by what the expected outputs of its visible cases share.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::atoms::{Atom, Atoms, Class};
use crate::suite::Assignment;

const MOST_OUTPUTS: usize = 24;
const LARGEST_OUTPUT: u64 = 16 << 10;

#[derive(Default)]
pub struct Answers {
    /// How many different outputs there are.
    outputs: usize,
    /// In how many of them an atom has a neighbour.
    counts: HashMap<String, usize>,
    /// The words that only some of them have.
    words: HashSet<String>,
}

impl Answers {
    pub fn new(assignment: &Assignment) -> Self {
        let visible = assignment.cases.iter().filter(|case| !case.hidden);
        let small = visible.filter(|case| {
            case.input.expected.stdout.data().is_some_and(|it| it.size() <= LARGEST_OUTPUT)
        });
        let outputs = small.take(MOST_OUTPUTS).filter_map(|case| case.input.expected_output().ok());
        Self::of(BTreeSet::from_iter(outputs).iter().map(|it| &it[..]))
    }

    pub fn of<'a>(outputs: impl Iterator<Item = &'a [u8]>) -> Self {
        let outputs = Vec::from_iter(outputs.map(|output| Atoms::new(output, 0).all));
        let mut answers = Self { outputs: outputs.len(), ..Self::default() };
        for atoms in &outputs {
            for context in
                HashSet::<_>::from_iter((0..atoms.len()).flat_map(|at| contexts(atoms, at)))
            {
                *answers.counts.entry(context).or_default() += 1;
            }
        }
        for atoms in &outputs {
            let varying = (0..atoms.len())
                .filter(|at| answers.varies(atoms, *at) && atoms[*at].class == Class::Word);
            answers.words.extend(Vec::from_iter(varying.map(|at| atoms[at].key.clone())));
        }
        answers
    }

    /// Most outputs have this atom here. Of a lone output, neither this nor `varies` is known.
    pub fn is_fixed(&self, atoms: &[Atom], at: usize) -> bool {
        let is_common = |context: &String| {
            self.counts.get(context).is_some_and(|count| 2 * count > self.outputs)
        };
        self.outputs > 1 && contexts(atoms, at).iter().any(is_common)
    }

    pub fn varies(&self, atoms: &[Atom], at: usize) -> bool {
        self.outputs > 1 && !self.is_fixed(atoms, at)
    }

    pub fn is_answer(&self, atom: &Atom) -> bool {
        self.words.contains(&atom.key)
    }
}

/// An atom with the one before it, and with the one after it. Any number is as good a neighbour as another.
fn contexts(atoms: &[Atom], at: usize) -> [String; 2] {
    let neighbour = |index: Option<usize>| match index.and_then(|index| atoms.get(index)) {
        Some(atom) if atom.class == Class::Number => "0",
        atom => atom.map_or("", |atom| &atom.key),
    };
    let key = &atoms[at].key;
    [
        format!("{} < {key}", neighbour(at.checked_sub(1))),
        format!("{key} > {}", neighbour(Some(at + 1))),
    ]
}
