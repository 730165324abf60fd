use jiff::tz::TimeZone;

use super::parse_deadline;

/// `value` is as TOML has it, with any quotes.
fn read(value: &str, usual: Option<&TimeZone>) -> String {
    match parse_deadline(&value.parse().unwrap(), usual) {
        Ok(deadline) => deadline.timestamp().to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_deadline_lasts_to_the_end_of_its_last_unit() {
    for value in [
        "'2027-02-01 23:59 Europe/Paris'",
        "'2027-02-01 Europe/Paris'",
        "'2027-02-01T23:59+01:00[Europe/Paris]'",
        "'2027-02-01 23:59 +0100'",
        "'2027-02-01 19:29 -03:30'",
        "'2027-02-01 22:59 UTC'",
        "2027-02-01T22:59:59Z",
    ] {
        assert_eq!(read(value, None), "2027-02-01T22:59:59Z", "{value}");
    }
    assert_eq!(read("2027-02-01", Some(&TimeZone::UTC)), "2027-02-01T23:59:59Z");
}

#[test]
fn a_refusal_says_what_is_wrong() {
    for (value, cause) in [
        ("'2027-02-01 23:59'", "needs a time zone"),
        ("'2027-02-01 23:59 Paris'", "`Paris` is not a time zone"),
        ("'2027-02-30 23:59 UTC'", "is not a deadline"),
        ("'01/02/2027 UTC'", "is not a deadline"),
        ("5", "is not a deadline"),
    ] {
        assert!(read(value, None).contains(cause), "{value}");
    }
}
