//! Right work is found, however it is handed in.
