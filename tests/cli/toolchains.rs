//! Toolchains wherever they are installed, and the packages that a suite asks for.
