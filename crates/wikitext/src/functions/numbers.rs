//! Rounds numbers and writes them in other notations.

/// Rounds half away from zero, to a number of decimals that may be negative.
pub fn round(value: f64, decimals: i32) -> f64 {
    // Undoes the binary error that would round 1.005 down.
    const NUDGE: f64 = 1.0 + 4.0 * f64::EPSILON;
    let scale = 10_f64.powi(decimals.clamp(-99, 99).abs());
    if decimals < 0 {
        (value / scale * NUDGE).round() * scale
    } else {
        (value * scale * NUDGE).round() / scale
    }
}

pub fn write_roman(mut number: u32, out: &mut String) {
    const NUMERALS: [(u32, &str); 13] = [
        (1000, "M"),
        (900, "CM"),
        (500, "D"),
        (400, "CD"),
        (100, "C"),
        (90, "XC"),
        (50, "L"),
        (40, "XL"),
        (10, "X"),
        (9, "IX"),
        (5, "V"),
        (4, "IV"),
        (1, "I"),
    ];
    for (value, numeral) in NUMERALS {
        out.extend((0..number / value).map(|_| numeral));
        number %= value;
    }
}

/// The ending of an English ordinal: `nd` for 22.
pub fn ordinal_ending(number: u32) -> &'static str {
    match (number % 10, number / 10 % 10) {
        (_, 1) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    }
}

pub fn write_english(number: u32, out: &mut String) {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
        fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    let word = |words: &'static str, index: u32| words.split(' ').nth(index as usize).unwrap_or_default();
    let (unit, name) = match number {
        0..20 => return out.push_str(word(SMALL, number)),
        20..100 => (10, word(TENS, number / 10 - 2)),
        100..1000 => (100, " hundred"),
        1000..1_000_000 => (1000, " thousand"),
        _ => (1_000_000, " million"),
    };
    if unit > 10 {
        write_english(number / unit, out);
    }
    out.push_str(name);
    if !number.is_multiple_of(unit) {
        out.push(if unit == 10 { '-' } else { ' ' });
        write_english(number % unit, out);
    }
}
