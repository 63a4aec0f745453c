//! Arithmetic on numbers and parameters: `+ - * / ^`, `%` and brackets.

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

pub fn evaluate(text: &str, parameters: &Parameters) -> Result<Number> {
    // Word processors and web pages write the minus sign this way.
    let plain = text.replace('−', "-");
    let mut parser = Parser { text, rest: plain.trim(), parameters, depth: 0 };
    let value = parser.sum()?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    parameters: &'a Parameters<'a>,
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
            let value = self.sum()?;
            return if self.eat(')') { Ok(value) } else { Err(self.unexpected()) };
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.take(literal_length(self.rest)).parse();
        }
        match self.take(self.rest.find(|c| !is_in_name(c)).unwrap_or(self.rest.len())) {
            "" => Err(self.unexpected()),
            name => self.parameters.get(name).cloned().ok_or_else(|| {
                let mut known: Vec<&str> = self.parameters.keys().copied().collect();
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
