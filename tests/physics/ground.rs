//! Contact and friction.

use approx::assert_abs_diff_eq;
use ethogram::ndarray::Array1;
use ethogram::physics::{Body, Geom, Joint, Model, Simulation, Solver};

use crate::trees::{FRICTION, Features, Root, random_values, trees};
use crate::witness::{Movement, Totals, dot};
use crate::{GRAVITY, Y, assert_close, coast, simulate};

const SOLID: Features = Features { passive: true, limits: true, collides: true };
const MASS: f64 = 3.0;

/// One geom, free in the plane or in space, with its origin at `height`.
fn loose(geom: Geom, height: f64, planar: bool) -> Body {
    let body = Body::new("loose").position([0.0, 0.0, height]).geom(geom.mass(MASS));
    if planar { body.planar() } else { body.joint(Joint::free("root")) }
}

fn support(robot: &Simulation) -> f64 {
    robot.contacts().iter().map(|contact| contact.force[2]).sum()
}

#[test]
fn a_dropped_body_comes_to_rest_on_the_ground_which_bears_its_weight() {
    let rod = Geom::capsule([-0.3, 0.0, 0.0], [0.3, 0.0, 0.0], 0.1);
    let geoms = [Geom::sphere(0.1), rod.clone(), rod.latched(0.01), Geom::cuboid([0.3, 0.2, 0.1])];
    for (geom, planar) in geoms.iter().flat_map(|geom| [(geom, false), (geom, true)]) {
        let mut robot = simulate(Model::builder(loose(geom.clone(), 0.3, planar)));
        assert!(!robot.touches_ground(0));
        coast(&mut robot, 2.0);
        let before = robot.center_of_mass();
        coast(&mut robot, 1.0);
        let case = format!("{geom:?}, planar: {planar}");
        // Five sweeps leave a share of each step's fall, 4e-5 m, unsolved.
        assert_close(&robot.center_of_mass(), &[before[0], before[1], 0.1], 1e-4, &case);
        assert_close(&[support(&robot)], &[MASS * GRAVITY], 1e-6, &case);
        assert!(robot.touches_ground(0), "{case}");
    }
}

#[test]
fn a_dropped_tree_settles_on_the_ground_which_bears_its_weight() {
    for tree in trees(&Root::FLOATING, 6, SOLID) {
        // Without drag a round body would roll for ever.
        let mut robot = tree.drop(|model| model.drag(3.0).time_step(0.004));
        coast(&mut robot, 12.0);
        let totals = Totals::of(&tree, &robot);
        assert!(totals.kinetic_energy < 1e-3, "{tree}: {}", totals.kinetic_energy);
        assert_close(&[robot.clearance()], &[0.0], 1e-3, &tree);
        assert_close(&[support(&robot)], &[totals.mass * GRAVITY], 1e-2, &tree);
    }
}

#[test]
fn the_ground_pushes_within_the_friction_cone_and_keeps_a_thrashing_tree_out() {
    let (mut sticking, mut sliding) = (0, 0);
    for tree in trees(&Root::FLOATING, 10, SOLID) {
        let (mut robot, mut generator) = (tree.drop(|model| model), tree.generator("controls"));
        for _ in 0..100 {
            let controls = random_values(&mut generator, robot.model().motor_count(), 20.0);
            for _ in 0..10 {
                robot.step(&controls).unwrap();
                for contact in robot.contacts() {
                    let [x, y, z] = contact.force;
                    let share = x.hypot(y) / (FRICTION * z);
                    assert!(z > 0.0 && (share < 1.0 + 1e-9 || z < 1e-6), "{tree}: {contact:?}");
                    *(if share < 0.999 { &mut sticking } else { &mut sliding }) += 1;
                }
            }
            // An impact that the sweeps leave unsolved goes in by its speed times a step or two.
            assert!(robot.clearance() > -0.01, "{tree}: {}", robot.clearance());
        }
    }
    assert!(sticking > 1000 && sliding > 1000, "{sticking} stuck, {sliding} slid");
}

