//! `talweg gallery`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{GenericImage, RgbImage};
use talweg_render::{Object, Picture, Renderer, Scene, TimeOfDay};
use talweg_world::{
    Streamer, Viewer,
    player::{SPRINT_SPEED, WALK_SPEED},
};
use talweg_worldgen::{
    Catalogued, Mesh, Paint, Palette, Skeleton, Viewpoint,
    figure::{self, Gait, Rig},
    kit::{Kit, Piece, Tileset, Use},
    props::{Prop, PropKind},
    species::{Recipe, Species, VARIANTS},
    texture::Pattern,
};

use super::shot;
use crate::legend;
use crate::{cli, output, settings::Settings};

/// Open ground, well away from the greybox's ramps.
const STAGE: Vec3 = Vec3::new(0.0, 0.0, 900.0);
const FIELD_OF_VIEW_DEG: f32 = 28.0;
const FRAMES: u32 = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Show only this species, with each of its shapes near and far.
    #[arg(long, value_name = "NAME|FILE")]
    species: Option<PathBuf>,
    /// Show only the tiles of this kit.
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "species")]
    kit: Option<String>,
    /// The palette to show them in.
    #[arg(long, value_name = "NAME|FILE", default_value = "temperate")]
    palette: PathBuf,
    /// The size of each picture on the sheet.
    #[arg(long, value_name = "PIXELS", default_value = "320", value_parser = cli::within(64..=1024u32))]
    tile: u32,
    /// The time of day.
    #[arg(long, value_name = "HH:MM", default_value = "15:00")]
    time: TimeOfDay,
    /// The PNG to write.
    #[arg(long, value_name = "F.png", value_parser = output::ending_in(&["png"]))]
    out: PathBuf,
    #[command(flatten)]
    graphics: cli::GraphicsArgs,
}

fn grown(species: &Species, variant: u8, lod: usize) -> Mesh {
    let (height_m, mut mesh) =
        (0.3 * species.height_m[0] + 0.7 * species.height_m[1], Mesh::default());
    mesh.add(&Recipe { species, variant, height_m }.mesh(lod), Affine3A::from_rotation_y(1.1));
    mesh
}

/// The hiker after some way at a speed, seen from ahead and to one side.
fn hiker(speed: f32, flight: Option<f32>) -> Mesh {
    let (mut rig, parts, mut mesh) = (Rig::default(), figure::parts(), Mesh::default());
    let heading = 2.1;
    let lift = Vec3::Y * if flight.is_some() { 0.3 } else { 0.0 };
    let step = |frames_left: u8| {
        let feet = lift
            - Viewpoint { yaw: heading, ..Viewpoint::default() }.forward()
                * speed
                * f32::from(frames_left)
                / 60.0;
        rig.step(&Gait { feet, heading, speed, flight, ..Gait::default() }, 1.0 / 60.0, |_| 0.0)
    };
    for (part, placement) in (0..90).rev().map(step).reduce(|_, later| later).into_iter().flatten()
    {
        mesh.add(&parts[part as usize], placement);
    }
    mesh
}

fn everything(palette: &Palette) -> Result<Vec<(String, Mesh)>> {
    let mut exhibits = Vec::new();
    for name in Species::names() {
        exhibits.push((name.to_owned(), grown(&Species::find(name)?, 0, 0)));
    }
    let name = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    for kind in PropKind::ALL {
        let prop = Prop { kind, position: Vec3::ZERO, heading: 0.0, span_m: 8.0, rise_m: 0.0 };
        let mut mesh = Mesh::default();
        mesh.add(&prop.mesh(), Affine3A::from_rotation_y(2.6));
        exhibits.push((name(serde_json::to_value(kind)?), mesh));
    }
    for (name, speed, flight) in [
        ("idle", 0.0, None),
        ("walk", 1.5, None),
        ("jog", WALK_SPEED, None),
        ("run", SPRINT_SPEED, None),
        ("jump", WALK_SPEED, Some(4.0)),
        ("fall", WALK_SPEED, Some(-6.0)),
    ] {
        exhibits.push((name.into(), hiker(speed, flight)));
    }
    for (pattern, albedo) in Pattern::ALL.into_iter().zip(palette.materials()) {
        let (mut mesh, placement) =
            (Mesh::default(), Affine3A::from_rotation_y(0.6) * Affine3A::from_translation(Vec3::Y));
        mesh.add_rounded(
            placement,
            0.15,
            if pattern == Pattern::Rock {
                Paint::STONE
            } else {
                Paint::new(albedo.0.into(), pattern)
            },
        );
        exhibits.push((name(serde_json::to_value(pattern)?), mesh));
    }
    Ok(exhibits)
}

