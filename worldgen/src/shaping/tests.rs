use super::{pass::snap, *};
use crate::Seed;

/// A field of void but for some cells.
fn field(cells: &[([usize; 2], [u8; 4])]) -> Field {
    Field::from_fn(|at| cells.iter().find(|cell| cell.0 == at).map_or([0; 4], |cell| cell.1))
}

/// One of the 243 sequences.
pub(crate) fn sequence(number: usize) -> [Pass; PASSES] {
    [1, 3, 9, 27, 81].map(|place| Pass::ALL[number / place % 3])
}

#[test]
fn values_snap_to_four_levels() {
    let values = [-120, 0, 42, 43, 127, 128, 212, 213, 303];
    assert_eq!(values.map(snap), [0, 0, 0, 85, 85, 170, 170, 255, 255]);
}

#[test]
fn each_pass_follows_its_rule() {
    let cases: [(Pass, u8, &[u8], u8); 12] = [
        // Means of 80 and 79.8, with a support of 2.
        (Pass::Life, 100, &[36, 164, 35, 65], 170),
        (Pass::Life, 100, &[36, 164, 35, 64], 85),
        // Means of 112 and 111, with a support of 1.
        (Pass::Life, 100, &[35, 165, 148], 170),
        (Pass::Life, 100, &[35, 165, 144], 85),
        // Means of 192 and 191 with a support of 2, then of 163 and 162 with a support of 1.
        (Pass::Void, 192, &[192, 192], 170),
        (Pass::Void, 192, &[192, 191], 85),
        (Pass::Void, 200, &[200, 89], 85),
        (Pass::Void, 200, &[200, 88], 0),
        // Three of five and two of three are majorities, and two of four are not.
        (Pass::Order, 0, &[10, 42, 255, 255], 0),
        (Pass::Order, 0, &[213, 255], 255),
        (Pass::Order, 0, &[0, 213, 214], 170),
        (Pass::Order, 0, &[0, 213, 213], 85),
    ];
    for (pass, cell, neighbours, next) in cases {
        assert_eq!(pass.next(cell, neighbours.iter().copied()), next, "{pass} {neighbours:?}");
    }
}

#[test]
fn a_pass_updates_all_cells_at_once_and_each_channel_alone() {
    let after = field(&[([0, 0], [255, 0, 90, 0])]).apply(Pass::Life);
    assert_eq!(after.cell(0, 0), [85, 85, 85, 85]);
    let after = field(&[([0, 0], [255, 0, 255, 0]), ([1, 0], [255, 255, 0, 0])]).apply(Pass::Order);
    assert_eq!([after.cell(0, 0), after.cell(1, 0)], [[255, 0, 0, 0], [85, 0, 0, 0]]);
}

#[test]
fn kinds_part_at_340_and_680() {
    let kind = |cell| field(&[([0, 0], cell)]).kind(0, 0);
    assert_eq!(
        [[85; 4], [85, 85, 85, 86], [170, 170, 170, 169], [170; 4]].map(kind),
        [CellKind::Void, CellKind::Ground, CellKind::Ground, CellKind::Energy]
    );
}

#[test]
fn the_way_runs_from_the_strongest_cell_to_the_farthest_ground() {
    let level = Field::from_fn(|_| [100; 4]);
    assert_eq!(level.way(), Some(Way { core: [0, 0], exit: [6, 8] }));

    let (ground, energy, core) = ([100; 4], [100, 100, 230, 255], [0, 155, 255, 0]);
    let cross = [
        ([3, 4], core),
        ([4, 3], ground),
        ([3, 3], ground),
        ([2, 4], ground),
        ([2, 5], ground),
        ([3, 5], energy),
        ([4, 5], ground),
        // Farther, but energy, and then only across a corner.
        ([5, 5], energy),
        ([6, 6], ground),
    ];
    assert_eq!(field(&cross).way(), Some(Way { core: [3, 4], exit: [4, 5] }));

    let twins = [([5, 1], core), ([1, 2], core), ([6, 1], ground)];
    assert_eq!(field(&twins).way(), Some(Way { core: [5, 1], exit: [6, 1] }));
}

#[test]
fn without_a_core_or_other_ground_there_is_no_way_out() {
    assert_eq!(field(&[]).way(), None);
    assert_eq!(field(&[([2, 2], [100; 4])]).way(), None);
    assert_eq!(Field::from_fn(|_| [255; 4]).way(), None);
}

#[test]
fn about_70_percent_of_sequences_end_with_no_way_out() {
    let dead_ends = |seed| {
        let start = Field::draw(Seed(seed));
        (0..243).filter(|&number| start.after(&sequence(number)).way().is_none()).count()
    };
    let share = (0..40).map(dead_ends).sum::<usize>() as f32 / (40.0 * 243.0);
    assert!((0.66..0.74).contains(&share), "{share}");
}

#[test]
fn a_field_can_end_well_while_some_sequence_has_a_way_out() {
    let empty = field(&[]);
    assert!(!empty.can_end_well(0) && !empty.can_end_well(1));
    assert!(Field::draw(Seed(1)).can_end_well(PASSES));
    let start = Field::draw(Seed(1));
    for number in 0..27 {
        let [a, b, c, ..] = sequence(number);
        let ends_well = |rest: usize| start.after(&sequence(number + 27 * rest)).way().is_some();
        assert_eq!(start.after(&[a, b, c]).can_end_well(2), (0..9).any(ends_well));
    }
}

#[test]
fn passes_are_named_in_lower_case() {
    assert_eq!(Pass::ALL.map(|pass| pass.to_string()), ["life", "void", "order"]);
    assert_eq!(" Void".parse(), Ok(Pass::Void));
    assert_eq!(
        "love".parse::<Pass>().unwrap_err().to_string(),
        "there is no pass `love`; there are life, void and order"
    );
}
