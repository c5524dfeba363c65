//! The list of what a file asks for and the engine does its own way.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::element::{Attribute, Element};

/// Why something is not taken over.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    Solver,
    Softness,
    SelfCollision,
    NoFloor,
    Alignment,
    Sensors,
    Keyframes,
}

impl Reason {
    fn text(self) -> &'static str {
        match self {
            Self::Solver => "the engine has its own integrator and solver",
            Self::Softness => "contacts and joint limits are rigid",
            Self::SelfCollision => "the robot does not collide with itself",
            Self::NoFloor => "there is no plane that collides, so the robot meets no ground",
            Self::Alignment => "the root keeps the frame that it is described in",
            Self::Sensors => "the task decides what is observed",
            Self::Keyframes => "the robot starts from the pose that it is described in",
        }
    }
}

/// Holds the first mention of each attribute or element.
#[derive(Default)]
pub(super) struct Omissions(BTreeMap<(Reason, String), (usize, String)>);

impl Omissions {
    pub(super) fn attribute(&mut self, attribute: Attribute, reason: Reason) {
        self.add(attribute.name, attribute.line(), attribute, reason);
    }

    pub(super) fn element(&mut self, element: Element, reason: Reason) {
        self.add("", element.line(), element, reason);
    }

    fn add(&mut self, key: &str, line: usize, place: impl Display, reason: Reason) {
        let entry = self.0.entry((reason, key.to_owned()));
        entry.or_insert_with(|| (line, format!("{place}: {}", reason.text())));
    }

    /// In the order of the file.
    pub(super) fn into_lines(self) -> Vec<String> {
        let mut entries: Vec<_> = self.0.into_values().collect();
        entries.sort();
        entries.into_iter().map(|(_, text)| text).collect()
    }
}
