//! How a robot from a file meets the floor.

use approx::assert_abs_diff_eq;
use ethogram::physics::Simulation;

use crate::parse;

/// A ball of radius 0.1 that cannot roll, one second after it set off at 20 m/s from `height`.
fn slide(floor: &str, ball: &str, height: f64) -> Simulation {
    let text = format!(
        r#"<mujoco><option gravity="0 0 -10"/><worldbody>
             <body pos="0 0 {height}">
               <joint type="slide" axis="1 0 0"/><joint type="slide"/><geom size="0.1" {ball}/>
             </body>
             <geom type="plane" size="1 1 1" {floor}/>
           </worldbody></mujoco>"#
    );
    let mut simulation = Simulation::new(&parse(&text).model);
    simulation.set_velocities(&[20.0, 0.0]).unwrap();
    (0..500).for_each(|_| simulation.step(&[]).unwrap());
    simulation
}

#[test]
fn friction_is_that_of_the_higher_priority_or_else_the_larger() {
    for (floor, ball, friction) in [
        ("", "friction='0.4'", 1.0),
        ("friction='0.2'", "friction='0.4 0.1 0.1'", 0.4),
        ("", "friction='0.4' priority='1'", 0.4),
        ("friction='0.3' priority='1'", "condim='6'", 0.3),
        ("", "condim='1' friction='1.5'", 1.5),
        ("condim='1'", "condim='1'", 0.0),
        ("", "condim='1' priority='1'", 0.0),
    ] {
        let speed = slide(floor, ball, 0.1).velocities()[0];
        // One step's worth of slowing, for the step in which the contact forms.
        assert_abs_diff_eq!(speed, 20.0 - 10.0 * friction, epsilon = 0.03);
    }
}

#[test]
fn a_geom_meets_the_floor_if_the_type_of_either_fits_the_affinity_of_the_other() {
    for (floor, ball, meets) in [
        ("", "conaffinity='0'", true),
        ("", "contype='0'", true),
        ("", "contype='0' conaffinity='0'", false),
        ("", "contype='2' conaffinity='2'", false),
        ("conaffinity='6'", "contype='2' conaffinity='0'", true),
        ("contype='0'", "contype='0'", false),
    ] {
        assert_eq!(slide(floor, ball, 0.1).center_of_mass()[2] > 0.0, meets, "{floor} {ball}");
    }
}

#[test]
fn a_floor_at_another_height_becomes_the_ground() {
    let simulation = slide("pos='3 4 -2' euler='0 0 30'", "", -1.5);
    // Rigid contacts leave only rounding.
    assert_abs_diff_eq!(simulation.positions()[1], -0.4, epsilon = 1e-9);
    assert_abs_diff_eq!(simulation.center_of_mass()[2], 0.1, epsilon = 1e-9);
}
