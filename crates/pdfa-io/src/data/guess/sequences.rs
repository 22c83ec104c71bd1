//! The plan of a table with a sequence a row.

use pdfa_core::Alphabet;

use super::context::Context;
use super::lists::{cell_delimiter, list_style, sole_mark};
use super::names::{CountRole, SequenceRoles};
use super::proposals::{OWNERS, with_proposals};
use super::values::Values;
use super::word_list::WordList;
use crate::data::bytes::has_inner_space;
use crate::data::cell::{Style, by_words_or_chars};
use crate::data::row::Row;
use crate::data::slot::Slot;
use crate::data::symbols::Symbols;
use crate::data::table::SequencePlan;
use crate::data::time::Kind;
use crate::error::{Error, Result, quote};
use crate::options::{NONE, Unit};
use crate::remedy::Refusal;

/// Words for how often a sequence occurred, and those that may go with them.
const COUNTS: &str = "count counts cnt freq frequency occurrences occurrence weight support \
    multiplicity cases traces anzahl häufigkeit";
const COUNT_FILLERS: &str = "n num nb no number of total case trace variant absolute star";

pub(super) fn sequence_plan(
    roles: SequenceRoles,
    values: &Values<'_>,
    separator: Option<u8>,
    remarks: &mut Vec<String>,
    context: Context<'_>,
) -> Result<SequencePlan> {
    let is_times = |&column: &usize| {
        !roles.sequence.contains(&column)
            && values.is_called(column, "time times timestamp timestamps", "event")
            && list_style(values.cells(column)).is_some()
    };
    let mut plan = SequencePlan {
        times: values.columns().find(is_times),
        sequence: roles.sequence,
        style: Style::Words,
        id: roles.id,
        count: None,
        commas_group: separator == Some(b','),
    };
    if let [column] = plan.sequence[..] {
        if roles.is_doubtful {
            refuse_numbers(values, column, plan.id, context)?;
        }
        plan.style = style(values, column, context)?;
    }
    plan.count = match roles.count {
        CountRole::Settled(count) => count,
        CountRole::Open => spare_count(&plan, values, remarks, context)?,
    };
    Ok(plan)
}

fn style(values: &Values<'_>, column: usize, context: Context<'_>) -> Result<Style> {
    let (cells, settled) = (values.cells(column), &context.options.splitting);
    let is_by_commas = context.given.delimiter.as_deref().is_none_or(|given| given == ",");
    match (
        context.given.unit,
        list_style(cells.clone()).filter(|_| is_by_commas),
        &settled.delimiter,
    ) {
        (Some(Unit::Chars), ..) => return Ok(Style::Chars),
        (Some(_), ..) => return Ok(Style::Words),
        (None, Some(style), _) => return Ok(style),
        (None, None, Some(delimiter)) => return Ok(Style::Delimited(delimiter.clone())),
        (None, None, None) if settled.unit == Some(Unit::Chars) => return Ok(Style::Chars),
        (None, None, None) => {}
    }
    if let Some(delimiter) = cell_delimiter(cells.clone()) {
        return Ok(Style::Delimited(delimiter));
    } else if let Some(mark) = sole_mark(cells.clone(), context) {
        let name = quote(values.name(column));
        let refusal =
            Refusal::new(format!("the cells of {name} may have {mark:?} between their symbols"));
        return Err(by_words_or_chars(refusal.advise("if they do", &[("split", &mark)])));
    } else if settled.unit.is_some() {
        return Ok(Style::Words);
    } else if !cells.clone().any(has_inner_space) {
        return Ok(Style::GuessedChars);
    }
    let mut list = WordList::default();
    cells.into_iter().all(|cell| list.add(cell, 0));
    match list.example().filter(|_| list.is_plain()) {
        Some(example) => Err(by_words_or_chars(Refusal::new(format!(
            "{example} is the first sequence with white space, and nearly all others are one word each"
        )))),
        None => Ok(Style::Words),
    }
}

/// Fails if a column that is only called like one of sequences numbers rows, steps or cases.
fn refuse_numbers(
    values: &Values<'_>,
    column: usize,
    id: Option<usize>,
    context: Context<'_>,
) -> Result<()> {
    let Some(mut numbers) = values.serial_numbers(column) else { return Ok(()) };
    numbers.sort_unstable();
    numbers.dedup();
    // Strings of digits are real data too: `0110` is no number, and they hardly ever count up.
    let is_padded = values.cells(column).any(|cell| matches!(cell, [b'0', _, ..]));
    let counts_up = numbers.len() > 1 && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1);
    let is_text = |other: usize| {
        other != column
            && Some(other) != id
            && values.cells(other).next().is_some()
            && !values.holds(other, &[Kind::Number])
    };
    let is_beside_text =
        !is_padded && values.holds(column, &[Kind::Number]) && values.columns().any(is_text);
    let is_suspect = counts_up || is_beside_text || id.is_some_and(|id| !values.is_key(&[id]));
    if !is_suspect || values.columns().len() == 1 {
        return Ok(());
    }
    let name = values.name(column);
    let error = Error::invalid(format!(
        "the column {} seems to hold numbers or ids, and not sequences",
        quote(name)
    ));
    let error = with_proposals(error, values, Some(column), context);
    Err(error.advise("if its characters are the symbols", &[("sequence", name)]))
}

/// The count, among columns with no role and no usual name.
fn spare_count(
    plan: &SequencePlan,
    values: &Values<'_>,
    remarks: &mut Vec<String>,
    context: Context<'_>,
) -> Result<Option<usize>> {
    let spare = values
        .columns()
        .filter(|column| !plan.sequence.contains(column) && plan.id != Some(*column));
    let spare: Vec<(usize, Vec<u64>)> =
        spare.filter_map(|column| Some((column, values.whole_numbers(column)?))).collect();
    if let Some(named) = spare.iter().find(|spare| values.is_called(spare.0, COUNTS, COUNT_FILLERS))
    {
        return Ok(Some(named.0));
    }
    let is_share =
        |&column: &usize| values.has_word(column, "probability prob weight share percent");
    if let Some(column) = values.columns().find(is_share) {
        remarks.push(format!(
            "{} was not used, since counts are whole numbers",
            quote(values.name(column))
        ));
    }
    let mut symbols = Symbols::new(Alphabet::new(), context.options.limits);
    let mut length = |row: &Row| {
        let mut slot = Slot::default();
        let _ = plan.style.split(row.get(plan.sequence[0]), &mut slot, &mut symbols);
        slot.symbols.len() as u64
    };
    for (column, numbers) in spare {
        let has_count_word =
            values.has_word(column, COUNTS) || values.has_word(column, "n num total times");
        let is_rising = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b);
        let is_other = values.name(column).is_empty()
            || values.is_measure(column)
            || values.has_word(column, OWNERS);
        if !has_count_word && (is_other || is_rising && column == 0 || numbers.contains(&0))
            || numbers.iter().all(|&number| number == 1)
            || values.rows.iter().map(&mut length).eq(numbers.iter().copied())
        {
            continue;
        }
        let name = values.name(column);
        // Counts go with distinct sequences, which have no ids or come commonest first.
        let is_falling = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a >= b);
        if has_count_word || values.is_key(&plan.sequence) && (plan.id.is_none() || is_falling) {
            return Err(Refusal::new(format!(
                "the column {} may say how often each sequence occurred",
                quote(name)
            ))
            .advise("if it does", &[("count", name)])
            .advise("if not", &[("count", NONE)])
            .into());
        }
        remarks.push(format!("the numbers in {} were not taken for counts", quote(name)));
    }
    Ok(None)
}
