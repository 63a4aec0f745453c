//! Exact rational numbers. Whole numbers, by far the commonest, take no allocation.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::str::FromStr;
use std::sync::Arc;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::error::{Error, Result};
use crate::limits;
use crate::prose::{figure, quoted, thousands};

/// An exact rational number. It parses from `3`, `0.1`, `1/3`, `95%` or `2.5e-2`, and prints in lowest terms.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Repr);

/// `Ratio` never holds a value that fits `Whole`, so derived equality is right.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Whole(i64),
    Ratio(Arc<RBig>),
}

impl Number {
    pub(crate) const ZERO: Self = Self(Repr::Whole(0));
    pub(crate) const ONE: Self = Self(Repr::Whole(1));

    pub(crate) fn from_ratio(ratio: RBig) -> Self {
        match i64::try_from(ratio.numerator()) {
            Ok(whole) if ratio.denominator().is_one() => Self(Repr::Whole(whole)),
            _ => Self(Repr::Ratio(Arc::new(ratio))),
        }
    }

    fn ratio(&self) -> Cow<'_, RBig> {
        match &self.0 {
            Repr::Whole(whole) => Cow::Owned(RBig::from(*whole)),
            Repr::Ratio(ratio) => Cow::Borrowed(ratio),
        }
    }

    pub(crate) fn from_count(count: usize) -> Self {
        Self::from(count as i64)
    }

    pub(crate) fn fraction(numerator: i64, denominator: i64) -> Self {
        &Self::from(numerator) / &Self::from(denominator)
    }

    /// The nearest floating-point number.
    pub fn to_f64(&self) -> f64 {
        self.ratio().to_f64().value()
    }

    #[inline]
    pub(crate) fn whole(&self) -> Option<i64> {
        match self.0 {
            Repr::Whole(whole) => Some(whole),
            Repr::Ratio(_) => None,
        }
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        self.whole() == Some(0)
    }

    pub(crate) fn is_probability(&self) -> bool {
        (Self::ZERO..=Self::ONE).contains(self)
    }

    pub(crate) fn abs(&self) -> Self {
        if *self < Self::ZERO { -self } else { self.clone() }
    }

    pub(crate) fn floor(&self) -> Self {
        Self::from_ratio(self.ratio().floor().into())
    }

    #[inline]
    pub(crate) fn heap_bits(&self) -> usize {
        match &self.0 {
            Repr::Whole(_) => 0,
            Repr::Ratio(ratio) => ratio.numerator().bit_len() + ratio.denominator().bit_len(),
        }
    }

    #[inline]
    pub(crate) fn within_limit(&self) -> Result<&Self> {
        if self.heap_bits() > limits::BITS { Err(too_long()) } else { Ok(self) }
    }

    pub(crate) fn divided_by(&self, divisor: &Self) -> Result<Self> {
        if divisor.is_zero() { Err(Error::input("this divides by zero")) } else { Ok(self / divisor) }
    }

    pub(crate) fn power(&self, exponent: i64) -> Result<Self> {
        let (numerator, denominator) = self.ratio().into_owned().into_parts();
        let times = usize::try_from(exponent.unsigned_abs()).unwrap_or(usize::MAX);
        if (numerator.bit_len() + denominator.bit_len() - 1).saturating_mul(times) > 2 * limits::BITS {
            return Err(too_long());
        }
        let power = Self::from_ratio(RBig::from_parts(numerator.pow(times), denominator.pow(times)));
        power.within_limit()?;
        if exponent < 0 { Self::ONE.divided_by(&power) } else { Ok(power) }
    }

    /// The fraction with the smallest denominator from `low` to `high`, both included.
    pub(crate) fn simplest_between(low: &Self, high: &Self) -> Self {
        let inside = Self::from_ratio(RBig::simplest_in(low.ratio().into_owned(), high.ratio().into_owned()));
        [low, high, &inside].into_iter().min_by_key(|n| n.ratio().denominator().clone()).unwrap_or(low).clone()
    }

    /// For people: a short decimal or a short fraction where that is exact, or else `≈` and six digits.
    pub(crate) fn brief(&self) -> String {
        let exact = self.to_string_if_short();
        let millionths = (self * &Self::from(1_000_000)).whole();
        match (millionths, exact) {
            (Some(scaled), _) if self.whole().is_none() => {
                let (sign, size) = (if scaled < 0 { "-" } else { "" }, scaled.unsigned_abs());
                format!("{sign}{}.{:06}", size / 1_000_000, size % 1_000_000).trim_end_matches('0').to_owned()
            }
            (_, Some(exact)) => exact,
            _ => format!("≈{}", self.rounded()),
        }
    }

    fn to_string_if_short(&self) -> Option<String> {
        (self.heap_bits() <= 16).then(|| self.to_string())
    }

    /// Six significant digits, whatever the size.
    pub(crate) fn rounded(&self) -> String {
        let value = self.to_f64();
        if value.is_normal() || self.is_zero() {
            return figure(value, 6);
        }
        let (numerator, denominator) = self.ratio().into_owned().into_parts();
        let log = log10(&numerator.unsigned_abs()) - log10(&denominator);
        format!("{}{:.5}e{}", if *self < Self::ZERO { "-" } else { "" }, 10f64.powf(log - log.floor()), log.floor())
    }

    /// A probability for people: `95%`, `1/3` or `≈12.3457%`.
    pub(crate) fn percent(&self) -> String {
        let percent = (self * &Self::from(100)).brief();
        if percent.contains('/') { self.to_string() } else { format!("{percent}%") }
    }
}

