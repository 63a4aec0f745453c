//! Formulas: arithmetic, a few functions, and conditions, which are worth 1 or 0.

use std::cell::Cell;
use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::number::Number;
use crate::prose::{quoted, suggestion};

const NESTING: usize = 64;

pub type Parameters<'n> = FxHashMap<&'n str, Number>;

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_in_name)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The names that a formula can use.
#[derive(Clone, Copy)]
pub struct Variables<'a> {
    pub parameters: &'a Parameters<'a>,
    /// Those bound by ranges and arguments. A later one hides an earlier one, and any hides a parameter.
    pub locals: &'a [(&'a str, Number)],
    /// Set by any comparison or function, since those have jumps or kinks.
    pub is_piecewise: &'a Cell<bool>,
}

impl Variables<'_> {
    pub fn get(&self, name: &str) -> Option<&Number> {
        let local = self.locals.iter().rfind(|(known, _)| *known == name);
        local.map(|(_, value)| value).or_else(|| self.parameters.get(name))
    }

    pub fn evaluate(self, text: &str) -> Result<Number> {
        self.parse(text, |parser| parser.either())
    }

    /// Formulas with commas between them.
    pub fn evaluate_all(self, text: &str) -> Result<Vec<Number>> {
        self.parse(text, |parser| parser.list())
    }

    fn parse<T>(self, text: &str, read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
        // Word processors and web pages write the minus sign this way.
        let plain = text.replace('−', "-");
        let mut parser = Parser { text, rest: plain.trim(), variables: self, depth: 0 };
        let value = read(&mut parser)?;
        if parser.rest.is_empty() { Ok(value) } else { Err(parser.unexpected()) }
    }
}

type Test = fn(Ordering) -> bool;

/// Longer marks come before those that they start with.
const COMPARISONS: [(&str, Test); 7] = [
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
    ("=", Ordering::is_eq),
];

fn truth(holds: bool) -> Number {
    i64::from(holds).into()
}

