//! Blend spaces: the weights of children that stand at points, for an input among them.

use std::f64::consts::{PI, TAU};

use crate::base::words;

/// Angles that differ by less than this are one direction.
const SAME_ANGLE: f64 = 1e-6;

/// How much a radian counts against a relative change of magnitude, in polar gradient bands.
const ANGLE_WEIGHT: f64 = 2.0;

/// How far to either side of straight behind a site its polar bands are eased together.
const SEAM: f64 = PI / 4.0;

words! {
    pub(super) enum TreeType {
        Line = "1d",
        SimpleDirectional = "simple_directional",
        FreeformCartesian = "freeform_cartesian",
        FreeformDirectional = "freeform_directional",
        Direct = "direct",
    }
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Line,
    Sectors,
    CartesianBands,
    PolarBands,
}

#[derive(Debug)]
pub(super) struct Space {
    method: Method,
    /// No two are alike. Sorted along the line, or for sectors by angle with any centre last.
    sites: Box<[Site]>,
}

/// A point, and the children that stand on it.
#[derive(Debug)]
struct Site {
    point: Point,
    children: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Point {
    at: [f64; 2],
    magnitude: f64,
    angle: f64,
}

impl Point {
    fn new([x, y]: [f64; 2]) -> Self {
        // Adding zero turns -0 into 0, which would otherwise sort apart and have another angle.
        let (x, y) = (x + 0.0, y + 0.0);
        Self { at: [x, y], magnitude: (x * x + y * y).sqrt(), angle: libm::atan2(y, x) }
    }

    fn is_centre(self) -> bool {
        self.magnitude == 0.0
    }

    fn to(self, other: Self) -> [f64; 2] {
        [other.at[0] - self.at[0], other.at[1] - self.at[1]]
    }

    /// The shorter way round, from -π to π. The centre lies in every direction.
    fn turn_to(self, other: Self) -> f64 {
        match other.angle - self.angle {
            _ if self.is_centre() || other.is_centre() => 0.0,
            turn if turn > PI => turn - TAU,
            turn if turn < -PI => turn + TAU,
            turn => turn,
        }
    }
}

impl Site {
    #[inline(always)]
    fn add(&self, weight: f64, weights: &mut [f32]) {
        match self.children[..] {
            [only] => weights[only] += weight as f32,
            ref all => all.iter().for_each(|&child| weights[child] += (weight / all.len() as f64) as f32),
        }
    }
}

impl Space {
    pub(super) fn new(ty: TreeType, points: &[[f64; 2]]) -> Self {
        let mut children: Vec<(usize, Point)> = points.iter().map(|&at| Point::new(at)).enumerate().collect();
        children.sort_by(|(_, a), (_, b)| a.at[0].total_cmp(&b.at[0]).then(a.at[1].total_cmp(&b.at[1])));
        let mut sites: Box<[Site]> = children
            .chunk_by(|(_, a), (_, b)| a.at == b.at)
            .map(|same| Site { point: same[0].1, children: same.iter().map(|&(child, _)| child).collect() })
            .collect();
        let method = match ty {
            TreeType::Line | TreeType::Direct => Method::Line,
            TreeType::FreeformCartesian => Method::CartesianBands,
            TreeType::FreeformDirectional => Method::PolarBands,
            TreeType::SimpleDirectional => {
                let key = |site: &Site| if site.point.is_centre() { TAU } else { site.point.angle };
                sites.sort_by(|a, b| key(a).total_cmp(&key(b)));
                let ring = split_centre(&sites).0;
                let mut neighbours = ring.iter().zip(ring.iter().cycle().skip(1));
                // Sectors have no place for a second child in one direction.
                let is_crowded =
                    ring.len() > 1 && neighbours.any(|(a, b)| a.point.turn_to(b.point).abs() < SAME_ANGLE);
                if is_crowded { Method::PolarBands } else { Method::Sectors }
            }
        };
        Self { method, sites }
    }

    /// `weights` start at zero, and add up to 1 afterwards unless there are none.
    #[inline(always)]
    pub(super) fn weigh(&self, input: [f64; 2], weights: &mut [f32]) {
        match (&*self.sites, self.method) {
            ([], _) => {}
            ([only], _) => only.add(1.0, weights),
            (_, Method::Line) => self.line(input[0], weights),
            (_, Method::Sectors) => self.sectors(Point::new(input), weights),
            (_, Method::CartesianBands) => self.bands(Point::new(input), cartesian, weights),
            (_, Method::PolarBands) => self.bands(Point::new(input), polar, weights),
        }
    }

