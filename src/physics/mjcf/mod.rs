//! Reads robots from MJCF, the XML format of MuJoCo (see the XML Reference of its manual).
//!
//! Every element and attribute is read, skipped, listed as not taken over, or refused. The last is
//! what happens to all that no `match` names, so nothing unknown can change the physics unnoticed.

mod actuator;
mod classes;
mod element;
mod geom;
mod joint;
mod omissions;
mod orientation;
mod settings;
mod tree;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use self::classes::Classes;
use self::element::{Element, Source};
use self::omissions::{Omissions, Reason};
use self::settings::{Compiler, Options};
use super::{Model, ModelBuilder};
use crate::{Error, Result};

/// A robot that was read from MuJoCo's XML format.
///
/// Bodies, joints and motors keep the order that they have in MuJoCo. Whatever would change the
/// physics and is not supported is an error that names the element and its line.
///
/// ```
/// use ethogram::physics::Mjcf;
///
/// let pendulum = Mjcf::parse(
///     r#"<mujoco>
///          <option integrator="RK4"/>
///          <worldbody>
///            <geom type="plane" size="5 5 1"/>
///            <body pos="0 0 2">
///              <joint name="pivot" axis="0 1 0" damping="0.1"/>
///              <geom type="capsule" fromto="0 0 0 0 0 -1" size="0.02" mass="1.5"/>
///            </body>
///          </worldbody>
///          <actuator><motor joint="pivot" gear="5"/></actuator>
///        </mujoco>"#,
/// )?;
/// assert_eq!(pendulum.model.body_masses(), [1.5]);
/// assert!(pendulum.not_taken_over[0].starts_with(r#"line 2, <option> integrator="RK4""#));
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mjcf {
    /// The robot.
    pub model: Model,
    /// What the model was built from, for you to build it again with another solver or time step.
    pub builder: ModelBuilder,
    /// What the file asks for and this engine does its own way, such as the integrator, soft
    /// contacts and self-collision. Each is a line of text for the user.
    pub not_taken_over: Vec<String>,
}

impl Mjcf {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 4 << 20;
    /// How deep bodies or default classes may be nested, counted in elements from `<mujoco>`.
    pub const MAX_DEPTH: usize = 100;

    /// Reads the file at `path`. No other file is opened.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(Error::io("read", path))?;
        Self::read(&path.display().to_string(), &String::from_utf8_lossy(&bytes))
    }

    /// Reads the text of a file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read("MJCF", text)
    }

    fn read(file: &str, text: &str) -> Result<Self> {
        let source = Source::parse(file, text)?;
        let mujoco = source.root();
        if mujoco.tag() != "mujoco" {
            return Err(mujoco.error("an MJCF file starts with <mujoco>"));
        }
        mujoco.allow_only(&["model"])?;

        // Sections may repeat and come in any order, but later stages depend on earlier ones.
        let mut context = Context::default();
        let mut options = Options::default();
        for section in mujoco.children()? {
            match section.tag() {
                "compiler" => context.compiler.read(section, &mut context.omissions)?,
                "option" => options.read(section, &mut context.omissions)?,
                "default" | "worldbody" | "actuator" | "contact" => {}
                "asset" | "visual" | "statistic" | "size" | "custom" => {}
                "sensor" => context.omissions.element(section, Reason::Sensors),
                "keyframe" => context.omissions.element(section, Reason::Keyframes),
                "tendon" | "equality" | "deformable" | "extension" => {
                    if section.children()?.next().is_some() {
                        return Err(section.unsupported());
                    }
                }
                _ => return Err(section.unsupported()),
            }
        }
        let classes = Classes::read(mujoco, &mut context)?;
        let root = tree::read(mujoco, &classes, &mut context)?;

        let mut builder = options.apply(Model::builder(root));
        if let Some(name) = mujoco.text("model") {
            builder = builder.name(name);
        }
        if let Some(total_mass) = context.compiler.total_mass {
            builder = builder.total_mass(total_mass);
        }
        for (index, element) in mujoco.contents_of("actuator")?.into_iter().enumerate() {
            element.check_count(index + 1, Model::MAX_MOTORS, "motors")?;
            let defaults = classes.of(element, "class", classes.main())?.actuator;
            builder = builder.motor(defaults.build(element, &context.compiler)?);
        }
        let model = builder.clone().build().map_err(|error| blame_file(mujoco, error))?;
        Ok(Self { model, builder, not_taken_over: context.omissions.into_lines() })
    }
}

/// What reading any element may need.
#[derive(Default)]
struct Context {
    compiler: Compiler,
    omissions: Omissions,
}

/// Gives a place to the builder's errors that are about no single part.
fn blame_file(mujoco: Element, error: Error) -> Error {
    if matches!(error, Error::Format { .. }) { error } else { mujoco.error(error) }
}
