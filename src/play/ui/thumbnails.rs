//! Pictures of presets, drawn off the main thread and cached.

use std::sync::{Arc, mpsc};

use anyhow::Result;
use glam::Vec3Swizzles;
use image::RgbImage;
use talweg_render::{Picture, Quality, RenderSettings, TimeOfDay};
use talweg_world::{Save, World};
use talweg_worldgen::{LevelSpec, Preset, Progress, vista};

use crate::{
    level::{Land, Order},
    output,
    play::{host::Host, job::Job, keeper::THUMBNAIL},
    settings::Settings,
};

/// For anti-aliasing to settle.
const FRAMES: u32 = 6;

/// Dropping this calls off those that are left.
pub struct Thumbnails {
    done: mpsc::Receiver<(usize, RgbImage)>,
    _job: Job<()>,
}

impl Thumbnails {
    /// Those in the cache come first. A spec that makes no level gets none.
    pub fn start(host: &Host, specs: Vec<(usize, LevelSpec)>) -> Self {
        let render = RenderSettings { quality: Quality::Low, ..RenderSettings::default() };
        let settings = Settings { render, stream: Default::default(), ..host.settings.clone() };
        let (host, (sender, done)) =
            (Host { settings, format: Picture::FORMAT, ..host.clone() }, mpsc::channel());
        let work = move |progress: &Progress| {
            let (cache, mut missing) = (host.store().cache, Vec::new());
            for (number, spec) in specs {
                let name = format!("{}.png", spec.key());
                let bytes = cache.as_ref().and_then(|cache| cache.get(&name));
                match bytes.and_then(|bytes| image::load_from_memory(&bytes).ok()) {
                    Some(picture) => sender.send((number, picture.into_rgb8()))?,
                    None => missing.push((number, spec, name)),
                }
            }
            for (number, spec, name) in missing {
                progress.check()?;
                let Ok(picture) = draw(&host, spec, progress) else { continue };
                let mut png = std::io::Cursor::new(Vec::new());
                picture.write_to(&mut png, image::ImageFormat::Png)?;
                cache.iter().for_each(|cache| cache.put(&name, png.get_ref()));
                sender.send((number, picture))?;
            }
            Ok(())
        };
        Self { done, _job: Job::start(work) }
    }

    /// Those that were finished since the last call, each with its number.
    pub fn finished(&self) -> impl Iterator<Item = (usize, RgbImage)> {
        self.done.try_iter()
    }
}

fn draw(host: &Host, mut spec: LevelSpec, progress: &Progress) -> Result<RgbImage> {
    // A picture is not worth a vast level's time and memory, so it is of a sample of the same hills,
    // seen from the air to suggest their extent.
    let (preset, usual) = (&mut spec.preset, Preset::default());
    let is_vast = preset.region.cells > 2048;
    if is_vast {
        (preset.region, preset.window, preset.relief.rim) =
            (usual.region, usual.window, usual.relief.rim);
    }
    let order = Order::new(Save::new_game(0, "", spec), Land::Own);
    let level = Arc::new(host.make(&order, progress)?);
    let view = match is_vast {
        true => vista::from_the_air(&level.ground, &level.window.grown(300.0)),
        false => vista::over_the_spawn(&level),
    };
    let mut world = World::new(level, &host.settings.stream, host.pool.clone())?;
    let mut scenery = host.dress(world.streamer_mut(), view.eye.xz(), TimeOfDay::default());
    let picture = Picture::new(&host.gpu, THUMBNAIL.into());
    for _ in 0..FRAMES {
        progress.check()?;
        scenery.draw(&mut world, view, view.eye.xz(), picture.view());
        host.gpu.finish()?;
    }
    Ok(output::picture_of(&picture.read(&host.gpu)?))
}
