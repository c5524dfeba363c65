//! OpenAI-ES and PGPE, against their formulas worked out in `f64`.

use ethogram::ndarray::{Array1, array};
use ethogram::optimizer::{Challenger, Noise, OpenEs, OpenEsBuilder, Pgpe, StepRule};
use ethogram::scores::Columns;
use ethogram::selection::{AverageRank, GradientSum, ParetoFronts};
use ethogram::{Optimizer, Problem, Schedule, Scores, Selection, Weights};

use crate::{AnyOptimizer, assert_refused, genomes, scored, started, step};

/// A few dozen roundings of `f32`s below 2.
const ROUNDING: f64 = 1e-5;

fn problem() -> Problem<Weights> {
    Problem::starting_at(array![0.5, -1.0, 0.25]).with_objectives(2)
}

fn rewards(genome: &Weights) -> [f64; 2] {
    [genome[0].into(), (genome[1] * genome[2]).into()]
}

fn center(es: &OpenEs) -> Array1<f64> {
    es.center().unwrap().mapv(f64::from)
}

fn root_mean_square(values: &Array1<f64>) -> f64 {
    values.pow2().mean().unwrap().sqrt()
}

#[track_caller]
fn assert_close(ours: &Array1<f64>, exact: &Array1<f64>) {
    assert!(root_mean_square(&(ours - exact)) < ROUNDING, "{ours} is not {exact}");
}

/// Ends a generation, and gives g₁ + g₂ − 0.005 θ as the MO-ES paper has it, for the default
/// settings: each behavior ranks the 40 samples that were scored on it.
fn tell_and_give_gradient(es: &mut OpenEs) -> Array1<f64> {
    let (candidates, before) = (es.ask().unwrap().to_vec(), center(es));
    let mut gradient = -0.005 * &before;
    for behavior in 0..2 {
        let mut own = candidates.clone();
        own.retain(|one| one.only.is_none_or(|only| only == behavior));
        own.sort_by(|a, b| rewards(&a.genome)[behavior].total_cmp(&rewards(&b.genome)[behavior]));
        assert_eq!(own.len(), 40);
        for (rank, one) in own.iter().enumerate() {
            let noise = (one.genome.mapv(f64::from) - &before) / 0.02;
            gradient += &(noise * (rank as f64 / 39.0 - 0.5) / 40.0);
        }
    }
    let only = candidates.iter().map(|one| one.only).collect();
    let scores = scored(es, rewards).with_only(only).unwrap();
    es.tell(&scores).unwrap();
    gradient
}

#[test]
fn the_defaults_take_adams_steps_up_the_sum_of_the_behaviors_gradients() {
    for noise in [Noise::Shared, Noise::PerBehavior] {
        let mut es = started(OpenEs::builder().noise(noise).build(), &problem());
        let (mut exact, mut m, mut v) = (center(&es), Array1::zeros(3), Array1::zeros(3));
        for t in 1..=10 {
            let g = tell_and_give_gradient(&mut es);
            (m, v) = (0.9 * m + 0.1 * &g, 0.999 * v + 0.001 * g.pow2());
            let step = 0.01 * (1.0 - 0.999_f64.powi(t)).sqrt() / (1.0 - 0.9_f64.powi(t));
            exact += &(step * &m / (v.sqrt() + 1e-8));
            assert_close(&center(&es), &exact);
        }
    }
}

#[test]
fn clip_up_adds_unit_gradients_to_a_capped_velocity() {
    let mut es = started(OpenEs::builder().step_rule(StepRule::CLIP_UP).build(), &problem());
    let (mut exact, mut velocity) = (center(&es), Array1::zeros(3));
    for _ in 0..10 {
        let g = tell_and_give_gradient(&mut es);
        velocity = 0.9 * velocity + 0.01 * &g / root_mean_square(&g);
        velocity *= (0.02 / root_mean_square(&velocity)).min(1.0);
        exact += &velocity;
        assert_close(&center(&es), &exact);
    }
}

