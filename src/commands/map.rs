//! `talweg map`.

use std::path::PathBuf;

use anyhow::Result;
use glam::Vec3Swizzles;
use talweg_worldgen::{
    Lattice, Rect, Skeleton,
    layout::NodeKind,
    map::{Map, MapLayer, PIXELS},
};

use crate::legend::Sheet;
use crate::{cli, level::LevelArgs, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// What to show.
    #[arg(long, value_name = "NAME", default_value = "relief", value_parser = cli::named(&MapLayer::ALL))]
    layer: MapLayer,
    /// How much land to show.
    #[arg(long, default_value = "window")]
    extent: Extent,
    /// The PNG to write.
    #[arg(long, value_name = "F.png", required_unless_present = "ascii", value_parser = output::ending_in(&["png"]))]
    out: Option<PathBuf>,
    /// Print the map as text.
    #[arg(long)]
    ascii: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Extent {
    /// The playable part.
    Window,
    /// The whole eroded heightfield.
    Region,
    /// That and the coarser land round it.
    All,
}

const TEXT_COLUMNS: f32 = 96.0;

pub fn run(args: &Args) -> Result<()> {
    args.out.as_deref().map(output::check_target).transpose()?;
    let order = args.level.order()?;
    let level = order.generate()?;
    let area = match args.extent {
        Extent::Window => level.window,
        Extent::Region => level.ground.region().finest().lattice.bounds(),
        Extent::All => level.ground.region().bounds(),
    };
    if let Some(path) = &args.out {
        let lattice = area.lattice(area.size().max_element() / PIXELS);
        let mut sheet = Sheet::new(
            &args.layer.draw(&level, &lattice),
            &lattice,
            &[&order.save.playthrough.title, &format!("seed {}", order.save.spec.seed)],
        );
        sheet.outline(&level.window);
        annotate(&mut sheet, &level, lattice.spacing_m < 2.0);
        output::write_png(path, &sheet.into_picture())?;
    }
    if args.ascii {
        output::print(&as_text(args.layer, &level, &area))?;
    }
    Ok(())
}

/// Draws the layout. Only a large scale has room for the nodes' names.
fn annotate(sheet: &mut Sheet, level: &Skeleton, is_large_scale: bool) {
    let (trail, sight) = ([120, 60, 15], [230, 30, 130]);
    if let Some(track) = level.ground.estate().and_then(|estate| estate.track.as_ref()) {
        let line = track.frames.iter().chain(track.frames.first()).map(|it| it.position.xz());
        sheet.line(line, [60, 60, 70], 2 + 2 * u32::from(is_large_scale));
    }
    for points in level.layout.trails() {
        sheet.line(points.iter().map(|point| point.xz()), trail, 1 + u32::from(is_large_scale));
    }
    level
        .layout
        .teases()
        .for_each(|tease| sheet.line(tease.sight_line.map(|end| end.xz()), sight, 2));
    for node in level.layout.nodes() {
        let is_named = is_large_scale
            || matches!(
                node.kind,
                NodeKind::Spawn | NodeKind::Key | NodeKind::Exit | NodeKind::Ruin
            );
        sheet.mark(
            node.position.xz(),
            &if is_named { format!("{} {}", node.kind.name(), node.id) } else { String::new() },
        );
    }
    sheet.key(trail, "trail");
    sheet.key(sight, "tease's sight line");
}

/// Characters are about twice as tall as wide, so every other row is left out.
fn as_text(layer: MapLayer, level: &Skeleton, area: &Rect) -> String {
    const SHADES: &[u8] = b".:-=+*#%~";
    let lattice: Lattice = area.lattice(area.size().max_element() / TEXT_COLUMNS);
    let Map { title, legend, levels, .. } = layer.draw(level, &lattice);
    let shade = |place: f32| char::from(SHADES[(place.round() as usize).min(SHADES.len() - 1)]);
    let spawn = ((level.spawn.xz() - lattice.origin) / lattice.spacing_m).round().as_usizevec2();
    let line = |row: usize| {
        let character = |column| {
            if (column, row / 2) == (spawn.x, spawn.y / 2) {
                '@'
            } else {
                shade(levels[(column, row)])
            }
        };
        (0..lattice.columns).map(character).chain(['\n']).collect::<String>()
    };
    let picture: String = (0..lattice.rows).step_by(2).map(line).collect();
    let key: String = (0u8..)
        .zip(&legend)
        .map(|(place, (label, _))| format!("  {} {label}", shade(place.into())))
        .collect();
    format!(
        "{picture}{title}:{key}  @ spawn\nnorth is up; a character is {:.1} m wide\n",
        lattice.spacing_m
    )
}
