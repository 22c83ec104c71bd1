//! Calls into the decoders of binary formats, some of which panic on damaged data.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::error::{Error, Result};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `decode`, and makes an error of its failure or its panic. Drop the decoder after an error.
pub(super) fn guarded<T, E: Display>(decode: impl FnOnce() -> Result<T, E>) -> Result<T> {
    static QUIET: Once = Once::new();
    // Only these panics are kept quiet. The program's own hook sees all others.
    QUIET.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                hook(panic);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(was_guarded);
    let cause: String = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string().chars().take(200).collect(),
        Err(_) => "its parts do not fit together".to_owned(),
    };
    Err(Error::invalid(format!(
        "it is damaged, cut short, or written in a way that is not read ({cause}); get a fresh copy"
    )))
}
