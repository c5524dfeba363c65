//! The elements `<joint>` and `<freejoint>`.

use super::Context;
use super::element::Element;
use super::omissions::Reason;
use super::settings::Limit;
use crate::Result;
use crate::physics::Joint;
use crate::physics::joint::JointKind;

/// The attributes of a `<joint>`, in the file's unit of angle.
#[derive(Clone, Copy)]
pub(super) struct JointSettings {
    kind: JointKind,
    anchor: [f64; 3],
    axis: [f64; 3],
    limit: Limit,
    reference: f64,
    spring_reference: f64,
    stiffness: f64,
    damping: f64,
    armature: f64,
}

impl Default for JointSettings {
    fn default() -> Self {
        Self {
            kind: JointKind::Hinge,
            anchor: [0.0; 3],
            axis: [0.0, 0.0, 1.0],
            limit: Limit::default(),
            reference: 0.0,
            spring_reference: 0.0,
            stiffness: 0.0,
            damping: 0.0,
            armature: 0.0,
        }
    }
}

impl JointSettings {
    /// Overwrites the settings that `element` gives.
    pub(super) fn read(&mut self, element: Element, context: &mut Context) -> Result<()> {
        use JointKind::{Free, Hinge, Slide};
        for attribute in element.leaf_attributes()? {
            match attribute.name {
                "type" => {
                    let kinds = [("hinge", Hinge), ("slide", Slide), ("free", Free)];
                    self.kind = attribute.keyword(&kinds)?;
                }
                "pos" => self.anchor = attribute.numbers()?,
                "axis" => self.axis = attribute.numbers()?,
                "limited" => self.limit.enabled = attribute.boolean_or_auto()?,
                "range" => self.limit.range = attribute.numbers()?,
                "ref" => self.reference = attribute.number()?,
                "springref" => self.spring_reference = attribute.number()?,
                "stiffness" => self.stiffness = attribute.number()?,
                "damping" => self.damping = attribute.number()?,
                "armature" => self.armature = attribute.number()?,
                "frictionloss" => attribute.require("0", "dry friction in a joint")?,
                "springdamper" => attribute.require("0", "deriving stiffness and damping")?,
                "actuatorfrcrange" => attribute.require("0", "a joint's own limit on force")?,
                "margin" | "solreflimit" | "solimplimit" => {
                    context.omissions.attribute(attribute, Reason::Softness);
                }
                // These act only through attributes that are refused.
                "solreffriction" | "solimpfriction" | "actuatorfrclimited" | "actuatorgravcomp" => {
                }
                "name" | "class" | "group" | "user" => {}
                _ => return Err(attribute.unknown()),
            }
        }
        Ok(())
    }

    /// The joint of a `<joint>` that inherits these settings.
    pub(super) fn build(mut self, element: Element, context: &mut Context) -> Result<Joint> {
        self.read(element, context)?;
        let (mut joint, unit) = match self.kind {
            JointKind::Free => (Joint::free(element.name()), None),
            JointKind::Slide => (Joint::slide(element.name(), self.axis), Some(1.0)),
            JointKind::Hinge => {
                let hinge = Joint::hinge(element.name(), self.axis).anchor(self.anchor);
                (hinge, Some(context.compiler.angle_unit))
            }
        };
        if let Some(unit) = unit {
            joint = joint.reference(self.reference * unit);
            joint = joint.spring_reference(self.spring_reference * unit);
            if let Some([low, high]) = self.limit.get("range", element, &context.compiler)? {
                joint = joint.range(low * unit, high * unit);
            }
        }
        joint.place = element.place();
        Ok(joint.stiffness(self.stiffness).damping(self.damping).armature(self.armature))
    }
}

/// The joint of a `<freejoint>`, which inherits from no class.
pub(super) fn build_free(element: Element, context: &mut Context) -> Result<Joint> {
    for attribute in element.leaf_attributes()? {
        match attribute.name {
            "align" if attribute.boolean_or_auto()? == Some(true) => {
                context.omissions.attribute(attribute, Reason::Alignment);
            }
            "name" | "group" | "align" => {}
            _ => return Err(attribute.unknown()),
        }
    }
    Ok(Joint { place: element.place(), ..Joint::free(element.name()) })
}
