//! Drawing counts instead of strings.