/// Each with its front to the camera.
fn tiles(name: &str) -> Result<Vec<(String, Mesh)>> {
    let kit = Kit::find(name)?;
    let is_indoors = kit.tiles.iter().any(|tile| tile.role.is_wall());
    let tileset = if is_indoors {
        Tileset::load(name, Use::Rooms, 2.0)
    } else {
        Tileset::load(name, Use::Track, 8.0)
    }?;
    let exhibit = |piece: &Piece| {
        let (model, mut mesh) = (piece.load()?, Mesh::default());
        let placement = Affine3A::from_rotation_y(2.6) * piece.fit;
        match piece.is_file() {
            true => mesh = model.baked(placement),
            false => model.parts.iter().for_each(|part| mesh.add(&part.mesh, placement)),
        }
        Ok((Path::new(&piece.model).file_stem().unwrap_or_default().to_string_lossy().into(), mesh))
    };
    tileset.pieces().iter().take(kit.tiles.len()).map(exhibit).collect()
}

/// From the south, and just far enough to show all of a mesh.
fn framing(mesh: &Mesh) -> Viewpoint {
    let reach = mesh
        .vertices
        .iter()
        .map(|vertex| Vec2::new(vertex.position.xz().length(), vertex.position.y))
        .fold(Vec2::ZERO, Vec2::max);
    let (middle, half_m) = (STAGE + Vec3::Y * 0.48 * reach.y, reach.x.max(0.56 * reach.y));
    let distance_m = half_m / (FIELD_OF_VIEW_DEG / 2.0).to_radians().tan() + 0.5 * reach.x;
    Viewpoint::towards(
        middle + Vec3::new(0.0, if reach.y < 4.0 { 0.35 } else { 0.03 }, 1.0) * distance_m,
        middle,
    )
}

pub fn run(args: &Args, settings: Settings) -> Result<()> {
    output::check_target(&args.out)?;
    let (mut settings, mut level) = (args.graphics.apply_fixed(settings), Skeleton::greybox());
    (settings.render.field_of_view_deg, level.look.palette) =
        (FIELD_OF_VIEW_DEG, Palette::find(&args.palette)?);
    level.look.palette.weather.clouds = 0.0;
    let (exhibits, columns) = match &args.species {
        None if let Some(kit) = &args.kit => (tiles(kit)?, 6),
        None => (everything(&level.look.palette)?, 7),
        Some(name) => {
            let species = Species::find(name)?;
            let shapes = [(0, "near"), (1, "far")]
                .into_iter()
                .flat_map(|lod| (0..VARIANTS).map(move |variant| (lod, variant)));
            (
                shapes
                    .map(|((lod, label), variant)| (label.into(), grown(&species, variant, lod)))
                    .collect(),
                VARIANTS.into(),
            )
        }
    };

    let (gpu, level) = (args.graphics.headless()?, Arc::new(level));
    let (mut streamer, mut patches) =
        (Streamer::new(Arc::clone(&level), &settings.stream, None)?, Vec::new());
    let mut renderer =
        Renderer::new(&gpu, Picture::FORMAT, &settings.render, &level, streamer.pool());
    streamer.wait(&[Viewer { position: STAGE.xz(), ..Viewer::default() }], |_| false);
    streamer.drain_events().for_each(|event| renderer.apply(&event));
    streamer.patches(STAGE.xz(), &mut patches);

    let (picture, count) = (Picture::new(&gpu, UVec2::splat(args.tile)), exhibits.len() as u32);
    let mut sheet = RgbImage::from_pixel(
        columns * args.tile,
        count.div_ceil(columns) * args.tile,
        image::Rgb([246, 244, 238]),
    );
    for (place, (name, mesh)) in
        output::bar("drawing", count.into()).wrap_iter((0..).zip(&exhibits))
    {
        let placement = Affine3A::from_translation(STAGE);
        let objects = &[Object::still(renderer.add_mesh(mesh), placement)];
        let scene = Scene {
            view: framing(mesh),
            viewer: STAGE.xz(),
            patches: &patches,
            objects,
            time: args.time,
            ..Scene::default()
        };
        renderer.cut();
        for _ in 0..FRAMES {
            renderer.render(&scene, picture.view());
        }
        let tile = legend::captioned(
            shot::read(&picture, &gpu)?,
            &format!("{name} ({})", mesh.indices.len() / 3),
        );
        sheet.copy_from(&tile, place % columns * args.tile, place / columns * args.tile)?;
    }
    output::write_png(&args.out, &sheet)
}
