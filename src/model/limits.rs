use std::time::Duration;

/// The deadlines and bounds that a host can change at start.
#[derive(Clone, Debug)]
pub struct Limits {
    pub startup_timeout: Duration,
    pub request_timeout: Duration,
    pub silence_notice: Duration,
    pub cancel_grace: Duration,
    pub shutdown_wait: Duration,
    pub output_bytes: usize,
    pub message_bytes: usize,
    pub event_text_bytes: usize,
    pub detail_bytes: usize,
    pub diagnostics_chars: usize,
    pub context_chars: usize,
    pub context_items: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            startup_timeout: Duration::from_secs(120),
            request_timeout: Duration::from_secs(30),
            silence_notice: Duration::from_secs(60),
            cancel_grace: Duration::from_secs(10),
            shutdown_wait: Duration::from_secs(2),
            output_bytes: 1 << 20,
            message_bytes: 64 << 20,
            event_text_bytes: 64 << 10,
            detail_bytes: 16 << 10,
            diagnostics_chars: 4096,
            context_chars: 12_000,
            context_items: 12,
        }
    }
}
