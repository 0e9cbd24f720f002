//! A walk through all of a model that could reach its physics, which holds each part to the schema.

use super::conflicts;
use super::defaults::Defaults;
use super::element::Element;
use super::schema::{Rule, lists};
use crate::refusal::Refusal;
use roxmltree::Node;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Survey<'a> {
    /// The elements that are read, each with what it inherits, in the file's order.
    pub known: Vec<Element<'a>>,
    /// The elements that are neither read nor known to be harmless.
    pub unknown: BTreeSet<Node<'a, 'a>>,
}

/// The first attribute, of its own or inherited, that the schema does not allow.
fn unknown_attribute(element: &Element) -> Option<Refusal> {
    // The nearest default gives the value, so one that is overridden does no harm.
    let mut values = BTreeMap::new();
    element.layers().iter().rev().find_map(|layer| {
        let rule = Rule::of(layer.tag_name().name());
        let unknown = layer.attributes().find(|it| {
            let is_foreign = it.namespace().is_some() && !lists(rule.harmless, it.name());
            is_foreign || !rule.allows(it.name(), values.entry(it.name()).or_insert(it.value()))
        });
        unknown.map(|it| element.bad(it.name(), "which is not supported"))
    })
}

impl<'a> Survey<'a> {
    pub(super) fn of(root: &Element<'a>, defaults: &Defaults<'a>) -> Self {
        let (mut known, mut unknown) = (Vec::new(), BTreeSet::new());
        let mut waiting = vec![(root.clone(), None)];
        while let Some((bare, class)) = waiting.pop() {
            let element = match bare.tag() {
                "compiler" | "option" => root.merged(bare.tag()),
                // The reader names a class that is missing.
                "joint" | "geom" | "motor" | "position" => {
                    defaults.apply(&bare, class).unwrap_or_else(|_| bare.clone())
                }
                _ => bare.clone(),
            };
            let (rule, class) = (Rule::of(bare.tag()), bare.text("childclass").or(class));
            let has = |list, child: &Node| lists(list, child.tag_name().name());
            let held = element.layers().iter().flat_map(Node::children).filter(Node::is_element);
            unknown.extend(
                held.filter(|it| !has(rule.children, it) && !has(rule.harmless_children, it)),
            );
            let read = bare.node().children().rev().filter(|it| has(rule.children, it));
            waiting.extend(read.map(|child| (Element::bare(child), class)));
            known.push(element);
        }
        Self { known, unknown }
    }

    /// Refuses the earliest line that is not understood, if there is one.
    pub(super) fn objection(&self) -> Option<Refusal> {
        let element = self.unknown.first();
        let element = element.map(|&node| Element::bare(node).refusal("is not supported"));
        let attribute = self.known.iter().find_map(unknown_attribute);
        let conflict = conflicts::check(&self.known).err();
        [element, attribute, conflict].into_iter().flatten().min_by_key(|refusal| refusal.line)
    }
}
