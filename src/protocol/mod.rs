//! ACP version 1 over newline-delimited JSON-RPC. It owns no pipe and reads no clock.

mod decode;
pub mod elicitation;
mod framing;
pub mod incoming;
mod label;
mod lenient;
mod lines;
mod messages;
pub mod outgoing;
mod rare_update;
mod repeats;
mod rpc;
mod selectors;
mod unreadable;
mod update;

pub use decode::{Message, Source};
pub use framing::{Frame, Framer};
pub use label::label;
pub use lines::Lines;
pub use messages::Messages;
pub use rpc::{Call, ErrorCode, RequestId, Requests, RpcError, Time, notification};
pub use selectors::Selectors;
pub use unreadable::Unreadable;
pub use update::{SessionUpdate, Subagent};
