//! Finds what is near a point, seen from above.

use wide::f32x4;

use super::{ActorId, PerActor, TrackedMap, Vec3, rewind};

/// A column and a row.
type Cell = [i32; 2];

/// The side of a [`Footprint`], in cells.
const TILE: usize = u64::BITS as usize;

/// Actors in square cells. Only cells that hold something exist, so the world has no edge.
///
/// A cell is a chain through its actors, so a move allocates nothing and takes no longer in a throng.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    cell_size: f32,
    firsts: TrackedMap<Cell, ActorId>,
    links: PerActor<Link>,
    footprint: Footprint,
}

rewind!(Grid { tracked: [firsts, links], copied: [cell_size, footprint], kept: [] });

#[derive(Clone, Copy, Debug)]
struct Link {
    actor: ActorId,
    at: Vec3,
    cell: Cell,
    previous: Option<ActorId>,
    next: Option<ActorId>,
}

/// A bit for each cell of a small tile that repeats across the world. Where it is clear there is nobody, so a
/// search for a few players seldom needs the map.
#[derive(Clone, Debug)]
struct Footprint {
    rows: [u64; TILE],
    /// How many cells have emptied since it was drawn. Their bits are still set.
    emptied: usize,
}

impl Footprint {
    const BLANK: Self = Self { rows: [0; TILE], emptied: 0 };

    fn mark(&mut self, [x, z]: Cell) {
        self.rows[z as usize % TILE] |= 1 << (x as usize % TILE);
    }

    /// The bits of a row, from this cell rightwards.
    #[inline]
    fn bits_from(&self, [x, z]: Cell) -> u64 {
        self.rows[z as usize % TILE].rotate_right(x.cast_unsigned())
    }

    /// Whether anybody may be between two corners.
    #[inline]
    fn touches(&self, [[left, top], [right, bottom]]: [Cell; 2]) -> bool {
        let (width, height) = (right.abs_diff(left), bottom.abs_diff(top));
        if width.max(height) >= 4 {
            return true;
        }
        let rows = (0..=3).map(|row| self.bits_from([left, top.wrapping_add_unsigned(height.min(row))]));
        rows.fold(0, |all, bits| all | bits).trailing_zeros() <= width
    }
}

impl Grid {
    pub(crate) fn new(cell_size: f32) -> Self {
        Self {
            cell_size,
            firsts: TrackedMap::default(),
            links: PerActor::default(),
            footprint: Footprint::BLANK,
        }
    }

    pub(crate) fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The first and the last of the cells that a square touches.
    #[inline]
    fn corners(&self, centre: Vec3, reach: f32) -> [Cell; 2] {
        let edges = f32x4::from_array([centre.x, centre.z, centre.x, centre.z])
            + f32x4::from_array([-reach, -reach, reach, reach]);
        let [left, top, right, bottom] = (edges / self.cell_size).round_int().to_array();
        [[left, top], [right, bottom]]
    }

    /// Files a living actor, or moves it.
    #[inline]
    pub(crate) fn put(&mut self, actor: ActorId, at: Vec3) {
        if !self.shift(actor, at) {
            self.refile(actor, at);
        }
    }

    /// Moves an actor, if it is filed and stays in its cell. Says whether it did.
    #[inline(always)]
    pub(crate) fn shift(&mut self, actor: ActorId, at: Vec3) -> bool {
        let [cell, _] = self.corners(at, 0.0);
        let link = self.links.get_mut(actor).filter(|link| link.actor == actor && link.cell == cell);
        link.map(|link| link.at = at).is_some()
    }

    #[inline(never)]
    fn refile(&mut self, actor: ActorId, at: Vec3) {
        let [cell, _] = self.corners(at, 0.0);
        // It may be the link of a despawned actor that had the same slot.
        if let Some(&old) = self.links.get(actor) {
            self.unchain(old);
        }
        let link = Link { actor, at, cell, previous: None, next: self.firsts.insert(cell, actor) };
        *self.links.get_or_insert_with(actor, || link) = link;
        if let Some(next) = link.next.and_then(|next| self.links.get_mut(next)) {
            next.previous = Some(actor);
        }
        self.footprint.mark(cell);
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        if let Some(&link) = self.links.get(actor).filter(|link| link.actor == actor) {
            self.unchain(link);
            self.links.remove(actor);
        }
    }

