//! Compiles the virtual clock, a shared library that the grader embeds and preloads into programs.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCES: &str = "src/runner/clock/preload";

fn main() {
    // The last three are embedded whole, and Cargo would not notice a file being added to them.
    for folder in [SOURCES, "fixtures", "templates", "src/build/standins"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let library = PathBuf::from(cargo_variable("OUT_DIR")).join("virtual_clock.so");
    if target_has_virtual_clock() {
        compile(&library);
    } else {
        fs::write(&library, []).expect("cannot write to OUT_DIR");
    }
}

fn target_has_virtual_clock() -> bool {
    let target = cargo_variable("TARGET");
    matches!(target.as_str(), "x86_64-unknown-linux-gnu" | "aarch64-unknown-linux-gnu")
}

/// `RUSTFLAGS` are left out on purpose: `+crt-static` or coverage would spoil a preloaded library.
fn compile(library: &Path) {
    let mut rustc = Command::new(cargo_variable("RUSTC"));
    rustc
        .arg(Path::new(SOURCES).join("lib.rs"))
        .args(["--edition=2024", "--crate-type=cdylib", "--crate-name=virtual_clock"])
        .args(["--target", &cargo_variable("TARGET")])
        .args(["-Cpanic=abort", "-Copt-level=2", "-Clto", "-Cstrip=symbols"])
        // `pthread_cancel` and C++ exceptions from signal handlers unwind through a sleep.
        .arg("-Cforce-unwind-tables")
        // libc is not linked, so no symbol carries this machine's glibc version. Before glibc 2.34
        // `dlsym` is in libdl, which a program may not have loaded.
        .arg("-Clink-arg=-Wl,--no-as-needed,-l:libdl.so.2")
        .arg("-o")
        .arg(library);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let status = rustc.status().expect("cannot start rustc");
    assert!(status.success(), "the virtual clock in {SOURCES} did not compile");
}

fn cargo_variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
