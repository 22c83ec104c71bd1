//! The formats that declare their counts: PAutomaC (also SPiCe) and Abbadingo.

use pdfa_core::SymbolId;

use crate::data::bytes::{trim, words};
use crate::data::filter::Filters;
use crate::data::number::whole_number;
use crate::data::slot::{Slot, Source};
use crate::data::summary::{Note, Notes};
use crate::data::symbols::Symbols;
use crate::error::{Error, Result, counted, quote};
use crate::input::{Input, text};
use crate::limits::{Limit, Limits};
use crate::options::Format;
use crate::remedy::Refusal;

const OTHER_LABEL: Note = Note(
    "sequence",
    "with another label than the first, read all the same (the filter label=1 keeps only that label)",
);

/// The labels that accept a sequence, and then those that reject it or leave it open.
const VERDICTS: [&str; 7] = ["1", "+1", "+", "0", "-1", "-", "?"];

#[derive(Clone, Copy)]
pub(in crate::data) struct Header {
    pub(in crate::data) sequences: u64,
    pub(in crate::data) symbols: u64,
}

impl Header {
    pub(in crate::data) fn parse(line: &[u8]) -> Option<Self> {
        let mut fields = words(line);
        let (sequences, symbols) = (fields.next()?, fields.next()?);
        let (sequences, symbols) = (number(sequences)?, number(symbols)?);
        fields.next().is_none().then_some(Self { sequences, symbols })
    }

    /// Whether `symbol` is one of `0`, `1`, ... that the header declares.
    pub(in crate::data) fn numbers(self, symbol: &[u8]) -> bool {
        whole_number(symbol).is_some_and(|number| number < self.symbols)
    }
}

/// A line's label (empty in PAutomaC), declared length and symbols.
#[inline(always)]
pub(in crate::data) fn fields(line: &[u8], format: Format) -> Option<(&[u8], u64, &[u8])> {
    let (label, rest) =
        if format == Format::Abbadingo { first_word(line) } else { (&[][..], line) };
    let (length, rest) = first_word(rest);
    Some((label, number(length)?, rest))
}

pub(in crate::data) struct Counted {
    input: Input,
    format: Format,
    header: Header,
    header_line: u64,
    /// Whether the symbols are the numbers below the declared size, and not names.
    is_numbered: bool,
    present: u64,
    /// By symbol id, whether this file has had it.
    seen: Vec<bool>,
    distinct: u64,
    first_label: Option<Vec<u8>>,
    /// Which of the [`VERDICTS`] have been labels, and last whether anything else has.
    labels: [bool; VERDICTS.len() + 1],
    /// Whether labels that may mark negative examples are to be refused.
    pub(in crate::data) needs_choice: bool,
    /// Those of the label.
    pub(in crate::data) filters: Filters,
}

impl Counted {
    pub(in crate::data) fn open(mut input: Input, format: Format) -> Result<Self> {
        let header = loop {
            match input.next_line()?.map(trim) {
                Some([]) => {}
                None => break Some(Header { sequences: 0, symbols: 0 }),
                Some(line) => break Header::parse(line),
            }
        };
        let header_line = input.line();
        let header = header.ok_or_else(|| {
            let name = format.name();
            broken(format_args!("{name} data begins with the numbers of sequences and of symbols"))
                .at(header_line)
        })?;
        let is_numbered = format == Format::Pautomac && begins_with_a_number(&mut input)?;
        let (seen, first_label) = (Vec::new(), None);
        Ok(Self {
            input,
            format,
            header,
            header_line,
            is_numbered,
            present: 0,
            seen,
            distinct: 0,
            first_label,
            labels: Default::default(),
            needs_choice: false,
            filters: Filters::default(),
        })
    }

    /// Adds the declared symbols to the alphabet, whether or not they occur.
    pub(in crate::data) fn declare(&self, symbols: &mut Symbols, limits: Limits) -> Result<()> {
        let at_header = |error: Error| error.at(self.header_line);
        let declared = if self.is_numbered { self.header.symbols } else { 0 };
        limits.check(Limit::Alphabet, declared).map_err(at_header)?;
        for number in 0..declared {
            symbols.declare(&number.to_string()).map_err(at_header)?;
        }
        Ok(())
    }

