//! The `.pdfa` model format, and the only use of bincode.
//!
//! A file is [`MAGIC`], the version and the CRC-32 of the body (each 4 bytes, little-endian), and
//! then a [`Body`] in bincode's standard configuration.

use std::io::{self, Write};

use pdfa_core::Row;
use serde::{Deserialize, Serialize};

use super::metadata::{Metadata, unknown_key};
use super::{VERSION, check_version, rows};
use crate::error::Result;
use crate::{Error, Model};

/// The zero marks the file as binary, and the rest shows up a transfer that changes line endings.
const MAGIC: &[u8] = b"PDFA\0\r\n\x1a";

/// Text is borrowed from the file and serde caps what a list reserves, so no declared length is
/// trusted for an allocation.
#[derive(Serialize, Deserialize)]
struct Body<'a> {
    #[serde(borrow)]
    alphabet: Vec<&'a str>,
    start: u32,
    /// How many of the rows are states. The others are shared.
    states: u32,
    rows: Vec<StoredRow>,
    /// Every row's edges in turn, as symbol, target and probability.
    edges: Vec<(u32, u32, f64)>,
    /// [`Metadata`] as JSON.
    metadata: &'a str,
}

#[derive(Serialize, Deserialize)]
struct StoredRow {
    stop: f64,
    edge_count: u32,
    backoff: Option<(u32, f64)>,
}

pub(super) fn recognises(start: &[u8]) -> bool {
    start.starts_with(&MAGIC[..5]) || MAGIC.starts_with(start)
}

pub(super) fn is_ours(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let damaged = |sign: &dyn std::fmt::Display| {
        Error::invalid(format_args!("the model is damaged or cut short ({sign}); get a fresh copy"))
    };
    let (version, checksum, body) = split(bytes).ok_or_else(|| damaged(&"its header is wrong"))?;
    check_version(version.into())?;
    if crc32fast::hash(body) != checksum {
        return Err(damaged(&"its checksum does not match"));
    }
    let (body, _): (Body, _) =
        bincode::serde::borrow_decode_from_slice(body, bincode::config::standard())
            .map_err(|error| damaged(&error))?;
    let metadata: Metadata = serde_json::from_str(body.metadata)
        .map_err(|error| unknown_key(&error).unwrap_or_else(|| damaged(&error)))?;
    let mut edges = &body.edges[..];
    let rows = body.rows.iter().map(|row| {
        let own = edges.split_off(..row.edge_count as usize)?;
        Some(Row {
            stop: row.stop,
            edges: own.iter().map(|edge| rows::edge(edge.0, edge.1, edge.2)).collect(),
            backoff: row.backoff.map(|(row, weight)| rows::backoff(row, weight)),
        })
    });
    let rows = rows.collect::<Option<_>>().ok_or_else(|| damaged(&"edges are missing"))?;
    let automaton =
        rows::automaton(rows::alphabet(&body.alphabet)?, body.start, body.states as usize, rows);
    metadata.into_model(automaton.map_err(|error| damaged(&error))?)
}

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let automaton = &model.automaton;
    let rows = automaton.rows().map(|row| StoredRow {
        stop: row.stop,
        edge_count: row.edges.len() as u32,
        backoff: row.backoff.map(|backoff| (backoff.row.index() as u32, backoff.weight)),
    });
    let edges = (automaton.rows().flat_map(|row| row.edges))
        .map(|edge| (edge.symbol.index() as u32, edge.target.index() as u32, edge.probability));
    let body = Body {
        alphabet: automaton.alphabet().names().collect(),
        start: automaton.start().index() as u32,
        states: automaton.state_count() as u32,
        rows: rows.collect(),
        edges: edges.collect(),
        metadata: &serde_json::to_string(&Metadata::of(model)?)?,
    };
    let body = bincode::serde::encode_to_vec(&body, bincode::config::standard())
        .map_err(io::Error::other)?;
    let parts = [MAGIC, &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body];
    parts.iter().try_for_each(|part| out.write_all(part))
}

fn split(bytes: &[u8]) -> Option<(u32, u32, &[u8])> {
    let (version, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (checksum, body) = rest.split_first_chunk()?;
    Some((u32::from_le_bytes(*version), u32::from_le_bytes(*checksum), body))
}
