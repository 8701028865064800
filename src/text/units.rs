//! Numbers as people read them.

/// Three significant digits, or all those before the point.
pub fn significant(value: f64) -> String {
    let decimals = [99.95, 9.995].iter().filter(|&&limit| value.abs() < limit).count();
    format!("{value:.decimals$}")
}

fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    format!("{}{}", significant(value), units[unit])
}

pub fn seconds(seconds: f64) -> String {
    scaled(seconds * 1e9, 1e3, &[" ns", " µs", " ms", " s"])
}

pub fn quantity(count: f64) -> String {
    scaled(count, 1e3, &["", "k", "M", "G", "T"])
}

pub fn bytes(bytes: u64) -> String {
    if bytes < 1000 {
        format!("{bytes} B")
    } else {
        scaled(bytes as f64 / 1024.0, 1024.0, &[" KiB", " MiB", " GiB", " TiB"])
    }
}

/// With commas between the thousands.
pub fn exact(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", exact(count / 1000), count % 1000),
    }
}

/// `1 board`, `1,200 boards`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", exact(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_unit() {
        assert_eq!(seconds(0.000_999_6), "1.00 ms");
        assert_eq!(seconds(0.012_34), "12.3 ms");
        assert_eq!(quantity(99_960.0), "100k");
        assert_eq!(bytes(3 << 20), "3.00 MiB");
        assert_eq!(counted(1200, "board"), "1,200 boards");
    }
}
