//! How many solutions a generated puzzle has.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solutions {
    None,
    Some,
    /// Just one, in which no word starts with 0.
    One,
}
