//! What crosses between C and Rust: text, null pointers, errors and panics.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use hindsolve_query::{Error, ErrorKind, Result};

#[derive(Default)]
pub struct Failure {
    pub kind: CString,
    pub message: CString,
}

thread_local! {
    static LAST_FAILURE: RefCell<Failure> = RefCell::default();
}

/// Does the work of one call. An error or a panic becomes the thread's last failure.
pub fn attempt<T>(work: impl FnOnce() -> Result<T>) -> Option<T> {
    let (kind, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(done)) => return Some(done),
        Ok(Err(error)) => (error.kind().as_str(), error.to_string()),
        Err(panic) => ("internal", format!("hindsolve has a bug: {}", message_of(&*panic))),
    };
    // An `atexit` handler runs after its thread's variables are gone, so it learns only that the call failed.
    let _ = LAST_FAILURE.try_with(|last| last.replace(Failure { kind: c_string(kind), message: c_string(&message) }));
    None
}

/// [`attempt`], for text that C is to own.
pub fn attempt_text(work: impl FnOnce() -> Result<String>) -> *mut c_char {
    attempt(work).map_or(ptr::null_mut(), |text| c_string(&text).into_raw())
}

pub fn last_failure(part: fn(&Failure) -> &CString) -> *const c_char {
    LAST_FAILURE.try_with(|last| part(&last.borrow()).as_ptr()).unwrap_or(c"".as_ptr())
}

/// The argument of this name, which must not be null.
pub fn given<T>(name: &str, argument: Option<T>) -> Result<T> {
    argument.ok_or_else(|| Error::new(ErrorKind::BadRequest, format!("the {name} is a null pointer")))
}

/// The text of the argument of this name.
///
/// # Safety
///
/// The pointer is null, or leads to bytes that end with a zero and stay as they are for `'a`.
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    let bytes = given(name, (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }))?;
    bytes.to_str().map_err(|cause| Error::new(ErrorKind::BadRequest, format!("the {name} is not UTF-8: {cause}")))
}

/// A message may quote a file, and so hold a zero byte.
fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', r"\u0000")).unwrap_or_default()
}

fn message_of(panic: &(dyn Any + Send)) -> &str {
    panic.downcast_ref().copied().or_else(|| panic.downcast_ref().map(String::as_str)).unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_last_failure_with_its_whole_message() {
        let layer = std::hint::black_box(3);
        assert!(attempt_text(|| panic!("no\0layer {layer}")).is_null());
        LAST_FAILURE.with_borrow(|last| {
            assert_eq!(last.kind.to_str(), Ok("internal"));
            assert_eq!(last.message.to_str(), Ok(r"hindsolve has a bug: no\u0000layer 3"));
        });
    }
}
