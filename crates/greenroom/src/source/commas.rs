//! Inside `{ }` and `[ ]` a comma ends a value, so YAML cuts `0,5s` and `max(a, b)` to pieces.
//! Each such cut is reported once, by its cause.

use super::{Code, Node, NodeKind, Reader, Span, has_decimal_comma};

impl Reader {
    /// Whether `piece` is the rest of `previous`. If so, `previous` is reported and takes it in.
    pub(super) fn absorb(&mut self, previous: &mut Node, piece: &Node) -> bool {
        let between = self.file.slice(Span::new(previous.span.end, piece.span.start));
        if between.trim() != "," {
            return false;
        }
        let (text, whole) = (self.file.slice(previous.span), Span::new(previous.span.start, piece.span.end));
        let is_open = text.len() < 4096 && text.matches('(').count() > text.matches(')').count();
        match previous.kind {
            NodeKind::Broken if is_open => {}
            NodeKind::Scalar { quoted: false, .. } if is_open => {
                self.error(Code::Syntax, whole, "inside `{ }` or `[ ]`, a comma ends the value")
                    .hint("put the whole expression in quotes");
            }
            NodeKind::Scalar { quoted: false, .. } if self.is_decimal_comma(previous.span.end) => {
                self.decimal_comma(whole);
            }
            _ => return false,
        }
        *previous = Node { span: whole, kind: NodeKind::Broken };
        true
    }

    /// Whether the byte at `at` is a comma between two digits.
    pub(super) fn is_decimal_comma(&self, at: usize) -> bool {
        has_decimal_comma(self.file.slice(Span::new(at.saturating_sub(1), at + 2)))
    }

    /// The items of a list. `[0,5]` is two numbers, so only a line such as `x = 0` can be cut short.
    pub(super) fn mend_items(&mut self, children: Vec<Node>) -> Vec<Node> {
        let mut items: Vec<Node> = Vec::with_capacity(children.len());
        for child in children {
            let is_line = |node: &&mut Node| node.scalar().is_none_or(|text| text.contains([' ', '=', '(']));
            if !items.last_mut().filter(is_line).is_some_and(|previous| self.absorb(previous, &child)) {
                items.push(child);
            }
        }
        items
    }
}
