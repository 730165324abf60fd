//! Calls in one language.
