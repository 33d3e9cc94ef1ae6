//! What a state plays: nothing, a clip, or a tree of them.

use super::definition::Clip;
use super::inputs::Quantity;
use super::numbers::nearest;
use super::spaces::Space;
use crate::base::Time;

#[derive(Debug, Default)]
pub(super) struct Motion {
    /// Every clip in it, at any depth.
    pub(super) leaves: Vec<Leaf>,
    pub(super) tree: Option<Box<Tree>>,
    /// How many children it has at all depths, and so how many weights.
    pub(super) width: usize,
    pub(super) has_events: bool,
    /// Whether any of its clips does.
    pub(super) loops: bool,
}

/// A clip in a motion, with the speeds and offsets of the children above it folded in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    pub(super) clip: u32,
    /// The clip's, in flicks.
    pub(super) length: f64,
    /// Where its weight is. `None` for a lone clip.
    pub(super) node: Option<usize>,
    pub(super) timing: Timing,
}

/// Maps a state's normalized time `t` to `shift + t * sign(speed)`. The size of the speed counts in the length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub(super) speed: f64,
    pub(super) shift: f64,
}

#[derive(Debug)]
pub(super) struct Tree {
    pub(super) rule: Rule,
    /// Whether every child with a weight fires events, and not only the heaviest.
    pub(super) fires_all: bool,
    /// Where its children's weights begin.
    pub(super) first: usize,
    pub(super) children: Box<[Child]>,
}

#[derive(Debug)]
pub(super) enum Rule {
    Space { by: [Quantity; 2], space: Space },
    Direct { weights: Box<[Quantity]>, normalizes: bool },
}

#[derive(Debug)]
pub(super) enum Child {
    Empty,
    Leaf(usize),
    Tree(Tree),
}

impl Timing {
    pub(super) const PLAIN: Self = Self { speed: 1.0, shift: 0.0 };

    /// The timing of a child. At a negative speed it runs from its end.
    pub(super) fn child(self, speed: f64, offset: f64) -> Self {
        let shift = match speed {
            0.0 => offset,
            ..0.0 => 1.0 - self.shift - offset,
            _ => self.shift + offset,
        };
        Self { speed: (self.speed * speed).clamp(-1e9, 1e9), shift }
    }

    pub(super) fn sign(self) -> i8 {
        i8::from(self.speed > 0.0) - i8::from(self.speed < 0.0)
    }
}

impl Leaf {
    pub(super) fn weight(&self, weights: &[f32]) -> f32 {
        self.node.map_or(1.0, |node| weights[node])
    }

    /// Where it is when its state is at `position`, in the same units. Only a loop goes beyond one cycle.
    #[inline]
    pub(super) fn place(&self, clip: &Clip, position: i128, cycle: i64) -> i128 {
        if clip.length == Time::ZERO {
            return 0;
        }
        let place = self.unclamped_place(position, cycle);
        if clip.loops { place } else { place.clamp(0, cycle.into()) }
    }

    #[inline]
    pub(super) fn unclamped_place(&self, position: i128, cycle: i64) -> i128 {
        let moved = i128::from(self.timing.sign()) * position;
        if self.timing.shift == 0.0 {
            moved
        } else {
            moved + i128::from(nearest(self.timing.shift * cycle as f64))
        }
    }
}

impl Motion {
    /// Works out each child's share of the whole motion.
    #[inline(always)]
    pub(super) fn weigh(&self, inputs: &[f64], weights: &mut [f32]) {
        if let Some(tree) = &self.tree {
            weights.fill(0.0);
            tree.divide(inputs, weights);
            if tree.children.len() < self.width {
                tree.hand_down(1.0, inputs, weights);
            }
        }
    }

    /// The weighted mean of its clips' lengths, in flicks. A still pose has no pace, so it has no say.
    #[inline]
    pub(super) fn length(&self, weights: &[f32]) -> f64 {
        let (mut sum, mut total, mut has_pose) = (0.0, 0.0, false);
        for leaf in &self.leaves {
            let weight = f64::from(leaf.weight(weights));
            if weight > 0.0 {
                if leaf.length == 0.0 {
                    has_pose = true;
                } else if leaf.timing.speed != 0.0 {
                    sum += weight * leaf.length / leaf.timing.speed.abs();
                    total += weight;
                }
            }
        }
        match total {
            0.0 if has_pose => 0.0,
            0.0 => Time::SECOND.flicks() as f64,
            _ => sum / total,
        }
    }

    /// The clip whose events count, if that is the heaviest and there is one.
    #[inline(always)]
    pub(super) fn only_firing(&self, weights: &[f32]) -> Option<&Leaf> {
        let Some(mut tree) = self.tree.as_deref() else { return self.leaves.first() };
        while !tree.fires_all {
            match tree.heaviest(weights)? {
                Child::Empty => break,
                Child::Leaf(leaf) => return Some(&self.leaves[*leaf]),
                Child::Tree(inner) => tree = inner,
            }
        }
        None
    }

    /// Visits the clips whose events count.
    pub(super) fn each_firing(&self, weights: &[f32], visit: &mut impl FnMut(&Leaf)) {
        match &self.tree {
            Some(tree) => tree.each_firing(weights, &mut |leaf| visit(&self.leaves[leaf])),
            None => self.leaves.iter().for_each(visit),
        }
    }
}

impl Tree {
    /// Works out each child's share of this tree.
    #[inline(always)]
    fn divide(&self, inputs: &[f64], weights: &mut [f32]) {
        let own = &mut weights[self.first..][..self.children.len()];
        match &self.rule {
            Rule::Space { by, space } => space.weigh([by[0].value(inputs), by[1].value(inputs)], own),
            Rule::Direct { weights, normalizes } => {
                let values = weights.iter().map(|weight| weight.value(inputs).max(0.0));
                let total =
                    if *normalizes { values.clone().sum::<f64>().max(f64::MIN_POSITIVE) } else { 1.0 };
                own.iter_mut()
                    .zip(values)
                    .for_each(|(weight, value)| *weight = (value / total).min(1.0) as f32);
            }
        }
    }

    /// Scales those by the tree's own share of the motion, and goes on into the trees among them.
    #[inline(never)]
    fn hand_down(&self, share: f32, inputs: &[f64], weights: &mut [f32]) {
        for (node, child) in (self.first..).zip(&self.children) {
            weights[node] *= share;
            if let Child::Tree(tree) = child
                && weights[node] > 0.0
            {
                tree.divide(inputs, weights);
                tree.hand_down(weights[node], inputs, weights);
            }
        }
    }

    /// Of two that weigh the same, the first.
    #[inline(always)]
    fn heaviest(&self, weights: &[f32]) -> Option<&Child> {
        let mut heaviest = (None, 0.0);
        for (child, &weight) in self.children.iter().zip(&weights[self.first..]) {
            if weight > heaviest.1 {
                heaviest = (Some(child), weight);
            }
        }
        heaviest.0
    }

    fn each_firing(&self, weights: &[f32], visit: &mut impl FnMut(usize)) {
        let mut fire = |child: &Child| match child {
            Child::Empty => {}
            Child::Leaf(leaf) => visit(*leaf),
            Child::Tree(tree) => tree.each_firing(weights, visit),
        };
        if self.fires_all {
            let weighed = self.children.iter().zip(&weights[self.first..]);
            weighed.filter(|&(_, &weight)| weight > 0.0).for_each(|(child, _)| fire(child));
        } else if let Some(child) = self.heaviest(weights) {
            fire(child);
        }
    }
}
