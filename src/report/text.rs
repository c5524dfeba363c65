//! Names and numbers as pages and pictures show them.

/// Makes `text` stand for itself in HTML or SVG, as content or in a quoted attribute.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            // XML has no way to write these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// At most `limit` characters, with an ellipsis for the middle: related names differ at the end.
pub(super) fn shorten(text: &str, limit: usize) -> String {
    let characters: Vec<_> = text.chars().collect();
    if characters.len() <= limit {
        return text.to_owned();
    }
    let tail = &characters[characters.len() - limit.saturating_sub(1) / 2..];
    characters[..limit / 2].iter().chain(&['…']).chain(tail).collect()
}

/// A file name that is safe on every system: lowercase ASCII letters, digits and hyphens.
pub(super) fn file_stem(title: &str) -> String {
    let words = title.split(|character: char| !character.is_ascii_alphanumeric());
    let mut stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    stem.truncate(80);
    if stem.is_empty() { "untitled".to_owned() } else { stem.to_ascii_lowercase() }
}

/// A measured value to three digits, or to the unit if it has more or is whole. NaN is a dash.
pub(super) fn number(value: f64) -> String {
    let text = match value.abs() {
        size if size.is_nan() => return "–".to_owned(),
        f64::INFINITY => value.to_string().replace("inf", "∞"),
        0.0 => "0".to_owned(),
        ..1e9 if value.fract() == 0.0 => value.to_string(),
        1e-3..1e9 => {
            let decimals = (2.0 - libm::log10(value.abs()).floor()).max(0.0) as usize;
            format!("{value:.decimals$}")
        }
        _ => format!("{value:.2e}"),
    };
    text.replace('-', "−")
}

/// A whole number with its thousands set apart.
pub(super) fn count(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let values = [1096.72, -73.82, 4.8, 0.0079365, 1.2e-7, -0.0, f64::NAN, f64::NEG_INFINITY];
        let texts = ["1097", "−73.8", "4.80", "0.00794", "1.20e−7", "0", "–", "−∞"];
        assert_eq!(values.map(number), texts);
        assert_eq!([0, 999, 10_000_000].map(count), ["0", "999", "10,000,000"]);
    }

    #[test]
    fn a_title_cannot_name_a_file_elsewhere() {
        assert_eq!(["../../A b.svg", "歩く"].map(file_stem), ["a-b-svg", "untitled"]);
    }
}
