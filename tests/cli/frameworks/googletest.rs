//! googletest