fn log10(number: &UBig) -> f64 {
    let dropped = number.bit_len().saturating_sub(64);
    (number >> dropped).to_f64().value().log10() + dropped as f64 * std::f64::consts::LOG10_2
}

fn too_long() -> Error {
    Error::limit(format!("an exact number passes the limit of {} digits", thousands(limits::DIGITS)))
}

/// Reads `[sign]digits[.digits][e[sign]digits]`; `None` if the text has another shape.
fn decimal(text: &str) -> Option<Result<Number>> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
        None => (text, 0),
    };
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if digits.len() > limits::DIGITS {
        return Some(Err(too_long()));
    }
    let size = Number::from_ratio(digits.parse::<IBig>().ok()?.into());
    let signed = if mantissa.starts_with('-') { -&size } else { size };
    Some(Number::from(10).power(i64::from(exponent) - fraction.len() as i64).map(|scale| &signed * &scale))
}

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(whole.into());
        }
        let part = |part: &str| {
            decimal(part.trim()).unwrap_or_else(|| Err(Error::input(format!("{} is not a number", quoted(text)))))
        };
        match (text.trim().strip_suffix('%'), text.split_once('/')) {
            (Some(percent), _) => Ok(&part(percent)? / &Self::from(100)),
            (None, Some((numerator, denominator))) => part(numerator)?.divided_by(&part(denominator)?),
            (None, None) => part(text),
        }
    }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        Self(Repr::Whole(whole))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Whole(whole) => whole.fmt(f),
            Repr::Ratio(ratio) => ratio.fmt(f),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As a string, since a JSON number is not exact.
impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Whole(a), Repr::Whole(b)) => a.cmp(b),
            _ => self.ratio().cmp(&other.ratio()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! arithmetic {
    ($operator:ident, $method:ident, $on_whole:expr, $identity:literal) => {
        impl $operator for &Number {
            type Output = Number;

            fn $method(self, other: Self) -> Number {
                match (&self.0, &other.0) {
                    (_, Repr::Whole($identity)) => Some(self.clone()),
                    (Repr::Whole(a), Repr::Whole(b)) => $on_whole(*a, *b).map(Number::from),
                    _ => None,
                }
                .unwrap_or_else(|| Number::from_ratio(self.ratio().as_ref().$method(other.ratio().as_ref())))
            }
        }
    };
}

arithmetic!(Add, add, i64::checked_add, 0);
arithmetic!(Sub, sub, i64::checked_sub, 0);
arithmetic!(Mul, mul, i64::checked_mul, 1);
arithmetic!(Div, div, |a: i64, b| (a.checked_rem(b) == Some(0)).then(|| a / b), 1);

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        &Number::ZERO - self
    }
}

impl Sum for Number {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| &term + &sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        text.parse().unwrap()
    }

    #[test]
    fn numbers_are_exact_as_typed() {
        let cases = [("0.1", "1/10"), ("95%", "19/20"), ("2.5E-2", "1/40"), (".5", "1/2"), ("5.", "5"), ("+1", "1")];
        for (text, exact) in cases.into_iter().chain([("-2/6", "-1/3"), ("1e20", "100000000000000000000")]) {
            assert_eq!(number(text).to_string(), exact);
        }
        for text in ["", ".", "-", "1/0", "1e", "1e999999999", "1_0", "--1", "0x10", "nan", "1/2/3"] {
            assert!(text.parse::<Number>().is_err(), "{text}");
        }
    }

    #[test]
    fn arithmetic_crosses_the_machine_word_both_ways() {
        let (most, least) = (Number::from(i64::MAX), Number::from(i64::MIN));
        assert_eq!((&most + &Number::ONE).to_string(), "9223372036854775808");
        assert_eq!(&least / &Number::from(-1), &most + &Number::ONE);
        assert_eq!(&(&most * &most) / &most, most);
        assert_eq!(&number("1/3") * &number("3"), Number::ONE);
    }

    #[test]
    fn brief_forms_are_exact_or_marked() {
        let cases = [("49/80", "0.6125"), ("-1/2", "-0.5"), ("1/3", "1/3"), ("100", "100"), ("1000/7001", "≈0.142837")];
        for (text, brief) in cases.into_iter().chain([("-25e999", "≈-2.50000e1000")]) {
            assert_eq!(number(text).brief(), brief);
        }
    }
}
