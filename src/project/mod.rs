//! The Unreal project around the conversation. Whatever touches the disk here blocks, so it runs on helper threads.

pub mod files;
mod folder;
pub mod review;

pub use folder::Project;
