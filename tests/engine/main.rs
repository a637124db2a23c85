//! The engine on a virtual clock, with the test as agent and host. No process, thread or real time is involved.

mod bench;
mod deadlines;
mod elicitation;
mod framing;
mod login;
mod script;
mod selectors;
mod updates;
