//! The sections `<compiler>` and `<option>`.

use std::ops::RangeInclusive;

use super::element::{Attribute, Element};
use super::omissions::{Omissions, Reason};
use crate::Result;
use crate::error::check_positive;
use crate::physics::ModelBuilder;

/// How the rest of the file is to be read.
pub(super) struct Compiler {
    /// The file's unit of angle, in radians.
    pub angle_unit: f64,
    /// Of `x`, `y` and `z`: axes that turn along in lower case, fixed ones in upper case.
    pub euler_sequence: [u8; 3],
    /// `None` takes a body's `<inertial>` if it has one, and its geoms if not.
    pub inertia_from_geoms: Option<bool>,
    /// The groups whose geoms have mass.
    pub inertia_groups: RangeInclusive<f64>,
    pub total_mass: Option<f64>,
    auto_limits: bool,
}

impl Default for Compiler {
    fn default() -> Self {
        Self {
            angle_unit: 1_f64.to_radians(),
            euler_sequence: *b"xyz",
            inertia_from_geoms: None,
            inertia_groups: 0.0..=5.0,
            total_mass: None,
            auto_limits: true,
        }
    }
}

impl Compiler {
    pub(super) fn read(&mut self, element: Element, omissions: &mut Omissions) -> Result<()> {
        for attribute in element.attributes() {
            match attribute.name {
                "angle" => {
                    let units = [("degree", 1_f64.to_radians()), ("radian", 1.0)];
                    self.angle_unit = attribute.keyword(&units)?;
                }
                "eulerseq" => {
                    let letters = <[u8; 3]>::try_from(attribute.text.trim().as_bytes()).ok();
                    self.euler_sequence = letters
                        .filter(|letters| letters.iter().all(|letter| b"xyzXYZ".contains(letter)))
                        .ok_or_else(|| attribute.error("expected three of x, y, z, X, Y and Z"))?;
                }
                "inertiafromgeom" => self.inertia_from_geoms = attribute.boolean_or_auto()?,
                "inertiagrouprange" => {
                    let [low, high] = attribute.numbers()?;
                    self.inertia_groups = low..=high;
                }
                "settotalmass" => {
                    self.total_mass = Some(attribute.number()?).filter(|&kg| kg > 0.0)
                }
                "autolimits" => self.auto_limits = attribute.boolean()?,
                "coordinate" => attribute.require("local", "a global frame for positions")?,
                "boundmass" | "boundinertia" => attribute.require("0", "raising small inertias")?,
                "alignfree" if attribute.boolean()? => {
                    omissions.attribute(attribute, Reason::Alignment);
                }
                // It only changes inertias that the builder refuses.
                "balanceinertia" => {}
                "alignfree" | "assetdir" | "meshdir" | "texturedir" | "strippath" | "fitaabb"
                | "discardvisual" | "fusestatic" | "saveinertial" | "usethread" | "conflict" => {}
                _ => return Err(attribute.unknown()),
            }
        }
        let other = element.children()?.find(|child| child.tag() != "lengthrange");
        other.map_or(Ok(()), |child| Err(child.unsupported()))
    }
}

/// A pair of attributes such as `limited` and `range`.
#[derive(Clone, Copy, Default)]
pub(super) struct Limit {
    /// `None` leaves it to the range.
    pub enabled: Option<bool>,
    pub range: [f64; 2],
}

impl Limit {
    /// The range, if it is in force. `name` is its attribute.
    pub(super) fn get(
        self,
        name: &str,
        element: Element,
        compiler: &Compiler,
    ) -> Result<Option<[f64; 2]>> {
        let [low, high] = self.range;
        let given = self.range != [0.0; 2];
        if self.enabled.is_none() && given && !compiler.auto_limits {
            let problem = format!("without `autolimits`, say whether `{name}` is a limit");
            return Err(element.error(problem));
        }
        match self.enabled.unwrap_or(given) {
            // MuJoCo drops a reversed range unless it is declared a limit. Nobody means that.
            true if low >= high => {
                Err(element
                    .error(format!("`{name}` must go from low to high, got {low} to {high}")))
            }
            enabled => Ok(enabled.then_some(self.range)),
        }
    }
}

/// The settings of the simulation that are taken over.
pub(super) struct Options {
    time_step: f64,
    gravity: [f64; 3],
}

impl Default for Options {
    fn default() -> Self {
        Self { time_step: 0.002, gravity: [0.0, 0.0, -9.81] }
    }
}

impl Options {
    pub(super) fn read(&mut self, element: Element, omissions: &mut Omissions) -> Result<()> {
        for attribute in element.attributes() {
            match attribute.name {
                "timestep" => {
                    self.time_step = attribute.number()?;
                    check_positive("timestep", self.time_step).map_err(|why| element.error(why))?;
                }
                "gravity" => self.gravity = attribute.numbers()?,
                "density" | "viscosity" => attribute.require("0", "a fluid")?,
                "integrator" | "solver" | "cone" | "jacobian" | "impratio" | "iterations"
                | "tolerance" | "ls_iterations" | "ls_tolerance" | "noslip_iterations"
                | "noslip_tolerance" => omissions.attribute(attribute, Reason::Solver),
                // These act only through features that are refused, or on sensors.
                "wind" | "magnetic" | "o_margin" | "o_solref" | "o_solimp" | "o_friction"
                | "ccd_iterations" | "ccd_tolerance" | "mpr_iterations" | "mpr_tolerance"
                | "sdf_iterations" | "sdf_initpoints" | "sleep_tolerance" | "apirate" => {}
                _ => return Err(attribute.unknown()),
            }
        }
        for child in element.children()? {
            if child.tag() != "flag" {
                return Err(child.unsupported());
            }
            child.leaf_attributes()?.try_for_each(|flag| read_flag(flag, omissions))?;
        }
        Ok(())
    }

    pub(super) fn apply(self, builder: ModelBuilder) -> ModelBuilder {
        builder.time_step(self.time_step).gravity(self.gravity)
    }
}

fn read_flag(flag: Attribute, omissions: &mut Omissions) -> Result<()> {
    match flag.name {
        "constraint" | "contact" | "limit" | "gravity" | "passive" | "spring" | "damper"
        | "actuation" | "clampctrl" => flag.require("enable", "turning this off")?,
        "override" => flag.require("disable", "overriding all contacts")?,
        "warmstart" | "eulerdamp" | "refsafe" | "island" | "sleep" | "autoreset" | "diagexact" => {
            omissions.attribute(flag, Reason::Solver);
        }
        "filterparent" => omissions.attribute(flag, Reason::SelfCollision),
        "equality" | "frictionloss" | "sensor" | "energy" | "fwdinv" | "invdiscrete"
        | "midphase" | "multiccd" | "nativeccd" => {}
        _ => return Err(flag.unknown()),
    }
    Ok(())
}
