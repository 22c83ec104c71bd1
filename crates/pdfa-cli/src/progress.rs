//! Tracing on standard error.

use tracing::Level;

pub(crate) fn subscribe(verbosity: u8) {
    let level =
        [Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE][usize::from(verbosity.min(3))];
    tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr).init();
}
