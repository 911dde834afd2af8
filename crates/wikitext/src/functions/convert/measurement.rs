//! Reads the unnamed arguments of `convert`: values, range words, units and decimals.

use super::units::Unit;

const MOST_VALUES: usize = 8;

/// A number as the author wrote it.
#[derive(Clone, Copy, Debug)]
pub struct Amount<'a> {
    pub text: &'a str,
    pub value: f64,
    /// Its decimals, or minus its trailing zeros.
    pub precision: f64,
}

impl<'a> Amount<'a> {
    /// Reads `1,200`, `−3.5`, `2e6`, `3/4` and `1+1/2`.
    fn parse(text: &'a str) -> Option<Self> {
        let (is_negative, unsigned) = split_sign(text);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') || text.len() > 40 {
            return None;
        }
        let (value, precision) = if let Some((above, below)) = unsigned.split_once('/') {
            let (whole, above) = above.split_once(['+', '-']).unwrap_or(("0", above));
            let below = decimal(below.trim_start_matches('/'))?;
            (decimal(whole)? + decimal(above)? / below, below.log10().max(1.0))
        } else {
            let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
            let trailing_zeros =
                digits.bytes().rev().filter(|&byte| byte != b',').take_while(|&byte| byte == b'0');
            let precision =
                digits.split_once('.').map_or(-(trailing_zeros.count() as f64), |parts| parts.1.len() as f64);
            let value = decimal(unsigned)?;
            (value, if value == 0.0 { precision.max(0.0) } else { precision - decimal(exponent)? })
        };
        value.is_finite().then_some(Self { text, value: if is_negative { -value } else { value }, precision })
    }
}

pub fn split_sign(text: &str) -> (bool, &str) {
    let unsigned = ["-", "−", "&minus;"].into_iter().find_map(|sign| text.strip_prefix(sign));
    (unsigned.is_some(), unsigned.unwrap_or_else(|| text.strip_prefix('+').unwrap_or(text)))
}

fn decimal(text: &str) -> Option<f64> {
    if text.contains(',') { text.replace(',', "").parse().ok() } else { text.parse().ok() }
}

/// What stands between two values: before the bracket, and inside it.
fn range_words(word: &str) -> Option<[&'static str; 2]> {
    Some(match word {
        "-" | "–" | "&ndash;" | "—" => ["–", "–"],
        "to" | "to about" => [" to ", " to "],
        "to(-)" | "to-" => [" to ", "–"],
        "and" | "&" => [" and ", " and "],
        "and(-)" => [" and ", "–"],
        "or" => [" or ", " or "],
        "by" => [" by ", " by "],
        "x" | "×" => [" by ", " × "],
        "xx" => [" × ", " × "],
        "*" => ["×", "×"],
        "+/-" | "±" | "+-" | "&plusmn;" => [" ± ", " ± "],
        "+" => [" + ", " + "],
        "," => [", ", ", "],
        ", and" => [", and ", ", and "],
        ", or" => [", or ", ", or "],
        _ => return None,
    })
}

