//! The actuators that are plain motors: `<motor>`, and `<general>` with a fixed gain alone.

use super::element::Element;
use super::settings::{Compiler, Limit};
use crate::Result;
use crate::physics::Motor;

/// The kinds of actuator that may set defaults.
pub(super) const TAGS: [&str; 9] = [
    "motor",
    "general",
    "position",
    "velocity",
    "intvelocity",
    "damper",
    "cylinder",
    "muscle",
    "adhesion",
];

#[derive(Clone, Copy)]
pub(super) struct ActuatorSettings {
    /// Whether the force is the gain times the control, with no dynamics or feedback.
    plain: bool,
    gain: f64,
    gear: f64,
    control: Limit,
    force: Limit,
}

impl Default for ActuatorSettings {
    fn default() -> Self {
        let unlimited = Limit::default();
        Self { plain: true, gain: 1.0, gear: 1.0, control: unlimited, force: unlimited }
    }
}

impl ActuatorSettings {
    /// Overwrites the settings that `element` gives.
    pub(super) fn read(&mut self, element: Element) -> Result<()> {
        let is_motor = element.tag() == "motor";
        let is_general = element.tag() == "general";
        if !is_general {
            (self.plain, self.gain) = (is_motor, 1.0);
        }
        for attribute in element.leaf_attributes()? {
            match attribute.name {
                // The other five act on ball joints, free joints and sites.
                "gear" => self.gear = attribute.first_of::<6>()?,
                "ctrllimited" => self.control.enabled = attribute.boolean_or_auto()?,
                "ctrlrange" => self.control.range = attribute.numbers()?,
                "forcelimited" => self.force.enabled = attribute.boolean_or_auto()?,
                "forcerange" => self.force.range = attribute.numbers()?,
                "armature" | "damping" => attribute.require("0", "setting this on an actuator")?,
                "delay" => attribute.require("0", "a delay")?,
                "name" | "class" | "group" | "user" | "joint" | "jointinparent" => {}
                "lengthrange" => {}
                "gainprm" if is_general => self.gain = attribute.first_of::<10>()?,
                "gaintype" if is_general => self.plain &= attribute.text == "fixed",
                "dyntype" | "biastype" if is_general => self.plain &= attribute.text == "none",
                "dynprm" | "biasprm" if is_general => {}
                // A motor takes nothing else from the defaults of other kinds.
                _ if !self.plain => {}
                _ => return Err(attribute.unknown()),
            }
        }
        Ok(())
    }

    /// The motor of an element of `<actuator>` that inherits these settings.
    pub(super) fn build(mut self, element: Element, compiler: &Compiler) -> Result<Motor> {
        self.read(element)?;
        if !self.plain {
            let problem = "the only supported actuators are motors, without dynamics or feedback";
            return Err(element.error(problem));
        }
        // For a hinge or a slide the two attributes mean the same.
        let joint =
            element.attribute("jointinparent").map_or_else(|| element.required("joint"), Ok);
        let mut motor = Motor::new(joint?.text).gear(self.gear * self.gain);
        motor.place = element.place();

        // Clamping the force, which comes before the gear, is clamping the control once more.
        let control = self.control.get("ctrlrange", element, compiler)?;
        let force = self.force.get("forcerange", element, compiler)?.filter(|_| self.gain != 0.0);
        let force = force.map(|range| range.map(|force| force / self.gain));
        let ranges = control.into_iter().chain(force.map(|[a, b]| [a.min(b), a.max(b)]));
        Ok(match ranges.reduce(|a, b| [a[0].max(b[0]), a[1].min(b[1])]) {
            Some([low, high]) => motor.control_range(low, high),
            None => motor,
        })
    }
}
