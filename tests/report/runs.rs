//! A user's own task with an awkward name, and runs of it.

use std::path::Path;

use ethogram::optimizer::OpenEs;
use ethogram::policy::Mlp;
use ethogram::scene::{Frame, Role, View};
use ethogram::study::StudyResults;
use ethogram::{
    BoxError, Budget, Environment, Episode, Evolution, Optimizer, Result, Spec, Step, Study,
    Summary, Weights,
};

pub const HOSTILE: &str = r#"</script><b>=1+1,"x""#;
pub const FORMULA: &str = "=1+1";

/// A puck that is asked to slide right or left. It starts to move whatever it is told.
#[derive(Clone, Default)]
pub struct Puck {
    position: f32,
    direction: f32,
}

impl Environment for Puck {
    fn spec(&self) -> Spec {
        let spec = Spec::new(HOSTILE, 1, 1).behaviors([HOSTILE, "left"]).measure(HOSTILE, 1);
        spec.max_steps(20).step_duration(0.2).success_threshold(1.0)
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        *self = Self { position: 0.0, direction: [1.0, -1.0][episode.behavior] };
        observation[0] = self.direction;
        Ok(())
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        let distance = 0.05 + 0.2 * action[0].clamp(-1.0, 1.0);
        self.position += distance;
        observation[0] = self.direction;
        Ok(Step::new(self.direction * distance))
    }

    fn measure(&self, values: &mut [f64]) {
        values[0] = self.position.into();
    }

    fn draw(&self, frame: &mut Frame) {
        let at = [self.position, 0.0, 0.0];
        frame.view(View::Top).sphere(at, 0.3, Role::Body).track(at);
    }
}

pub fn evolution(optimizer: impl Optimizer<Genome = Weights> + 'static) -> Result<Evolution> {
    let policy = Mlp::builder().hidden([2]).build(&Puck::default().spec())?;
    Ok(Evolution::new(Puck::default(), policy, optimizer).threads(1))
}

fn with_sigma(sigma: f64) -> Result<Evolution> {
    evolution(OpenEs::builder().pairs(4).sigma(sigma).build()?)
}

/// A short run that leaves its report in `folder`.
pub fn run(folder: &Path) -> Summary {
    with_sigma(0.1).unwrap().output(folder).run(Budget::Generations(30)).unwrap().summary
}

/// A small study that leaves its report in `folder`.
pub fn study(folder: &Path) -> StudyResults {
    let study = Study::new(1..=3)
        .condition("plain", || with_sigma(0.1))
        .condition(FORMULA, || with_sigma(0.2));
    study.threads(1).output(folder).run(Budget::Generations(30)).unwrap()
}

/// All the text that an SVG image shows.
pub fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(str::to_owned)).collect()
}
