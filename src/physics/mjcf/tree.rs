//! The sections `<worldbody>` and `<contact>`: the floor, the tree of bodies, and what may collide.

use std::collections::HashSet;

use super::classes::{Class, Classes};
use super::element::Element;
use super::geom::{GeomSettings, Surface};
use super::omissions::Reason;
use super::orientation::Orientation;
use super::settings::Compiler;
use super::{Context, joint};
use crate::Result;
use crate::physics::{Body, Inertia, Model};

/// Reads the robot, moved up or down so that the file's floor is the engine's ground.
pub(super) fn read(mujoco: Element, classes: &Classes, context: &mut Context) -> Result<Body> {
    let mut reader =
        Reader { classes, context, floor: None, bodies: 0, joints: 0, colliders: Vec::new() };
    let (mut root, mut floor_height, mut scenery) = (None, 0.0, Vec::new());
    for element in mujoco.contents_of("worldbody")? {
        match element.tag() {
            "body" if root.is_some() => {
                return Err(element.error("<worldbody> may hold only one body, the robot's root"));
            }
            "body" => root = Some(element),
            "geom" => {
                let geom = reader.geom(element, classes.main())?;
                match geom.floor_height() {
                    Some(height) if reader.floor.is_none() && geom.surface.can_collide() => {
                        (reader.floor, floor_height) = (Some((element, geom.surface)), height);
                    }
                    _ => scenery.push((element, geom.surface)),
                }
                element.check_count(scenery.len(), Model::MAX_GEOMS, "geoms")?;
            }
            "site" | "camera" | "light" => {}
            _ => return Err(element.unsupported()),
        }
    }
    let root = root.ok_or_else(|| mujoco.error("there is no <body> in a <worldbody>"))?;
    let mut body = reader.body(root, classes.main(), Link::default())?;
    body.position[2] -= floor_height;

    if reader.floor.is_none() {
        reader.context.omissions.element(mujoco, Reason::NoFloor);
    }
    reader.refuse_obstacles(&scenery)?;
    reader.list_self_collision();
    reader.read_pairs(mujoco, &scenery)?;
    Ok(body)
}

/// Bodies that are welded together, by the number of the topmost one. The world's is 0.
#[derive(Clone, Copy, Default)]
struct Link {
    own: usize,
    parent: usize,
}

impl Link {
    fn moves(self) -> bool {
        self.own != 0
    }

    /// MuJoCo lets a link collide neither with itself nor with a parent that moves.
    fn may_touch(self, other: Self) -> bool {
        let hangs_from = |child: Self, parent: Self| parent.moves() && child.parent == parent.own;
        self.own != other.own && !hangs_from(self, other) && !hangs_from(other, self)
    }
}

/// A geom of the robot, as far as collisions go.
struct Collider<'a> {
    element: Element<'a>,
    surface: Surface,
    link: Link,
}

struct Reader<'a, 'r> {
    classes: &'r Classes<'r>,
    context: &'r mut Context,
    floor: Option<(Element<'a>, Surface)>,
    bodies: usize,
    joints: usize,
    colliders: Vec<Collider<'a>>,
}

impl<'a> Reader<'a, '_> {
    fn body(&mut self, element: Element<'a>, inherited: &Class, parent: Link) -> Result<Body> {
        self.bodies += 1;
        element.check_count(self.bodies, Model::MAX_BODIES, "bodies")?;
        let class = self.classes.of(element, "childclass", inherited)?;
        let mut body = read_pose(element, &self.context.compiler)?;
        let (mut geoms, mut children, mut inertial) = (Vec::new(), Vec::new(), None);
        for child in element.children()? {
            match child.tag() {
                "joint" => {
                    let defaults = self.classes.of(child, "class", class)?.joint;
                    body = body.joint(defaults.build(child, self.context)?);
                }
                "freejoint" => body = body.joint(joint::build_free(child, self.context)?),
                "geom" => geoms.push((child, self.geom(child, class)?)),
                "inertial" if inertial.is_some() => {
                    return Err(child.error("a body has only one <inertial>"));
                }
                "inertial" => inertial = Some(read_inertial(child, &self.context.compiler)?),
                "body" => children.push(child),
                "site" | "camera" | "light" => {}
                _ => return Err(child.unsupported()),
            }
            child.check_count(self.joints + body.joints.len(), Model::MAX_JOINTS, "joints")?;
            child.check_count(self.colliders.len() + geoms.len(), Model::MAX_GEOMS, "geoms")?;
        }
        self.joints += body.joints.len();
        let welded = body.joints.is_empty();
        let link = if welded { parent } else { Link { own: self.bodies, parent: parent.own } };

        let compiler = &self.context.compiler;
        let from_geoms = compiler.inertia_from_geoms.unwrap_or(inertial.is_none())
            && geoms.iter().any(|(_, geom)| geom.has_mass(compiler));
        if !from_geoms {
            body = body.inertia(inertial.unwrap_or_default());
        }
        let floor = self.floor.filter(|_| link.moves()).map(|(_, surface)| surface);
        for (element, settings) in geoms {
            let has_mass = from_geoms && settings.has_mass(compiler);
            if let Some(geom) = settings.build(element, has_mass, floor)? {
                body = body.geom(geom);
            }
            self.colliders.push(Collider { element, surface: settings.surface, link });
        }
        for child in children {
            body = body.child(self.body(child, class, link)?);
        }
        Ok(body)
    }

