//! The weights of each type of blend tree, against values worked out from its definition.

use proptest::prelude::*;

use crate::hero::Hero;

/// A tree whose children play the clips `0`, `1` and so on, and have these keys.
struct Tree(Hero, usize);

impl Tree {
    fn new(keys: &str, children: &[String]) -> Self {
        let clips: String = (0..children.len()).map(|index| format!("{index}: {{ length: 1s }}, ")).collect();
        let listed: String =
            children.iter().zip(0..).map(|(keys, index)| format!("{{ clip: {index}, {keys} }}, ")).collect();
        let animator = format!(
            "vars: {{ x: 0.0, y: 0.0 }}\nclips: {{ {clips} }}\nlayers: {{ states: {{ a: {{ tree: {{ {keys}, children: [{listed}] }} }} }} }}"
        );
        Self(Hero::new(&animator), children.len())
    }

    fn line(points: &[f32]) -> Self {
        Self::new("type: 1d, by: x", &Vec::from_iter(points.iter().map(|at| format!("at: {at}"))))
    }

    fn plane(ty: &str, points: &[[f32; 2]]) -> Self {
        Self::new(
            &format!("type: {ty}, by: [x, y]"),
            &Vec::from_iter(points.iter().map(|at| format!("at: {at:?}"))),
        )
    }

    fn weights(&mut self, [x, y]: [f32; 2]) -> Vec<f32> {
        self.0.set("x", x);
        self.0.set("y", y);
        self.0.tick(1);
        let mut weights = vec![0.0; self.1];
        self.0.layer().clips().for_each(|it| weights[it.clip.as_str().parse::<usize>().unwrap()] = it.weight);
        weights
    }

    #[track_caller]
    fn expect(&mut self, input: [f32; 2], expected: &[f32]) {
        let weights = self.weights(input);
        let is_close = weights.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(is_close && weights.len() == expected.len(), "at {input:?}: {weights:?}, not {expected:?}");
    }
}

const PLANES: [&str; 3] = ["simple_directional", "freeform_cartesian", "freeform_directional"];
const COMPASS: [[f32; 2]; 5] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 0.0]];

#[test]
fn a_line_blends_the_two_neighbours_and_holds_its_ends() {
    let mut tree = Tree::line(&[5.0, -1.0, 1.0]);
    tree.expect([-0.5, 0.0], &[0.0, 0.75, 0.25]);
    tree.expect([4.0, 0.0], &[0.75, 0.0, 0.25]);
    tree.expect([-9.0, 0.0], &[0.0, 1.0, 0.0]);
    tree.expect([9.0, 0.0], &[1.0, 0.0, 0.0]);
    assert_eq!(Tree::line(&[0.0, 0.7, 1.0]).weights([0.7, 0.0]), [0.0, 1.0, 0.0]);
}

#[test]
fn simple_directional_splits_the_input_between_two_directions_and_the_centre() {
    let mut tree = Tree::plane("simple_directional", &COMPASS);
    tree.expect([0.3, 0.2], &[0.3, 0.2, 0.0, 0.0, 0.5]);
    tree.expect([-0.25, -0.5], &[0.0, 0.0, 0.25, 0.5, 0.25]);
    tree.expect([-3.0, 1.0], &[0.0, 0.25, 0.75, 0.0, 0.0]);
    // (1, 0.5) is 0.25 of (2, 0) and 0.5 of (1, 1).
    Tree::plane("simple_directional", &[[2.0, 0.0], [1.0, 1.0], [0.0, 0.0]])
        .expect([1.0, 0.5], &[0.25, 0.5, 0.25]);
}

#[test]
fn with_no_centre_all_directions_share_what_is_left() {
    let mut tree = Tree::plane("simple_directional", &COMPASS[..4]);
    tree.expect([0.0, 0.0], &[0.25; 4]);
    tree.expect([0.4, 0.2], &[0.5, 0.3, 0.1, 0.1]);
}

#[test]
fn in_a_gap_of_half_a_turn_or_more_the_nearer_direction_takes_the_inputs_shadow() {
    let mut opposite = Tree::plane("simple_directional", &[[2.0, 0.0], [-1.0, 0.0], [0.0, 0.0]]);
    opposite.expect([1.0, 5.0], &[0.5, 0.0, 0.5]);
    opposite.expect([-0.25, -5.0], &[0.0, 0.25, 0.75]);
    let mut lone = Tree::plane("simple_directional", &[[0.0, 1.0], [0.0, 0.0]]);
    lone.expect([3.0, 0.75], &[0.75, 0.25]);
    lone.expect([0.0, -1.0], &[0.0, 1.0]);
}

#[test]
fn two_children_in_one_direction_make_a_simple_tree_freeform() {
    Tree::plane("simple_directional", &[[0.0, 0.0], [0.0, 1.0], [0.0, 3.0]])
        .expect([0.0, 1.5], &[0.0, 0.75, 0.25]);
}

