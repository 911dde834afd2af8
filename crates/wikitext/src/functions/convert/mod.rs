//! `{{convert}}`: a measurement and its conversion, as English Wikipedia words and rounds them.

mod measurement;
mod units;

use dumpmill_site::Locale;
use measurement::{Amount, Measurement, split_sign};
use units::Unit;

use super::numbers::{round, write_english};
use crate::expand::Arguments;

/// Outputs in two units: the code, the large unit and the small one.
const MIXED_UNITS: [[&str; 3]; 5] = [
    ["ftin", "ft", "in"],
    ["stlb", "st", "lb"],
    ["lboz", "lb", "oz"],
    ["ydft", "yd", "ft"],
    ["mich", "mi", "ch"],
];

/// How one side of the bracket is written.
#[derive(Clone, Copy)]
struct Style<'a> {
    locale: &'a Locale,
    options: &'a Arguments,
    is_second: bool,
    uses_symbols: bool,
    is_adjective: bool,
    shows_units: bool,
}

/// Writes the call whose arguments are given. `preset` is empty, `symbols`, or two units such as `km mi`.
pub fn write(preset: &str, arguments: &Arguments, locale: &Locale, is_english: bool, out: &mut String) {
    let Some(measurement) = Measurement::read(arguments.positional(1), preset.split_once(' ')) else {
        return out.extend(arguments.positional(1).take(2).flat_map(|value| [value, " "]).take(3));
    };
    let display = arguments.option("disp");
    let order = if display == "flip" { display } else { arguments.option("order") };
    let default = if preset == "symbols" || measurement.unit.is_temperature() { "on" } else { "out" };
    let default = if display == "or" && default == "out" { "off" } else { default };
    let abbreviation = Some(arguments.option("abbr")).filter(|value| !value.is_empty()).unwrap_or(default);
    let style = |is_second: bool| Style {
        locale,
        options: arguments,
        is_second,
        uses_symbols: match abbreviation {
            _ if !is_english => true,
            "off" | "none" | "no" => false,
            "in" => !is_second,
            "out" => is_second,
            _ => true,
        },
        is_adjective: ["adj", "sing"]
            .iter()
            .any(|name| matches!(arguments.option(name), "on" | "mid" | "yes")),
        shows_units: abbreviation != "values" && !display.contains("number") && !display.starts_with("table"),
    };

    // `None` stands for the measurement as it was given.
    let mut sides: Vec<Option<&str>> = output_codes(&measurement).map(Some).collect();
    match order {
        _ if sides.is_empty() => sides.push(None),
        _ if matches!(display, "out" | "output only" | "number" | "output number only") => {
            return write_sides(&measurement, &sides, style(true), out);
        }
        "out" => {}
        "flip" => sides.insert(1, None),
        _ => sides.insert(0, None),
    }
    write_sides(&measurement, &sides[..1], style(false), out);
    if arguments.option("adj") == "mid" {
        let words = measurement.extra[0];
        out.extend([if words.starts_with('-') { "" } else { " " }, words]);
    }
    let [open, close] = match display {
        "or" | "/" | "s" | "slash" => [" or ", ""],
        "comma" => [", ", ""],
        "semicolon" => ["; ", ""],
        "sqbr" => [" &#91;", "&#93;"],
        "br" | "table" | "tablecen" => [" ", ""],
        "x" => [&format!(" {} ", measurement.extra[0]).replace("( ", "("), measurement.extra[1]],
        _ => [" (", ")"],
    };
    if sides.len() > 1 {
        out.push_str(open);
        write_sides(&measurement, &sides[1..], style(true), out);
        out.push_str(close);
    }
}

fn output_codes<'a>(measurement: &Measurement<'a>) -> impl Iterator<Item = &'a str> {
    let unit = measurement.unit;
    let is_height = unit.code == "m"
        && measurement.amounts.iter().all(|(_, amount)| amount.value > 0.0 && amount.value < 3.0);
    let default = if is_height && unit.exponent == 0 { "ftin" } else { unit.default };
    let converts = move |code: &&str| {
        let code = MIXED_UNITS.iter().find(|mixed| mixed[0] == *code).map_or(*code, |mixed| mixed[1]);
        Unit::find(code).is_some_and(|output| output.dimension == unit.dimension)
    };
    let codes = if measurement.outputs.split([' ', '+']).any(|code| converts(&code)) {
        measurement.outputs
    } else {
        default
    };
    codes.split([' ', '+']).filter(converts).take(4)
}

fn write_sides(measurement: &Measurement<'_>, sides: &[Option<&str>], style: Style<'_>, out: &mut String) {
    for (index, side) in sides.iter().enumerate() {
        if index > 0 {
            out.push_str("; ");
        }
        match side {
            None => write_given(measurement, style, out),
            Some(code) => match MIXED_UNITS.iter().find(|mixed| mixed[0] == *code) {
                Some([_, large, small]) => {
                    write_mixed(measurement, [large, small].map(|code| Unit::find(code)), style, out)
                }
                None => measurement
                    .output_unit(code)
                    .into_iter()
                    .for_each(|unit| write_converted(measurement, &unit, style, out)),
            },
        }
    }
}

fn write_given(measurement: &Measurement<'_>, style: Style<'_>, out: &mut String) {
    let amounts = measurement.amounts.iter().map(|(words, amount)| (*words, *amount));
    style.write_series(amounts, &measurement.unit, out, |amount, out| style.write_amount(amount, out));
    for (amount, unit) in &measurement.subunits {
        out.push(if style.is_adjective && !style.uses_symbols { '-' } else { ' ' });
        style.write_amount(*amount, out);
        style.write_unit(unit, amount.text == "1", out);
    }
}

