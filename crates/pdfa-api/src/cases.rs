//! Gives a new model its times, and corrects it for open cases.

use pdfa_core::message::option;
use pdfa_core::{Alphabet, Pdfa, Sample, SymbolId};
use pdfa_io::Model;
use pdfa_learn::cases::{CaseSample, OpenShares, RefineOptions};

use crate::text::{counted, percent};
use crate::{Error, Job, Result};

/// Returns how many of all the `sequences` seem to be open, and where. `alphabet` names those of `cases`.
pub(crate) fn refine(
    model: &mut Model,
    cases: &CaseSample,
    alphabet: &Alphabet,
    sequences: u64,
    options: &RefineOptions,
    job: &Job,
) -> Result<(u64, OpenShares)> {
    // The end of a window is not that of a case.
    if model.splitting.window.is_some() && !options.ends_with.is_empty() {
        return Err(not_for_windows());
    }
    let name = |&symbol: &SymbolId| model.automaton.alphabet().name(symbol).to_owned();
    model.ends_with = options.ends_with.iter().map(name).collect();
    if cases.is_empty() || model.splitting.window.is_some() {
        return Ok(Default::default());
    }
    job.stage("timing")?;
    let refined = cases.refine(&model.automaton, alphabet, options);
    let of_cases = |share: f64| (share * sequences as f64).round() as u64;
    let open = of_cases(refined.open_share);
    if open > 0 {
        let (cases, share) = (counted(open, "case"), percent(refined.open_share));
        let found = match options.ends_with.is_empty() {
            true => format!("about {cases} ({share}) may not have ended when the log was cut"),
            false => format!("{cases} ({share}) had not ended"),
        };
        let handling = match options.keeps_probabilities {
            true => "and a model for detection leaves those out",
            false => "which the model allows for",
        };
        job.note(format_args!("{found}, {handling}"));
    }
    if let [first, others @ ..] = &refined.dead_ends[..] {
        let more = match others.len() {
            0 => String::new(),
            count => format!(" or {}", counted(count as u64, "other symbol")),
        };
        job.warn(format_args!(
            "no case went on from {:?}{more}, so what follows there is a guess; if it ends a case, add it to {}",
            name(first),
            option("ends_with")
        ));
    }
    for (half_life, what) in
        [(refined.next_half_life, "next symbols"), (refined.remaining_half_life, "remaining times")]
    {
        if let Some(share) = half_life {
            let cases = counted(of_cases(share), "case");
            job.note(format_args!("recent cases predict {what} better, so a case's weight halves with every {cases} after it"));
        }
    }
    model.timing = refined.timing;
    if let Some(automaton) = refined.automaton {
        model.automaton = automaton;
    }
    Ok((open, refined.open))
}

pub(crate) fn not_for_windows() -> Error {
    Error::usage(format_args!("{} does not apply to windows; leave it out", option("ends_with")))
}

/// `sample` without its open cases, which a detector would take for normal early ends.
pub(crate) fn ended(
    sample: &Sample,
    pdfa: &Pdfa,
    (cases, alphabet): (&CaseSample, &Alphabet),
    ends_with: &[String],
) -> Result<Sample> {
    let ends_with = symbols_named(ends_with, pdfa.alphabet(), "ends_with")?;
    let ended = cases.open_shares(pdfa, alphabet, &ends_with).ended(sample, pdfa);
    if ended.is_empty() {
        return Err(Error::unsuitable(format_args!(
            "no case has ended, and a model for detection needs whole ones; give more data, or \
             name the symbols that end a case with {}",
            option("ends_with")
        )));
    }
    Ok(ended)
}

/// The ids of the symbols that the option `name` gives.
pub(crate) fn symbols_named(
    names: &[String],
    alphabet: &Alphabet,
    name: &str,
) -> Result<Vec<SymbolId>> {
    const SHOWN: usize = 30;
    let id = |symbol: &String| {
        alphabet.id(symbol).ok_or_else(|| {
            let known: Vec<String> =
                alphabet.names().take(SHOWN).map(|own| format!("{own:?}")).collect();
            let more = if alphabet.len() > SHOWN { ", ..." } else { "" };
            Error::usage(format_args!(
                "there is no symbol {symbol:?}; give {} one of {}{more}",
                option(name),
                known.join(", ")
            ))
        })
    };
    names.iter().map(id).collect()
}
