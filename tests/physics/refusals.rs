//! Bad models and bad states.

use ethogram::physics::{Body, Geom, Inertia, Joint, Model, ModelBuilder, Motor, Rotation, Solver};

use crate::{Y, simulate};

fn arm() -> Body {
    Body::new("arm").joint(Joint::hinge("shoulder", Y)).geom(Geom::sphere(0.1))
}

fn with_joint(joint: Joint) -> ModelBuilder {
    Model::builder(arm().joint(joint))
}

#[track_caller]
fn assert_names(error: ethogram::Error, words: &[&str]) {
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}: expected {words:?}");
}

#[test]
fn a_bad_model_is_refused_by_part_and_cause() {
    let (elbow, plain) = (|| Joint::hinge("elbow", Y), || Model::builder(arm()));
    let impossible = Inertia::diagonal(1.0, [1.0, 0.1, 0.1]);
    let crowded = (0..Model::MAX_JOINTS).fold(arm(), |arm, _| arm.joint(Joint::hinge("", Y)));
    let cases: [(_, &[_]); _] = [
        (with_joint(Joint::slide("rail", [0.0; 3])), &["rail", "axis"]),
        (with_joint(elbow().range(1.0, -1.0)), &["elbow", "range"]),
        (with_joint(elbow().damping(f64::NAN)), &["elbow", "damping"]),
        (with_joint(Joint::hinge("shoulder", Y)), &["another joint", "shoulder"]),
        (with_joint(Joint::free("loose")), &["loose", "only joint"]),
        (Model::builder(arm().child(Body::new("hand").joint(elbow()))), &["hand", "mass"]),
        (Model::builder(arm().geom(Geom::sphere(-1.0))), &["arm", "radius"]),
        (Model::builder(arm().inertia(impossible)), &["arm", "inertia"]),
        (Model::builder(arm().orientation(Rotation::about([0.0; 3], 1.0))), &["orientation"]),
        (Model::builder(Body::new("rock").geom(Geom::sphere(1.0))), &["joints"]),
        (Model::builder(crowded), &["joints", "65"]),
        (plain().motor(Motor::new("knee")), &["knee"]),
        (plain().time_step(0.0), &["time_step"]),
        (plain().total_mass(-1.0), &["total_mass"]),
        (plain().solver(Solver::default().sweeps(0)), &["sweeps"]),
        (plain().solver(Solver::default().limit_order(["knee"])), &["knee"]),
    ];
    for (model, words) in cases {
        assert_names(model.build().unwrap_err(), words);
    }
}

#[test]
fn a_bad_state_or_control_is_refused_and_changes_nothing() {
    let root = Body::new("ball").joint(Joint::free("root")).geom(Geom::sphere(0.1));
    let mut robot = simulate(Model::builder(root.child(arm())).motor(Motor::new("shoulder")));
    let before = format!("{robot:?}");
    assert_names(robot.step(&[]).unwrap_err(), &["controls", "1", "0"]);
    assert_names(robot.step(&[f64::NAN]).unwrap_err(), &["controls", "NaN"]);
    assert_names(robot.set_positions(&[1.0; 7]).unwrap_err(), &["positions", "8", "7"]);
    assert_names(robot.set_positions(&[0.0; 8]).unwrap_err(), &["quaternion"]);
    assert_names(robot.set_velocities(&[f64::INFINITY; 7]).unwrap_err(), &["velocities", "inf"]);
    assert_names(robot.efforts_for(&[0.0]).unwrap_err(), &["accelerations", "7"]);
    assert_eq!(format!("{robot:?}"), before);
}
