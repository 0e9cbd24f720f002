//! The classes of `default`, from which joints, geoms and actuators inherit attributes.

use super::element::Element;
use super::options::Strictness;
use crate::refusal::Result;
use evotab_text::error::quoted;
use roxmltree::Node;

const DEEPEST_CLASS: usize = 32;
/// They share one default. A planar model may have only the first two.
pub(super) const ACTUATORS: [&str; 6] =
    ["motor", "position", "velocity", "general", "damper", "intvelocity"];

pub(super) struct Defaults<'a> {
    /// Every `default` element.
    all: Vec<Node<'a, 'a>>,
    strictness: Strictness,
}

impl<'a> Defaults<'a> {
    pub(super) fn read(root: &Element<'a>, strictness: Strictness) -> Result<Self> {
        let all: Vec<_> =
            root.node().descendants().filter(|node| node.has_tag_name("default")).collect();
        match all.iter().find(|node| node.ancestors().count() > DEEPEST_CLASS) {
            Some(&deep) => {
                Err(Element::bare(deep).refusal(&format!("lies over {DEEPEST_CLASS} classes deep")))
            }
            None => Ok(Self { all, strictness }),
        }
    }

    pub(super) fn named(&self, class: &str) -> Option<Node<'a, 'a>> {
        self.all.iter().copied().find(|node| node.attribute("class") == Some(class))
    }

    /// The element with its class, or else the class that its body hands down.
    pub(super) fn apply(
        &self,
        element: &Element<'a>,
        handed_down: Option<&str>,
    ) -> Result<Element<'a>> {
        let class = element.node().attribute("class").or(handed_down).unwrap_or("main");
        let is_top = |node: &Node| node.parent().is_some_and(|it| it.has_tag_name("mujoco"));
        let mut classes: Vec<Node> = self.all.iter().copied().filter(is_top).collect();
        if class != "main" {
            let named = self.named(class).ok_or_else(|| {
                let class = quoted(class);
                element.refusal(&format!("has the class {class}, which no <default> defines"))
            })?;
            // A class copies its parent when it is defined, so a later section does not reach it.
            if self.strictness != Strictness::Forgiving {
                classes.retain(|section| section.range().start <= named.range().start);
            }
            let line: Vec<_> = named.ancestors().collect();
            classes
                .extend(line.iter().rev().filter(|it| it.has_tag_name("default") && !is_top(it)));
        }
        let actuators = &ACTUATORS[..if self.strictness == Strictness::General { 6 } else { 2 }];
        let kind = |tag: &'a str| if actuators.contains(&tag) { ACTUATORS[0] } else { tag };
        let own = match element.node().parent().map(|it| it.tag_name().name()) {
            Some(section @ ("tendon" | "equality")) => section,
            _ => kind(element.tag()),
        };
        let inherited = classes.iter().flat_map(Node::children);
        Ok(element.over(inherited.filter(|it| kind(it.tag_name().name()) == own)))
    }
}
