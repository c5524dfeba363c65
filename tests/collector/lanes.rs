//! A lane's bits depend neither on the level nor on its neighbors.

use ethogram::environment::BatchStep;
use ethogram::lanes::{LaneSet, Lanes};
use ethogram::policy::GraphGenome;
use ethogram::tasks::Collector;
use ethogram::{Environment, Policy, SimdLevel};

use crate::mutation::grown;
use crate::{episode, paper_graph, perfect_genome};

/// Runs an episode of each genome, starting the next as soon as a lane is free, and gives the bits of
/// all that each saw and earned. The lanes past `used` are fed NaN.
fn traces(genomes: &[GraphGenome], level: SimdLevel, used: usize) -> Vec<Vec<u64>> {
    let mut worlds = Collector::default().batch(level).unwrap();
    let mut networks = paper_graph().batch(level).unwrap();
    let (mut sensors, mut actions) = ([Lanes::default(); 9], [Lanes::default(); 3]);
    let mut traces = vec![Vec::new(); genomes.len()];
    let (mut waiting, mut live, mut running) = (0..genomes.len(), LaneSet::EMPTY, [(0, 0); 16]);
    loop {
        for (lane, index) in (LaneSet::first(used) - live).iter().zip(&mut waiting) {
            worlds.reset(lane, &episode(index % 3), &mut sensors).unwrap();
            networks.load(lane, &genomes[index]);
            running[lane] = (index, 600 + 13 * index);
            live.insert(lane);
        }
        if live.is_empty() {
            return traces;
        }
        sensors.iter_mut().for_each(|row| row[used..].fill(f32::NAN));
        networks.act(live, &sensors, &mut actions);
        let mut step = BatchStep::default();
        worlds.step(live, &actions, &mut sensors, &mut step);
        assert!(step.errors.is_empty());
        for lane in live.iter() {
            let (index, steps_left) = &mut running[lane];
            let values = sensors.iter().chain(&actions).map(|row| f64::from(row[lane]));
            traces[*index].extend(values.chain([step.rewards[lane]]).map(f64::to_bits));
            *steps_left -= 1;
            if *steps_left == 0 || step.ended.contains(lane) {
                let mut measures = [0.0; 46];
                worlds.measure(lane, &mut measures);
                traces[*index].extend(measures.map(f64::to_bits));
                live.remove(lane);
            }
        }
    }
}

#[test]
fn episodes_are_the_same_alone_and_among_others_on_every_level() {
    let graph = paper_graph();
    let genome = |index: u64| {
        if index.is_multiple_of(4) { perfect_genome() } else { grown(&graph, index % 23) }
    };
    let genomes: Vec<_> = (0..48).map(genome).collect();
    assert!(genomes.iter().any(|genome| genome.hidden_biases.len() > 8));
    let alone = traces(&genomes, SimdLevel::SCALAR, 1);
    for level in SimdLevel::available().filter(|level| level.width() > 1) {
        for used in [level.width(), 3] {
            assert!(traces(&genomes, level, used) == alone, "{used} lanes of {level} differ");
        }
    }
}

#[test]
fn a_larger_neighbor_changes_no_bit_even_for_inputs_that_are_not_finite() {
    let graph = paper_graph();
    let mut small = perfect_genome();
    small.output_biases[0] = -0.0;
    for level in SimdLevel::available().filter(|level| level.width() > 1) {
        let (mut alone, mut networks) = (graph.controller(&small), graph.batch(level).unwrap());
        networks.load(1, &grown(&graph, 20));
        networks.load(0, &grown(&graph, 20));
        networks.load(1, &small);
        for input in [0.5, -0.0, f32::INFINITY, 0.5, f32::NAN, 0.5, f32::MAX, 0.0] {
            let (mut expected, mut outputs) = ([0.0; 3], [Lanes::default(); 3]);
            alone(&[input; 9], &mut expected);
            networks.act(LaneSet::first(2), &[Lanes::splat(input); 9], &mut outputs);
            let bits = |value: f32| (!value.is_nan()).then(|| value.to_bits());
            assert_eq!(outputs.map(|row| bits(row[1])), expected.map(bits), "{input} on {level}");
        }
    }
}

#[test]
fn version_1_of_the_task_keeps_its_trajectories() {
    let traces = traces(&vec![perfect_genome(); 3], SimdLevel::SCALAR, 1);
    let bytes: Vec<_> = traces.iter().flatten().flat_map(|bits| bits.to_le_bytes()).collect();
    // If this changes, so do all results: raise the task's version.
    assert_eq!((Collector::default().spec().version, crc32fast::hash(&bytes)), (1, 3_013_500_085));
}
