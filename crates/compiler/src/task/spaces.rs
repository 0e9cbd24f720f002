//! A task's actions, observations, behaviour and picture, as `evotab_episodes.py` reports them.

use crate::graph::{Id, Region};
use crate::heap::{Table, Value};
use crate::trace::{Stop, Traced, Tracer};
use evotab_tape::program::{
    ActionForm, ActionSpace, Declared, Drawn, Figure, ObservationPart, Quantity,
};

const MOST_OUTPUTS: usize = 256;
const MOST_OBSERVATIONS: usize = 1024;
const MOST_SHAPES: usize = 2000;

pub struct Spaces {
    pub actions: ActionSpace,
    pub action_form: ActionForm,
    /// This tells the library how to flatten an observation.
    pub plan: Value,
    pub parts: Vec<ObservationPart>,
    /// A name is empty unless the observation has keys.
    pub observations: Vec<Quantity>,
    /// Whether the keys come from `reset` in another order than the space has them.
    pub is_reordered: bool,
}

impl Spaces {
    /// Gives the number of registers that an action takes.
    pub fn action_size(&self) -> usize {
        match &self.actions {
            ActionSpace::Discrete(_) => 1,
            ActionSpace::Box(bounds) => bounds.len(),
            ActionSpace::Unbounded(count) => *count,
            ActionSpace::Choices(all) => all.iter().map(|it| it.1).sum(),
        }
    }
}

