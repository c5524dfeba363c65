//! Made-up episodes.

use ethogram::scene::{Frame, Replay, Role, View};

/// A creature with six jointed legs that walks a curve, past a box and toward a ball that vanishes.
pub fn walk(behavior: &str, view: View, steps: usize) -> Replay {
    let frames = (0..steps).map(|step| {
        let time = 0.02 * step as f32;
        let body = [time, 2.0 * (0.4 * time).sin(), 0.6 + 0.05 * (17.0 * time).sin()];
        let mut frame = Frame::default();
        frame.view(view).track(body).block([2.0, 2.5, 0.0], [3.0, 3.5, 0.8], Role::Obstacle);
        frame.sphere(body, 0.25, Role::Body);
        for leg in 0..6 {
            let (lift, swing) = (17.0 * time + 3.1 * leg as f32).sin_cos();
            let (y, x) = (1.05 * leg as f32 + 0.3 * swing).sin_cos();
            let joint = |out: f32, z: f32| [body[0] + out * x, body[1] + out * y, z];
            let (knee, foot) = (joint(0.6, body[2]), joint(1.0, 0.07 + 0.2 * lift.max(0.0)));
            frame.capsule(body, knee, 0.07, Role::Body);
            frame.capsule(knee, foot, 0.07, if lift < 0.0 { Role::Highlight } else { Role::Body });
        }
        if step < steps / 2 {
            frame.sphere([4.0, 0.0, 0.2], 0.2, Role::Item);
        }
        frame
    });
    Replay::new(behavior, 123.4, 0.02, frames.collect())
}
