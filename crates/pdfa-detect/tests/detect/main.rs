//! False-alarm rates on simulated normal data, and alarms on faults put into it.

mod faults;
mod outliers;
mod rates;
mod score;
mod sessions;
mod sources;
mod windows;