#[test]
fn pgpe_moves_each_deviation_along_sehnkes_gradient() {
    let mut pgpe = started(Pgpe::builder().build(), &problem());
    for _ in 0..10 {
        let sigma = pgpe.standard_deviations().unwrap().mapv(f64::from);
        let (samples, scores) = (genomes(&mut pgpe), scored(&mut pgpe, rewards));
        let utilities = GradientSum.utilities(&scores).unwrap().to_vec();
        let mut exact = sigma.clone();
        for (pair, utility) in samples.chunks(2).zip(utilities.chunks(2)) {
            let offset = (&pair[0] - &pair[1]).mapv(f64::from) / 2.0;
            let slope = (offset.pow2() - sigma.pow2()) / &sigma;
            exact += &(0.1 * (utility[0] + utility[1]) / 2.0 * slope / 20.0);
        }
        pgpe.tell(&scores).unwrap();
        assert_close(&pgpe.standard_deviations().unwrap().mapv(f64::from), &exact);
    }
}

#[test]
fn a_pair_mirrors_the_center_and_has_episodes_of_its_own() {
    let mut es = started(OpenEs::builder().pairs(21).build(), &problem());
    let mut groups = Vec::new();
    for _ in 0..2 {
        let middle = center(&es);
        for pair in es.ask().unwrap().chunks(2) {
            assert_close(&((&*pair[0].genome + &*pair[1].genome) / 2.0).mapv(f64::from), &middle);
            assert!(
                pair[0].seed_group == pair[1].seed_group && !groups.contains(&pair[0].seed_group)
            );
            groups.push(pair[0].seed_group);
        }
        step(&mut es, rewards);
    }
    assert_eq!(groups.len(), 42);
}

/// Checks that a generation whose candidates score `score(index)` leaves the center alone, though
/// momentum and weight decay pull at it, and that the next generation tries other samples.
fn assert_no_step(builder: OpenEsBuilder, score: fn(usize) -> [f64; 2]) {
    let mut es = started(builder.build(), &problem());
    step(&mut es, rewards);
    let (before, samples, mut indices) = (center(&es), genomes(&mut es), 0..);
    step(&mut es, |_| score(indices.next().unwrap()));
    assert_eq!(center(&es), before);
    assert_ne!(genomes(&mut es), samples);
}

#[test]
fn equal_scores_move_nothing_under_any_selection() {
    assert_no_step(OpenEs::builder(), |_| [7.0; 2]);
    assert_no_step(OpenEs::builder().selection(AverageRank), |_| [7.0; 2]);
    assert_no_step(OpenEs::builder().selection(ParetoFronts::with_crowding()), |_| [7.0; 2]);
}

#[test]
fn scores_that_depend_on_the_episode_alone_move_nothing() {
    assert_no_step(OpenEs::builder(), |index| [(index / 2) as f64; 2]);
}

#[test]
fn behaviors_that_cancel_move_nothing() {
    assert_no_step(OpenEs::builder(), |index| [index as f64, -(index as f64)]);
}

#[test]
fn the_scale_of_a_reward_does_not_change_the_update() {
    let [plain, scaled] = [1.0, 1000.0].map(|scale| {
        let mut es = started(OpenEs::builder().build(), &problem());
        for _ in 0..5 {
            step(&mut es, |genome| [rewards(genome)[0] * scale, rewards(genome)[1]]);
        }
        center(&es)
    });
    assert_eq!(plain, scaled);
}

#[test]
fn schedules_follow_the_steps_spent_and_survive_a_restore() {
    let falling = Schedule::linear([(0, 0.1), (1000, 0.02)]).unwrap();
    let builder = OpenEs::builder().sigma(falling.clone()).step_size(falling);
    let problem = Problem::starting_at(Weights::zeros(10_000));
    let [mut es, mut restored] = [(); 2].map(|()| started(builder.clone().build(), &problem));
    let spread = |es: &mut AnyOptimizer| {
        let samples = genomes(es);
        root_mean_square(&(&samples[0] - &samples[1]).mapv(f64::from)) / 2.0
    };
    // Four standard errors of a standard deviation from 10,000 values are 3%.
    assert!((spread(&mut es) / 0.1 - 1.0).abs() < 0.03);
    es.tell(&Scores::single((0..40).map(|index| f64::from(index % 2))).with_steps(500)).unwrap();
    // Adam's first step is its step size, in all parameters but the few with next to no gradient.
    assert!((root_mean_square(&center(&es)) / 0.06 - 1.0).abs() < 0.001);
    restored.restore(&es.save().unwrap()).unwrap();
    assert!((spread(&mut restored) / 0.06 - 1.0).abs() < 0.03);
}