#[derive(Debug)]
pub struct Measurement<'a> {
    /// Each value with the words before it.
    pub amounts: Vec<([&'static str; 2], Amount<'a>)>,
    pub unit: Unit<'a>,
    /// The inches of `5|ft|11|in`.
    pub subunits: Vec<(Amount<'a>, Unit<'a>)>,
    /// The codes of the units to convert to; empty for the default.
    pub outputs: &'a str,
    pub decimals: Option<i32>,
    /// Words for `adj=mid`, or the brackets for `disp=x`.
    pub extra: [&'a str; 2],
}

impl<'a> Measurement<'a> {
    /// `fixed_units` are those of a template such as `km to mi`, whose arguments name none.
    pub fn read(
        arguments: impl Iterator<Item = &'a str>,
        fixed_units: Option<(&'a str, &'a str)>,
    ) -> Option<Self> {
        let mut arguments = arguments.peekable();
        let mut amounts = Vec::new();
        let mut words = Some(["", ""]);
        while let Some(before) = words.filter(|_| amounts.len() < MOST_VALUES) {
            let text = arguments.next()?;
            if let Some(amount) = Amount::parse(text) {
                amounts.push((before, amount));
            } else {
                let (from, word, to) =
                    ["–", "-", "to", "and", "by", "x", "×"].into_iter().find_map(|word| {
                        let at = text.get(1..)?.find(word)? + 1;
                        Some((
                            Amount::parse(text[..at].trim())?,
                            word,
                            Amount::parse(text[at + word.len()..].trim())?,
                        ))
                    })?;
                amounts.extend([(before, from), (range_words(word)?, to)]);
            }
            words = arguments.next_if(|word| range_words(word).is_some()).and_then(range_words);
        }

        let code = fixed_units.map(|units| units.0).or_else(|| arguments.next()).unwrap_or_default();
        let unit = Unit::find(code).unwrap_or_else(|| Unit::unknown(code));
        let mut rest: Vec<&str> = arguments.take(MOST_VALUES).collect();
        let mut subunits = Vec::new();
        while let [amount, code, ..] = rest[..]
            && let Some((amount, subunit)) = Amount::parse(amount).zip(Unit::find(code))
            && subunit.dimension == unit.dimension
            && subunit.scale < unit.scale
        {
            subunits.push((amount, subunit));
            rest.drain(..2);
        }
        let mut rest = rest.into_iter().peekable();
        let outputs = fixed_units
            .map(|units| units.1)
            .or_else(|| rest.next_if(|code| code.parse::<i32>().is_err() && !code.starts_with('-')));
        let (mut decimals, mut extra) = (None, Vec::new());
        for argument in rest {
            match argument.parse() {
                Ok(number) => decimals = Some(number),
                Err(_) => extra.push(argument),
            }
        }
        let extra = [0, 1].map(|index| extra.get(index).copied().unwrap_or_default());
        Some(Self { amounts, unit, subunits, outputs: outputs.unwrap_or_default(), decimals, extra })
    }

    /// Millions convert to millions, unless the call names its own output.
    pub fn output_unit(&self, code: &str) -> Option<Unit<'static>> {
        let unit = Unit::find(code)?;
        let inherits = self.outputs.is_empty() && unit.exponent == 0;
        Some(if inherits { Unit { exponent: self.unit.exponent, ..unit } } else { unit })
    }

    /// Each value in the dimension's base unit.
    pub fn in_base(&self) -> impl Iterator<Item = f64> {
        let rest: f64 = self.subunits.iter().map(|(amount, unit)| unit.in_base(amount.value)).sum();
        self.amounts.iter().map(move |(_, amount)| self.unit.in_base(amount.value) + rest)
    }

    /// The decimals that keep the input's precision in another unit, and at least two significant figures.
    pub fn default_decimals(&self, output: &Unit<'_>) -> i32 {
        let magnitude = |value: f64| (value.abs().log10() + 1e-14).floor();
        let decimals = self.amounts.iter().zip(self.in_base()).map(|((_, amount), base)| {
            let (unit, precision) = match self.subunits.last() {
                Some((amount, unit)) => (unit, amount.precision.max(0.0)),
                None => (&self.unit, amount.precision),
            };
            let (given, converted) = (unit.of_base(base), output.of_base(base));
            if unit.is_temperature() {
                return precision.max(if base.abs() < 1e-8 { 2.0 } else { 2.0 - magnitude(base) });
            }
            if given == 0.0 || converted == 0.0 {
                return 0.0;
            }
            // Whole numbers would lose too much in feet and pounds, and heights too much in metres.
            let shift = if matches!(output.code, "ft" | "lb") && output.exponent == 0 && given.fract() == 0.0
            {
                -unit.in_base(1.0).log10()
            } else if !self.subunits.is_empty() && unit.code == "in" {
                output.scale.log10() + 2.0
            } else {
                (given / converted).abs().log10()
            };
            (precision + shift + 2_f64.log10()).floor().max(1.0 - magnitude(converted))
        });
        decimals.fold(f64::MIN, f64::max) as i32
    }
}
