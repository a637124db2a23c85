//! `cargo xtask header`: include/acp.h, generated from src/ffi.

use std::fs;
use std::path::PathBuf;

use acp_rig::{CProgram, Language, layout};
use anyhow::{Context, Result, anyhow, ensure};

pub fn run(args: &[String]) -> Result<()> {
    ensure!(args.is_empty(), "this command takes no arguments");
    let generated = generate()?;
    if !is_committed(&generated) {
        layout::write(&path(), generated)?;
        println!("Wrote {}", path().display());
    }
    Ok(())
}

pub fn path() -> PathBuf {
    layout::root().join("include/acp.h")
}

/// Fails if the header is stale, or draws a warning as C99 or as C++17.
pub fn check() -> Result<()> {
    ensure!(is_committed(&generate()?), "include/acp.h is stale: run `cargo xtask header`");
    for (language, file) in [(Language::C99, "header.c"), (Language::Cpp17, "header.cpp")] {
        let source = layout::target_dir().join("tmp").join(file);
        // Twice, to try the include guard.
        layout::write(&source, "#include \"acp.h\"\n#include \"acp.h\"\n")?;
        CProgram::new(language, [source]).check()?;
    }
    Ok(())
}

fn is_committed(generated: &[u8]) -> bool {
    fs::read(path()).is_ok_and(|committed| committed == generated)
}

fn generate() -> Result<Vec<u8>> {
    let config = cbindgen::Config::from_file(layout::root().join("cbindgen.toml")).map_err(|error| anyhow!(error))?;
    // Only the boundary and the shared enums are read, so no constant of another module can reach the header.
    let sources = ["src/model/mod.rs", "src/ffi/mod.rs"].map(|source| layout::root().join(source));
    let builder =
        sources.iter().fold(cbindgen::Builder::new().with_config(config), |builder, source| builder.with_src(source));
    let mut header = Vec::new();
    builder.generate().context("cbindgen cannot read src/ffi")?.write(&mut header);
    Ok(header)
}
