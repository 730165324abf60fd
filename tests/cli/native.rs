//! C and C++ as courses and students write them.
