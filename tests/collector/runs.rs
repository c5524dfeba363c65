//! Whole runs.

use ethogram::optimizer::Nsga2;
use ethogram::policy::{Graph, GraphGenome, GraphMutation};
use ethogram::tasks::{CartPole, Collector};
use ethogram::{Budget, CollectorSetup, Environment, Evolution, Outcome, SimdLevel, TrainedPolicy};

use crate::{paper_graph, perfect_genome};

fn short(setup: CollectorSetup) -> Evolution {
    setup.evolution(Collector::default().max_steps(200)).unwrap().threads(1)
}

/// The steps, and the last front's networks and scores, which depend on every helper's bits.
fn fingerprint(outcome: Outcome) -> impl PartialEq {
    let genomes = outcome.elites.iter().map(|elite| elite.genome::<GraphGenome>().cloned());
    (outcome.summary.steps, genomes.collect::<Vec<_>>(), outcome.summary.archive.unwrap())
}

#[test]
fn every_setup_is_the_same_on_every_level_and_number_of_threads() {
    for &setup in CollectorSetup::ALL {
        assert_eq!(setup.name().parse::<CollectorSetup>().unwrap(), setup);
        let run =
            |evolution: Evolution| fingerprint(evolution.run(Budget::Generations(6)).unwrap());
        let expected = run(short(setup));
        for (simd, threads) in SimdLevel::available().zip([3, 2, 1]) {
            assert!(run(short(setup).simd(simd).threads(threads)) == expected, "{setup} on {simd}");
        }
    }
}

#[test]
fn a_resumed_run_equals_one_that_never_stopped() {
    let (folder, setup) = (tempfile::tempdir().unwrap(), CollectorSetup::default());
    short(setup).output(folder.path()).run(Budget::Generations(4)).unwrap();
    let resumed = short(setup).output(folder.path()).resume().run(Budget::Generations(10));
    let straight = short(setup).run(Budget::Generations(10));
    assert!(fingerprint(resumed.unwrap()) == fingerprint(straight.unwrap()));
}

#[test]
fn survivors_are_not_evaluated_again() {
    for setup in [CollectorSetup::Diversity, CollectorSetup::default()] {
        let summary = short(setup).run(Budget::Generations(10)).unwrap().summary;
        // 200 first genomes, and 100 children in each later generation. No episode ends this soon.
        assert_eq!(summary.steps, (200 + 9 * 100) * 3 * 200, "{setup}");
        assert!(!CollectorSetup::delivers_twice(&summary));
    }
}

#[test]
fn the_default_setup_learns_to_deliver_several_balls() {
    let evolution = CollectorSetup::default().evolution(Collector::default()).unwrap().threads(1);
    let summary = evolution.run(Budget::Generations(400).or(Budget::Score(4.0))).unwrap().summary;
    assert!(summary.scores()[0] >= 4.0);
    assert!(CollectorSetup::delivers_twice(&summary));
}

#[test]
fn a_saved_graph_loads_on_its_own_and_scores_twelve() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first.json", "second.json"].map(|name| folder.path().join(name));
    TrainedPolicy::new(paper_graph(), perfect_genome()).unwrap().save(&first).unwrap();
    let loaded = TrainedPolicy::load(&first).unwrap();
    assert_eq!(loaded.test(Collector::default(), 1, 0).unwrap().scores["balls"], 12.0);
    loaded.save(&second).unwrap();
    assert_eq!(std::fs::read(first).unwrap(), std::fs::read(second).unwrap());
}

#[test]
fn a_graph_learns_another_task() {
    let task = CartPole::default();
    let graph = Graph::builder().output_range(-1.0, 1.0).bias_limit(1.0).normalize(true);
    let graph = graph.build(&task.spec()).unwrap();
    let optimizer =
        Nsga2::builder(GraphMutation::builder().build(&graph).unwrap()).build().unwrap();
    let outcome = Evolution::new(task, graph, optimizer).threads(1).run(Budget::Generations(20));
    assert!(outcome.unwrap().summary.scores()[0] > 400.0);
}