#[test]
fn the_challenger_is_a_sample_the_center_or_its_average() {
    let after_three_steps = |builder: OpenEsBuilder| {
        let mut es = started(builder.build(), &problem());
        let centers = [(); 3].map(|()| {
            step(&mut es, rewards);
            center(&es)
        });
        (es.recommend().map(|genome| genome.mapv(f64::from)), centers)
    };
    assert_eq!(after_three_steps(OpenEs::builder()).0, None);
    let builder = OpenEs::builder;
    for builder in [builder().challenger(Challenger::Center), builder().noise(Noise::PerBehavior)] {
        let (challenger, [.., last]) = after_three_steps(builder);
        assert_eq!(challenger, Some(last));
    }
    let (average, [first, second, third]) =
        after_three_steps(builder().challenger(Challenger::AverageCenter { decay: 0.6 }));
    assert_close(&average.unwrap(), &(0.6 * (first + second) / 2.0 + 0.4 * third));
}

#[test]
fn noise_per_behavior_needs_separate_rankings_and_separate_episodes() {
    let builder = OpenEs::builder().noise(Noise::PerBehavior);
    assert_refused(builder.clone().selection(AverageRank).build(), "`GradientSum`");
    let mut columns = Columns::new(2);
    columns.separable = false;
    assert_refused(
        builder.build().unwrap().start(&problem().with_columns(columns)),
        "shared noise",
    );
}

#[test]
fn bad_settings_are_refused_by_name() {
    let builder = OpenEs::builder;
    for (builder, name) in [
        (builder().pairs(0), "`pairs`"),
        (builder().pairs(usize::MAX), "`pairs`"),
        (builder().sigma(f64::NAN), "`sigma`"),
        (builder().sigma(Schedule::linear([(0, 0.1), (9, 0.0)]).unwrap()), "`sigma`"),
        (builder().step_size(-0.01), "`step_size`"),
        (builder().weight_decay(f64::INFINITY), "`weight_decay`"),
        (builder().step_rule(StepRule::Adam { beta1: 0.9, beta2: 1.0 }), "`beta2`"),
        (builder().step_rule(StepRule::ClipUp { momentum: 0.9, max_speed: 0.0 }), "`max_speed`"),
        (builder().challenger(Challenger::AverageCenter { decay: 2.0 }), "`decay`"),
    ] {
        assert_refused(builder.build(), name);
    }
    assert_refused(Pgpe::builder().sigma_learning_rate(-1.0).build(), "`sigma_learning_rate`");
    let large = Problem::starting_at(Weights::zeros(100_000));
    assert_refused(builder().pairs(100_000).build().unwrap().start(&large), "smaller population");
}

#[test]
fn numbers_that_would_overflow_adam_are_refused() {
    struct RawScores;

    impl Selection for RawScores {
        fn utilities(&self, scores: &Scores) -> ethogram::Result<Array1<f64>> {
            Ok(scores.values().column(0).to_owned())
        }
    }
    let mut es = started(OpenEs::builder().selection(RawScores).build(), &problem());
    let scores = scored(&mut es, |genome| rewards(genome).map(|reward| reward * 1e30));
    assert_refused(es.tell(&scores), "`utilities`");
    assert_refused(es.start(&Problem::starting_at(array![0.0, 1e30])), "parameter 1");
}

#[test]
fn pgpe_stays_finite_while_its_deviations_run_away() {
    for direction in [-1.0, 1.0] {
        let builder = Pgpe::builder().sigma_learning_rate(1.0);
        let mut pgpe = started(builder.build(), &Problem::starting_at(Weights::zeros(2)));
        for _ in 0..3000 {
            step(&mut pgpe, |genome| [direction * f64::from(genome[0].abs())]);
        }
        assert!(pgpe.standard_deviations().unwrap().iter().all(|sigma| sigma.is_normal()));
    }
}
