//! Sizes and options that nothing was tuned for, each beside its usual counterpart.
//!
//! `cargo bench --bench cliffs [FILTER]`
//!
//! A case's `value` is its CPU time per unit of work over that of its counterpart, so 1 means that
//! the time grows as the job does. Each side runs in a process of its own, for its peak memory,
//! which is known on Linux only.

mod support;

use std::f64::consts::PI;
use std::process::{Command, Stdio};
use std::time::Instant;

use ethogram::objective::{Diversity, Euclidean};
use ethogram::optimizer::OpenEs;
use ethogram::physics::Mjcf;
use ethogram::policy::{Gru, Mlp};
use ethogram::selection::GradientSum;
use ethogram::tasks::{Ant, Locomotion};
use ethogram::{
    Algorithm, BoxError, Budget, Environment, Error, Evolution, Policy, Result, Weights,
};
use serde_json::{Map, Value};
use support::{Measurement, budget, case, has_flag, significant, timed};

/// Tells a child process which job to run.
const JOB_FLAG: &str = "--job=";
const STEPS: u64 = 1_000_000;

/// A run of `mo-es` with 40 candidates and 50 hidden units on the two-behavior Ant, or what differs.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
enum Job {
    Usual,
    Population(usize),
    /// Its hidden layers.
    Network([usize; 2]),
    Recurrent,
    Behaviors(usize),
    Crawler {
        joints: usize,
        episode_steps: u32,
    },
    SteadyState,
    /// On short episodes, where the helper's share of the time is greatest.
    Diversity {
        population_size: usize,
    },
    /// With the log, checkpoints and the report, and a run this many times as long.
    Files {
        length: u64,
        checkpoint_every: Option<u64>,
    },
}

/// What a job's time should be in proportion to.
#[derive(Clone, Copy)]
enum Work {
    Steps,
    /// Steps × weights.
    Weights,
    /// Steps × joints.
    Joints,
}

fn main() -> Result<()> {
    let job = std::env::args().find_map(|flag| flag.strip_prefix(JOB_FLAG).map(str::to_owned));
    if let Some(job) = job {
        let job: Job = serde_json::from_str(&job).map_err(BoxError::from)?;
        println!("{}", Value::from(job.measure()?.0));
        return Ok(());
    }

    let crawler = |joints, episode_steps| Job::Crawler { joints, episode_steps };
    let diversity = |population_size| Job::Diversity { population_size };
    let files = |length, checkpoint_every| Job::Files { length, checkpoint_every };
    let cases = [
        ("population-2", Job::Population(2), Job::Usual, Work::Steps),
        ("population-42", Job::Population(42), Job::Usual, Work::Steps),
        ("population-400", Job::Population(400), Job::Usual, Work::Steps),
        ("population-4000", Job::Population(4000), Job::Usual, Work::Steps),
        ("network-256x256", Job::Network([256, 256]), Job::Usual, Work::Weights),
        ("network-recurrent", Job::Recurrent, Job::Usual, Work::Weights),
        ("episodes-10", crawler(8, 10), crawler(8, 500), Work::Steps),
        ("episodes-10000", crawler(8, 10_000), crawler(8, 500), Work::Steps),
        ("behaviors-8", Job::Behaviors(8), Job::Usual, Work::Steps),
        ("joints-20", crawler(20, 500), crawler(8, 500), Work::Joints),
        ("ssa", Job::SteadyState, Job::Usual, Work::Steps),
        ("diversity-2000", diversity(2000), diversity(200), Work::Steps),
        ("files", files(1, None), Job::Usual, Work::Steps),
        ("files-every-generation", files(1, Some(1)), Job::Usual, Work::Steps),
        ("files-ten-times-as-long", files(10, None), files(1, None), Work::Steps),
    ];
    cases
        .into_iter()
        .try_for_each(|(name, job, usual, work)| case(name, || compare(job, usual, work)))
}

fn compare(job: Job, usual: Job, work: Work) -> Result<Measurement> {
    let (job, usual) = (job.measure_apart()?, usual.measure_apart()?);
    let (unit, size) = match work {
        Work::Steps => ("step", None),
        Work::Weights => ("step and weight", Some("weights")),
        Work::Joints => ("step and joint", Some("joints")),
    };
    let time = |side: &Map<String, Value>| {
        let number = |key| side[key].as_f64().unwrap_or(f64::NAN);
        number("value") / size.map_or(1.0, number)
    };
    let unit = format!("times the usual per {unit}");
    let mut line = Measurement::new(time(&job) / time(&usual), &unit);
    for (key, shown) in [("value", "ns_per_step"), ("wall_s", "wall_s"), ("peak_mb", "peak_mb")] {
        line = line.with(shown, job[key].clone());
        line = line.with(&format!("{shown}_usual"), usual[key].clone());
    }
    Ok(line)
}

