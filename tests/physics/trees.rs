//! Seeded random robots.

use std::fmt;

use ethogram::Seed;
use ethogram::physics::{
    Body, Geom, Inertia, Joint, Model, ModelBuilder, Motor, Rotation, Simulation,
};
use ethogram::random::Generator;
use rand::Rng;

use crate::{X, Y, Z};

pub const FRICTION: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Free,
    Planar,
    /// The same robot as `Planar` for the same seed, with its pitch axis off by 1e-11 rad. That
    /// has it simulated in space, from a fixed base.
    NearlyPlanar,
    Fixed,
    FixedInPlane,
}

impl Root {
    pub const ALL: [Self; 5] =
        [Self::Free, Self::Planar, Self::NearlyPlanar, Self::Fixed, Self::FixedInPlane];
    pub const FLOATING: [Self; 3] = [Self::Free, Self::Planar, Self::NearlyPlanar];

    fn keeps_to_plane(self) -> bool {
        !matches!(self, Self::Free | Self::Fixed)
    }
}

/// What a tree has beside masses, joints and motors.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// Springs, dampers and armature.
    pub passive: bool,
    pub limits: bool,
    pub collides: bool,
}

/// How a body's mass is distributed, in its own frame.
pub struct Part {
    pub mass: f64,
    pub center: [f64; 3],
    pub moments: [f64; 3],
    pub principal_axes: Rotation,
}

/// Up to 13 bodies, each welded on or hung by one or two hinges or slides with a motor each.
pub struct Tree {
    pub root: Root,
    pub builder: ModelBuilder,
    /// In the order of the model's bodies.
    pub parts: Vec<Part>,
    seed: u64,
}

/// `count` trees for each of `roots`.
pub fn trees(roots: &[Root], count: u64, features: Features) -> impl Iterator<Item = Tree> {
    roots.iter().flat_map(move |&root| (0..count).map(move |seed| Tree::new(root, seed, features)))
}

pub fn random_values(generator: &mut Generator, count: usize, reach: f64) -> Vec<f64> {
    (0..count).map(|_| generator.random_range(-reach..reach)).collect()
}

impl Tree {
    pub fn new(root: Root, seed: u64, features: Features) -> Self {
        let generator = Seed(seed).stream("tree").generator();
        let mut grower = Grower { root, features, generator, parts: Vec::new(), joints: 0 };
        let body = grower.solid().position([0.3, -0.2, 1.5]);
        let mut body = match root {
            Root::Free => body.orientation(grower.rotation()).joint(Joint::free("root")),
            Root::Planar => body.planar(),
            Root::NearlyPlanar => (body.joint(Joint::slide("x", X)).joint(Joint::slide("z", Z)))
                .joint(Joint::hinge("pitch", [1e-11, 1.0, 0.0])),
            Root::Fixed | Root::FixedInPlane => body,
        };
        for _ in 0..grower.generator.random_range(1..=3) {
            body = body.child(grower.limb(1));
        }
        let motors = (0..grower.joints).map(|joint| Motor::new(format!("joint-{joint}")));
        let builder = motors.fold(Model::builder(body), ModelBuilder::motor);
        Self { root, builder, parts: grower.parts, seed }
    }

    pub fn generator(&self, purpose: &str) -> Generator {
        Seed(self.seed).stream(purpose).generator()
    }

    /// The robot with other `settings`, moving at random in a random pose within its limits.
    pub fn launch(&self, settings: impl FnOnce(ModelBuilder) -> ModelBuilder) -> Simulation {
        let mut robot = crate::simulate(settings(self.builder.clone()));
        if self.root != Root::Fixed {
            let planar = matches!(self.root, Root::Planar | Root::FixedInPlane);
            assert_eq!(robot.model().is_planar(), planar, "{self}");
        }
        let mut generator = self.generator("state");
        let mut positions = robot.positions();
        positions.iter_mut().for_each(|position| *position += generator.random_range(-0.1..0.1));
        robot.set_positions(&positions).unwrap();
        let velocities = random_values(&mut generator, robot.velocities().len(), 1.0);
        robot.set_velocities(&velocities).unwrap();
        robot
    }