    fn parse(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        let (line, buffer) = loop {
            slot.line = self.input.line() + 1;
            let Some((line, buffer)) = self.input.next_buffered_line()? else { return Ok(false) };
            if let line @ [_, ..] = trim(line) {
                break (line, buffer);
            }
        };
        let Some((label, length, rest)) = fields(line, self.format) else {
            let shape =
                if self.format == Format::Abbadingo { "a label, a length" } else { "a length" };
            let found = quote(text(line)?);
            return Err(broken(format_args!("expected {shape} and symbols, but found {found}")));
        };
        let label = without_suffixes(label);
        if !self.filters.0.is_empty() && !self.filters.keep(|_| label, notes) {
            slot.count = 0;
            return Ok(true);
        } else if self.format == Format::Pautomac || memchr::memchr2(b':', b'/', rest).is_none() {
            symbols.push_buffered_words(rest.trim_ascii_start(), buffer, &mut slot.symbols)?;
        } else {
            for word in words(rest) {
                slot.symbols.push(symbols.id(text(without_suffixes(word))?)?);
            }
        }
        if length != slot.symbols.len() as u64 {
            let (declared, found) = (counted(length, "symbol"), slot.symbols.len());
            return Err(broken(format_args!("it declares {declared} and has {found}")));
        }
        if !label.is_empty() && self.first_label.get_or_insert_with(|| label.to_vec()) != label {
            notes.add(OTHER_LABEL, 1);
            for label in [label, self.first_label.as_deref().unwrap_or_default()] {
                let verdict = VERDICTS.iter().position(|own| own.as_bytes() == label);
                self.labels[verdict.unwrap_or(VERDICTS.len())] = true;
            }
        }
        if self.distinct == symbols.alphabet().len() as u64 {
            return Ok(true);
        }
        self.seen.resize(symbols.alphabet().len(), false);
        for &symbol in &slot.symbols {
            if !self.seen[symbol.index()] {
                self.admit(symbol, symbols.alphabet().name(symbol))?;
            }
        }
        Ok(true)
    }

    /// FlexFringe's labels are mere types, but a file with only verdicts may hold negative examples.
    fn refuse_negatives(&self) -> Result<()> {
        let is_open = self.needs_choice && !self.labels[VERDICTS.len()];
        let Some(positive) = self.labels[..3].iter().position(|&is_met| is_met && is_open) else {
            return Ok(());
        };
        let positive = VERDICTS[positive];
        let problem = format!(
            "only some sequences have the label {positive}, and the others may be negative examples, \
             which a model must not learn"
        );
        let refusal =
            Refusal::new(problem).advise("if they are", &[("where", &format!("label={positive}"))]);
        Err(refusal.advise("to read them all", &[("where", "label!=")]).into())
    }

    #[cold]
    fn admit(&mut self, symbol: SymbolId, name: &str) -> Result<()> {
        self.seen[symbol.index()] = true;
        self.distinct += 1;
        let is_outside = self.is_numbered && !self.header.numbers(name.as_bytes());
        if is_outside || self.distinct > self.header.symbols {
            return Err(broken(format_args!(
                "the symbol {} is beyond the {} that line {} declares{}",
                quote(name),
                counted(self.header.symbols, "symbol"),
                self.header_line,
                if self.is_numbered { ", numbered from 0" } else { "" }
            )));
        }
        Ok(())
    }
}

impl Source for Counted {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        let found = self.parse(slot, symbols, notes).map_err(|error| error.at(slot.line))?;
        self.input.release();
        self.present += u64::from(found);
        let declared = self.header.sequences;
        if self.present <= declared && (found || self.present == declared) {
            return if found { Ok(true) } else { self.refuse_negatives().map(|()| false) };
        }
        while let Some(line) = self.input.next_line()? {
            self.present += u64::from(!trim(line).is_empty());
        }
        let verb = |count| if count == 1 { "is" } else { "are" };
        let error = broken(format_args!(
            "{} {} declared and {} {} present{}",
            counted(declared, "sequence"),
            verb(declared),
            self.present,
            verb(self.present),
            if found { "" } else { ", so the file may be cut short" }
        ));
        Err(error.at(self.header_line))
    }

    fn may_block(&self) -> bool {
        self.input.may_block()
    }
}

/// Whether the first symbol of a PAutomaC file is a number. A run of empty sequences counts as one.
fn begins_with_a_number(input: &mut Input) -> Result<bool> {
    let mut cursor = input.cursor();
    while cursor.offset < 1 << 16
        && let Some(line) = input.peek_line(&mut cursor)?
    {
        if let Some(symbol) = words(line).nth(1) {
            return Ok(whole_number(symbol).is_some());
        }
    }
    Ok(true)
}

fn broken(problem: std::fmt::Arguments<'_>) -> Error {
    Refusal::new(format_args!("{problem}; correct the file"))
        .advise("if it holds no counts", &[("format", "lines")])
        .into()
}

#[inline]
fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii_start();
    line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()))
}

#[inline]
fn number(word: &[u8]) -> Option<u64> {
    whole_number(word).or_else(|| whole_number(without_suffixes(word)))
}

/// A word without FlexFringe's `:attributes` and `/data`.
#[inline]
fn without_suffixes(word: &[u8]) -> &[u8] {
    let suffix = word.iter().skip(1).position(|byte| matches!(byte, b':' | b'/'));
    suffix.map_or(word, |position| &word[..=position])
}
