//! `detect` and `outliers`.

mod batch;
mod calibrate;
mod departure;
mod follow;
mod inbox;
mod outliers;
mod results;
mod retrain;
mod streams;
mod waiting;

pub use batch::{detect, detect_summary};
pub use calibrate::calibrate;
pub(super) use calibrate::{detector_for, require_common_symbols};
pub use follow::{FollowOptions, follow};
pub use outliers::{OutliersOptions, outliers};
pub use results::{Alarm, AlarmGroup, DetectOptions, DetectRow, DetectSummary, DetectTotals};
pub(super) use retrain::{Normal, learn_on_windows};
