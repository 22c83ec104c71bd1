//! One module for each command: its options, its result and its call.

mod bounds;
mod cat;
mod certify;
mod change;
mod convert;
mod detect;
mod diff;
mod distance;
mod eval;
mod fit;
mod info;
mod interval;
mod learn;
mod predict;
mod problem;
mod report;
mod sample;
mod score;

pub use bounds::*;
pub use cat::*;
pub use certify::*;
pub use change::*;
pub use convert::*;
pub use detect::*;
pub use diff::*;
pub use distance::*;
pub use eval::*;
pub use fit::*;
pub use info::*;
pub use interval::*;
pub use learn::*;
pub use predict::*;
pub use problem::*;
pub use report::*;
pub use sample::*;
pub use score::*;
