//! Standard error while work goes on: tracing under `-v`, and otherwise a progress line.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use pdfa_api::{Job, Note};
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use crate::output::note;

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

/// A job that prints its notes, and puts its stages on the progress line.
pub(crate) fn job() -> Job {
    // Two calls of one command may warn of the same thing.
    let warned = Mutex::new(Vec::new());
    let print = move |Note { level, message, .. }| match level {
        pdfa_api::Level::Info => note(message.marked()),
        pdfa_api::Level::Warning => {
            let mut warned = warned.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            if !warned.contains(&message) {
                note(format_args!("warning: {}", message.marked()));
                warned.push(message);
            }
        }
    };
    Job::new().on_progress(set_message).on_note(move |told| match bar() {
        Some(bar) => bar.suspend(|| print(told)),
        None => print(told),
    })
}

/// Starts rayon's threads so that they leave signals to this one, which writes the output.
pub(crate) fn start_workers(threads: Option<usize>) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    // If they cannot be started here, the library starts its own or says why it cannot.
    let _ = pdfa_api::with_signals_held(|| pool.use_current_thread().build_global());
}

/// Runs `work`, showing on a terminal the time it has taken and its stage or latest traced event.
/// `work` must print nothing but its job's notes.
pub(crate) fn show<T>(work: impl FnOnce() -> T) -> T {
    if !line().allowed {
        return work();
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::hidden().with_style(style);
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
        pdfa_api::with_signals_held(|| scope.spawn(draw));
        let _done = done;
        let outcome = work();
        line().bar = None;
        outcome
    })
}

fn set_message(message: impl std::fmt::Display) {
    if let Some(bar) = bar() {
        bar.set_message(message.to_string());
    }
}

fn bar() -> Option<ProgressBar> {
    line().bar.clone()
}

fn line() -> std::sync::MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Puts each event's message on the progress line.
struct Messages;

impl<S: Subscriber> Layer<S> for Messages {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            if field.name() == "message" {
                set_message(format_args!("{value:?}"));
            }
        });
    }
}
