//! Probabilities in decimal, for sums that must be exact.

use std::io::{self, Write};

use pdfa_core::Pdfa;

const DIGITS: usize = 36;

/// Sums are counted in units of which this many make 1.
pub(super) const ONE: u128 = 10u128.pow(DIGITS as u32);

/// More zeros than any `f64` has places.
const ZEROS: [u8; 400] = [b'0'; 400];

/// `digits / 10^places`.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    digits: u128,
    places: usize,
}

impl Decimal {
    /// The shortest decimal that reads back as `probability`.
    pub(super) fn of(probability: f64) -> Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(probability);
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let mantissa = mantissa.strip_suffix(".0").unwrap_or(mantissa);
        let fraction = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let append = |digits: u64, byte: u8| digits * 10 + u64::from(byte - b'0');
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).fold(0, append);
        let places = fraction.saturating_add_signed(-exponent.parse().unwrap_or(0isize));
        Self { digits: digits.into(), places }
    }

    pub(super) fn of_units(units: u128) -> Self {
        let (mut digits, mut places) = (units, DIGITS);
        for zeros in [32, 16, 8, 4, 2, 1] {
            if zeros <= places && digits.is_multiple_of(10u128.pow(zeros as u32)) {
                (digits, places) = (digits / 10u128.pow(zeros as u32), places - zeros);
            }
        }
        Self { digits, places }
    }

    /// The fewest units that are not less.
    pub(super) fn units_above(self) -> u128 {
        self.units() + u128::from(self.places > DIGITS)
    }

    /// The nearest float.
    pub(super) fn to_f64(self) -> f64 {
        let (mut digits, mut places) = (itoa::Buffer::new(), itoa::Buffer::new());
        [digits.format(self.digits), "e-", places.format(self.places)]
            .concat()
            .parse()
            .unwrap_or(f64::NAN)
    }

    /// Writes it as a whole number, or as a fraction over a power of ten.
    pub(super) fn write(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(itoa::Buffer::new().format(self.digits).as_bytes())?;
        if self.places > 0 {
            out.write_all(b"/1")?;
            out.write_all(&ZEROS[..self.places])?;
        }
        Ok(())
    }

    /// The most units that are not more.
    fn units(self) -> u128 {
        match self.places.checked_sub(DIGITS) {
            None => self.digits.saturating_mul(10u128.pow((DIGITS - self.places) as u32)),
            Some(extra) => 10u128.checked_pow(extra as u32).map_or(0, |scale| self.digits / scale),
        }
    }
}

/// A probability that is written as a decimal or a fraction, as a float and in units rounded down.
pub(super) fn parse(text: &str) -> Option<(f64, u128)> {
    let (value, units) = match text.split_once('/') {
        Some((above, below)) => {
            let (above, below) = (above.trim(), below.trim());
            let zeros =
                below.strip_prefix('1').filter(|zeros| zeros.bytes().all(|byte| byte == b'0'));
            match (above.parse(), zeros) {
                (Ok(digits), Some(zeros)) => {
                    let decimal = Decimal { digits, places: zeros.len() };
                    (decimal.to_f64(), Some(decimal.units()))
                }
                _ => (
                    leading(above, below.len())? / leading(below, below.len())?,
                    quotient(above, below),
                ),
            }
        }
        None => (text.parse().ok()?, units(text)),
    };
    let is_valid = (0.0..=1.0 + Pdfa::SUM_TOLERANCE).contains(&value);
    is_valid.then(|| (value, units.unwrap_or_else(|| Decimal::of(value).units())))
}

/// Ebi's exact fractions outgrow a float, so both parts are scaled by the `length` of the divisor.
fn leading(digits: &str, length: usize) -> Option<f64> {
    format!("{digits}e-{}", length.saturating_sub(300)).parse().ok()
}

fn quotient(above: &str, below: &str) -> Option<u128> {
    let (above, below): (u128, u128) = (above.parse().ok()?, below.parse().ok()?);
    let mut digits = (0..DIGITS).map(|_| ());
    let first = (above.checked_div(below)?, above % below);
    let next = |(units, rest): (u128, u128), ()| {
        let rest = rest.checked_mul(10)?;
        Some((units.checked_mul(10)?.checked_add(rest / below)?, rest % below))
    };
    Some(digits.try_fold(first, next)?.0)
}

fn units(decimal: &str) -> Option<u128> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, "0"));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction = &fraction[..fraction.len().min(DIGITS)];
    let scale = 10u128.pow((DIGITS - fraction.len()) as u32);
    Some(u128::from(whole.parse::<u8>().ok()?) * ONE + fraction.parse::<u128>().ok()? * scale)
}