    #[inline(always)]
    fn line(&self, x: f64, weights: &mut [f32]) {
        let above = self.sites.partition_point(|site| site.point.at[0] <= x).clamp(1, self.sites.len() - 1);
        let (low, high) = (&self.sites[above - 1], &self.sites[above]);
        let along = ((x - low.point.at[0]) / low.point.to(high.point)[0]).clamp(0.0, 1.0);
        low.add(1.0 - along, weights);
        high.add(along, weights);
    }

    /// The input as a sum of the two directions beside it. What they leave goes to the centre, or else to all.
    #[inline(never)]
    fn sectors(&self, input: Point, weights: &mut [f32]) {
        let (ring, centre) = split_centre(&self.sites);
        let after = ring.partition_point(|site| site.point.angle <= input.angle);
        let pair = [&ring[(after + ring.len() - 1) % ring.len()], &ring[after % ring.len()]];
        let [a, b] = pair.map(|site| site.point);
        let area = cross(a.at, b.at);
        let shares = if area > SAME_ANGLE * a.magnitude * b.magnitude {
            [cross(input.at, b.at) / area, cross(a.at, input.at) / area]
        } else if a.turn_to(input).abs() <= b.turn_to(input).abs() {
            // Two directions cannot span half a turn or more, so the nearer takes the input's shadow on it.
            [projection(input.at, a.at), 0.0]
        } else {
            [0.0, projection(input.at, b.at)]
        };
        let shares = shares.map(|share| share.clamp(0.0, 1e100));
        let total = shares[0] + shares[1];
        pair.iter().zip(shares).for_each(|(site, share)| site.add(share / total.max(1.0), weights));
        let (rest, takers) = ((1.0 - total).max(0.0), if centre.is_empty() { ring } else { centre });
        takers.iter().for_each(|site| site.add(rest / takers.len() as f64, weights));
    }

    /// Gradient bands: a site's influence falls from 1 to 0 on the way to each other site, and the least counts.
    #[inline(never)]
    fn bands(&self, input: Point, band: impl Fn(Point, Point, Point) -> f64, weights: &mut [f32]) {
        for site in &self.sites {
            let mut others = self.sites.iter().filter(|other| other.point.at != site.point.at);
            let influence = others.try_fold(1.0, |least: f64, other| {
                Some(least.min(band(site.point, other.point, input))).filter(|&least| least > 0.0)
            });
            site.add(influence.unwrap_or(0.0), weights);
        }
        let total: f32 = weights.iter().sum();
        if total > 0.0 {
            return weights.iter_mut().for_each(|weight| *weight /= total);
        }
        let distance = |site: &Site| dot(input.to(site.point), input.to(site.point));
        self.sites
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .inspect(|site| site.add(1.0, weights));
    }
}

fn split_centre(sites: &[Site]) -> (&[Site], &[Site]) {
    sites.split_at(sites.partition_point(|site| !site.point.is_centre()))
}

/// One site's influence against another: 1 on its own point, and 0 level with the other's.
fn cartesian(from: Point, to: Point, input: Point) -> f64 {
    1.0 - projection(from.to(input), from.to(to))
}

/// The same, measured in relative magnitude and in angle.
fn polar(from: Point, to: Point, input: Point) -> f64 {
    let mean = (from.magnitude + to.magnitude) / 2.0;
    let way = |point: Point, turn: f64| [(point.magnitude - from.magnitude) / mean, turn * ANGLE_WEIGHT];
    let band = |turn, full_turn| (1.0 - projection(way(input, turn), way(to, full_turn))).clamp(0.0, 1.0);
    let (turn, full_turn) = (from.turn_to(input), from.turn_to(to));
    // The opposite direction is reached either way round, so take the input's.
    if full_turn.abs() > PI - SAME_ANGLE {
        return band(turn, full_turn.copysign(turn));
    }
    // Straight behind a site the angle flips its sign. The two sides meet there at the lesser of their values.
    let (own, clearance) = (band(turn, full_turn), (PI - turn.abs()) / SEAM);
    if clearance >= 1.0 {
        return own;
    }
    let lesser = own.min(band(turn - TAU.copysign(turn), full_turn));
    lesser + (own - lesser) * clearance
}

/// The length of a vector's shadow on another, in lengths of that.
fn projection(vector: [f64; 2], onto: [f64; 2]) -> f64 {
    dot(vector, onto) / dot(onto, onto).max(f64::MIN_POSITIVE)
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
