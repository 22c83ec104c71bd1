//! Suffix multisets and the L-infinity test between them.
