//! Tests through the real binary, with real programs.

mod isolation;
mod support;
