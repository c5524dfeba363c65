//! The section `<default>`: classes of settings that elements inherit.

use std::collections::HashMap;

use super::Context;
use super::actuator::{self, ActuatorSettings};
use super::element::Element;
use super::geom::GeomSettings;
use super::joint::JointSettings;
use crate::Result;

const MAIN: &str = "main";

#[derive(Clone, Copy, Default)]
pub(super) struct Class {
    pub joint: JointSettings,
    pub geom: GeomSettings,
    /// All kinds of actuator share one set of defaults.
    pub actuator: ActuatorSettings,
}

pub(super) struct Classes<'a>(HashMap<&'a str, Class>);

impl<'a> Classes<'a> {
    pub(super) fn read(mujoco: Element<'a>, context: &mut Context) -> Result<Self> {
        let mut classes = Self(HashMap::from([(MAIN, Class::default())]));
        for section in mujoco.children()?.filter(|section| section.tag() == "default") {
            if section.text("class").is_some_and(|name| name != MAIN) {
                return Err(section.error("the outermost class is always named `main`"));
            }
            classes.define(MAIN, *classes.main(), section, context)?;
        }
        Ok(classes)
    }

    pub(super) fn main(&self) -> &Class {
        &self.0[MAIN]
    }

    /// The class that `attribute` of `element` names, or else the inherited one.
    pub(super) fn of<'s>(
        &'s self,
        element: Element,
        attribute: &str,
        inherited: &'s Class,
    ) -> Result<&'s Class> {
        element.attribute(attribute).map_or(Ok(inherited), |name| {
            self.0.get(name.text).ok_or_else(|| name.error("there is no such default class"))
        })
    }

    fn define(
        &mut self,
        name: &'a str,
        mut class: Class,
        element: Element<'a>,
        context: &mut Context,
    ) -> Result<()> {
        element.allow_only(&["class"])?;
        for child in element.children()? {
            match child.tag() {
                "joint" => class.joint.read(child, context)?,
                "geom" => class.geom.read(child, context)?,
                tag if actuator::TAGS.contains(&tag) => class.actuator.read(child)?,
                "default" | "site" | "camera" | "light" | "material" | "mesh" => {}
                // What would inherit these is refused or not taken over.
                "pair" | "equality" | "tendon" => {}
                _ => return Err(child.unsupported()),
            }
        }
        self.0.insert(name, class);
        for child in element.children()?.filter(|child| child.tag() == "default") {
            let name = child.required("class")?;
            if self.0.contains_key(name.text) {
                return Err(name.error("another class has this name"));
            }
            self.define(name.text, class, child, context)?;
        }
        Ok(())
    }
}
