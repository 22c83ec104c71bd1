//! Pictures and pages, tested through the public interface.

mod browser;
mod contents;
mod interaction;
mod pictures;
mod samples;
