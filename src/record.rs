//! How a part of a run describes itself: its fixed [`Settings`] and its changing [`State`].

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Result};

/// The name and settings of a part of a run.
///
/// Results record them, and a run refuses to resume if one has changed. So list everything that
/// changes the outcome, and nothing else.
///
/// ```
/// let settings = ethogram::Settings::new("hill-climber").with("step", 0.1);
/// assert_eq!(settings.to_string(), "hill-climber (step = 0.1)");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    name: String,
    #[serde(flatten)]
    values: Map<String, Value>,
}

impl Settings {
    /// A part with this name and no settings yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), values: Map::new() }
    }

    /// A part that is named after its type, without the module path.
    pub(crate) fn named_after<T: ?Sized>() -> Self {
        let path = std::any::type_name::<T>().split('<').next().unwrap_or_default();
        Self::new(path.rsplit("::").next().unwrap_or_default())
    }

    /// Adds a setting. The value may be the `Settings` of an inner part.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        // Going through text gives an `f32` its short spelling: 0.02, not 0.019999999552965164.
        let value = serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text));
        // The part's own name has taken that key.
        let key = if key == "name" { "name_setting" } else { key };
        self.values.insert(key.to_owned(), value.unwrap_or_else(|error| error.to_string().into()));
        self
    }

    /// The name of the part.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every setting as a dotted path and its value in JSON, inner parts included.
    pub fn entries(&self) -> Vec<(String, String)> {
        fn flatten(path: &str, value: &Value, entries: &mut Vec<(String, String)>) {
            match value {
                Value::Object(fields) => {
                    if let Some(name) = fields.get("name") {
                        flatten(path, name, entries);
                    }
                    for (key, inner) in fields.iter().filter(|(key, _)| *key != "name") {
                        flatten(&format!("{path}.{key}"), inner, entries);
                    }
                }
                Value::Array(items) if items.iter().any(Value::is_object) => {
                    for (index, inner) in items.iter().enumerate() {
                        flatten(&format!("{path}.{index}"), inner, entries);
                    }
                }
                _ => entries.push((path.to_owned(), value.to_string())),
            }
        }
        let mut entries = Vec::new();
        for (key, value) in &self.values {
            flatten(key, value, &mut entries);
        }
        entries
    }

    /// The first setting that `self` and `other` disagree on: its path, and the value in each.
    pub(crate) fn first_difference(&self, other: &Self) -> Option<[String; 3]> {
        let (ours, theirs) = (self.entries(), other.entries());
        let find = |entries: &[(String, String)], path: &str| {
            let entry = entries.iter().find(|(key, _)| key == path);
            entry.map_or("not set".to_owned(), |(_, value)| value.clone())
        };
        (ours.iter().chain(&theirs))
            .map(|(path, _)| [path.clone(), find(&ours, path), find(&theirs, path)])
            .find(|[_, ours, theirs]| ours != theirs)
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<_> =
            self.entries().iter().map(|(key, value)| format!("{key} = {value}")).collect();
        match entries.as_slice() {
            [] => write!(formatter, "{}", self.name),
            _ => write!(formatter, "{} ({})", self.name, entries.join(", ")),
        }
    }
}

/// What a part of a run needs in order to go on, as a checkpoint stores it.
///
/// Numbers survive bit for bit, infinities and NaN included.
///
/// ```
/// let state = ethogram::State::encode(&(7_u64, f64::NEG_INFINITY))?;
/// assert_eq!(state.decode::<(u64, f64)>()?, (7, f64::NEG_INFINITY));
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State(#[serde(with = "serde_bytes")] pub(crate) Vec<u8>);

impl State {
    /// Stores `value`. Fields keep their names, so a later version can add one with a default.
    pub fn encode(value: &impl Serialize) -> Result<Self> {
        let bytes = rmp_serde::to_vec_named(value);
        bytes.map(Self).map_err(|error| Error::format("state to save", error))
    }

    /// Reads back what [`encode`](Self::encode) stored.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        rmp_serde::from_slice(&self.0).map_err(|error| Error::format("saved state", error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_survive_a_state_bit_for_bit() {
        let floats = [0.09144338512092887, f64::NEG_INFINITY, f64::INFINITY, f64::NAN, -0.0];
        let read: [f64; 5] = State::encode(&floats).unwrap().decode().unwrap();
        assert_eq!(read.map(f64::to_bits), floats.map(f64::to_bits));
    }

    #[test]
    fn a_changed_inner_setting_is_found_by_its_path() {
        let run = |sigma: f32| {
            Settings::new("run").with("optimizer", Settings::new("es").with("sigma", sigma))
        };
        assert_eq!(run(0.02).first_difference(&run(0.02)), None);
        assert_eq!(
            run(0.02).first_difference(&run(0.05)).unwrap(),
            ["optimizer.sigma", "0.02", "0.05"]
        );
    }
}