fn write_converted(measurement: &Measurement<'_>, unit: &Unit<'_>, style: Style<'_>, out: &mut String) {
    let figures = style.options.option("sigfig").parse::<u8>().ok();
    let step = match style.options.option("disp") {
        "5" => Some(5.0),
        _ => style.options.option("round").parse::<f64>().ok().filter(|step| (0.5..=50.0).contains(step)),
    };
    let default_decimals = measurement.default_decimals(unit);
    let values = measurement.amounts.iter().zip(measurement.in_base()).map(|((words, _), base)| {
        // A tolerance is a difference, in which the zero points of temperatures cancel.
        let zero = if words[0] == " ± " && unit.is_temperature() {
            unit.of_base(measurement.unit.in_base(0.0))
        } else {
            0.0
        };
        (*words, unit.of_base(base) - zero)
    });
    style.write_series(values, unit, out, |value, out| match (measurement.decimals, figures, step) {
        (Some(decimals), ..) => style.write_rounded(value, decimals, out),
        (_, Some(figures), _) if value != 0.0 => {
            style.write_rounded(value, i32::from(figures) - 1 - value.abs().log10().floor() as i32, out)
        }
        (.., Some(step)) => {
            let value = (value / step).round() * step;
            style.write_rounded(value, i32::from(value.fract() != 0.0), out)
        }
        _ => style.write_rounded(value, default_decimals, out),
    });
}

fn write_mixed(
    measurement: &Measurement<'_>,
    units: [Option<Unit<'_>>; 2],
    style: Style<'_>,
    out: &mut String,
) {
    let [Some(large), Some(small)] = units else { return };
    let decimals = measurement.decimals.unwrap_or_else(|| measurement.default_decimals(&small)).max(0);
    let ratio = (large.scale / small.scale).round();
    for ((words, _), base) in measurement.amounts.iter().zip(measurement.in_base()) {
        out.push_str(if words[0] == "–" { " – " } else { words[usize::from(style.is_second)] });
        let total = round(small.of_base(base), decimals);
        let whole = (total / ratio).trunc();
        if whole != 0.0 {
            let is_one = style.write_rounded(whole, 0, out);
            style.write_unit(&large, is_one, out);
            out.push(' ');
        }
        let is_one = style.write_rounded(total - whole * ratio, decimals, out);
        style.write_unit(&small, is_one, out);
    }
}

impl Style<'_> {
    /// Writes values with the words between them and their unit. `write` tells whether a value is one.
    fn write_series<T>(
        &self,
        values: impl Iterator<Item = ([&'static str; 2], T)>,
        unit: &Unit<'_>,
        out: &mut String,
        write: impl Fn(T, &mut String) -> bool,
    ) {
        let mut is_one = false;
        for (words, value) in values {
            let repeats_symbol = words == [" by ", " × "] && self.uses_symbols;
            if repeats_symbol {
                self.write_unit(unit, is_one, out);
            }
            let words = words[usize::from(self.is_second || repeats_symbol)];
            if self.is_adjective && !self.uses_symbols {
                out.push_str(&words.replace(' ', "-"));
            } else {
                out.push_str(words);
            }
            is_one = write(value, out);
        }
        self.write_unit(unit, is_one, out);
    }

    fn write_amount(&self, amount: Amount<'_>, out: &mut String) -> bool {
        let (is_negative, digits) = split_sign(amount.text);
        let spelling = self.options.option("spell");
        if is_negative {
            out.push('−');
        }
        if let (Ok(number), "in" | "In" | "on" | "On") = (digits.replace(',', "").parse(), spelling) {
            let start = out.len();
            write_english(number, out);
            if spelling.starts_with(char::is_uppercase) {
                out[start..=start].make_ascii_uppercase();
            }
        } else if digits.contains('/') {
            out.push_str(&digits.replace(['+', '-'], " ").replace("//", "/").replace('/', "⁄"));
        } else if let Some((digits, exponent)) = digits.split_once(['e', 'E']) {
            out.extend([digits, "×10^", exponent]);
        } else {
            self.write_digits(&digits.replace(',', ""), out);
        }
        digits == "1" || (digits.contains('/') && amount.value <= 1.0)
    }

    fn write_rounded(&self, value: f64, decimals: i32, out: &mut String) -> bool {
        // Adding zero turns −0 into 0.
        let digits = format!("{:.*}", decimals.clamp(0, 20) as usize, round(value, decimals) + 0.0);
        self.write_digits(&digits, out);
        digits == "1"
    }

    fn write_digits(&self, digits: &str, out: &mut String) {
        if self.options.option("comma") == "off" {
            out.push_str(digits);
        } else {
            self.locale.write_numbers(digits, out);
        }
    }

    fn write_unit(&self, unit: &Unit<'_>, is_one: bool, out: &mut String) {
        if !self.shows_units || unit.code.is_empty() {
            return;
        }
        let uses_symbol = self.uses_symbols && !unit.symbol.is_empty();
        let space = if self.is_adjective && !uses_symbol { "-" } else { " " };
        if unit.exponent > 0 {
            out.extend([
                space,
                ["thousand", "million", "billion", "trillion"][unit.exponent as usize / 3 - 1],
            ]);
        }
        if uses_symbol {
            return out.extend([if unit.symbol.starts_with('/') { "" } else { " " }, unit.symbol]);
        }
        let name = match unit.plural {
            _ if self.is_adjective || (is_one && unit.exponent == 0) => [unit.singular, ""],
            "" => [unit.singular, "s"],
            plural => [plural, ""],
        };
        let mut name = name.concat();
        if self.options.option("sp") == "us" {
            name = name.replace("metre", "meter").replace("litre", "liter");
        }
        out.extend(name.split(' ').flat_map(|word| [space, word]));
    }
}