    /// The same, with a floating robot moved to just above the ground.
    pub fn drop(&self, settings: impl FnOnce(ModelBuilder) -> ModelBuilder) -> Simulation {
        let mut robot = self.launch(settings);
        let mut positions = robot.positions();
        positions[if self.root == Root::Free { 2 } else { 1 }] += 0.05 - robot.clearance();
        robot.set_positions(&positions).unwrap();
        robot
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "tree {} with a {:?} root", self.seed, self.root)
    }
}

struct Grower {
    root: Root,
    features: Features,
    generator: Generator,
    parts: Vec<Part>,
    joints: usize,
}

impl Grower {
    fn limb(&mut self, depth: usize) -> Body {
        let turn = match self.root.keeps_to_plane() {
            true => Rotation::about(Y, self.between(-3.0, 3.0)),
            false => self.rotation(),
        };
        let mut body = self.solid().position(self.point(0.3)).orientation(turn);
        let joints = [1, 1, 2, usize::from(depth == 1)][self.generator.random_range(0..4)];
        // Two slides of one body could all but line up, which leaves a freedom without inertia.
        let slide = self.generator.random_range(0..4);
        for index in 0..joints {
            body = body.joint(self.joint(index == slide));
        }
        for _ in 0..self.generator.random_range(0..=2) {
            if depth < 4 && self.parts.len() < 11 {
                body = body.child(self.limb(depth + 1));
            }
        }
        body
    }

    fn solid(&mut self) -> Body {
        let mass = self.between(0.5, 3.0);
        let [x, y, z] = [(); 3].map(|()| mass * self.between(0.003, 0.02));
        let (moments, center) = ([y + z, x + z, x + y], self.point(0.1));
        let principal_axes = self.rotation();
        self.parts.push(Part { mass, center, moments, principal_axes });
        let geom = match self.generator.random_range(0..4) {
            0 => Geom::sphere(0.1).position(self.point(0.1)),
            1 => Geom::cuboid([0.12, 0.08, 0.05]).orientation(self.rotation()),
            _ => Geom::capsule(self.point(0.15), self.point(0.15), 0.05),
        };
        Body::new("")
            .inertia(Inertia::diagonal(mass, moments).turned(principal_axes).center(center))
            .geom(geom.friction(FRICTION).collides(self.features.collides))
    }

    fn joint(&mut self, slides: bool) -> Joint {
        let name = format!("joint-{}", self.joints);
        self.joints += 1;
        let [x, y, z] = self.point(1.0);
        let flat = self.root.keeps_to_plane();
        let mut joint = match slides {
            true => Joint::slide(name, [x, if flat { 0.0 } else { y }, z]),
            false => Joint::hinge(name, if flat { [0.0, y, 0.0] } else { [x, y, z] }),
        };
        let reference = self.between(-0.5, 0.5);
        joint = joint.anchor(self.point(0.15)).reference(reference);
        if self.features.limits {
            let [below, above] = [(); 2].map(|()| self.between(0.1, 0.5));
            joint = joint.range(reference - below, reference + above);
        }
        if self.features.passive {
            joint = (joint.stiffness(self.between(0.0, 20.0)).spring_reference(reference + 0.1))
                .damping(self.between(0.5, 2.0))
                .armature(self.between(0.01, 0.1));
        }
        joint
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.generator.random_range(low..high)
    }

    fn point(&mut self, reach: f64) -> [f64; 3] {
        [(); 3].map(|()| self.between(-reach, reach))
    }

    fn rotation(&mut self) -> Rotation {
        Rotation::from_quaternion([(); 4].map(|()| self.between(-1.0, 1.0)))
    }
}
