//! The settings of `Locomotion`, and its lanes against a `Simulation`.

use std::f64::consts::PI;
use std::sync::mpsc;

use approx::assert_abs_diff_eq;
use ethogram::physics::{Body, Geom, Joint, Model, Motor, Simulation};
use ethogram::policy::Mlp;
use ethogram::tasks::{Locomotion, LocomotionBuilder, Stride};
use ethogram::{Algorithm, Budget, Environment};

use crate::{CRAWLER, Trace, both_ways, model, play, thrash};

const Y: [f64; 3] = [0.0, 1.0, 0.0];

/// A ball of radius 0.1 with a tail on a limited hinge, a wheel and a plunger. Only the ball and the
/// tail touch the ground.
fn gadget(height: f64, root: fn(Body) -> Body) -> Model {
    let small = Geom::sphere(0.05).position([0.02, 0.0, 0.0]).collides(false);
    let tail = Body::new("tail")
        .joint(Joint::hinge("tail", Y).range(-0.5, 1.5).damping(0.05))
        .geom(Geom::capsule([0.0; 3], [-0.3, 0.0, 0.0], 0.03));
    let wheel = Body::new("wheel").joint(Joint::hinge("wheel", Y)).geom(small.clone());
    let rail = Joint::slide("plunger", [1.0, 0.0, 0.0]).stiffness(50.0);
    let ball = root(Body::new("ball").position([0.0, 0.0, height]).geom(Geom::sphere(0.1)));
    let ball = ball.child(tail).child(wheel).child(Body::new("plunger").joint(rail).geom(small));
    Model::builder(ball)
        .motor(Motor::new("tail").control_range(-0.1, 0.3))
        .motor(Motor::new("wheel").gear(0.002))
        .build()
        .unwrap()
}

fn free(body: Body) -> Body {
    body.joint(Joint::free("root"))
}

/// On a rail that has a damper, which makes the base a fixed one.
fn railed(body: Body) -> Body {
    (body.joint(Joint::slide("x", [1.0, 0.0, 0.0]).damping(0.1)))
        .joint(Joint::slide("z", [0.0, 0.0, 1.0]))
        .joint(Joint::hinge("pitch", Y))
}

/// An episode of `task` with one more behavior, which keeps the strides.
fn strides(
    task: LocomotionBuilder,
    steps: usize,
    action: impl Fn(usize, usize) -> f32,
) -> (Trace, Vec<Stride>) {
    let (sender, receiver) = mpsc::channel();
    let watch = move |stride: &Stride| sender.send(*stride).map_or(0.0, |()| stride.height);
    let mut task = task.behavior("watch", watch).build().unwrap();
    let behavior = task.spec().behaviors.len() - 1;
    (play(&mut task, (behavior, 1), steps, action), receiver.try_iter().collect())
}

/// The observation of a gadget, from the table in the documentation.
fn documented_observation(robot: &Simulation) -> Vec<f64> {
    let (pose, velocities) = (robot.body_poses()[0], robot.velocities());
    let in_root_axes = |vector| pose.orientation.inverse().apply(vector);
    let mut values = vec![pose.position[2]];
    let up = in_root_axes([0.0, 0.0, 1.0]);
    if robot.model().is_planar() {
        let velocity = in_root_axes([velocities[0], 0.0, velocities[1]]);
        values.extend([up[0], up[2], 0.3 * velocity[0], 0.3 * velocity[2], 0.1 * velocities[2]]);
    } else {
        values.extend(up.into_iter().chain(in_root_axes([1.0, 0.0, 0.0])));
        values.extend(in_root_axes(*velocities.first_chunk().unwrap()).map(|speed| 0.3 * speed));
        values.extend(velocities[3..6].iter().map(|speed| 0.1 * speed));
    }
    let [tail, wheel, plunger] = *robot.positions().last_chunk().unwrap();
    let speeds = velocities.last_chunk::<3>().unwrap().map(|speed| 0.1 * speed);
    values.extend([tail - 0.5, speeds[0], wheel.sin(), wheel.cos(), speeds[1], plunger, speeds[2]]);
    values.push(robot.touches_ground(1).into());
    values
}

