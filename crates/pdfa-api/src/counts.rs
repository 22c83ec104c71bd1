//! Counts that are made apart and added up, for data that is spread over machines.

use pdfa_core::{Alphabet, Edge, Fingerprint, Pdfa, Row, StateId, SymbolId};
use pdfa_io::Splitting;
use pdfa_learn::cases::CaseSample;
use pdfa_learn::fit::StepCounts;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// What [`count`](crate::count) found in some data. Its size follows the model's, and a bounded
/// sample of the cases if they have times.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    pub(crate) steps: StepCounts,
    /// With the names of their symbols.
    pub(crate) cases: (CaseSample, Alphabet),
    pub(crate) splitting: Splitting,
    pub(crate) data: Fingerprint,
    /// Where the first sequence that the model rules out is, and the number of those.
    pub(crate) left_out: Option<(String, u64)>,
}

/// [`Counts`] on their way between two processes of one version.
#[derive(Serialize, Deserialize)]
struct Packet {
    alphabet: Vec<String>,
    known: usize,
    rows: Vec<PacketRow>,
    cases: (Vec<u64>, Vec<String>),
    left_out: Option<(String, u64)>,
    /// A model file with no symbols, which already has a format for the splitting and fingerprint.
    metadata: String,
}

/// The stops, and each edge's symbol, target and count.
type PacketRow = (f64, Vec<(u32, u32, f64)>);

impl Counts {
    /// Adds the counts of other sequences on the same model. The order makes no difference,
    /// but to which cases the times of a large log are estimated from.
    ///
    /// # Errors
    ///
    /// If they were plainly made on different models.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let shape = |steps: &StepCounts| (steps.known, steps.rows.len());
        if shape(&self.steps) != shape(&other.steps) {
            return Err(Error::unsuitable("the counts were made on different models"));
        }
        self.steps.merge(&other.steps);
        self.data.merge(&other.data);
        let ids: Vec<SymbolId> =
            other.cases.1.names().map(|name| self.cases.1.intern(name)).collect();
        self.cases.0.merge(&other.cases.0, &ids);
        if let Some((place, count)) = &other.left_out {
            self.left_out.get_or_insert_with(|| (place.clone(), 0)).1 += count;
        }
        Ok(())
    }

    /// The counts for another process of the same version. They are not a file format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let empty = Pdfa::new(Alphabet::new(), StateId::new(0), [Row::new(1.0, Vec::new())]);
        let mut carrier = pdfa_io::Model::new(empty.expect("it stops at once"));
        (carrier.splitting, carrier.training) = (self.splitting.clone(), vec![self.data.clone()]);
        let edge = |edge: &Edge| {
            (edge.symbol.index() as u32, edge.target.index() as u32, edge.probability)
        };
        let row = |row: &Row| (row.stop, row.edges.iter().map(edge).collect());
        let packet = Packet {
            alphabet: self.steps.alphabet.names().map(String::from).collect(),
            known: self.steps.known,
            rows: self.steps.rows.iter().map(row).collect(),
            cases: (self.cases.0.to_numbers(), self.cases.1.names().map(String::from).collect()),
            left_out: self.left_out.clone(),
            metadata: carrier.to_json().expect("it has no calibration"),
        };
        serde_json::to_vec(&packet).expect("its keys are text")
    }

    /// Reads what [`Self::to_bytes`] gave.
    ///
    /// # Errors
    ///
    /// If it is anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged =
            || Error::new(ErrorKind::Invalid, "these are not counts from this version of pdfa");
        let packet: Packet = serde_json::from_slice(bytes).map_err(|_| damaged())?;
        let mut carrier = pdfa_io::Model::from_bytes(packet.metadata)?;
        let (alphabet, states) = (Alphabet::from_names(packet.alphabet), packet.rows.len());
        let edge = |(symbol, target, count): (u32, u32, f64)| {
            let (symbol, target) = (symbol as usize, target as usize);
            (symbol < alphabet.len() && target < states)
                .then(|| Edge::new(SymbolId::new(symbol), StateId::new(target), count))
        };
        let row = |(stops, edges): PacketRow| {
            Some(Row::new(stops, edges.into_iter().map(edge).collect::<Option<_>>()?))
        };
        let rows = packet.rows.into_iter().map(row).collect::<Option<_>>().ok_or_else(damaged)?;
        let names = Alphabet::from_names(packet.cases.1);
        let cases = CaseSample::from_numbers(&packet.cases.0, names.len()).ok_or_else(damaged)?;
        Ok(Self {
            cases: (cases, names),
            steps: StepCounts { alphabet, known: packet.known, rows },
            data: carrier.training.pop().ok_or_else(damaged)?,
            splitting: carrier.splitting,
            left_out: packet.left_out,
        })
    }
}
