use super::{parse_duration, parse_size};

#[test]
fn a_time_has_many_spellings() {
    let times: [(u128, &[&str]); 5] = [
        (1, &["1ms", "0.001s", "1 MS"]),
        (500, &["500ms", "0.5s", ".5s", " 0.5  sec ", "0.5\u{a0}s"]),
        (2000, &["2s", "2S", "2.0s", "+2s", "02s", "2 second", "2 Seconds"]),
        (5_400_000, &["90m", "90min", "1.5h", "1h30m", "1 hour 30 minutes"]),
        (86_400_000, &["24h", "86400s"]),
    ];
    for (millis, spellings) in times {
        for text in spellings {
            assert_eq!(parse_duration(text).unwrap().as_micros(), millis * 1000, "{text}");
        }
    }
}

#[test]
fn a_size_is_decimal_or_binary_as_its_unit_says() {
    let sizes: [(u64, &[&str]); 5] = [
        (1, &["1B", "1 b"]),
        (102, &["0.1KiB"]),
        (1_000_000, &["1MB", "1mb", "1000kB", "0.001GB"]),
        (1 << 29, &["512MiB", " 512 mib ", "512\u{a0}MiB", "0.5GiB", ".5GiB"]),
        (1 << 40, &["1024GiB", "1TiB"]),
    ];
    for (bytes, spellings) in sizes {
        for text in spellings {
            assert_eq!(parse_size(text).unwrap(), bytes, "{text}");
        }
    }
}

#[test]
fn a_refusal_tells_a_wrong_spelling_from_a_wrong_amount() {
    let time = |text| parse_duration(text).unwrap_err().to_string();
    let size = |text| parse_size(text).unwrap_err().to_string();
    for text in ["", "2", "s", "2 MiB", "fast"] {
        assert!(time(text).contains("is not a time"), "{text}");
    }
    for text in ["0s", "-1s", "0.5ms", "25h"] {
        assert!(time(text).contains("out of range"), "{text}");
    }
    for text in ["", "256", "256M", "MiB", "2s", "1,5GB"] {
        assert!(size(text).contains("is not a size"), "{text}");
    }
    for text in ["0B", "1025GiB", "99999999999999GB"] {
        assert!(size(text).contains("out of range"), "{text}");
    }
}
