//! The options of the PAC algorithms.
