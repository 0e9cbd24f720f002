//! A walk through all of a model that could reach its physics, which holds each part to the schema.

use super::conflicts;
use super::defaults::Defaults;
use super::element::Element;
use super::schema::{Rule, Schema, lists};
use crate::refusal::Refusal;
use roxmltree::Node;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Survey<'a> {
    schema: Schema,
    /// The elements that are read, each with what it inherits, in the file's order.
    pub known: Vec<Element<'a>>,
    /// The elements that are neither read nor known to be harmless.
    pub unknown: BTreeSet<Node<'a, 'a>>,
}

/// The attributes, of its own or inherited, that the schema does not allow.
fn unknown_attributes(schema: Schema, element: &Element) -> Vec<Refusal> {
    // The nearest default gives the value, so one that is overridden does no harm.
    let (mut values, mut all) = (BTreeMap::new(), Vec::new());
    for layer in element.layers().iter().rev() {
        let rule = Rule::of(schema, layer.tag_name().name());
        let unknown = layer.attributes().filter(|it| {
            let is_foreign = it.namespace().is_some() && !lists(rule.harmless, it.name());
            is_foreign || !rule.allows(it.name(), values.entry(it.name()).or_insert(it.value()))
        });
        all.extend(unknown.map(|it| element.bad(it.name(), "which is not supported")));
    }
    all
}

impl<'a> Survey<'a> {
    pub(super) fn of(schema: Schema, root: &Element<'a>, defaults: &Defaults<'a>) -> Self {
        let (mut known, mut unknown) = (Vec::new(), BTreeSet::new());
        let mut waiting = vec![(root.clone(), None)];
        while let Some((bare, class)) = waiting.pop() {
            let rule = Rule::of(schema, bare.tag());
            let element = match bare.tag() {
                "compiler" | "option" => root.merged(bare.tag()),
                // The reader names a class that is missing.
                _ if rule.inherits => defaults.apply(&bare, class).unwrap_or_else(|_| bare.clone()),
                _ => bare.clone(),
            };
            let class = bare.text("childclass").or(class);
            let has = |list, child: &Node| lists(list, child.tag_name().name());
            let held = element.layers().iter().flat_map(Node::children).filter(Node::is_element);
            unknown.extend(
                held.filter(|it| !has(rule.children, it) && !has(rule.harmless_children, it)),
            );
            let read = bare.node().children().rev().filter(|it| has(rule.children, it));
            waiting.extend(read.map(|child| (Element::bare(child), class)));
            known.push(element);
        }
        Self { schema, known, unknown }
    }

    /// Refuses what is not understood, in the order of the lines. A message needs few of them.
    pub(super) fn objections(&self) -> Vec<Refusal> {
        const MOST: usize = 200;
        let elements = self.unknown.iter().take(MOST);
        let elements = elements.map(|&node| Element::bare(node).refusal("is not supported"));
        let attributes = self.known.iter().flat_map(|it| unknown_attributes(self.schema, it));
        let conflict = conflicts::check(&self.known).err();
        let mut all: Vec<_> = elements.chain(attributes.take(MOST)).chain(conflict).collect();
        all.sort_by_key(|refusal| refusal.line);
        all
    }

    pub(super) fn objection(&self) -> Option<Refusal> {
        self.objections().into_iter().next()
    }
}