impl Job {
    fn measure_apart(self) -> Result<Map<String, Value>, BoxError> {
        let mut child = Command::new(std::env::current_exe()?);
        child.arg(format!("{JOB_FLAG}{}", serde_json::to_string(&self)?));
        let output = child.args(has_flag("--short").then_some("--short")).stderr(Stdio::inherit());
        let output = output.output()?;
        if !output.status.success() {
            return Err(format!("{self:?} failed: {}", output.status).into());
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    fn measure(self) -> Result<Measurement> {
        let folder = tempfile::tempdir().map_err(BoxError::from)?;
        let Prepared { mut evolution, weights, joints } = self.prepare()?;
        let mut steps = STEPS;
        if let Self::Files { length, checkpoint_every } = self {
            (evolution, steps) = (evolution.output(folder.path()), length * STEPS);
            if let Some(generations) = checkpoint_every {
                evolution = evolution.checkpoint_every(generations);
            }
        }
        // The usual 20 test episodes would weigh on so short a run.
        let (evolution, start) = (evolution.threads(1).test_episodes(1), Instant::now());
        let (outcome, seconds) = timed(|| evolution.run(Budget::Steps(budget(steps))))?;
        if let Some(failure) = outcome.summary.failures.first {
            return Err(Error::Usage(format!("an episode failed: {failure}")));
        }
        Ok(Measurement::new(1e9 * seconds / outcome.summary.steps as f64, "ns/step")
            .with("wall_s", significant(start.elapsed().as_secs_f64()))
            .with("peak_mb", peak_megabytes())
            .with("weights", weights)
            .with("joints", joints))
    }

    fn prepare(self) -> Result<Prepared> {
        let ant = Ant::two_behaviors();
        match self {
            Self::Usual | Self::Files { .. } => with_mlp(ant, &[50], 40),
            Self::Population(size) => with_mlp(ant, &[50], size),
            Self::Network(hidden) => with_mlp(ant, &hidden, 40),
            Self::Behaviors(count) => with_mlp(Ant::directions(count)?, &[50], 40),
            Self::Crawler { joints, episode_steps } => {
                with_mlp(crawler(joints, episode_steps)?, &[50], 40)
            }
            Self::Recurrent => {
                let policy = Gru::builder().hidden(50).build(&ant.spec())?;
                mo_es(ant, policy.parameter_count(), policy, 40)
            }
            Self::SteadyState => {
                let policy = Mlp::builder().hidden([50]).build(&ant.spec())?;
                let evolution = Algorithm::Ssa.evolution(ant.clone(), policy)?;
                Ok(Prepared { evolution, ..with_mlp(ant, &[50], 40)? })
            }
            Self::Diversity { population_size } => {
                let plain = with_mlp(crawler(8, 50)?, &[50], population_size)?;
                let evolution = plain.evolution.helper(Diversity::new("displacement", Euclidean));
                Ok(Prepared { evolution, ..plain })
            }
        }
    }
}

struct Prepared {
    evolution: Evolution,
    weights: usize,
    joints: usize,
}

fn with_mlp(task: impl Environment + Clone, hidden: &[usize], size: usize) -> Result<Prepared> {
    let policy = Mlp::builder().hidden(hidden.iter().copied()).build(&task.spec())?;
    mo_es(task, policy.parameter_count(), policy, size)
}

fn mo_es(
    task: impl Environment + Clone,
    weights: usize,
    policy: impl Policy<Genome = Weights>,
    population_size: usize,
) -> Result<Prepared> {
    let optimizer = OpenEs::builder().pairs(population_size / 2).selection(GradientSum).build()?;
    let joints = task.spec().actions.values();
    Ok(Prepared { evolution: Evolution::new(task, policy, optimizer), weights, joints })
}

/// A ball with legs of two joints all around it, read from MJCF. It cannot fall, so every episode
/// has its full length.
fn crawler(joints: usize, episode_steps: u32) -> Result<Locomotion> {
    let (mut legs, mut motors) = (String::new(), String::new());
    for leg in 0..joints / 2 {
        let degrees = 360 * leg / (joints / 2);
        legs += &format!(
            r#"<body euler="0 0 {degrees}">
                 <joint name="hip{leg}" pos="0.2 0 0" axis="0 0 1"/>
                 <geom fromto="0.2 0 0 0.45 0 0"/>
                 <body pos="0.45 0 0">
                   <joint name="knee{leg}" axis="0 1 0"/>
                   <geom fromto="0 0 0 0.15 0 -0.35"/>
                 </body>
               </body>"#
        );
        motors += &format!(r#"<motor joint="hip{leg}"/><motor joint="knee{leg}"/>"#);
    }
    let model = Mjcf::parse(&format!(
        r#"<mujoco model="crawler">
             <option timestep="0.005"/>
             <default>
               <joint range="-30 30" damping="1" armature="0.1"/>
               <geom type="capsule" size="0.04" conaffinity="0"/>
               <motor ctrlrange="-1 1" gear="20"/>
             </default>
             <worldbody>
               <geom type="plane" size="50 50 1" conaffinity="1"/>
               <body pos="0 0 0.4"><freejoint/><geom type="sphere" size="0.15"/>{legs}</body>
             </worldbody>
             <actuator>{motors}</actuator>
           </mujoco>"#
    ))?;
    (Locomotion::builder(model.model).max_steps(episode_steps).max_tilt(PI).min_height(0.0))
        .behavior("forward", |stride| stride.velocity[0])
        .behavior("sideways", |stride| stride.velocity[1])
        .build()
}

/// The most memory that this process has held.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kilobytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(significant(kilobytes / 1024.0))
}