#[test]
fn the_reported_contact_forces_are_those_that_change_the_motion() {
    let mut checked = 0;
    for tree in trees(
        &[Root::Planar, Root::NearlyPlanar, Root::Free],
        8,
        Features { collides: true, ..Features::default() },
    ) {
        let mut robot = tree.drop(|model| model);
        let controls = vec![0.0; robot.model().motor_count()];
        for _ in 0..8 {
            coast(&mut robot, 0.05);
            let before = robot.clone();
            robot.step(&controls).unwrap();
            // A free root's angular velocity is given in its axes, which have turned meanwhile.
            let mut velocities = robot.velocities();
            if tree.root == Root::Free {
                let [old, new] = [&before, &robot].map(|robot| robot.body_poses()[0].orientation);
                let spin = (old.inverse() * new).apply([3, 4, 5].map(|i| velocities[i]));
                velocities[3..6].copy_from_slice(&spin);
            }
            let change = Array1::from(velocities) - Array1::from(before.velocities());
            let accelerations = change / robot.model().time_step();
            let needed = before.efforts_for(accelerations.as_slice().unwrap()).unwrap();

            // Each effort is the power of the forces at a unit of its velocity.
            let power = |freedom: usize| {
                let unit: Vec<_> = (0..needed.len()).map(|i| f64::from(i == freedom)).collect();
                let bodies = Movement::of_bodies(&before, &unit);
                let of_contacts = robot.contacts().into_iter().map(|contact| {
                    let body = &bodies[contact.body];
                    dot(contact.force, body.velocity(body.pose.inverse().apply(contact.point)))
                });
                of_contacts.sum::<f64>()
            };
            let supplied: Vec<_> = (0..needed.len()).map(power).collect();
            assert_close(&needed, &supplied, 1e-7, &tree);
            checked += robot.contacts().len();
        }
    }
    assert!(checked > 100, "{checked}");
}

/// A level ground under tilted gravity is a slope. This one falls by `slope` towards `heading`.
fn on_slope(geom: Geom, slope: f64, heading: f64, planar: bool) -> Simulation {
    let gravity = [slope * heading.cos(), slope * heading.sin(), -1.0].map(|part| part * GRAVITY);
    let model = Model::builder(loose(geom.friction(0.5), 0.1, planar)).gravity(gravity);
    let mut robot = simulate(model.solver(Solver::default().sweeps(100)));
    coast(&mut robot, 1.0);
    robot
}

const HEADINGS: [(f64, bool); 5] =
    [(0.0, true), (std::f64::consts::PI, true), (0.0, false), (0.8, false), (4.0, false)];

#[test]
fn a_box_holds_on_a_slope_up_to_its_friction_and_slides_beyond_in_any_direction() {
    for (heading, planar) in HEADINGS {
        for (slope, excess) in [(0.48, 0.0), (0.52, 0.02), (1.0, 0.5)] {
            let robot = on_slope(Geom::cuboid([0.3, 0.3, 0.1]), slope, heading, planar);
            let [x, y, _] = robot.center_of_mass();
            let distance = excess * GRAVITY / 2.0;
            let expected = [distance * heading.cos(), distance * heading.sin()];
            // Semi-implicit Euler is ahead by the step over the time, 0.2%.
            assert_close(&[x, y], &expected, 3e-3, format!("{slope} towards {heading}"));
        }
    }
}

#[test]
fn a_ball_rolls_down_a_slope_at_five_sevenths_of_the_acceleration() {
    for (heading, planar) in HEADINGS {
        let velocities = on_slope(Geom::sphere(0.1), 0.3, heading, planar).velocities();
        let speed = velocities[0].hypot(velocities[1]);
        assert_abs_diff_eq!(speed, 0.3 * GRAVITY * 5.0 / 7.0, epsilon = 1e-9);
    }
}

#[test]
fn a_fast_ball_neither_enters_the_ground_nor_bounces() {
    let mut robot = simulate(Model::builder(loose(Geom::sphere(0.1), 1.0, true)));
    robot.set_velocities(&[0.0, -70.0, 0.0]).unwrap();
    for _ in 0..50 {
        robot.step(&[]).unwrap();
        assert!(robot.clearance() > -1e-12 && robot.velocities()[1] < 1e-9, "{robot:?}");
    }
}

#[test]
fn a_ball_inside_the_ground_leaves_it_no_faster_than_the_cap() {
    let solver = Solver::default().max_correction_speed(0.5);
    let mut robot = simulate(Model::builder(loose(Geom::sphere(0.1), -0.2, true)).solver(solver));
    coast(&mut robot, 0.1);
    assert_abs_diff_eq!(robot.velocities()[1], 0.5, epsilon = 1e-12);
    coast(&mut robot, 2.0);
    assert_abs_diff_eq!(robot.clearance(), 0.0, epsilon = 1e-9);
}

#[test]
fn the_ground_bears_half_of_a_rod_that_is_hinged_at_its_other_end() {
    for (axis, tip) in [(Y, [1.0, 0.0, 0.0]), ([0.8, -0.6, 0.0], [0.6, 0.8, 0.0])] {
        let rod = Body::new("rod").position([0.0, 0.0, 0.1]).joint(Joint::hinge("pivot", axis));
        let rod = (rod.geom(Geom::capsule([0.0; 3], tip, 0.05).mass(MASS).collides(false)))
            .geom(Geom::sphere(0.1).position(tip).mass(0.0).friction(0.0));
        let mut robot = simulate(Model::builder(rod));
        coast(&mut robot, 0.1);
        assert_abs_diff_eq!(support(&robot), MASS * GRAVITY / 2.0, epsilon = 1e-9);
    }
}
