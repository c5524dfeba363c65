//! A trained policy as one C file, for a robot's microcontroller.

mod graph;
mod layered;

use std::any::Any;

use super::{Graph, Gru, Mlp, TrainedPolicy, typed};
use crate::{Actions, Error, Result};

/// The part of the file that depends on the kind of policy. `@` stands for the prefix of all names.
struct Network {
    /// How many numbers it remembers from step to step. They start at zero.
    memory: usize,
    /// Its constants and functions, the last of them
    /// `static void @_network(float *memory, const float *input, float *output)`.
    source: String,
}

impl TrainedPolicy {
    /// The policy and its normalizer as C99 that needs no header, library or heap.
    ///
    /// With the `prefix` `hopper`, the file defines the type `hopper_state` and
    ///
    /// ```c
    /// void hopper_reset(hopper_state *state);
    /// void hopper_act(hopper_state *state, const float *observation, float *action);
    /// ```
    ///
    /// The actions are those of an [`Agent`](super::Agent), up to rounding. Only the bundled kinds
    /// of policy can be exported.
    pub fn to_c(&self, prefix: &str) -> Result<String> {
        let is_identifier = prefix.starts_with(|first: char| first.is_ascii_alphabetic())
            && prefix.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_identifier {
            return Err(Error::setting(
                "prefix",
                "a letter followed by letters, digits or `_`",
                format!("{prefix:?}"),
            ));
        }
        // This refuses weights that are not finite, which C cannot spell.
        self.policy.write_genome(&*self.genome)?;
        let policy: &dyn Any = &*self.policy;
        let network = if let Some(mlp) = policy.downcast_ref::<Mlp>() {
            layered::mlp(mlp, typed(&*self.genome))
        } else if let Some(gru) = policy.downcast_ref::<Gru>() {
            layered::gru(gru, typed(&*self.genome))
        } else if let Some(graph) = policy.downcast_ref::<Graph>() {
            graph::graph(graph, typed(&*self.genome))
        } else {
            let kind = self.policy.settings().name().to_owned();
            return Err(Error::usage(format!(
                "a policy of the kind {kind:?} cannot be exported to C"
            )));
        };

        let wiring = self.wiring();
        let (means, scales): (Vec<_>, Vec<_>) = self.normalizer.inputs().unzip();
        let normalizer = [
            array("mean", &means),
            array("scale", &scales),
            format!("static const float @_clip = {};\n", literal(self.normalizer.clip)),
        ];
        let source = include_str!("policy.c")
            .replace("$OBSERVATIONS", &wiring.inputs.to_string())
            .replace("$ACTIONS", &wiring.actions.values().to_string())
            .replace("$OUTPUTS", &wiring.outputs().to_string())
            .replace(
                "$DISCRETE",
                if matches!(wiring.actions, Actions::Discrete(_)) { "1" } else { "0" },
            )
            // C has no empty structs.
            .replace("$MEMORY", &network.memory.max(1).to_string())
            .replace("$NORMALIZER", &normalizer.concat())
            .replace("$NETWORK", &network.source);
        Ok(source.replace('@', prefix))
    }
}

/// The shortest spelling that gives the same `float`.
fn literal(value: f32) -> String {
    format!("{value:?}f")
}

/// The definition of the constant array `@_{name}`.
fn array(name: &str, values: &[f32]) -> String {
    let line =
        |values: &[f32]| values.iter().map(|&value| literal(value)).collect::<Vec<_>>().join(", ");
    let lines: Vec<_> = values.chunks(6).map(line).collect();
    format!(
        "static const float @_{name}[{}] = {{\n    {}\n}};\n",
        values.len(),
        lines.join(",\n    ")
    )
}
