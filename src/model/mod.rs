//! The plain types that the other modules share. The `#[repr(u32)]` enums are also the header's constants.

mod agent;
mod diff;
mod limits;
mod markdown;
mod project;
mod review;

pub use agent::*;
pub use diff::*;
pub use limits::*;
pub use markdown::*;
pub use project::*;
pub use review::*;
