//! The arithmetic of `#expr` and `#ifexpr`.

use std::f64::consts::{E, PI};
use std::fmt::Write;

/// An expression that MediaWiki answers with an error message.
#[derive(Clone, Copy, Debug)]
pub struct Invalid;

const DEEPEST: usize = 50;
const SIGN_PRECEDENCE: u8 = 10;
const FUNCTION_PRECEDENCE: u8 = 9;

/// The expression's value; `None` if it is empty.
pub fn evaluate(text: &str) -> Result<Option<f64>, Invalid> {
    let mut reader = Reader { rest: text };
    if reader.peek().is_empty() {
        return Ok(None);
    }
    let value = reader.expression(0, 0)?;
    if reader.peek().is_empty() && value.is_finite() { Ok(Some(value)) } else { Err(Invalid) }
}

/// Writes a number as PHP does: with at most 14 significant digits.
pub fn write_number(value: f64, out: &mut String) {
    let scientific = format!("{value:.13e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    let _ = if (-4..14).contains(&exponent) {
        write!(out, "{}", scientific.parse().unwrap_or(value))
    } else {
        let mantissa = mantissa.trim_end_matches('0');
        write!(out, "{mantissa}{}E{exponent:+}", if mantissa.ends_with('.') { "0" } else { "" })
    };
}

struct Reader<'t> {
    rest: &'t str,
}

impl<'t> Reader<'t> {
    fn peek(&mut self) -> &'t str {
        self.rest = self.rest.trim_ascii_start();
        let rest = self.rest;
        let span = |test: fn(&u8) -> bool| rest.bytes().take_while(test).count();
        let length = match rest.chars().next() {
            None => 0,
            Some('0'..='9' | '.') => span(|byte| byte.is_ascii_digit() || *byte == b'.'),
            Some(first) if first.is_ascii_alphabetic() => span(u8::is_ascii_alphabetic),
            Some(_) if ["<=", ">=", "<>", "!="].iter().any(|pair| rest.starts_with(pair)) => 2,
            Some(first) => first.len_utf8(),
        };
        &rest[..length]
    }

    fn next(&mut self) -> String {
        let token = self.peek();
        self.rest = &self.rest[token.len()..];
        token.to_ascii_lowercase()
    }

    /// Reads as far as the operators bind more tightly than `floor`.
    fn expression(&mut self, floor: u8, depth: usize) -> Result<f64, Invalid> {
        if depth > DEEPEST {
            return Err(Invalid);
        }
        let mut left = self.operand(depth + 1)?;
        loop {
            let precedence = match self.peek().to_ascii_lowercase().as_str() {
                "e" => SIGN_PRECEDENCE,
                "^" => 8,
                "*" | "/" | "div" | "mod" | "fmod" => 7,
                "+" | "-" | "−" => 6,
                "round" => 5,
                "=" | "<" | ">" | "<=" | ">=" | "<>" | "!=" => 4,
                "and" => 3,
                "or" => 2,
                _ => 0,
            };
            if precedence <= floor {
                return Ok(left);
            }
            let operator = self.next();
            left = apply(&operator, left, self.expression(precedence, depth + 1)?)?;
        }
    }

    fn operand(&mut self, depth: usize) -> Result<f64, Invalid> {
        let function: fn(f64) -> f64 = match self.next().as_str() {
            "(" => {
                let value = self.expression(0, depth)?;
                return if self.next() == ")" { Ok(value) } else { Err(Invalid) };
            }
            "+" => return self.expression(SIGN_PRECEDENCE, depth),
            "-" | "−" => return Ok(-self.expression(SIGN_PRECEDENCE, depth)?),
            "e" => return Ok(E),
            "pi" => return Ok(PI),
            "not" => |value| f64::from(value == 0.0),
            "abs" => f64::abs,
            "floor" => f64::floor,
            "ceil" => f64::ceil,
            "trunc" => f64::trunc,
            "sqrt" => f64::sqrt,
            "ln" => f64::ln,
            "exp" => f64::exp,
            "sin" => f64::sin,
            "cos" => f64::cos,
            "tan" => f64::tan,
            "asin" => f64::asin,
            "acos" => f64::acos,
            "atan" => f64::atan,
            number => return number.parse().map_err(|_| Invalid),
        };
        Ok(function(self.expression(FUNCTION_PRECEDENCE, depth)?))
    }
}

fn apply(operator: &str, left: f64, right: f64) -> Result<f64, Invalid> {
    let value = match operator {
        "e" => left * 10_f64.powf(right),
        "^" => left.powf(right),
        "*" => left * right,
        "/" | "div" => left / right,
        "mod" => left.trunc() % right.trunc() + 0.0,
        "fmod" => left % right,
        "+" => left + right,
        "-" | "−" => left - right,
        "round" => super::numbers::round(left, right as i32),
        "=" => f64::from(left == right),
        "<" => f64::from(left < right),
        ">" => f64::from(left > right),
        "<=" => f64::from(left <= right),
        ">=" => f64::from(left >= right),
        "and" => f64::from(left != 0.0 && right != 0.0),
        "or" => f64::from(left != 0.0 || right != 0.0),
        _ => f64::from(left != right),
    };
    if value.is_finite() { Ok(value) } else { Err(Invalid) }
}
