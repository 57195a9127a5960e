//! The Rust SDK for trueup's resumable skills.
//!
//! A skill is a function that runs again from the top whenever its run resumes. Each operation
//! returns its recorded answer or waits for a new one, so the function must be deterministic:
//! it reaches files, the clock and the network only through its [`Context`].
//!
//! Waiting and stopping end the process at once. Nothing unwinds, so neither `Drop` nor
//! `catch_unwind` can carry a program past an approval.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod command;
mod context;
mod protocol;
mod replay;
mod report;
mod sha256;
mod values;

pub use command::{Command, CommandResult};
pub use context::Context;
pub use report::{CheckOptions, ClaimVerdict, DriftOptions, Report, Verdict};
pub use serde_json::{json, Value};

/// Any error. Returned from a skill it is a crash: nothing is logged, and the run stays open.
pub type Error = Box<dyn std::error::Error>;

/// What a skill returns. `Ok` completes the run with that result.
pub type SkillResult<T = Value> = Result<T, Error>;

/// Runs `program` under the supervisor, and ends the process.
pub fn define_skill<T: serde::Serialize>(program: impl FnOnce(&mut Context) -> SkillResult<T>) -> ! {
    let mut context = Context::open();
    match program(&mut context) {
        Ok(result) => context.complete(result),
        Err(error) => fail(error),
    }
}

/// Calls `attempt` with 1, 2, … up to `attempts` (at least once), until it returns `Ok`.
///
/// # Errors
///
/// The last attempt's error, if all fail.
pub fn retry<T, E>(attempts: u32, mut attempt: impl FnMut(u32) -> Result<T, E>) -> Result<T, E> {
    (2..=attempts).fold(attempt(1), |outcome, number| outcome.or_else(|_| attempt(number)))
}

/// Exits rather than panics, which a skill could catch.
fn fail(message: impl std::fmt::Display) -> ! {
    eprintln!("trueup skill: {message}");
    std::process::exit(2)
}
