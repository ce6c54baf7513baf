//! Draws documents from the corners of their ranges, by their schema alone.

use serde_json::Value;

use crate::{
    Catalogued, Document, Seed,
    config::{Field, Kind, Steps, at, value_of},
    seed::Dice,
    species::Species,
};

/// `base` with about this share of its fields drawn anew. `amend` may then change any of them.
///
/// A field that is refused goes back to `base`, or else the struct round it does.
pub(super) fn document<T: Document>(base: &T, share: f32, seed: Seed, amend: impl Fn(&mut T)) -> T {
    let (base, mut values) = (value_of(base), value_of(base));
    vary(&Field::of::<T>(), &mut values, share, &mut Dice::new(seed));
    loop {
        let mut document: T = serde_json::from_value(values.clone()).unwrap();
        amend(&mut document);
        let Err(refusal) = document.check() else { return document };
        let mut path = refusal.field.split('[').next().unwrap();
        assert_ne!(values, base, "{refusal}");
        while at(&values, path) == at(&base, path) {
            path = path.rsplit_once('.').map_or("", |(parent, _)| parent);
        }
        let names = path.split_terminator('.');
        *names.fold(&mut values, |value, name| &mut value[name]) = at(&base, path).clone();
    }
}

/// Each field in which a document differs from its default, as `path: value`.
pub(super) fn changes<T: Document + Default>(document: &T) -> String {
    fn list(field: &Field, path: &str, [own, usual]: [&Value; 2]) -> String {
        let inner = |field: &Field| {
            list(field, &field.path_in(path), [own, usual].map(|value| &value[&field.name]))
        };
        match &field.kind {
            _ if own == usual => String::new(),
            Kind::Struct(fields) => fields.iter().map(inner).collect(),
            _ => format!("\n    {path}: {}", field.ron(own)),
        }
    }
    list(&Field::of::<T>(), "", [&value_of(document), &value_of(&T::default())])
}

fn vary(field: &Field, value: &mut Value, share: f32, dice: &mut Dice) {
    match &field.kind {
        Kind::Struct(fields) => {
            fields.iter().for_each(|field| vary(field, &mut value[&field.name], share, dice))
        }
        _ if dice.unit() >= share => {}
        &Kind::Number { whole, steps, min, max } => {
            let number = on_step(within(min, max, dice), steps);
            *value = if whole { (number.round() as i64).into() } else { number.into() };
        }
        Kind::List { item, min, max, .. } => {
            let count = within(*min as f64, *max as f64, dice).round() as usize;
            *value = match field.curve_span {
                Some(span) => curve(item, count, span, dice),
                None => list(item, count, value, dice),
            };
        }
        Kind::Choice(choices) => *value = pick(choices, dice).as_str().into(),
        Kind::Switch => *value = (dice.unit() < 0.5).into(),
        Kind::Text => {}
    }
}

/// Either end of a range, or a number between. Half of those are spread over orders of magnitude.
fn within(min: f64, max: f64, dice: &mut Dice) -> f64 {
    let shares = [0.0, 1.0, dice.unit(), libm::powf(1e-4, dice.unit())];
    (min + (max - min) * f64::from(*pick(&shares, dice))).min(max)
}

fn on_step(number: f64, steps: Steps) -> f64 {
    match steps {
        Steps::Any => number,
        Steps::Every(step) => number - number % step as f64,
        Steps::Doubling => (number as u64).next_power_of_two() as f64,
    }
}

/// Numbers come in rising order, as bands must. Species are built in, and other texts stay.
fn list(item: &Field, count: usize, old: &Value, dice: &mut Dice) -> Value {
    let mut draw = |i: usize| {
        let mut value = old.get(i).cloned().unwrap_or_else(|| item.default_value());
        if let Some(species) = value.get_mut("species") {
            *species = (*pick(&Species::names(), dice)).into();
        }
        vary(item, &mut value, if matches!(item.kind, Kind::Struct(_)) { 0.3 } else { 1.0 }, dice);
        value
    };
    let mut items: Vec<_> = (0..count).map(&mut draw).filter(|item| !item.is_null()).collect();
    items.sort_by(|a, b| a.as_f64().partial_cmp(&b.as_f64()).unwrap());
    items.into()
}

/// Up to `count` points whose measures rise from 0 to `span`.
fn curve(knot: &Field, count: usize, span: f64, dice: &mut Dice) -> Value {
    let Kind::Number { min, max, .. } = knot.find("1").unwrap().kind else {
        panic!("a curve's points are pairs of numbers");
    };
    let mut measures: Vec<_> = (0..count).map(|_| within(0.0, span, dice)).collect();
    measures.sort_by(f64::total_cmp);
    measures.dedup();
    measures.into_iter().map(|measure| vec![measure, within(min, max, dice)]).collect()
}

pub(crate) fn pick<'a, T>(choices: &'a [T], dice: &mut Dice) -> &'a T {
    &choices[(dice.unit() * choices.len() as f32) as usize]
}
