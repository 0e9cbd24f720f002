//! A model's file without what is only for looks or for other programs. It is what travels in a link.

use crate::mjcf::Xml;
use crate::mjcf::includes::beside;
use crate::mjcf::schema::lists;
use roxmltree::Node;

const UNREAD_ELEMENTS: &str = "visual statistic size custom texture material skin camera light";
const UNREAD_ATTRIBUTES: &str = "material user texturedir normal texcoord facetexcoord";

fn write(node: Node, depth: usize, text: &mut String) {
    let (tag, indentation) = (node.tag_name().name(), " ".repeat(depth));
    text.extend([&indentation, "<", tag]);
    for attribute in node
        .attributes()
        .filter(|it| it.namespace().is_none() && !lists(UNREAD_ATTRIBUTES, it.name()))
    {
        let (name, path) = (attribute.name(), attribute.value());
        // A run never reads an absolute path, which often holds its author's name.
        if !lists("file meshdir assetdir", name) || beside("/", path) != path {
            text.extend([" ", &node.document().input_text()[attribute.range()]]);
        } else if name == "file" {
            let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
            text.extend([" file=\"", &file.replace(['&', '<', '"'], "_"), "\""]);
        }
    }
    let is_read =
        |child: &Node| child.is_element() && !lists(UNREAD_ELEMENTS, child.tag_name().name());
    if !node.children().any(|it| is_read(&it)) {
        return text.push_str("/>\n");
    }
    text.push_str(">\n");
    node.children().filter(is_read).for_each(|child| write(child, depth + 1, text));
    text.extend([&indentation, "</", tag, ">\n"]);
}

/// Each file of a model is trimmed on its own. It gives `None` for a text that is no XML.
pub fn without_looks(text: &str) -> Option<String> {
    const DEEPEST: usize = 400;
    let (xml, mut less) = (Xml::mended(text).ok()?, String::new());
    let document = xml.document().ok()?;
    if document.descendants().any(|it| it.ancestors().nth(DEEPEST).is_some()) {
        return None;
    }
    write(document.root_element(), 0, &mut less);
    Some(less.trim_end().to_owned())
}
