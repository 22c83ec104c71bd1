//! Sequence data and model formats.
