//! Intervals on the distance between a model and the unknown source of some data.
