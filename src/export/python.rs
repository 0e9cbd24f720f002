//! A policy as a Python function that needs nothing but the standard library.

use super::TrainedPolicy;
use super::policy::{Action, ExportedActivation, Limits};

/// A file may have been edited, and a line break would end the comment that its text goes in.
fn on_one_line(text: &str) -> String {
    text.chars().filter(|c| c.is_ascii_graphic() || *c == ' ').collect()
}

impl TrainedPolicy {
    pub(crate) fn to_python(&self) -> String {
        let policy = &self.file;
        let mut lines = vec![
            format!("# A policy for {}, trained by evotab. This link trains it again:", on_one_line(&policy.env)),
            format!("# {}\n", on_one_line(&policy.link)),
            "import math\n".to_owned(),
            format!("MEAN = {:?}\nSCALE = {:?}", policy.filter.mean, policy.filter.scale),
            "# For each layer: a row of weights for each output, the biases, and whether tanh follows.".to_owned(),
            "LAYERS = [".to_owned(),
        ];
        for layer in &policy.layers {
            let squashed =
                if layer.activation == ExportedActivation::Tanh { "True" } else { "False" };
            lines.push(format!("    ({:?}, {:?}, {squashed}),", layer.weights, layer.bias));
        }
        let limited = |unit: &str, limits: &Limits| match limits {
            Limits::Common { bound } => format!("[{bound:?} * {unit} for v in x]"),
            Limits::Each { low, high } => format!(
                "[\n        min(b, max(a, (a + b) / 2 + (b - a) / 2 * {unit}))\n        \
                 for v, a, b in zip(x, {low:?}, {high:?})\n    ]"
            ),
        };
        let action = match &policy.action {
            Action::Argmax => "x.index(max(x))".to_owned(),
            Action::Tanh(limits) => limited("math.tanh(v)", limits),
            Action::Clip(limits) => limited("min(1.0, max(-1.0, v))", limits),
            Action::Identity => "x".to_owned(),
            Action::Softmax { size } => {
                format!("[v for i in range(0, len(x), {size}) for v in softmax(x[i : i + {size}])]")
            }
        };
        lines.push("]\n\n".to_owned());
        if let Action::Softmax { .. } = policy.action {
            lines.push("def softmax(x):\n    e = [math.exp(v - max(x)) for v in x]".to_owned());
            lines.push("    return [v / sum(e) for v in e]\n\n".to_owned());
        }
        lines.extend([
            format!("# obs: {}", on_one_line(&policy.observation.join(", "))),
            "def act(obs):\n    obs = list(obs)\n    if len(obs) != len(MEAN):".to_owned(),
            r#"        raise ValueError(f"This policy takes {len(MEAN)} numbers, not {len(obs)}.")"#
                .to_owned(),
            "    x = [(float(v) - mean) * scale for v, mean, scale in zip(obs, MEAN, SCALE)]"
                .to_owned(),
            "    for rows, biases, squashed in LAYERS:".to_owned(),
            "        x = [b + sum(w * v for w, v in zip(row, x)) for row, b in zip(rows, biases)]"
                .to_owned(),
            "        if squashed:\n            x = [math.tanh(v) for v in x]".to_owned(),
            format!("    return {action}\n"),
        ]);
        lines.join("\n")
    }
}
