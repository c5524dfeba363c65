//! Damaged files, from a fixed seed.

use ethogram::Error;
use ethogram::physics::Mjcf;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{ANCHORED, CRAWLER, DAMPED, FLOATING, PLANAR};

const FILES: [&str; 5] = [FLOATING, PLANAR, ANCHORED, DAMPED, CRAWLER];
const ODD_WORDS: [&str; 14] = [
    "", "0", "-0", "-1", "1e-320", "1e-9", "9e8", "1e308", "nan", "-inf", "0 0 0", "é", "&#0;", "<",
];

/// Cuts `text` at a separator, and replaces, drops or repeats a piece. Most results are still XML.
fn damage(text: &str, rng: &mut impl Rng) -> String {
    let separator = *[" ", "\"", "\n"].choose(rng).unwrap();
    let mut pieces: Vec<_> = text.split(separator).collect();
    let donors: Vec<_> = FILES.choose(rng).unwrap().split(separator).collect();
    let index = rng.random_range(0..pieces.len());
    match rng.random_range(0..5) {
        0 => pieces[index] = donors.choose(rng).unwrap(),
        1 => pieces.insert(index, donors.choose(rng).unwrap()),
        2 => _ = pieces.remove(index),
        _ => pieces[index] = ODD_WORDS.choose(rng).unwrap(),
    }
    pieces.join(separator)
}

#[test]
fn a_damaged_file_loads_or_names_a_line_and_never_panics() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut loaded, mut refused) = (0, 0);
    for file in FILES.iter().cycle().take(1000) {
        // Damage adds up for as long as the file still loads.
        let mut survivor = file.to_string();
        for _ in 0..20 {
            let text = damage(&survivor, &mut rng);
            match Mjcf::parse(&text) {
                Ok(_) => (survivor, loaded) = (text, loaded + 1),
                Err(Error::Format { place, .. }) if place.contains(", line ") => refused += 1,
                Err(error) => panic!("{error} in {text}"),
            }
        }
    }
    assert!(loaded > 2000 && refused > 2000, "{loaded} loaded, {refused} refused");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (end, _) in PLANAR.trim_end().char_indices() {
        assert!(Mjcf::parse(&PLANAR[..end]).is_err());
    }
}
