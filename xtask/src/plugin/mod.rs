//! The Unreal plugin as a folder to drop into a project, and `cargo xtask install`.

mod install;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use acp_rig::layout;
use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use crate::dist::{self, Profile};
use crate::header;

pub const NAME: &str = "UnrealAcp";
/// Where the plugin looks for the header and for each platform's library.
const THIRD_PARTY: &str = "Source/ThirdParty/UnrealAcpLibrary";
/// Unreal's name for this platform.
const PLATFORM: &str = if cfg!(windows) {
    "Win64"
} else if cfg!(target_os = "macos") {
    "Mac"
} else {
    "Linux"
};

/// Lays out the plugin in `folder`, with the header and this platform's library.
pub fn package(folder: &Path, library: &Path) -> Result<()> {
    // Named one by one, since the engine and `install` leave more in the sample project's copy.
    let source = acp_rig::plugin::folder();
    let descriptor = format!("{NAME}.uplugin");
    layout::copy(&source.join(&descriptor), &folder.join(descriptor))?;
    for tree in ["Config", &format!("Source/{NAME}")] {
        layout::copy_tree(&source.join(tree), &folder.join(tree))?;
    }
    layout::copy(&header::path(), &folder.join(THIRD_PARTY).join("include/acp.h"))?;
    layout::copy(library, &folder.join(THIRD_PARTY).join(PLATFORM).join(layout::library_name()))
}

pub fn run_install(args: &[String]) -> Result<()> {
    let (flags, names): (Vec<String>, Vec<String>) = args.iter().cloned().partition(|arg| arg.starts_with("--"));
    let [name] = names.as_slice() else { bail!("name one project: its folder or its .uproject file") };
    // Before the build, so that a wrong path is refused at once.
    let (profile, project) = (Profile::from_args(&flags)?, install::project_folder(Path::new(name))?);
    let written = install::install(&dist::build(profile)?.plugin, &project)?;
    let folder = project.join("Plugins").join(NAME);
    println!("{}: {written} files written or removed", folder.display());
    println!("Open the project, let it build the plugin, then choose Tools > Agent Chat.");
    Ok(())
}

/// Every file under `folder`, relative to it and with forward slashes.
fn files_under(folder: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path: PathBuf = entry.with_context(|| format!("cannot list {}", folder.display()))?.into_path();
        if path.is_file() {
            files.push(path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(files)
}
