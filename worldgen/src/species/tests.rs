//! Promises about every built-in species, the grammar and the cache.

use std::{collections::BTreeMap, sync::Arc};

use super::*;

fn all() -> impl Iterator<Item = (&'static str, Species)> {
    Species::names().into_iter().map(|name| (name, Species::find(name).unwrap()))
}

#[test]
fn each_species_measures_what_was_asked_at_three_sizes() {
    for ((name, species), (variant, height_m)) in
        all().flat_map(|found| [(0, 0.5), (1, 12.0), (2, 40.0)].map(|size| (found.clone(), size)))
    {
        for mesh in (Recipe { species: &species, variant, height_m }).model().lods {
            let top_m = mesh.vertices.iter().map(|vertex| vertex.position.y).fold(0.0, f32::max);
            assert!((top_m - height_m).abs() < 1e-3, "a {name} of {height_m} m measures {top_m} m");
        }
    }
}

#[test]
fn plants_have_their_foliage_and_keep_to_their_triangles() {
    for ((name, species), variant) in
        all().flat_map(|found| (0..VARIANTS).map(move |variant| (found.clone(), variant)))
    {
        let lods = Recipe { species: &species, variant, height_m: 1.0 }.model().lods;
        let is_bare = species.form != Form::Plant || ["cactus", "dead_tree", "log"].contains(&name);
        for (mesh, most) in lods.iter().zip([8000, 1500]) {
            let leaves = mesh
                .vertices
                .iter()
                .filter(|vertex| vertex.paint.pattern().is_some_and(Pattern::is_foliage));
            assert!((leaves.count() >= 12) != is_bare, "{name}");
            assert!(
                (6..most).contains(&(mesh.indices.len() / 3)),
                "{name} has {} triangles",
                mesh.indices.len() / 3
            );
            assert!(mesh.vertices.iter().all(|vertex| vertex.position.is_finite()), "{name}");
        }
    }
}

#[test]
fn lumps_are_closed_and_face_outwards() {
    for form in [Form::Rock, Form::Slab, Form::Mushroom, Form::Blob, Form::Cloud] {
        let species = Species { form, height_m: [2.0, 2.0], ..Species::default() };
        for mesh in (0..VARIANTS)
            .flat_map(|variant| Recipe { species: &species, variant, height_m: 1.0 }.model().lods)
        {
            let mut edges = BTreeMap::new();
            for (from, to) in
                mesh.indices.chunks(3).flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])])
            {
                *edges.entry((from.min(to), from.max(to))).or_insert(0) +=
                    if from < to { 1 } else { -1 };
            }
            assert!(edges.values().all(|&balance| balance == 0), "{form:?} has a hole");
            assert!((0.08..20.0).contains(&mesh.volume()), "{form:?} holds {}", mesh.volume());
        }
    }
    let (points, indices) = nets::surface(16, |point| point.length() - 0.8);
    assert!(points.iter().all(|(point, normal)| (point.length() - 0.8).abs() < 2e-3 && normal.dot(*point) > 0.79));
    assert_eq!(points.len() - indices.len() / 6, 2, "a sphere's Euler number");
}

#[test]
fn the_turtle_draws_what_the_rules_derive() {
    let growth = Growth {
        axiom: "A".into(),
        rules: vec!["A -> F(2) s *(0.5) A".into(), "s -> [+(90)F]".into()],
        generations: 3,
        bud: "L(4)".into(),
    };
    let drawing = turtle::draw(&Grammar::new(&growth).unwrap().derive(Seed(0)));
    let expected =
        [(0.0, 0.0), (0.0, 2.0), (1.0, 2.0), (0.0, 3.0), (0.5, 3.0), (0.0, 3.5), (0.25, 3.5)];
    assert_eq!((drawing.joints.len(), drawing.sprigs.len()), (7, 1));
    for (joint, (x, y)) in drawing.joints.iter().zip(expected) {
        assert!(joint.position.distance(Vec3::new(x, y, 0.0)) < 1e-4, "{}", joint.position);
    }
}

#[test]
fn a_bad_grammar_is_refused_at_once_with_its_cause() {
    let refusal =
        |growth: &str| Species::parse("s", &format!("(growth: ({growth}))")).unwrap_err().cause;
    assert!(refusal(r#"axiom: "F[F""#).ends_with("a `]` for each `[` before it"));
    assert!(refusal(r#"axiom: "F(x)""#).contains("a number within"));
    assert!(refusal(r#"axiom: "F?""#).contains("`?` is none"));
    assert!(refusal(r#"axiom: "q", rules: ["q -> F q"]"#).contains("`q` leads to itself"));
    assert!(refusal(r#"axiom: "b""#).ends_with("a rule for `b`"));
    assert!(refusal(r#"axiom: "A", rules: ["F -> FF"]"#).starts_with("growth.rules[0]"));
    assert!(
        refusal(r#"axiom: "A", rules: ["A -> FAA"], generations: 64"#).contains("at most 40000")
    );
}

#[test]
fn the_cache_keeps_to_its_budget_and_knows_a_recipe_by_all_of_it() {
    let (oak, cache) = (Species::find("oak").unwrap(), ModelCache::new(800_000));
    let get = |species: &Species, variant| cache.get(&Recipe { species, variant, height_m: 9.0 });
    let first = get(&oak, 0);
    assert!(Arc::ptr_eq(&first, &get(&Species { tilt: -0.0, ..oak.clone() }, 0)));
    assert!(!Arc::ptr_eq(&first, &get(&Species { tilt: f32::MIN_POSITIVE, ..oak.clone() }, 0)));
    (1..9).for_each(|variant| drop(get(&oak, variant)));
    assert!((400_000..=800_000).contains(&cache.bytes()));
    let again = get(&oak, 0);
    assert!(!Arc::ptr_eq(&first, &again) && first == again);
}
