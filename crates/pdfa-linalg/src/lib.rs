//! Exact analysis of probabilistic deterministic finite automata.
