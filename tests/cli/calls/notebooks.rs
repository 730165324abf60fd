//! Calls on notebooks.