#[test]
fn observations_and_strides_are_those_of_a_simulation_with_the_same_controls() {
    // Single precision, over 40 steps that include a landing.
    const TOLERANCE: f64 = 2e-3;
    for root in [free, Body::planar, railed] {
        let model = gadget(0.3, root);
        let task = Locomotion::builder(model.clone()).start_noise(0.0).substeps(7);
        let action = |step, motor| thrash(0, step, motor);
        let (trace, strides) = strides(task.max_tilt(PI).min_height(0.0), 40, action);
        let mut robot = Simulation::new(&model);
        for (step, stride) in strides.iter().enumerate() {
            let [tail, wheel] = [0, 1].map(|motor| f64::from(action(step, motor).clamp(-1.0, 1.0)));
            let before = robot.body_poses()[0].position;
            (0..7).for_each(|_| robot.step(&[0.1 + 0.2 * tail, wheel]).unwrap());
            let seen: Vec<f64> = trace.observations[step + 1].iter().map(|&x| x.into()).collect();
            assert_abs_diff_eq!(seen[..], documented_observation(&robot)[..], epsilon = TOLERANCE);

            let pose = robot.body_poses()[0];
            let spin = robot.velocities()[if model.is_planar() { 2 } else { 4 }];
            let velocity = [0, 1, 2].map(|i| (pose.position[i] - before[i]) / 0.014);
            let [forward, up] =
                [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]].map(|v| pose.orientation.apply(v));
            let [x, y] = stride.displacement;
            let ours = [stride.velocity, stride.forward, [x, y, stride.height]];
            let expected = [velocity, forward, pose.position];
            assert_abs_diff_eq!(ours.as_flattened(), expected.as_flattened(), epsilon = TOLERANCE);
            assert_abs_diff_eq!(stride.angular_velocity[1], spin, epsilon = 10.0 * TOLERANCE);
            assert_abs_diff_eq!(stride.uprightness, up[2], epsilon = TOLERANCE);
            assert_abs_diff_eq!(stride.effort, (tail * tail + wheel * wheel) / 2.0, epsilon = 1e-6);
            assert_eq!(stride.feet_down, usize::from(robot.touches_ground(1)));
            assert_eq!((stride.duration, trace.rewards[step]), (0.002 * 7.0, stride.height));
        }
        let down = strides.iter().filter(|stride| stride.feet_down == 1).count();
        assert!(down > 0);
        let [x, y] = strides[39].displacement;
        assert_abs_diff_eq!(trace.measures[..], [x, y, down as f64 / 40.0][..], epsilon = 1e-7);
    }
}

#[test]
fn the_defaults_are_twenty_milliseconds_and_the_outermost_bodies_as_feet() {
    let task = both_ways(gadget(0.3, free)).build().unwrap();
    assert_eq!((task.substeps(), task.spec().step_duration), (10, 0.02));
    assert_eq!(task.spec().observations, 13 + 7 + 1 + 2);
    let feet = |names: &[&str]| {
        both_ways(gadget(0.3, free)).feet(names.to_vec()).build().unwrap().spec().observations - 22
    };
    assert_eq!([feet(&[]), feet(&["ball", "tail"])], [0, 2]);
}

#[test]
fn the_behavior_that_is_asked_for_has_its_cue_and_its_reward() {
    let task = (0..3).fold(Locomotion::builder(gadget(0.3, free)), |task, index| {
        task.behavior(format!("earn-{index}"), move |_| f64::from(index))
    });
    let trace = play(&mut task.build().unwrap(), (1, 0), 2, |_, _| 0.0);
    assert_eq!(trace.rewards, [1.0; 2]);
    assert!(trace.observations.iter().all(|observation| observation.ends_with(&[0.0, 0.5, 0.0])));
}

