//! Chains of as many joints as a model may have, which rounding is hardest on.

use rand::Rng;

use super::{Engine, Planar, Space, Spatial};
use crate::Seed;
use crate::lanes::{Double, LaneSet, Real, Single};
use crate::physics::{Body, Geom, Joint, Model, Motor};

const JOINTS: usize = 60;

/// A snake without armature, whose joints take turns at `axes`. It lies 1 mm deep in the ground.
fn snake(axes: [[f64; 3]; 2], root: fn(Body) -> Body, collides: bool) -> Model {
    let segment = |x: f64, z: f64| {
        let capsule = Geom::capsule([0.0; 3], [0.2, 0.0, 0.0], 0.03).collides(collides);
        Body::new("").position([x, 0.0, z]).geom(capsule)
    };
    let hinged = |i: usize| segment(0.2, 0.0).joint(Joint::hinge(i.to_string(), axes[i % 2]));
    let tail = (0..JOINTS).rev().map(hinged).reduce(|tail, body| body.child(tail)).unwrap();
    let builder = Model::builder(root(segment(0.0, 0.029)).child(tail));
    (0..JOINTS).fold(builder, |model, i| model.motor(Motor::new(i.to_string()))).build().unwrap()
}

fn controls<R: Real<Cpu = ()>>() -> Vec<R> {
    let mut generator = Seed(1).generator();
    (0..JOINTS).map(|_| R::splat((), generator.random_range(-1.0..1.0))).collect()
}

fn velocities_after_a_step<R: Real<Cpu = ()>, S: Space>(model: &Model) -> Vec<f64> {
    let mut engine = Engine::<R, S>::new((), model);
    engine.set_controls(&controls());
    engine.step(LaneSet::first(1), 1);
    engine.velocities(0)
}

fn relative_error(values: &[f64], exact: &[f64]) -> f64 {
    let error: f64 = values.iter().zip(exact).map(|(a, b)| (a - b) * (a - b)).sum();
    (error / exact.iter().map(|b| b * b).sum::<f64>()).sqrt()
}

fn check<S: Space>(axes: [[f64; 3]; 2], root: fn(Body) -> Body) {
    for collides in [false, true] {
        let model = snake(axes, root, collides);
        let single = velocities_after_a_step::<Single, S>(&model);
        let error = relative_error(&single, &velocities_after_a_step::<Double, S>(&model));
        // A segment 12 m from the origin has 10⁴ times its own inertia about it.
        assert!(error < 5e-3, "single precision errs by {error}");
    }

    let engine = Engine::<Double, S>::new((), &snake(axes, root, false)).at_this_instant();
    let efforts = engine.efforts(&engine.clone().accelerations(&controls()), true);
    let exact: Vec<_> = controls::<Double>().iter().map(|control| control.0).collect();
    assert!(relative_error(&efforts[efforts.len() - JOINTS..], &exact) < 1e-8);
}

#[test]
fn a_snake_obeys_inverse_dynamics_and_keeps_its_precision() {
    let (y, z) = ([0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    check::<Planar>([y, y], Body::planar);
    check::<Spatial>([y, z], |body| body.joint(Joint::free("root")));
    check::<Spatial>([y, z], |fixed| fixed);
}
