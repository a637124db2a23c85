//! The C API against an agent that each test plays, one module for each part of the protocol.

#[path = "../support/mod.rs"]
mod support;

mod streaming;
