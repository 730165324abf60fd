//! Exact points, and the one rounding that turns them into a score to show.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub type Points = BigRational;

/// The most that a case, a criterion or a penalty may be worth.
pub const MOST_POINTS: f64 = 1e9;

pub fn whole(number: usize) -> Points {
    Points::from_integer(number.into())
}

/// The number as it was written in decimal, so that ten times 0.1 is exactly 1.
pub fn exact(number: f64) -> Option<Points> {
    let written = number.to_string();
    let (units, decimals) = written.split_once('.').unwrap_or((&written, ""));
    let numerator: BigInt = format!("{units}{decimals}").parse().ok()?;
    Some(Points::new(numerator, BigInt::from(10).pow(decimals.len().try_into().ok()?)))
}

/// Stores points exactly, as "7/2".
pub mod fraction {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Points;

    pub fn serialize<S: Serializer>(points: &Points, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(points)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(stored: D) -> Result<Points, D::Error> {
        String::deserialize(stored)?.parse().map_err(de::Error::custom)
    }
}

/// A rounded score, in millionths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i128);

const MILLION: i128 = 1_000_000;

impl Score {
    /// Rounds to two decimals, or to as many as a small or finely stated maximum needs. Anything
    /// short of the maximum stays short of it.
    pub fn new(points: &Points, maximum: &Points) -> Self {
        let scaled = |points: &Points, unit: i128| points * BigInt::from(MILLION / unit);
        let is_small = *maximum < Points::new(1.into(), 10.into());
        let exact_unit = [10_000, 1_000, 100].into_iter().find(|&unit| {
            let units = scaled(maximum, unit);
            units.is_integer() && (!is_small || units >= whole(10))
        });
        let unit = exact_unit.unwrap_or(if is_small { 1 } else { 10_000 });
        let round = |points| scaled(points, unit).round().to_i128().unwrap_or(0) * unit;
        if points < maximum {
            Self(round(points).min(round(maximum) - unit).max(0))
        } else {
            Self(round(points))
        }
    }

    pub fn of(maximum: &Points) -> Self {
        Self::new(maximum, maximum)
    }

    /// A gain or a loss.
    pub fn change(points: &Points) -> Self {
        if points.is_negative() { Self(-Self::of(&-points).0) } else { Self::of(points) }
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / MILLION as f64
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.to_f64().to_string())
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match i64::try_from(self.0 / MILLION) {
            Ok(units) if self.0 % MILLION == 0 => serializer.serialize_i64(units),
            _ => serializer.serialize_f64(self.to_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(|number| Self((number * MILLION as f64).round() as i128))
    }
}

/// What is known of a score, exactly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Total {
    /// With all that is undecided lost.
    pub certain: Points,
    /// With all that is undecided won.
    pub possible: Points,
    pub maximum: Points,
    /// The extra credit that was surely earned, before anything was taken off.
    pub extra: Points,
    pub is_undecided: bool,
}

impl Total {
    pub fn score(&self) -> Option<Score> {
        (!self.is_undecided).then(|| self.score_certain())
    }

    pub fn score_certain(&self) -> Score {
        Score::new(&self.certain, &self.maximum)
    }

    pub fn max_score(&self) -> Score {
        Score::of(&self.maximum)
    }

    /// Of the maximum, if it is known.
    pub fn share(&self) -> Option<Points> {
        (!self.is_undecided && !self.maximum.is_zero()).then(|| &self.certain / &self.maximum)
    }

    /// Adds points, or takes them away down to 0.
    pub fn add(&mut self, points: &Points) {
        for bound in [&mut self.certain, &mut self.possible] {
            *bound = (&*bound + points).max(Points::zero());
        }
    }

    /// What is certain without the extra credit. Whatever was taken off comes from this first.
    pub fn required(&self) -> Points {
        (&self.certain - &self.extra).max(Points::zero())
    }

    /// The part of `score_certain` that is extra credit.
    pub fn extra_score(&self) -> Score {
        Score::of(&(&self.certain - self.required()))
    }

    /// Extra credit fills no gap, and leaves none by being undecided.
    pub fn is_full(&self) -> bool {
        let is_open = self.is_undecided && self.possible <= &self.maximum + &self.extra;
        !is_open && self.required() >= self.maximum
    }
}

impl<'a> std::iter::Sum<&'a Self> for Total {
    fn sum<I: Iterator<Item = &'a Self>>(totals: I) -> Self {
        totals.fold(Self::default(), |sum, total| Self {
            certain: sum.certain + &total.certain,
            possible: sum.possible + &total.possible,
            maximum: sum.maximum + &total.maximum,
            extra: sum.extra + total.extra.clone().min(total.certain.clone()),
            is_undecided: sum.is_undecided || total.is_undecided,
        })
    }
}

/// "7.5/10", "8/10 + 2 extra = 10", or "at least 5/10" while something is undecided.
impl fmt::Display for Total {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (certain, maximum) = (self.score_certain(), self.max_score());
        match self.is_undecided {
            false if !self.extra_score().is_zero() => {
                let required = Score::new(&self.required(), &self.maximum);
                write!(formatter, "{required}/{maximum} + {} extra = {certain}", self.extra_score())
            }
            false => write!(formatter, "{certain}/{maximum}"),
            true if self.certain.is_zero() => write!(formatter, "undecided/{maximum}"),
            true => write!(formatter, "undecided, at least {certain}/{maximum}"),
        }
    }
}

impl Serialize for Total {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Total", 4)?;
        fields.serialize_field("score", &self.score())?;
        fields.serialize_field("score_certain", &self.score_certain())?;
        fields.serialize_field("max_score", &self.max_score())?;
        fields.serialize_field("extra_score", &self.extra_score())?;
        fields.end()
    }
}