#[test]
fn cartesian_bands_take_each_childs_least_influence() {
    // Influences: min(0.75, 0.5), min(0.25, 0.375) and min(0.5, 0.625), of 1.25 in all.
    Tree::plane("freeform_cartesian", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
        .expect([0.25, 0.5], &[0.4, 0.2, 0.4]);
    // Influences: 0.5, 0.25, 0.5 and 0.25.
    let mut square = Tree::plane("freeform_cartesian", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
    square.expect([0.25, 0.5], &[1.0 / 3.0, 1.0 / 6.0, 1.0 / 3.0, 1.0 / 6.0]);
    square.expect([7.0, 9.0], &[0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn collinear_cartesian_children_blend_as_a_line() {
    Tree::plane("freeform_cartesian", &[[0.0, 0.0], [1.0, 1.0], [3.0, 3.0]])
        .expect([3.0, 0.0], &[0.0, 0.75, 0.25]);
}

#[test]
fn polar_bands_blend_by_angle_and_by_magnitude() {
    let at = |magnitude: f32, degrees: f32| {
        [degrees.to_radians().cos(), degrees.to_radians().sin()].map(|it| it * magnitude)
    };
    let mut tree = Tree::plane("freeform_directional", &COMPASS);
    tree.expect(at(1.0, 30.0), &[2.0 / 3.0, 1.0 / 3.0, 0.0, 0.0, 0.0]);
    tree.expect(at(1.0, -157.5), &[0.0, 0.0, 0.75, 0.25, 0.0]);
    // Influences: min(2/3, 0.5), min(1/3, 0.5) and 0.5 for the centre, of 4/3 in all.
    tree.expect(at(0.5, 30.0), &[0.375, 0.25, 0.0, 0.0, 0.375]);
    // The way from (1, 0) to (0, 3) is (2 / 2, 2 × π/2), and the way to the input is (1 / 2, 2 × π/6).
    let pi_squared = std::f32::consts::PI.powi(2);
    let along = (0.5 + pi_squared / 3.0) / (1.0 + pi_squared);
    Tree::plane("freeform_directional", &[[1.0, 0.0], [0.0, 3.0]])
        .expect(at(2.0, 30.0), &[1.0 - along, along]);
}

#[test]
fn opposite_polar_children_blend_alike_on_both_sides_and_need_no_centre() {
    let mut tree = Tree::plane("freeform_directional", &[[1.0, 0.0], [-1.0, 0.0]]);
    tree.expect([1.0, 1.0], &[0.75, 0.25]);
    tree.expect([1.0, -1.0], &[0.75, 0.25]);
    tree.expect([0.0, 0.0], &[0.5, 0.5]);
}

#[test]
fn behind_polar_children_that_all_face_one_way_the_weights_cross_over_smoothly() {
    let mut tree = Tree::plane("freeform_directional", &[[1.0, 0.0], [0.0, 1.0]]);
    tree.expect([-1.0, 1e-6], &[0.0, 1.0]);
    tree.expect([-1.0, -1e-6], &[0.0, 1.0]);
    tree.expect([-1.0, -1.0], &[0.5, 0.5]);
}

#[test]
fn a_direct_tree_takes_its_weights_as_given_or_scales_them_to_one() {
    let children = ["weight: x", "weight: y * 2", "weight: 0.5"].map(String::from);
    let mut plain = Tree::new("type: direct", &children);
    plain.expect([0.25, 0.4], &[0.25, 0.8, 0.5]);
    plain.expect([-1.0, 4.0], &[0.0, 1.0, 0.5]);
    Tree::new("type: direct, normalize: true", &children).expect([1.5, 1.0], &[0.375, 0.5, 0.125]);
    Tree::new("type: direct, normalize: true", &children[..2]).expect([0.0, 0.0], &[0.0, 0.0]);
}

#[test]
fn a_lone_child_has_all_the_weight_and_coincident_children_share_theirs() {
    Tree::line(&[]).expect([1.0, 0.0], &[]);
    Tree::line(&[3.0]).expect([1.0, 0.0], &[1.0]);
    Tree::line(&[1.0, 0.0, 1.0]).expect([0.5, 0.0], &[0.25, 0.5, 0.25]);
    for ty in PLANES {
        Tree::plane(ty, &[]).expect([1.0, 0.0], &[]);
        Tree::plane(ty, &[[0.0, 1.0]]).expect([4.0, -2.0], &[1.0]);
        Tree::plane(ty, &[[0.0, 0.0], [-0.0, 0.0]]).expect([4.0, -2.0], &[0.5, 0.5]);
        Tree::plane(ty, &[[0.0, 1.0], [0.0, 0.0], [0.0, 1.0]]).expect([0.0, 0.5], &[0.25, 0.5, 0.25]);
    }
}

/// A coarse grid, so that coincident, collinear and opposite points are common.
fn points() -> impl Strategy<Value = Vec<[f32; 2]>> {
    prop::collection::vec([-2..=2i8, -2..=2i8].prop_map(|at| at.map(f32::from)), 1..9)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn weights_add_up_to_one_and_a_child_has_its_own_point(points in points(), input in [-3.0..3.0f32, -3.0..3.0f32]) {
        for ty in PLANES {
            let mut tree = Tree::plane(ty, &points);
            for input in [input, [0.0, 0.0], input.map(|it| it * 1e38), input.map(|it| it * 1e-40)] {
                let weights = tree.weights(input);
                prop_assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{ty} at {input:?}: {weights:?}");
            }
            for &point in &points {
                let weights = tree.weights(point);
                let own: f32 = weights.iter().zip(&points).filter(|(_, at)| **at == point).map(|(weight, _)| weight).sum();
                prop_assert!((own - 1.0).abs() < 1e-5, "{ty} at {point:?}: {weights:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_weight_jumps_as_the_input_goes_round(points in points(), radius in 0.3..3.0f32) {
        for ty in PLANES {
            let mut tree = Tree::plane(ty, &points);
            let mut before = tree.weights([radius, 0.0]);
            for angle in (1..=720).map(|step| (step as f32 / 2.0).to_radians()) {
                let weights = tree.weights([radius * angle.cos(), radius * angle.sin()]);
                let jump = weights.iter().zip(&before).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
                prop_assert!(jump < 0.1, "{ty} at {angle}: {before:?} to {weights:?}");
                before = weights;
            }
        }
    }
}
