//! Suites of calls: their keys, `bless`, generators and exports.