impl Tracer<'_> {
    fn fields<const N: usize>(&mut self, record: Value) -> Traced<[Value; N]> {
        let fields = self.items(record)?.try_into();
        fields.or_else(|_| self.refuse("This does not have the form that evotab expects."))
    }

    /// Gives known numbers without specialising, since varying an argument keeps the spaces.
    fn nominal(&mut self, values: Value) -> Traced<Vec<f64>> {
        let mut all = Vec::new();
        for item in self.items(values)? {
            let id = self.number(item)?.id;
            let why = "A space or a range must be known before the episode.";
            all.push(self.graph[id].known.map_or_else(|| self.refuse(why), Ok)?);
        }
        Ok(all)
    }

    fn quantity(&mut self, record: Value) -> Traced<(Quantity, Value)> {
        let [name, range, value] = self.fields(record)?;
        let range = match self.nominal(range).as_deref() {
            Ok(&[low, high]) if low < high && high - low < 1e9 => Some([low as f32, high as f32]),
            _ => None,
        };
        Ok((Quantity { name: self.str_of(name)?.chars().take(60).collect(), range }, value))
    }

    fn actions(&mut self, env: Value) -> Traced<(ActionSpace, ActionForm)> {
        let [kind, lows, highs, form] =
            self.call_helper("actions", &[env]).and_then(|it| self.fields(it))?;
        let pairs: Vec<(f64, f64)> =
            self.nominal(lows)?.into_iter().zip(self.nominal(highs)?).collect();
        let kind = self.str_of(kind)?;
        let form = match form {
            shape if &*kind == "wholes" => ActionForm::Wholes(self.sizes(shape)?),
            Value::None => ActionForm::Number,
            Value::Ellipsis => ActionForm::Tuple,
            shape => ActionForm::Array(self.sizes(shape)?),
        };
        let is_box = &*kind != "choices";
        let outputs: f64 =
            pairs.iter().map(|(low, high)| if is_box { 1.0 } else { high - low + 1.0 }).sum();
        let is_open = |bound: f64| bound.abs() > 1e30;
        let actions = match pairs[..] {
            _ if !(1.0..=MOST_OUTPUTS as f64).contains(&outputs)
                || pairs
                    .iter()
                    .any(|it| it.0 > it.1 || (it.0 + it.1).is_nan() && !is_open(it.0)) =>
            {
                return self.refuse(format!("The action space must have 1 to {MOST_OUTPUTS} numbers or choices, with no low above its high."));
            }
            [(0.0, high)] if !is_box && form == ActionForm::Number => {
                ActionSpace::Discrete(high as usize + 1)
            }
            _ if !is_box => ActionSpace::Choices(
                pairs.iter().map(|&(low, high)| (low as i32, (high - low) as usize + 1)).collect(),
            ),
            _ if pairs.iter().all(|it| is_open(it.0) && is_open(it.1)) => {
                ActionSpace::Unbounded(pairs.len())
            }
            _ if pairs.iter().any(|it| is_open(it.0) || is_open(it.1)) => {
                return self.refuse("The action's bounds must be all finite, or all infinite. Give the open sides a limit.");
            }
            _ => ActionSpace::Box(
                pairs.iter().map(|&(low, high)| [low as f32, high as f32]).collect(),
            ),
        };
        Ok((actions, form))
    }

    pub fn spaces(&mut self, env: Value, seen: Value, by_space: bool) -> Traced<Spaces> {
        let (actions, action_form) = self.actions(env)?;
        let [plan, is_reordered] = self
            .call_helper("plan", &[env, seen, Self::bool(by_space)])
            .and_then(|it| self.fields(it))?;
        let is_reordered = is_reordered == Self::bool(true);
        let (mut parts, mut observations) = (Vec::new(), Vec::new());
        for part in self.items(plan)? {
            let [keys, one_hot, quantities] = self.fields(part)?;
            let mut path = Vec::new();
            for key in self.items(keys)? {
                path.push(match (key, self.text_form(key)) {
                    (Value::Text(_), Some(text)) => {
                        format!("\"{}\"", text.chars().map(python_letter).collect::<String>())
                    }
                    (_, Some(number)) => number,
                    _ => {
                        return self
                            .refuse("An observation's keys must be texts or whole numbers.");
                    }
                });
            }
            let one_hot = if let [low, count] = self.nominal(one_hot)?[..] {
                Some((low as i32, count as usize))
            } else {
                None
            };
            parts.push(ObservationPart { path, one_hot });
            for record in self.items(quantities)? {
                observations.push(self.quantity(record)?.0);
            }
        }
        if !(1..=MOST_OBSERVATIONS).contains(&observations.len()) {
            let count = observations.len();
            return self.refuse(format!(
                "The observation has {count} numbers, and must have 1 to {MOST_OBSERVATIONS}."
            ));
        }
        Ok(Spaces { actions, action_form, plan, parts, observations, is_reordered })
    }

    /// Exports do without these, so nothing that goes wrong here is an error.
    pub fn declared(&mut self, env: Value, plan: Value) -> Option<Declared> {
        let read = |this: &mut Self| {
            let [shapes, dtype, lows, highs] =
                this.call_helper("declared", &[env, plan]).and_then(|it| this.fields(it))?;
            let shapes =
                this.items(shapes)?.into_iter().map(|it| this.sizes(it)).collect::<Traced<_>>()?;
            let bounds =
                this.nominal(lows)?.into_iter().zip(this.nominal(highs)?).map(Into::into).collect();
            Traced::Ok(Declared { shapes, dtype: this.str_of(dtype)?.to_string(), bounds })
        };
        let (specialised, found) = (self.graph.specialised, self.speculate(read));
        self.graph.specialised = specialised;
        found.ok()
    }

    pub fn behaviour(&mut self, class: Table, env: Value) -> Traced<(Region, Vec<Quantity>)> {
        self.move_to_method(class, "behaviour");
        let (records, mut outputs, mut axes) =
            (self.call_helper("behaviour", &[env])?, Vec::new(), Vec::new());
        for record in self.items(records)?.into_iter().take(MOST_OBSERVATIONS) {
            let (axis, value) = self.quantity(record)?;
            outputs.push(self.node_of(value)?);
            axes.push(axis);
        }
        self.region.checks.clear();
        Ok((self.finish_region(outputs), axes))
    }

    fn shapes(&mut self, env: Value) -> Traced<(Vec<Id>, Vec<Drawn>)> {
        let (shapes, mut outputs, mut drawing) =
            (self.call_helper("shapes", &[env])?, Vec::new(), Vec::new());
        let mut cases = Vec::new();
        for (outer, shape) in self.guarded_items(shapes)? {
            for (inner, own) in self.heap.alternatives(shape) {
                cases.push((self.graph.and(outer, inner), own));
            }
        }
        for (outer, shape) in cases.into_iter().take(MOST_SHAPES) {
            let [kind, paints, words, numbers] =
                self.call_helper("shape", &[shape]).and_then(|it| self.fields(it))?;
            let numbers = self.number_nodes(numbers)?;
            for (of_paint, paint) in self.heap.alternatives(paints) {
                for (of_words, words) in self.heap.alternatives(words) {
                    self.spend(numbers.len())?;
                    let figure = match &*self.str_of(kind)? {
                        "line" => Figure::Line(numbers.len() / 2),
                        "polygon" => Figure::Polygon(numbers.len() / 2),
                        "circle" => Figure::Circle,
                        "view" => Figure::View,
                        _ if words == Value::None => Figure::Text(None),
                        _ => Figure::Text(Some(self.str_of(words)?.chars().take(200).collect())),
                    };
                    let is_painted = self.graph.and(outer, of_paint);
                    let own = [&[self.graph.and(is_painted, of_words)], &numbers[..]].concat();
                    let is_still = own.iter().all(|&it| self.graph[it].known.is_some());
                    outputs.extend(own);
                    drawing.push(Drawn {
                        figure,
                        paint: self.str_of(paint)?.to_string(),
                        is_still,
                    });
                }
            }
        }
        if let Some((slots, numbers)) = self.shown_robot()?.filter(|_| drawing.is_empty()) {
            outputs = [&[crate::graph::ONE], &numbers[..]].concat();
            drawing.push(Drawn {
                figure: Figure::Robot(slots),
                paint: String::new(),
                is_still: false,
            });
        }
        Ok((outputs, drawing))
    }

    /// A picture that fails must not stop training, so its errors become poison among its outputs.
    pub fn drawing(&mut self, class: Table, env: Value) -> Traced<(Region, Vec<Drawn>)> {
        self.move_to_method(class, "draw");
        let before = (self.diagnostics.errors.len(), self.diagnostics.live_poison.len());
        // All texts of a picture are shown, so trimming must not take them for inert.
        let (inert, shapes) = (self.coverage.inert.clone(), self.shapes(env));
        self.coverage.inert = inert;
        let (mut outputs, drawing) = match shapes {
            Ok(found) => found,
            Err(Stop::Poison(poison)) => (vec![poison.id], Vec::new()),
            Err(stop) => {
                let diagnostic = self.diagnostics.explain(stop);
                self.diagnostics.errors.push(diagnostic);
                Default::default()
            }
        };
        for error in self.diagnostics.errors.split_off(before.0) {
            self.diagnostics.at = error.at;
            outputs.push(self.poison(error.what.message, true).id);
        }
        outputs.extend(self.diagnostics.live_poison.split_off(before.1));
        self.region.checks.clear();
        Ok((self.finish_region(outputs), drawing))
    }
}

fn python_letter(letter: char) -> String {
    if letter.is_ascii_alphanumeric() || " _-.".contains(letter) {
        letter.to_string()
    } else {
        format!("\\U{:08x}", letter as u32)
    }
}