    fn unchain(&mut self, Link { cell, previous, next, .. }: Link) {
        if let Some(next) = next.and_then(|next| self.links.get_mut(next)) {
            next.previous = previous;
        }
        match (previous.and_then(|previous| self.links.get_mut(previous)), next) {
            (Some(previous), _) => previous.next = next,
            (None, Some(next)) => _ = self.firsts.insert(cell, next),
            (None, None) => self.drop_cell(cell),
        }
    }

    fn drop_cell(&mut self, cell: Cell) {
        self.firsts.remove(&cell);
        self.footprint.emptied += 1;
        if self.footprint.emptied > self.firsts.len() {
            self.footprint = Footprint::BLANK;
            self.firsts.keys().for_each(|&cell| self.footprint.mark(cell));
        }
    }

    /// Visits every actor within `radius`, and some beyond it, in no useful order.
    pub(crate) fn near(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(ActorId)) {
        self.search(centre, radius, |link| {
            visit(link.actor);
            false
        });
    }

    /// Visits just the actors within `radius`, each with its place, in no useful order.
    #[inline(always)]
    pub(crate) fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(ActorId, Vec3)) {
        self.search(centre, radius, |link| {
            if (link.at - centre).length() <= radius {
                visit(link.actor, link.at);
            }
            false
        });
    }

    #[inline(always)]
    pub(crate) fn has_any_within(&self, centre: Vec3, radius: f32) -> bool {
        self.search(centre, radius, |link| (link.at - centre).length() <= radius)
    }

    /// Goes on until it finds a link that `is_sought`, and says whether it did.
    #[inline(always)]
    fn search(&self, centre: Vec3, radius: f32, is_sought: impl FnMut(&Link) -> bool) -> bool {
        // A little over, so that rounding loses nothing at exactly the radius.
        let corners = self.corners(centre, radius * 1.001);
        self.footprint.touches(corners) && self.search_cells(corners, is_sought)
    }

    #[inline(never)]
    fn search_cells(&self, corners: [Cell; 2], mut is_sought: impl FnMut(&Link) -> bool) -> bool {
        let [[left, top], [right, bottom]] = corners;
        let (columns, rows) = (u64::from(right.abs_diff(left)) + 1, u64::from(bottom.abs_diff(top)) + 1);
        if columns.saturating_mul(rows) > self.firsts.len() as u64 {
            let is_inside = |&[x, z]: &Cell| (left..=right).contains(&x) && (top..=bottom).contains(&z);
            return self
                .firsts
                .iter()
                .any(|(cell, &first)| is_inside(cell) && self.chain(first).any(&mut is_sought));
        }
        for z in top..=bottom {
            for x in left..=right {
                if self.footprint.bits_from([x, z]) & 1 != 0
                    && let Some(&first) = self.firsts.get(&[x, z])
                    && self.chain(first).any(&mut is_sought)
                {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn chain(&self, first: ActorId) -> impl Iterator<Item = &Link> {
        std::iter::successors(self.links.get(first), |link| self.links.get(link.next?))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::Grid;
    use crate::base::{ActorId, Rewind, Vec3};

    fn point() -> impl Strategy<Value = Vec3> {
        let along =
            || prop_oneof![8 => -9.0..9.0_f32, 2 => -300.0..300.0_f32, 1 => Just(f32::MAX), 1 => Just(-1e12)];
        (along(), along()).prop_map(|(x, z)| Vec3::new(x, 0.0, z))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn a_search_finds_what_a_look_at_everyone_would_through_moves_removals_and_rewinds(
            steps in prop::collection::vec((0..40_u32, 1..3_u32, 0..12_u8, point(), 0.0..12.0_f32), 1..300),
        ) {
            let (mut grid, mut model) = (Grid::new(4.0), BTreeMap::<u32, (ActorId, Vec3)>::new());
            let mut kept = (grid.shadow(), model.clone());
            for (index, generation, deed, at, radius) in steps {
                let actor = ActorId::from_parts((index, generation)).unwrap();
                match deed {
                    0 => kept = (grid.shadow(), model.clone()),
                    1 => {
                        grid.rewind(&kept.0);
                        model.clone_from(&kept.1);
                    }
                    2 | 3 => {
                        grid.remove(actor);
                        model.retain(|_, (other, _)| *other != actor);
                    }
                    _ => {
                        grid.put(actor, at);
                        model.insert(index, (actor, at));
                    }
                }
                let mut found = Vec::new();
                grid.within(at, radius, |actor, at| found.push((actor, at)));
                found.sort_by_key(|&(actor, _)| actor);
                let expected = model.values().copied().filter(|&(_, other)| (other - at).length() <= radius);
                prop_assert_eq!(found, Vec::from_iter(expected));
            }
        }
    }
}
