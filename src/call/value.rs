//! One kind of value for every language.

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Bool(bool),
    /// Its digits, with no leading zero. To make a number of a million digits would take minutes.
    Integer(String),
    Float(f64),
    /// A float of 32 bits, which can come no nearer to what is expected than its width allows.
    Single(f32),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// The description of anything else. It equals nothing.
    Other(String),
}

/// The types that a value may be right or wrong in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Kind {
    #[strum(to_string = "nothing")]
    None,
    #[strum(to_string = "a boolean")]
    Bool,
    #[strum(to_string = "a number")]
    Number,
    #[strum(to_string = "a string")]
    Text,
    #[strum(to_string = "a list")]
    Sequence,
    #[strum(to_string = "a set")]
    Set,
    #[strum(to_string = "a map")]
    Map,
    #[strum(to_string = "an object")]
    Other,
}

impl Value {
    /// `None` unless the text is decimal digits, perhaps after a minus.
    pub fn integer(text: &str) -> Option<Self> {
        let (sign, digits) = text.strip_prefix('-').map_or(("", text), |digits| ("-", digits));
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| match digits.trim_start_matches('0') {
            "" => Self::Integer("0".into()),
            digits => Self::Integer(format!("{sign}{digits}")),
        })
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::None => Kind::None,
            Self::Bool(_) => Kind::Bool,
            Self::Integer(_) | Self::Float(_) | Self::Single(_) => Kind::Number,
            Self::Text(_) => Kind::Text,
            Self::List(_) | Self::Tuple(_) => Kind::Sequence,
            Self::Set(_) => Kind::Set,
            Self::Map(_) => Kind::Map,
            Self::Other(_) => Kind::Other,
        }
    }

    /// The nearest double.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(digits) => digits.parse().ok(),
            Self::Float(number) => Some(*number),
            Self::Single(number) => Some((*number).into()),
            _ => None,
        }
    }

    /// What it holds. A map's keys and values come in turn.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (items, entries): (&[Self], &[(Self, Self)]) = match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => (items, &[]),
            Self::Map(entries) => (&[], entries),
            _ => (&[], &[]),
        };
        items.iter().chain(entries.iter().flat_map(|(key, value)| [key, value]))
    }

    /// The first answer for this value or for one at any depth in it.
    pub fn find<'a, T>(&'a self, look: &impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        look(self).or_else(|| self.parts().find_map(|part| part.find(look)))
    }
}
