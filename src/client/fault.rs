//! Keeps panics inside the library, and lets tests plant them.

use std::any::Any;

/// The default hook prints to the host's stderr. The dynamic library has its own copy of the standard library, so this
/// touches nobody else's hook. Debug builds keep it, for tests.
pub fn silence_panics() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    if !cfg!(debug_assertions) {
        ONCE.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    }
}

pub fn describe(panic: &Box<dyn Any + Send>) -> String {
    let message = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
    // The standard library quotes the offending text after these, and that may hold a secret.
    message.and_then(|message| message.split(['`', '"']).next()).unwrap_or("a panic").to_owned()
}

#[cfg(feature = "fault-injection")]
static PLANTED: parking_lot::Mutex<Option<&str>> = parking_lot::Mutex::new(None);

/// The next thread to pass the point of that name panics.
#[cfg(feature = "fault-injection")]
pub fn plant_panic(point: &'static str) {
    *PLANTED.lock() = Some(point);
}

#[inline]
pub fn fault_point(_name: &str) {
    #[cfg(feature = "fault-injection")]
    if PLANTED.lock().take_if(|planted| *planted == _name).is_some() {
        panic!("planted in {_name}");
    }
}