    fn geom(&mut self, element: Element, inherited: &Class) -> Result<GeomSettings> {
        let mut geom = self.classes.of(element, "class", inherited)?.geom;
        geom.read(element, self.context)?;
        Ok(geom)
    }

    fn refuse_obstacles(&self, scenery: &[(Element, Surface)]) -> Result<()> {
        for &(element, surface) in scenery {
            let hits = |geom: &Collider| geom.link.moves() && geom.surface.collides_with(surface);
            if self.colliders.iter().any(hits) {
                return Err(element.error(
                    "the robot can collide only with one level plane: remove this geom, or set \
                     its `contype` and `conaffinity` to 0",
                ));
            }
        }
        Ok(())
    }

    fn list_self_collision(&mut self) {
        let hits_another = |a: &&Collider| {
            let hits =
                |b: &Collider| a.link.may_touch(b.link) && a.surface.collides_with(b.surface);
            self.colliders.iter().any(hits)
        };
        if let Some(geom) = self.colliders.iter().find(hits_another) {
            self.context.omissions.element(geom.element, Reason::SelfCollision);
        }
    }

    /// Lists the entries of `<contact>` that are about self-collision, and refuses all others.
    fn read_pairs(&mut self, mujoco: Element, scenery: &[(Element, Surface)]) -> Result<()> {
        let world_geoms = scenery.iter().chain(&self.floor).map(|(geom, _)| geom.name());
        let world_geoms: HashSet<_> = world_geoms.collect();
        for element in mujoco.contents_of("contact")? {
            let names = |keys: [&str; 2]| keys.map(|key| element.text(key)).into_iter().flatten();
            let with_world = match element.tag() {
                "pair" => names(["geom1", "geom2"]).any(|name| world_geoms.contains(name)),
                "exclude" => names(["body1", "body2"]).any(|name| name == "world"),
                _ => return Err(element.unsupported()),
            };
            if with_world {
                let problem = "only `contype` and `conaffinity` can say what touches the floor";
                return Err(element.error(problem));
            }
            if element.tag() == "pair" {
                self.context.omissions.element(element, Reason::SelfCollision);
            }
        }
        Ok(())
    }
}

/// The body of a `<body>`, with nothing on it yet.
fn read_pose(element: Element, compiler: &Compiler) -> Result<Body> {
    let mut body = Body { place: element.place(), ..Body::new(element.name()) };
    let mut orientation = Orientation::default();
    for attribute in element.attributes() {
        match attribute.name {
            "pos" => body = body.position(attribute.numbers()?),
            "mocap" => attribute.require("false", "a motion-capture body")?,
            "gravcomp" => attribute.require("0", "gravity compensation")?,
            "name" | "childclass" | "user" | "simple" | "sleep" => {}
            _ => orientation.read(attribute, compiler)?,
        }
    }
    Ok(body.orientation(orientation.rotation()))
}

fn read_inertial(element: Element, compiler: &Compiler) -> Result<Inertia> {
    let mass = element.required("mass")?.number()?;
    let center = element.required("pos")?.numbers()?;
    let mut inertia = Inertia::diagonal(mass, [0.0; 3]);
    let mut orientation = Orientation::default();
    for attribute in element.leaf_attributes()? {
        match attribute.name {
            "mass" | "pos" => {}
            "diaginertia" => inertia = Inertia::diagonal(mass, attribute.numbers()?),
            "fullinertia" if element.attributes().count() > 3 => {
                return Err(element.error("`fullinertia` goes with `mass` and `pos` alone"));
            }
            "fullinertia" => inertia = Inertia::full(mass, attribute.numbers()?),
            _ => orientation.read(attribute, compiler)?,
        }
    }
    inertia.check().map_err(|error| element.error(error))?;
    Ok(inertia.turned(orientation.rotation()).center(center))
}
