//! The table of units.

use std::sync::LazyLock;

use hashbrown::HashMap;

#[derive(Clone, Copy, Debug)]
pub struct Unit<'a> {
    /// The first of its codes in the table.
    pub code: &'a str,
    /// Units convert only within a dimension, such as `length`.
    pub dimension: &'a str,
    /// One of it in the dimension's base unit. Negative for a reciprocal, such as litres per 100 km.
    pub scale: f64,
    /// Its reading at absolute zero, for temperatures.
    pub offset: f64,
    /// Empty if it is always spelt out.
    pub symbol: &'a str,
    pub singular: &'a str,
    pub plural: &'a str,
    /// The codes that it converts to by default.
    pub default: &'a str,
    /// The power of ten in a code such as `e6km`.
    pub exponent: i32,
}

static UNITS: LazyLock<HashMap<&str, Unit<'_>>> = LazyLock::new(|| {
    let mut units = HashMap::new();
    let mut dimension = "";
    for line in include_str!("../../../data/units.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut fields = line.split('|').map(str::trim);
        let [codes, scale, symbol, singular, plural, default] =
            [(); 6].map(|()| fields.next().unwrap_or_default());
        if scale.is_empty() {
            dimension = codes;
            continue;
        }
        let (scale, offset) = scale.split_once(" from ").unwrap_or((scale, "0"));
        let [scale, offset] = [scale, offset].map(|number| number.parse().unwrap_or(f64::NAN));
        let code = codes.split(' ').next().unwrap_or_default();
        let unit = Unit { code, dimension, scale, offset, symbol, singular, plural, default, exponent: 0 };
        units.extend(codes.split(' ').map(|code| (code, unit)));
    }
    units
});

impl<'a> Unit<'a> {
    pub fn find(code: &str) -> Option<Self> {
        UNITS.get(code).copied().or_else(|| {
            let prefixes =
                [("e3", 3), ("e6", 6), ("e9", 9), ("e12", 12), ("k", 3), ("M", 6), ("G", 9), ("T", 12)];
            prefixes.into_iter().find_map(|(prefix, exponent)| {
                let unit = UNITS.get(code.strip_prefix(prefix)?)?;
                // A letter multiplies only units that take no metric prefix.
                let is_multiplier = prefix.starts_with('e')
                    || matches!(unit.code, "cuft" | "oilbbl" | "USgal" | "impgal" | "oilbbl/d" | "cuft/d");
                is_multiplier.then_some(Self { exponent, ..*unit })
            })
        })
    }

    /// A unit that is not in the table is shown by its code, and converts to nothing.
    pub fn unknown(code: &'a str) -> Self {
        Self {
            code,
            dimension: "",
            scale: 1.0,
            offset: 0.0,
            symbol: code,
            singular: code,
            plural: code,
            default: "",
            exponent: 0,
        }
    }

    pub fn is_temperature(&self) -> bool {
        self.dimension == "[temperature]"
    }

    pub fn in_base(&self, value: f64) -> f64 {
        let value = (value - self.offset) * 10_f64.powi(self.exponent);
        if self.scale < 0.0 { -self.scale / value } else { value * self.scale }
    }

    pub fn of_base(&self, base: f64) -> f64 {
        let value = if self.scale < 0.0 { -self.scale / base } else { base / self.scale };
        value / 10_f64.powi(self.exponent) + self.offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_has_a_scale_and_defaults_of_its_dimension() {
        for unit in UNITS.values() {
            assert!(unit.scale.is_finite() && unit.offset.is_finite(), "{unit:?}");
            for code in unit.default.split(' ') {
                assert_eq!(
                    Unit::find(code).map(|default| default.dimension),
                    Some(unit.dimension),
                    "{unit:?}"
                );
            }
        }
    }
}
