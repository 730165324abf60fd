//! Programs in the other languages, as students lay them out.
