//! The one way in which a measured number is written for people, here and in the page.

/// Beyond these, numbers differ only by rounding.
const MOST_EXTRA: usize = 4;

fn without_zeros(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

fn with_extra(value: f64, extra: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return (value + 0.0).to_string();
    }
    let scientific = format!("{value:.*e}", 2 + extra);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let decimals = match exponent.parse::<i32>().unwrap_or_default() {
        3..7 => 0,
        2 => 1,
        size @ -4..2 => (2 - size) as usize,
        _ => return format!("{}e{exponent}", without_zeros(mantissa)),
    };
    without_zeros(&format!("{value:.*}", decimals + extra)).to_owned()
}

/// To three significant digits, and from 100 on to four or all whole ones.
pub fn significant(value: f64) -> String {
    with_extra(value, 0)
}

/// For reading off a chart, where it has four digits at any size.
pub fn precise(value: f64) -> String {
    with_extra(value, usize::from(value.abs() < 100.0))
}

/// Numbers that are read side by side, with the digits that it takes to tell them apart.
pub fn told_apart<const N: usize>(values: [f64; N]) -> [String; N] {
    let written = |extra| values.map(|value| with_extra(value, extra));
    let is_clear = |texts: &[String; N]| {
        (0..N).all(|a| (0..a).all(|b| values[a] == values[b] || texts[a] != texts[b]))
    };
    (0..=MOST_EXTRA).map(written).find(is_clear).unwrap_or_else(|| written(0))
}

/// With a true minus sign, for a figure or the page.
pub fn typeset(text: &str) -> String {
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_number_is_rounded_to_nothing() {
        let values = [-0.0, -0.020_43, 3.2e-7, 9.996, 47.25, 499.96, 123.44, -1234.5, 2.5e9];
        let texts = ["0", "-0.0204", "3.2e-7", "10", "47.2", "500", "123.4", "-1234", "2.5e9"];
        assert_eq!(values.map(significant), texts);
    }

    #[test]
    fn a_near_miss_does_not_read_as_a_hit() {
        assert_eq!(told_apart([474.996, 475.0]), ["474.996", "475"]);
        assert_eq!(told_apart([0.1 + 0.2, 0.3]), ["0.3", "0.3"]);
    }
}
