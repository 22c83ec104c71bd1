//! The options that say how data is read.
