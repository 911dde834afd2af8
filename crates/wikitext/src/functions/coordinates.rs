//! A place's coordinates, from the arguments of `coord`.

use crate::expand::Arguments;

/// Writes `40|26|N|79|58|W` as `40°26′N 79°58′W`, and `40.4|-79.9` as `40.4°N 79.9°W`.
pub fn write(arguments: &Arguments, out: &mut String) {
    let is_hemisphere = |value: &str| matches!(value, "N" | "S" | "E" | "W" | "O");
    let values = || arguments.positional(1).filter(|value| !value.is_empty() && !value.contains(':')).take(8);
    if !values().any(is_hemisphere) {
        for (value, [positive, negative]) in values().zip([["°N ", "°S "], ["°E", "°W"]]) {
            out.extend(value.strip_prefix(['-', '−']).map_or([value, positive], |value| [value, negative]));
        }
        return;
    }
    let mut signs = ["°", "′", "″"].into_iter().cycle();
    for value in values() {
        if is_hemisphere(value) {
            out.extend([value, if matches!(value, "N" | "S") { " " } else { "" }]);
            signs = ["°", "′", "″"].into_iter().cycle();
        } else {
            out.extend([value, signs.next().unwrap_or_default()]);
        }
    }
}
