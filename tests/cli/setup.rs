//! A broken set-up is never a student's zero.
