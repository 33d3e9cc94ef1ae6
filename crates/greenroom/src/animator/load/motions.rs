//! Reads what states play: clips and blend trees.

use super::Loader;
use super::forms::{CHILD, Firing, TREE};
use crate::animator::inputs::Quantity;
use crate::animator::motion::{Child, Leaf, Motion, Rule, Timing, Tree};
use crate::animator::spaces::{Space, TreeType};
use crate::base::limits::MAX_TREE_CHILDREN;
use crate::source::{Code, Keys, Node, NodeKind, Reader};

/// What a clip or a tree takes from those above it.
#[derive(Clone, Copy)]
struct Above {
    node: Option<usize>,
    timing: Timing,
    firing: Firing,
}

impl Loader<'_> {
    /// Reads `clip` or `tree`.
    pub(super) fn motion(&mut self, keys: Keys<'_>) -> Motion {
        let mut motion = Motion::default();
        let above = Above { node: None, timing: Timing::PLAIN, firing: Firing::Heaviest };
        if let Child::Tree(tree) = self.child(keys, above, &mut motion) {
            motion.tree = Some(Box::new(tree));
        }
        motion
    }

    fn child(&mut self, keys: Keys<'_>, above: Above, motion: &mut Motion) -> Child {
        if let Some(node) = keys.get("tree") {
            self.reader.forbid(keys, "clip", "and `tree` both say what to play");
            return self.tree(node, above, motion).map_or(Child::Empty, Child::Tree);
        }
        let Some(clip) = keys.get("clip").and_then(|node| self.find_clip(node)) else { return Child::Empty };
        motion.has_events |= !self.clips[clip].events.is_empty();
        motion.loops |= self.clips[clip].loops;
        let length = self.clips[clip].length.flicks() as f64;
        motion.leaves.push(Leaf { clip, length, node: above.node, timing: above.timing });
        Child::Leaf(motion.leaves.len() - 1)
    }

    fn find_clip(&mut self, node: &Node) -> Option<u32> {
        let name = self.reader.name(node)?;
        self.clips.index_of(name).or_else(|| {
            self.reader
                .unknown("clip", name.as_str(), node.span, self.clips.names())
                .hint(format!("declare it under `clips`, as in `{name}: {{ length: 1s }}`"));
            None
        })
    }

    fn tree(&mut self, node: &Node, above: Above, motion: &mut Motion) -> Option<Tree> {
        let keys = self.reader.keys(node, &TREE);
        let ty = keys.get("type").map_or(Some(TreeType::Line), |node| self.reader.word(node));
        let firing = keys.read("events", self.reader, Reader::word).unwrap_or(above.firing);
        let nodes = keys.each("children");
        if let Some(extra) = nodes.get(MAX_TREE_CHILDREN) {
            self.reader
                .error(
                    Code::OverLimit,
                    extra.span,
                    format!("a tree has at most {MAX_TREE_CHILDREN} children"),
                )
                .hint("split it into trees within a tree");
            return None;
        }
        let first = motion.width;
        motion.width += nodes.len();
        let listed: Vec<Keys<'_>> = nodes.iter().map(|node| self.reader.keys(node, &CHILD)).collect();
        let rule = ty.and_then(|ty| match ty {
            TreeType::Direct => Some(self.direct_rule(keys, &listed)),
            _ => self.space_rule(ty, keys, &listed),
        });
        let children = (first..).zip(listed).map(|(node, keys)| {
            let speed = keys.read("speed", self.reader, Reader::number).unwrap_or(1.0);
            let offset = keys.read("offset", self.reader, Reader::number).unwrap_or(0.0);
            self.child(
                keys,
                Above { node: Some(node), timing: above.timing.child(speed, offset), firing },
                motion,
            )
        });
        Some(Tree { children: children.collect(), rule: rule?, fires_all: firing == Firing::All, first })
    }

    fn direct_rule(&mut self, keys: Keys<'_>, children: &[Keys<'_>]) -> Rule {
        self.reader.forbid(keys, "by", "has no place in a direct tree, whose children each have a `weight`");
        let weights = children.iter().map(|&child| {
            if child.span_of("at").is_some() {
                self.reader.forbid(
                    child,
                    "at",
                    "has no place in a direct tree, whose children each have a `weight`",
                );
            } else {
                self.reader.required(child, "weight");
            }
            self.quantity_or(child, "weight", 0.0)
        });
        Rule::Direct {
            weights: weights.collect(),
            normalizes: keys.read("normalize", self.reader, Reader::bool) == Some(true),
        }
    }

    fn space_rule(&mut self, ty: TreeType, keys: Keys<'_>, children: &[Keys<'_>]) -> Option<Rule> {
        self.reader.forbid(keys, "normalize", "belongs to a direct tree");
        let by = self.reader.required(keys, "by")?;
        let by = match (ty, &by.kind) {
            (TreeType::Line, NodeKind::List(_)) => {
                self.reader
                    .error(Code::BadValue, by.span, "a `1d` tree has one input")
                    .hint("for two, give the tree a `type` such as `freeform_directional`");
                return None;
            }
            (TreeType::Line, _) => [self.quantity(by), Some(Quantity::Fixed(0.0))],
            (_, NodeKind::List(axes)) if axes.len() == 2 => {
                [self.quantity(&axes[0]), self.quantity(&axes[1])]
            }
            _ => return self.reader.expected("two inputs, as in `[x, y]`", by),
        };
        let points = children.iter().filter_map(|&child| {
            if child.span_of("weight").is_some() {
                self.reader.forbid(child, "weight", "belongs to a direct tree; here a child has `at`");
                return None;
            }
            let at = self.reader.required(child, "at")?;
            match ty {
                TreeType::Line => Some([self.reader.number(at)?, 0.0]),
                _ => self.reader.numbers(at, "[0, 1]"),
            }
        });
        let space = Space::new(ty, &Vec::from_iter(points));
        Some(Rule::Space { by: [by[0]?, by[1]?], space })
    }
}
