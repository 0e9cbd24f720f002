//! A model's text with only what training and its picture use. It is what travels in a link.

use super::contacts;
use super::element::Element;
use super::geoms::{Geom, GeomType};
use super::parts::Parts;
use super::schema::{PLANAR, Rule, lists};
use super::survey::Survey;
use crate::refusal::Result;
use roxmltree::{Attribute, Node};
use std::collections::BTreeSet;

/// The elements to be written.
#[derive(Default)]
struct Kept<'a>(BTreeSet<Node<'a, 'a>>);

fn telling_attributes<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Attribute<'a, 'a>> {
    let rule = Rule::of(PLANAR, node.tag_name().name());
    node.attributes().filter(|it| !lists(rule.harmless, it.name()))
}

/// The line break and the indentation in a node that is a gap, so that the layout stays.
fn indentation<'a>(gap: Option<Node<'a, 'a>>) -> &'a str {
    let gap = gap.filter(Node::is_text).and_then(|it| it.text()).unwrap_or_default();
    gap.rfind('\n').map_or("", |start| &gap[start..])
}

impl<'a> Kept<'a> {
    fn add(&mut self, node: Node<'a, 'a>) {
        self.0.extend(node.ancestors());
    }

    fn has(&self, node: &Node<'a, 'a>) -> bool {
        self.0.contains(node)
    }

    fn write(&self, node: Node<'a, 'a>, survey: &Survey<'a>, text: &mut String) {
        let tag = node.tag_name().name();
        text.extend([indentation(node.prev_sibling()), "<", tag]);
        // The tag alone of what is not understood keeps the model refused.
        let attributes = telling_attributes(node).filter(|_| !survey.unknown.contains(&node));
        // Namespaces are not written, so two attributes that differ only in theirs become one.
        let mut keys = BTreeSet::new();
        for attribute in attributes.filter(|it| keys.insert(it.name())) {
            let written = &node.document().input_text()[attribute.range()];
            text.extend([
                " ",
                attribute.name(),
                "=",
                written.split_once('=').unwrap_or_default().1,
            ]);
        }
        if !node.children().any(|child| self.has(&child)) {
            return text.push_str("/>");
        }
        text.push('>');
        for child in node.children().filter(|child| self.has(child)) {
            self.write(child, survey, text);
        }
        text.extend([indentation(node.last_child()), "</", tag, ">"]);
    }
}

pub(super) fn trimmed<'a>(
    root: &Element<'a>,
    parts: &Parts<'a>,
    survey: &Survey<'a>,
) -> Result<String> {
    let Parts { tree, options, defaults, .. } = parts;
    let excluded: Vec<_> = (survey.known.iter())
        .flat_map(|element| [element.text("body1"), element.text("body2")])
        .flatten()
        .collect();
    // What is fixed to the world is not drawn, and weighs only in a total that is to be met.
    let counts =
        |body: usize| tree.bodies[body].weld != 0 || body != 0 && options.total_mass.is_some();
    let bodies = tree.bodies.iter().enumerate().filter(|(index, body)| {
        counts(*index) || body.name.as_deref().is_some_and(|name| excluded.contains(&name))
    });
    let bodies: Vec<_> = bodies.map(|(index, _)| tree.nodes[index].0).collect();
    let touching = contacts::touching(root, tree)?.concat();
    let is_used = |(index, geom): &(usize, &Geom)| {
        touching.contains(index)
            || counts(geom.body) && matches!(geom.kind, GeomType::Capsule { .. })
    };
    let geoms: Vec<_> =
        tree.geoms.iter().enumerate().filter(is_used).map(|it| it.1.element.node()).collect();

    let mut kept = Kept::default();
    for element in &survey.known {
        let node = element.node();
        let is_used = match element.tag() {
            "body" => bodies.contains(&node),
            "inertial" => node.parent().is_some_and(|body| bodies.contains(&body)),
            "geom" => geoms.contains(&node),
            "joint" | "motor" | "position" => true,
            "default" => false,
            _ => element.layers().iter().any(|&it| telling_attributes(it).next().is_some()),
        };
        if is_used {
            element.layers().iter().for_each(|&layer| kept.add(layer));
        }
    }
    survey.unknown.iter().for_each(|&node| kept.add(node));
    for node in survey.known.iter().map(Element::node) {
        let class = node.attribute("class").or(node.attribute("childclass"));
        if let Some(named) = class.filter(|_| kept.has(&node)).and_then(|it| defaults.named(it)) {
            kept.add(named);
        }
    }
    let mut text = String::new();
    kept.write(root.node(), survey, &mut text);
    Ok(text.trim_start().to_owned())
}
