//! Standard error while work goes on: tracing under `-v`, and otherwise a progress line.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

/// Work that is over sooner than this shows no progress line.
const PATIENCE: Duration = Duration::from_millis(300);

static LINE: Mutex<Line> = Mutex::new(Line { allowed: false, bar: None });

struct Line {
    allowed: bool,
    bar: Option<ProgressBar>,
}

pub(crate) fn subscribe(verbosity: u8) {
    if verbosity > 0 {
        let level = [Level::INFO, Level::DEBUG, Level::TRACE][usize::from(verbosity.min(3)) - 1];
        let clock = tracing_subscriber::fmt::time::uptime();
        tracing_subscriber::fmt()
            .with_max_level(level)
            .with_timer(clock)
            .with_writer(std::io::stderr)
            .init();
    } else if std::io::stderr().is_terminal() {
        line().allowed = true;
        tracing_subscriber::registry().with(Messages.with_filter(LevelFilter::INFO)).init();
    }
}

/// Runs `work`, showing on a terminal the time it has taken and the latest event that it traced.
/// `work` must not print.
pub(crate) fn show<T>(first_message: &'static str, work: impl FnOnce() -> T) -> T {
    if !line().allowed {
        return work();
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::hidden().with_style(style).with_message(first_message);
    line().bar = Some(bar.clone());
    let (done, is_done) = std::sync::mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let draw = move || {
            if is_done.recv_timeout(PATIENCE) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
                let _ = is_done.recv();
            }
            bar.finish_and_clear();
        };
        pdfa_io::with_signals_held(|| scope.spawn(draw));
        let _done = done;
        work()
    })
}

fn line() -> std::sync::MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Puts each event's message on the progress line.
struct Messages;

impl<S: Subscriber> Layer<S> for Messages {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            if let (Some(bar), "message") = (&line().bar, field.name()) {
                bar.set_message(format!("{value:?}"));
            }
        });
    }
}
