//! `report`.

use std::collections::BTreeSet;

use pdfa_core::{Evaluation, Pdfa, StateId, Survey, SymbolId, Timing};
use pdfa_learn::baseline::Baseline;
use pdfa_report::{Fit, PageOptions, model_page};

use crate::pass::Pass;
use crate::whole_cases::WholeCases;
use crate::{Data, Id, Job, Model, Page, Result};

/// The most surprising sequences that the page lists.
const SURPRISES: usize = 10;

/// Makes one offline HTML page that draws a model and lets a reader explore it.
///
/// With `data` it adds the fit, the lengths beside the model's, and the most surprising sequences.
/// The page is headed by the model's [name](Model::named).
///
/// # Errors
///
/// If the data cannot be read or is empty.
pub fn report(model: &Model, data: Option<Data>, job: &Job) -> Result<Page> {
    let fit = data.map(|data| measure(model, data, job)).transpose()?;
    job.stage("drawing")?;
    let waits = model.timing.as_ref().map(|timing| median_waits(&model.automaton, timing));
    let waits = waits.as_ref().map(|waits| waits as _);
    let options = PageOptions { fit: fit.as_ref(), waits, cancel: job.token().clone() };
    Ok(Page(model_page(model.name(), &model.automaton, &options)?))
}

/// The median wait for a symbol in a state, after whichever symbol into it is commonest before that one.
fn median_waits(pdfa: &Pdfa, timing: &Timing) -> impl Fn(StateId, SymbolId) -> Option<f64> + Sync {
    let mut entering = vec![BTreeSet::new(); pdfa.state_count()];
    for edge in pdfa.rows().flat_map(|row| row.edges) {
        entering[edge.target.index()].insert(edge.symbol);
    }
    move |state, symbol| {
        let waits = entering[state.index()].iter().filter_map(|&after| timing.wait(after, symbol));
        waits.max_by(|a, b| a.count.total_cmp(&b.count)).map(|wait| wait.spread.median)
    }
}

fn measure(model: &Model, data: Data, job: &Job) -> Result<Fit> {
    let (pdfa, files) = (&model.automaton, data.files().to_vec());
    let mut pass = Pass::for_model(data, model, job)?;
    // The first case of each distinct sequence.
    let mut ids = Vec::new();
    let cases = WholeCases::read(&mut pass, model, |record, index| {
        ids.extend((index == ids.len()).then(|| Id::from(record.id)));
    })?;
    pass.note_reading(pdfa);
    let sample = if cases.note(job).is_ok() {
        &cases.whole
    } else {
        job.warn("no case seems to be whole, so the fit takes them all as they stand");
        &cases.all
    };
    job.stage("evaluating")?;
    let mut named = cases.all.iter().zip(ids);
    let (lengths, surprises) = model.with_scorer(|scorer| {
        let mut survey = Survey::new(scorer, SURPRISES);
        for (symbols, count) in sample.iter() {
            let first = named.find(|((own, _), _)| *own == symbols);
            survey.add(symbols, count, || first.map(|own| own.1.to_string()).unwrap_or_default());
        }
        (survey.lengths().clone(), survey.surprises().to_vec())
    });
    let possible = sample.possible_under(pdfa);
    Ok(Fit {
        files,
        is_training: model.was_trained_on(&cases.all),
        cut_off: cases.all.sequence_count() - sample.sequence_count(),
        evaluation: Evaluation::of(pdfa, sample),
        bigram: Baseline::Bigram.evaluate(&possible, &possible),
        lengths,
        surprises,
        alphabet: sample.alphabet().clone(),
    })
}
