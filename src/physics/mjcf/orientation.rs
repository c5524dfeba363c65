//! The five ways in which MJCF spells an orientation.

use super::element::Attribute;
use super::settings::Compiler;
use crate::Result;
use crate::physics::Rotation;
use crate::physics::body::check_rotation;

const SPELLINGS: [&str; 5] = ["quat", "axisangle", "euler", "xyaxes", "zaxis"];

/// As in MuJoCo, any other spelling beats a `quat`, even if it is only inherited from a class.
#[derive(Clone, Copy, Default)]
pub(super) struct Orientation {
    quaternion: Rotation,
    other: Option<Rotation>,
}

impl Orientation {
    /// Takes the attribute that an element's own `match` has left, and refuses an unknown one.
    pub(super) fn read(&mut self, attribute: Attribute, compiler: &Compiler) -> Result<()> {
        let rotation = match attribute.name {
            "quat" => Rotation::from_quaternion(attribute.numbers()?),
            "axisangle" => {
                let [x, y, z, angle] = attribute.numbers()?;
                Rotation::about([x, y, z], angle * compiler.angle_unit)
            }
            "euler" => from_euler_angles(attribute.numbers()?, compiler),
            "xyaxes" => from_axes(attribute.numbers()?),
            "zaxis" => Rotation::from_z_axis(attribute.numbers()?),
            _ => return Err(attribute.unknown()),
        };
        check_rotation(rotation).map_err(|error| attribute.error(error))?;
        let element = attribute.element;
        if element.attributes().filter(|other| SPELLINGS.contains(&other.name)).count() > 1 {
            return Err(element.error(format!("give only one of {}", SPELLINGS.join(", "))));
        }
        match attribute.name {
            "quat" => self.quaternion = rotation,
            _ => self.other = Some(rotation),
        }
        Ok(())
    }

    pub(super) fn rotation(self) -> Rotation {
        self.other.unwrap_or(self.quaternion)
    }
}

fn from_euler_angles(angles: [f64; 3], compiler: &Compiler) -> Rotation {
    let mut rotation = Rotation::IDENTITY;
    for (letter, angle) in compiler.euler_sequence.into_iter().zip(angles) {
        let axis = b"xyz".map(|name| f64::from(name == letter.to_ascii_lowercase()));
        let turn = Rotation::about(axis, angle * compiler.angle_unit);
        rotation = if letter.is_ascii_lowercase() { rotation * turn } else { turn * rotation };
    }
    rotation
}

/// From the x axis and a direction in the x-y plane. Parallel ones give no finite rotation.
fn from_axes([a, b, c, d, e, f]: [f64; 6]) -> Rotation {
    let tilt = Rotation::from_z_axis([b * f - c * e, c * d - a * f, a * e - b * d]);
    let [x, y, _] = tilt.inverse().apply([a, b, c]);
    tilt * Rotation::about([0.0, 0.0, 1.0], libm::atan2(y, x))
}
