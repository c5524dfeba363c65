//! The element `<geom>`, and MuJoCo's rules for a contact between two geoms.

use std::cmp::Ordering;

use super::Context;
use super::element::Element;
use super::omissions::Reason;
use super::orientation::Orientation;
use super::settings::Compiler;
use crate::Result;
use crate::physics::{Geom, Rotation};

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Plane,
    Sphere,
    Capsule,
    Box,
    Other,
}

const SHAPES: [(&str, Shape); 9] = [
    ("sphere", Shape::Sphere),
    ("capsule", Shape::Capsule),
    ("box", Shape::Box),
    ("plane", Shape::Plane),
    ("cylinder", Shape::Other),
    ("ellipsoid", Shape::Other),
    ("mesh", Shape::Other),
    ("hfield", Shape::Other),
    ("sdf", Shape::Other),
];

/// What decides whether and how a geom touches another.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    contact_type: i32,
    affinity: i32,
    dimensions: i32,
    priority: i32,
    friction: f64,
}

impl Surface {
    pub(super) fn can_collide(self) -> bool {
        self.contact_type | self.affinity != 0
    }

    pub(super) fn collides_with(self, other: Self) -> bool {
        (self.contact_type & other.affinity) | (other.contact_type & self.affinity) != 0
    }

    /// The higher priority decides alone. Of equals, the larger of each value counts.
    fn friction_against(self, other: Self, element: Element) -> Result<f64> {
        let (dimensions, friction) = match self.priority.cmp(&other.priority) {
            Ordering::Greater => (self.dimensions, self.friction),
            Ordering::Less => (other.dimensions, other.friction),
            Ordering::Equal => {
                (self.dimensions.max(other.dimensions), self.friction.max(other.friction))
            }
        };
        match dimensions {
            1 => Ok(0.0),
            3 => Ok(friction),
            _ => Err(element.error(format!(
                "its contact with the floor has `condim` {dimensions}, but torsional and rolling \
                 friction are not supported: use 1 or 3"
            ))),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct GeomSettings {
    shape: Shape,
    /// Whether a mesh gives the shape or its size.
    has_mesh: bool,
    size: [f64; 3],
    ends: Option<[f64; 6]>,
    position: [f64; 3],
    orientation: Orientation,
    density: f64,
    mass: Option<f64>,
    group: i32,
    pub surface: Surface,
}

impl Default for GeomSettings {
    fn default() -> Self {
        let surface =
            Surface { contact_type: 1, affinity: 1, dimensions: 3, priority: 0, friction: 1.0 };
        Self {
            shape: Shape::Sphere,
            has_mesh: false,
            size: [0.0; 3],
            ends: None,
            position: [0.0; 3],
            orientation: Orientation::default(),
            density: 1000.0,
            mass: None,
            group: 0,
            surface,
        }
    }
}

impl GeomSettings {
    /// Overwrites the settings that `element` gives.
    pub(super) fn read(&mut self, element: Element, context: &mut Context) -> Result<()> {
        for attribute in element.leaf_attributes()? {
            match attribute.name {
                "type" => self.shape = attribute.keyword(&SHAPES)?,
                "mesh" => self.has_mesh = true,
                "size" => _ = attribute.leading_numbers(&mut self.size)?,
                "fromto" => self.ends = Some(attribute.numbers()?),
                "pos" => self.position = attribute.numbers()?,
                "density" => self.density = attribute.number()?,
                "mass" => self.mass = Some(attribute.number()?),
                "group" => self.group = attribute.integer()?,
                "contype" => self.surface.contact_type = attribute.integer()?,
                "conaffinity" => self.surface.affinity = attribute.integer()?,
                "priority" => self.surface.priority = attribute.integer()?,
                "condim" => {
                    let choices = [("1", 1), ("3", 3), ("4", 4), ("6", 6)];
                    self.surface.dimensions = attribute.keyword(&choices)?;
                }
                "friction" => self.surface.friction = attribute.first_of::<3>()?,
                "shellinertia" => attribute.require("false", "a hollow geom")?,
                "fluidshape" => attribute.require("none", "a fluid")?,
                "adhesion" => attribute.require("0", "adhesion")?,
                "surfacevel" => attribute.require("0", "a moving surface")?,
                "solref" | "solimp" | "solmix" | "margin" | "gap" => {
                    context.omissions.attribute(attribute, Reason::Softness);
                }
                "name" | "class" | "rgba" | "material" | "user" => {}
                "hfield" | "fitscale" | "fluidcoef" => {}
                _ => self.orientation.read(attribute, &context.compiler)?,
            }
        }
        Ok(())
    }

    /// The height of a level plane that faces up. Any other geom has none.
    pub(super) fn floor_height(&self) -> Option<f64> {
        let [x, y, z] = self.orientation.rotation().apply([0.0, 0.0, 1.0]);
        let level = x.abs().max(y.abs()) < 1e-9 && z > 0.0;
        (self.shape == Shape::Plane && level).then_some(self.position[2])
    }

    /// Whether the geom adds mass to a body that takes its mass from its geoms.
    pub(super) fn has_mass(&self, compiler: &Compiler) -> bool {
        self.mass.unwrap_or(self.density) != 0.0
            && compiler.inertia_groups.contains(&self.group.into())
    }

    /// The geom, or nothing if it is only for looks and has a shape that the engine lacks.
    ///
    /// `floor` is given if the geom moves and there is a floor.
    pub(super) fn build(
        &self,
        element: Element,
        has_mass: bool,
        floor: Option<Surface>,
    ) -> Result<Option<Geom>> {
        let Some(mut geom) = self.solid(element)? else {
            let (fault, remedy) = match (self.surface.can_collide(), has_mass) {
                (true, _) => ("collide", "set its `contype` and `conaffinity` to 0"),
                (_, true) => ("give mass", "set its `mass` to 0, or give the body an <inertial>"),
                _ => return Ok(None),
            };
            return Err(element.error(format!(
                "only spheres, capsules and boxes without a mesh can {fault}: replace this geom, \
                 or {remedy}"
            )));
        };
        geom.place = element.place();
        geom = match self.mass {
            _ if !has_mass => geom.mass(0.0),
            Some(mass) => geom.mass(mass),
            None => geom.density(self.density),
        };
        Ok(Some(match floor.filter(|&floor| self.surface.collides_with(floor)) {
            Some(floor) => geom.friction(self.surface.friction_against(floor, element)?),
            None => geom.collides(false),
        }))
    }

    /// The shape in its pose, if the engine has it.
    fn solid(&self, element: Element) -> Result<Option<Geom>> {
        let needed_sizes = match self.shape {
            _ if self.has_mesh => return Ok(None),
            Shape::Plane | Shape::Other => return Ok(None),
            Shape::Sphere => 1,
            Shape::Capsule => 2,
            Shape::Box => 3,
        };
        let (size, position, rotation) = match self.ends {
            Some(ends) => self.between(ends, element)?,
            None => (self.size, self.position, self.orientation.rotation()),
        };
        if size[..needed_sizes].iter().any(|&size| size <= 0.0) {
            let problem = format!("expected a `size` above 0, got {:?}", &size[..needed_sizes]);
            return Err(element.error(problem));
        }
        let geom = match self.shape {
            Shape::Capsule => Geom::capsule([0.0, 0.0, -size[1]], [0.0, 0.0, size[1]], size[0]),
            Shape::Box => Geom::cuboid(size),
            _ => Geom::sphere(size[0]),
        };
        Ok(Some(geom.position(position).orientation(rotation)))
    }

    /// The size and pose that `fromto` stands for. A box gets a square cross-section.
    fn between(&self, ends: [f64; 6], element: Element) -> Result<([f64; 3], [f64; 3], Rotation)> {
        if self.shape == Shape::Sphere || self.position != [0.0; 3] {
            return Err(element.error("`fromto` needs a capsule or a box, and no `pos`"));
        }
        let middle = [0, 1, 2].map(|axis| (ends[axis] + ends[axis + 3]) / 2.0);
        // MuJoCo points the z axis at the first end, which decides how a box is turned about it.
        let half = [0, 1, 2].map(|axis| ends[axis] - middle[axis]);
        let half_length = half.into_iter().fold(0.0, libm::hypot);
        if half_length == 0.0 {
            return Err(element.error("the two ends of `fromto` are the same"));
        }
        let width = self.size[0];
        let second = if self.shape == Shape::Box { width } else { half_length };
        Ok(([width, second, half_length], middle, Rotation::from_z_axis(half)))
    }
}
