//! `talweg shot`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, ensure};
use glam::{UVec2, Vec3, Vec3Swizzles};
use talweg_render::{Gpu, Picture, TimeOfDay};
use talweg_world::{Input, Viewer, World};
use talweg_worldgen::{Skeleton, Viewpoint, places::Space};

use super::views::View;
use crate::{cli, level::LevelArgs, output, scenery::Scenery, settings::Settings};

/// Frames drawn before the first picture, for anti-aliasing to settle.
const SETTLING_FRAMES: u32 = 12;

/// How far the camera moves forwards between the pictures of a sequence.
const SEQUENCE_STEP_M: f32 = 0.25;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Draw the scene of ramps, steps and gaps instead of a level.
    #[arg(long, conflicts_with_all = ["preset", "seed", "passes", "load", "regenerate", "fear"])]
    greybox: bool,
    /// Where to look from.
    #[arg(long, value_name = "NAME", default_value = "spawn")]
    view: View,
    /// A camera of your own. Angles are in degrees; yaw 0 is north and 90 east.
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true, conflicts_with = "view", value_parser = cli::numbers::<5>)]
    camera: Option<[f32; 5]>,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = cli::size)]
    size: UVec2,
    /// The time of day. The sun is up from about 05:00 to 19:00.
    #[arg(long, value_name = "HH:MM", default_value = "16:00")]
    time: TimeOfDay,
    /// Write this many pictures of a flight forwards, as F-0000.png and so on.
    #[arg(long, value_name = "N", value_parser = cli::within(1..=10_000u32))]
    frames: Option<u32>,
    /// The PNG to write.
    #[arg(long, value_name = "F.png", value_parser = output::ending_in(&["png"]))]
    out: PathBuf,
    #[command(flatten)]
    graphics: cli::GraphicsArgs,
}

pub fn run(args: &Args, settings: Settings) -> Result<()> {
    output::check_target(&args.out)?;
    let settings = args.graphics.apply_fixed(settings);
    let order = (!args.greybox).then(|| args.level.order()).transpose()?;
    let gpu = args.graphics.headless()?;
    let level = order.map_or_else(|| Ok(Skeleton::greybox()), |order| order.generate())?;
    let mut world = World::new(Arc::new(level), &settings.stream, None)?;
    (0..30).for_each(|_| world.tick_when_ready(Input::default()));
    let mut view = match args.camera {
        Some([x, y, z, yaw, pitch]) => {
            Viewpoint { eye: Vec3::new(x, y, z), yaw: yaw.to_radians(), pitch: pitch.to_radians() }
        }
        None => args.view.stage(&mut world)?,
    };

    let is_indoors = world.player().space != Space::Outdoors;
    let floor =
        |world: &World, at| if is_indoors { 0.0 } else { world.skeleton().ground.height_at(at) };
    let ground_m = floor(&world, view.eye.xz());
    ensure!(
        view.eye.y > ground_m,
        "--camera is underground; the ground there is at a height of {ground_m:.1} m"
    );

    let picture = Picture::new(&gpu, args.size);
    let mut scenery = Scenery::new(
        &gpu,
        Picture::FORMAT,
        &settings.render,
        args.time,
        world.skeleton(),
        world.streamer().pool(),
    );
    let total = SETTLING_FRAMES + args.frames.unwrap_or(1);
    for frame in output::bar("drawing", total.into()).wrap_iter(0..total) {
        let viewer = Viewer { position: view.eye.xz(), ..Viewer::default() };
        world.streamer_mut().wait(&[viewer], |_| is_indoors);
        scenery.draw(&mut world, view, view.eye.xz(), picture.view());
        gpu.finish()?;
        if let Some(number) = frame.checked_sub(SETTLING_FRAMES) {
            let path =
                if args.frames.is_some() { numbered(&args.out, number) } else { args.out.clone() };
            output::write_png(&path, &read(&picture, &gpu)?)?;
            scenery.seconds += 1.0 / 60.0;
            view.eye += view.forward() * SEQUENCE_STEP_M;
            view.eye.y = view.eye.y.max(floor(&world, view.eye.xz()) + 0.5);
        }
    }
    Ok(())
}

pub fn read(picture: &Picture, gpu: &Gpu) -> Result<image::RgbImage> {
    Ok(output::picture_of(&picture.read(gpu)?))
}

fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:04}.png"));
    path.with_file_name(name)
}
