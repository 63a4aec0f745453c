//! Sizes and times in words.

/// A size in decimal units, such as `8.51 GB`.
pub fn bytes(count: u64) -> String {
    bytes_f64(count as f64)
}

/// [`bytes`] for a figure that may pass 2^64.
pub fn bytes_f64(count: f64) -> String {
    const UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];
    if count < 1000.0 {
        return format!("{count:.0} bytes");
    }
    let scaled = UNITS.iter().zip(1..).map(|(unit, power)| (count / 1000f64.powi(power), unit));
    match scaled.into_iter().find(|(size, _)| *size < 999.5) {
        Some((size, unit)) => format!("{} {unit}", three_digits(size)),
        None => format!("{count:.1e} bytes"),
    }
}

/// A length of time, such as `0.25 s`, `3 min 20 s` or `2 h 05 min`.
pub fn seconds(time: f64) -> String {
    const DAY: u64 = 86_400;
    match time.round() as u64 {
        0..10 => format!("{time:.2} s"),
        whole @ 10..60 => format!("{whole} s"),
        whole @ 60..3600 => format!("{} min {:02} s", whole / 60, whole % 60),
        whole if whole < 2 * DAY => format!("{} h {:02} min", whole / 3600, whole % 3600 / 60),
        whole if whole < 1000 * DAY => format!("{} days", three_digits(time / DAY as f64)),
        whole if whole < 365_000 * DAY => format!("{} years", three_digits(time / (365 * DAY) as f64)),
        _ => format!("{:.1e} years", time / (365 * DAY) as f64),
    }
}

/// A count with commas between the thousands.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

fn three_digits(number: f64) -> String {
    let decimals = usize::from(number < 9.995) + usize::from(number < 99.95);
    format!("{number:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_across_unit_boundaries() {
        let sizes = [999, 1000, 999_499, 999_999, 8_512_000_000].map(bytes);
        assert_eq!(sizes, ["999 bytes", "1.00 kB", "999 kB", "1.00 MB", "8.51 GB"]);
        assert_eq!([0.25, 59.6, 7500.0].map(seconds), ["0.25 s", "1 min 00 s", "2 h 05 min"]);
        assert_eq!([0, 999, 1000, 1_234_567].map(count), ["0", "999", "1,000", "1,234,567"]);
    }
}