fn call(function: &str, arguments: &[Number]) -> Result<Number> {
    match (function, arguments) {
        ("min", [first, rest @ ..]) => Ok(rest.iter().fold(first, Ord::min).clone()),
        ("max", [first, rest @ ..]) => Ok(rest.iter().fold(first, Ord::max).clone()),
        ("abs", [only]) => Ok(only.abs()),
        ("floor", [only]) => Ok(only.floor()),
        ("abs" | "floor", _) => Err(Error::input(format!("{function} takes one number"))),
        _ => {
            let advice = suggestion(function, ["min", "max", "abs", "floor"]);
            Err(Error::input(format!("unknown function {}; {advice}", quoted(function))))
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    variables: Variables<'a>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn unexpected(&self) -> Error {
        let trouble = if self.rest.is_empty() {
            "it ends too soon".to_owned()
        } else {
            format!("unexpected {}", quoted(self.rest))
        };
        Error::input(format!("{} is not a number or a formula: {trouble}", quoted(self.text)))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.starts_with(mark) && !self.take(1).is_empty()
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).is_some_and(|after| !after.starts_with(is_in_name))
            && !self.take(word.len()).is_empty()
    }

    fn list(&mut self) -> Result<Vec<Number>> {
        let mut values = vec![self.either()?];
        while self.eat(',') {
            values.push(self.either()?);
        }
        Ok(values)
    }

    fn either(&mut self) -> Result<Number> {
        let mut value = self.both()?;
        while self.eat_word("or") {
            value = self.condition(|parser| Ok(!parser.both()?.is_zero() || !value.is_zero()))?;
        }
        Ok(value)
    }

    fn both(&mut self) -> Result<Number> {
        let mut value = self.negated()?;
        while self.eat_word("and") {
            value = self.condition(|parser| Ok(!parser.negated()?.is_zero() && !value.is_zero()))?;
        }
        Ok(value)
    }

    fn negated(&mut self) -> Result<Number> {
        match self.rest.starts_with("not") && self.variables.get("not").is_none() && self.eat_word("not") {
            true => self.condition(|parser| Ok(parser.compared()?.is_zero())),
            false => self.compared(),
        }
    }

    fn condition(&mut self, holds: impl FnOnce(&mut Self) -> Result<bool>) -> Result<Number> {
        self.variables.is_piecewise.set(true);
        holds(self).map(truth)
    }

    /// `a < b < c` means `a < b and b < c`.
    fn compared(&mut self) -> Result<Number> {
        let (mut left, mut verdict) = (self.sum()?, None);
        while let Some((mark, test)) = COMPARISONS.iter().find(|(mark, _)| self.rest.starts_with(mark)) {
            self.take(mark.len());
            let right = self.sum()?;
            verdict = Some(self.condition(|_| Ok(test(left.cmp(&right)) && verdict != Some(Number::ZERO)))?);
            left = right;
        }
        Ok(verdict.unwrap_or(left))
    }

    fn sum(&mut self) -> Result<Number> {
        let mut value = self.product()?;
        loop {
            value = if self.eat('+') {
                &value + &self.product()?
            } else if self.eat('-') {
                &value - &self.product()?
            } else {
                return Ok(value);
            };
            value.within_limit()?;
        }
    }

    fn product(&mut self) -> Result<Number> {
        let mut value = self.signed()?;
        loop {
            value = if self.eat('*') {
                &value * &self.signed()?
            } else if self.eat('/') {
                value.divided_by(&self.signed()?)?
            } else {
                return Ok(value);
            };
            value.within_limit()?;
        }
    }

    fn signed(&mut self) -> Result<Number> {
        self.depth += 1;
        if self.depth > NESTING {
            return Err(Error::limit(format!("this formula nests past the limit of {NESTING}")));
        }
        let value = if self.eat('-') {
            -&self.signed()?
        } else if self.eat('+') {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(value)
    }

    fn power(&mut self) -> Result<Number> {
        let atom = self.atom()?;
        let base = if self.eat('%') { &atom / &Number::from(100) } else { atom };
        if !self.eat('^') {
            return Ok(base);
        }
        base.power(
            self.signed()?.whole().ok_or_else(|| Error::input("an exponent must be a whole number, to stay exact"))?,
        )
    }

    fn atom(&mut self) -> Result<Number> {
        if self.eat('(') {
            let value = self.either()?;
            return if self.eat(')') { Ok(value) } else { Err(self.unexpected()) };
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.take(literal_length(self.rest)).parse();
        }
        match self.take(self.rest.find(|c| !is_in_name(c)).unwrap_or(self.rest.len())) {
            "" => Err(self.unexpected()),
            name if self.variables.get(name).is_none() && self.eat('(') => {
                self.variables.is_piecewise.set(true);
                let arguments = self.list()?;
                if self.eat(')') { call(name, &arguments) } else { Err(self.unexpected()) }
            }
            name => self.variables.get(name).cloned().ok_or_else(|| {
                let locals = self.variables.locals.iter().map(|(name, _)| name);
                let mut known: Vec<&str> = self.variables.parameters.keys().chain(locals).copied().collect();
                known.sort_unstable();
                Error::input(format!("{} is not a number or a parameter; {}", quoted(name), suggestion(name, known)))
            }),
        }
    }
}

fn literal_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits_from =
        |start: usize| start + bytes[start..].iter().take_while(|b| matches!(b, b'0'..=b'9' | b'.')).count();
    let end = digits_from(0);
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_from(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(end + 2),
        _ => end,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(text: &str, parameters: &Parameters) -> Result<Number> {
        Variables { parameters, locals: &[], is_piecewise: &Cell::new(false) }.evaluate(text)
    }

    #[test]
    fn conditions_and_functions_are_read() {
        let parameters = Parameters::from_iter([("n", Number::from(5)), ("order", Number::from(2))]);
        let cases = [
            ("max(1, n, 3) - min(order, 4)", "3"),
            ("abs(1 - n) + floor(-1/2)", "3"),
            ("1 < n < 3", "0"),
            ("9 < n < 99", "0"),
            ("n = 5 or n < 0 and n > 9", "1"),
            ("not n >= 6 and order != 3", "1"),
            ("10 * (n == 5)", "10"),
        ];
        for (text, value) in cases {
            assert_eq!(evaluate(text, &parameters).unwrap().to_string(), value, "{text}");
        }
        for text in ["max()", "abs(1, 2)", "mix(1)", "n order", "1 <", "1,000", &"max(".repeat(9999)] {
            assert!(evaluate(text, &parameters).is_err(), "{text}");
        }
    }

    #[test]
    fn operators_bind_as_in_school() {
        let parameters = Parameters::from_iter([("e", Number::from(5))]);
        let cases = [("1 - 2 - 3", "-4"), ("-2^2", "-4"), ("2^3^2", "512"), ("2^-1", "1/2"), ("1/2*e", "5/2")];
        for (text, value) in cases.into_iter().chain([("2.5e-2", "1/40"), ("(1 - 95%) * e", "1/4"), ("−3", "-3")]) {
            assert_eq!(evaluate(text, &parameters).unwrap().to_string(), value, "{text}");
        }
        for text in ["", "2e", "1 +", "(1", "1)", "1/(e-5)", "2^0.5", "9^9^9", "0^-1", "f", &"(".repeat(9999)] {
            assert!(evaluate(text, &parameters).is_err(), "{text}");
        }
    }
}
