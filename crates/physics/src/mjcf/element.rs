//! An element's attributes, over those that it inherits from `default` classes.

use crate::refusal::{Refusal, Result, Source};
use evotab_text::error::quoted;
use roxmltree::Node;

/// No figure of a robot is larger, and products of such fit in an `f32`.
const LARGEST: f64 = 1e9;

#[derive(Clone)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    /// They run from the most general default to the element itself.
    layers: Vec<Node<'a, 'a>>,
}

impl<'a> Element<'a> {
    pub(super) fn bare(node: Node<'a, 'a>) -> Self {
        Self { node, layers: vec![node] }
    }

    /// The element over these defaults, of which the most general comes first.
    pub(super) fn over(&self, inherited: impl Iterator<Item = Node<'a, 'a>>) -> Self {
        Self { node: self.node, layers: inherited.chain([self.node]).collect() }
    }

    /// Drops each default that is followed, in its own class, by an element with this tag.
    pub(super) fn cleared_by(&self, tag: &str) -> Self {
        // The outermost sections are all one class, which needs no name.
        let class = |node: &Node<'a, 'a>| {
            node.parent().filter(|it| it.parent().is_some_and(|up| up.has_tag_name("default")))
        };
        let inherited = &self.layers[..self.layers.len() - 1];
        let stays = |&(at, layer): &(usize, &Node<'a, 'a>)| {
            !inherited[at..].iter().any(|it| it.has_tag_name(tag) && class(it) == class(layer))
        };
        self.over(inherited.iter().enumerate().filter(stays).map(|(_, layer)| *layer))
    }

    pub(super) fn node(&self) -> Node<'a, 'a> {
        self.node
    }

    pub(super) fn layers(&self) -> &[Node<'a, 'a>] {
        &self.layers
    }

    pub(super) fn tag(&self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(super) fn name(&self) -> Option<&'a str> {
        self.node.attribute("name")
    }

    pub(super) fn children(&self) -> impl Iterator<Item = Element<'a>> + use<'a> {
        self.node.children().filter(Node::is_element).map(Self::bare)
    }

    pub(super) fn children_named(
        &self,
        tag: &'a str,
    ) -> impl Iterator<Item = Element<'a>> + use<'a> {
        self.children().filter(move |child| child.tag() == tag)
    }

    /// All children with this tag as one, in which a later one's attributes win.
    pub(super) fn merged(&self, tag: &'a str) -> Self {
        let layers: Vec<_> = self.children_named(tag).map(|child| child.node).collect();
        Self { node: layers.last().copied().unwrap_or(self.node), layers }
    }

    pub(super) fn source(&self) -> Source {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        let tag = self.tag().chars().take(40).collect();
        Source { line, tag, name: self.name().map(str::to_owned) }
    }

    /// `why` completes a sentence about the element.
    pub(super) fn refusal(&self, why: &str) -> Refusal {
        self.source().refusal(why)
    }

    /// Names the line that the attribute is on, which may be a default's.
    pub(super) fn bad(&self, key: &str, why: &str) -> Refusal {
        let node = self.layers.iter().rfind(|node| node.has_attribute(key)).unwrap_or(&self.node);
        let key: String = key.chars().take(40).collect();
        let value = quoted(self.text(&key).unwrap_or_default());
        Self::bare(*node).refusal(&format!("has {key}={value}, {why}"))
    }

    pub(super) fn text(&self, key: &str) -> Option<&'a str> {
        self.layers.iter().rev().find_map(|node| node.attribute(key))
    }

    /// Finds which of these attributes is given nearest to the element.
    pub(super) fn nearest<'k>(&self, keys: &[&'k str]) -> Option<&'k str> {
        self.layers
            .iter()
            .rev()
            .find_map(|node| keys.iter().copied().find(|key| node.has_attribute(*key)))
    }

    /// The first option is the default.
    pub(super) fn choice(&self, key: &str, options: &[&'static str]) -> Result<&'static str> {
        let given = self.text(key).map_or(options[0], str::trim);
        let found = options.iter().copied().find(|option| *option == given);
        found.ok_or_else(|| {
            self.bad(key, &format!("which is not supported. Use {}", options.join(" or ")))
        })
    }

    /// Each layer replaces as many of the numbers as it gives.
    pub(super) fn numbers<const N: usize>(
        &self,
        key: &str,
        mut numbers: [f64; N],
    ) -> Result<[f64; N]> {
        for text in self.layers.iter().filter_map(|node| node.attribute(key)) {
            for (index, part) in text.split_whitespace().enumerate() {
                let number = part.parse().ok().filter(|it: &f64| it.abs() <= LARGEST);
                let why = || {
                    format!("but takes at most {N} numbers within ±1e9, with spaces between them")
                };
                let (place, number) =
                    numbers.get_mut(index).zip(number).ok_or_else(|| self.bad(key, &why()))?;
                *place = number;
            }
        }
        Ok(numbers)
    }

    /// Reads an attribute that must have all its numbers if it is given.
    pub(super) fn all<const N: usize>(&self, key: &str, default: [f64; N]) -> Result<[f64; N]> {
        if self.text(key).is_some_and(|text| text.split_whitespace().count() != N) {
            return Err(self.bad(key, &format!("but takes {N} numbers, with spaces between them")));
        }
        self.numbers(key, default)
    }

    /// Reads any count of numbers.
    pub(super) fn list(&self, key: &str) -> Result<Vec<f64>> {
        let parts = self.text(key).unwrap_or_default().split_whitespace();
        let numbers = parts.map(|part| part.parse().ok().filter(|it: &f64| it.abs() <= LARGEST));
        let why = "but takes numbers within ±1e9, with spaces between them";
        numbers.collect::<Option<_>>().ok_or_else(|| self.bad(key, why))
    }

    pub(super) fn switch(&self, key: &str) -> Result<bool> {
        Ok(self.choice(key, &["false", "true"])? == "true")
    }

    /// The place of its word among these, or else the default.
    pub(super) fn index(&self, key: &str, words: &[&'static str], default: usize) -> Result<usize> {
        if self.text(key).is_none() {
            return Ok(default);
        }
        let word = self.choice(key, words)?;
        Ok(words.iter().position(|it| *it == word).unwrap_or(default))
    }

    pub(super) fn number(&self, key: &str, default: f64) -> Result<f64> {
        Ok(self.numbers(key, [default])?[0])
    }

    /// A number that cannot be negative.
    pub(super) fn amount(&self, key: &str, default: f64) -> Result<f64> {
        let amount = self.number(key, default)?;
        if amount < 0.0 { Err(self.bad(key, "which is negative")) } else { Ok(amount) }
    }

    /// A range, if its switch such as `limited` has it apply.
    pub(super) fn range(&self, key: &str, switch: &str) -> Result<Option<[f64; 2]>> {
        let range = self.all(key, [0.0; 2])?;
        let applies = match self.choice(switch, &["auto", "true", "false"])? {
            "auto" => range != [0.0; 2],
            choice => choice == "true",
        };
        if applies && range[0] >= range[1] {
            return Err(self.bad(key, "but is limited, so it needs a low end below its high end"));
        }
        Ok(applies.then_some(range))
    }
}