#[test]
fn an_episode_starts_near_the_start_pose_within_the_limits_and_out_of_the_ground() {
    for root in [free, Body::planar, railed] {
        let mut task = both_ways(gadget(-1.0, root)).start_noise(0.8).build().unwrap();
        let mut tails = Vec::new();
        for seed in 0..100 {
            let first = play(&mut task, (0, seed), 0, |_, _| 0.0).observations.remove(0);
            let [tail, _, _, _, _, plunger, ..] = *first.last_chunk::<10>().unwrap();
            assert!(plunger.abs() <= 0.08);
            let (tail, height) = (tail + 0.5, first[0]);
            assert_abs_diff_eq!(height, (0.03 - 0.3 * tail.sin()).max(0.1), epsilon = 1e-5);
            tails.push(tail);
        }
        tails.sort_by(f32::total_cmp);
        assert!((-0.5..-0.4).contains(&tails[0]) && (0.7..0.8).contains(&tails[99]), "{tails:?}");
    }
}

#[test]
fn an_episode_ends_with_the_first_step_that_is_too_low_or_too_tilted() {
    let high = || Locomotion::builder(gadget(3.0, free));
    let assert_ends = |task, has_fallen: fn(&Stride) -> bool| {
        let (trace, strides) = strides(task, 200, |_, _| 1.0);
        let (last, earlier) = strides.split_last().unwrap();
        assert!(trace.ended && last.fallen && has_fallen(last), "{last:?}");
        assert!(earlier.len() > 1 && !earlier.iter().any(|step| step.fallen || has_fallen(step)));
    };
    assert_ends(high().max_tilt(PI).min_height(2.0), |stride| stride.height < 2.0);
    assert_ends(high().max_tilt(0.3), |stride| stride.uprightness < 0.3_f64.cos());
    assert!(!strides(high().max_tilt(PI).min_height(0.0), 200, |_, _| 1.0).0.ended);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let task = || both_ways(gadget(0.3, free));
    let limp = Model::builder(free(Body::new("ball").geom(Geom::sphere(0.1)))).build().unwrap();
    for (task, cause) in [
        (Locomotion::builder(gadget(0.3, free)), "behaviors"),
        (task().behavior("forward", |_| 0.0), "\"forward\" twice"),
        (both_ways(limp), "motors"),
        (task().feet(["paw"]), "paw"),
        (task().feet(["wheel"]), "touch the ground"),
        (task().substeps(0), "substeps"),
        (task().max_steps(0), "max_steps"),
        (task().start_noise(f64::NAN), "start_noise"),
        (task().max_tilt(-1.0), "max_tilt"),
        (task().min_height(f64::NAN), "min_height"),
        (task().success_threshold(f64::NAN), "success_threshold"),
    ] {
        let message = task.build().expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn results_tell_models_and_settings_apart() {
    let task = || both_ways(gadget(0.3, free));
    let others = [
        both_ways(gadget(0.31, free)),
        task().feet(["ball"]),
        task().start_noise(0.2),
        task().max_tilt(2.0),
        task().min_height(0.01),
        task().version(2),
    ];
    let spec = task().build().unwrap().spec();
    assert_eq!(spec, task().build().unwrap().spec());
    others.into_iter().for_each(|other| assert_ne!(spec, other.build().unwrap().spec()));
}

#[test]
fn evolution_makes_the_crawler_run() {
    let task = Locomotion::builder(model(CRAWLER))
        .behavior("meters", |stride| stride.velocity[0] * stride.duration)
        .max_steps(250);
    let task = task.build().unwrap();
    let policy = Mlp::builder().hidden([16]).build(&task.spec()).unwrap();
    let evolution = Algorithm::Es.evolution(task, policy).unwrap().threads(1);
    let outcome = evolution.run(Budget::Steps(3_000_000).or(Budget::Score(4.0))).unwrap();
    assert!(outcome.summary.scores()[0] > 3.0, "{:?}", outcome.summary.scores());
}
