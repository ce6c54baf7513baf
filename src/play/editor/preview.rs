//! The level on show, and all that is made from it. Nothing here waits for that.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use anyhow::Result;
use glam::{Vec2, Vec3Swizzles};
use talweg_render::{Diorama, ShaderFiles, TimeOfDay};
use talweg_world::{Input, Viewer, World, retrace};
use talweg_worldgen::{
    LevelSpec, Progress, Rect, Skeleton, Viewpoint, Workshop, layout::Regeneration, map::MapLayer,
};

use super::{
    derived::Derived,
    plates::{self, Facts, Plate},
};
use crate::{play::host::Host, scenery::Scenery};

/// Billboards are placed again when the camera's focus has moved about this far.
const BILLBOARD_STEP_M: f32 = 150.0;

/// How the level is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Map(MapLayer),
    Billboards,
    Rendered,
}

/// All that the level on show is made from.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub spec: LevelSpec,
    pub history: Vec<Regeneration>,
}

pub struct Made {
    pub level: Arc<Skeleton>,
    pub stages: Vec<(&'static str, Duration)>,
    /// Why a regeneration that was tried did not happen.
    pub refusal: Option<String>,
}

pub struct Preview {
    pub made: Derived<Recipe, Made>,
    /// The others follow the number of the level that was last finished.
    pub plate: Derived<(u64, MapLayer), Plate>,
    pub facts: Derived<u64, Facts>,
    pub billboards: Derived<(u64, Vec2), Vec<talweg_render::Billboard>>,
    pub rendering: Derived<(u64, ShaderFiles), (World, Scenery)>,
    /// What stands in for the level while it is eroded.
    pub sketch: Option<Plate>,
    pub time: TimeOfDay,
    levels: u64,
    sketches: mpsc::Receiver<Plate>,
    workshop: Arc<Workshop>,
    diorama: Diorama,
}

impl Preview {
    pub fn new(host: &Host) -> Self {
        Self {
            made: Derived::default(),
            plate: Derived::default(),
            facts: Derived::default(),
            billboards: Derived::default(),
            rendering: Derived::default(),
            sketch: None,
            time: TimeOfDay::default(),
            levels: 0,
            sketches: mpsc::channel().1,
            workshop: Arc::default(),
            diorama: Diorama::new(&host.gpu, host.format),
        }
    }

    pub fn level(&self) -> Option<&Arc<Skeleton>> {
        self.made.value.as_ref().map(|made| &made.level)
    }

    /// The relief that is on show.
    pub fn shown(&self) -> Option<&Plate> {
        self.sketch.as_ref().or(self.plate.value.as_ref())
    }

    pub fn is_working(&self) -> bool {
        let others = [
            self.plate.progress(),
            self.facts.progress(),
            self.billboards.progress(),
            self.rendering.progress(),
        ];
        self.made.progress().is_some() || others.iter().any(Option::is_some)
    }

    /// Starts what is missing, calls off what is stale, and takes in what is done.
    pub fn follow(&mut self, host: &Host, recipe: &Recipe, mode: Mode, focus: Vec2) {
        let layer = match mode {
            Mode::Map(layer) => layer,
            Mode::Billboards => MapLayer::Relief,
            Mode::Rendered => MapLayer::Cover,
        };
        self.follow_level(host, recipe, layer);
        let Some(level) = self.level().cloned() else { return };
        let (number, level) = (self.levels, || Arc::clone(&level));

        let has_new_plate = self.plate.follow(&(number, layer), || {
            let level = level();
            move |_: &Progress| Ok(Plate::new(&level, layer, false))
        });
        // A sketch gives way to its level, or to the last good one.
        let is_over = self.made.progress().is_none() && self.plate.progress().is_none();
        if self.sketch.take_if(|_| is_over).is_some() || has_new_plate && self.sketch.is_none() {
            self.plate.value.iter().for_each(|plate| self.diorama.set_sheets(&plate.sheets));
            self.billboards = Derived::default();
            self.diorama.set_billboards(&[]);
        }
        if !is_over {
            return;
        }
        self.facts.follow(&number, || {
            let level = level();
            move |_: &Progress| Ok(Facts::of(&level))
        });
        let round = (focus / BILLBOARD_STEP_M).round() * BILLBOARD_STEP_M;
        let place = || {
            let level = level();
            move |_: &Progress| Ok(plates::billboards(&level, round))
        };
        if mode == Mode::Billboards && self.billboards.follow(&(number, round), place) {
            self.diorama.set_billboards(&self.billboards.value.take().unwrap_or_default());
        } else if mode != Mode::Billboards {
            self.billboards = Derived::default();
            self.diorama.set_billboards(&[]);
        }
        if mode == Mode::Rendered {
            self.rendering.follow(&(number, host.gpu.shaders.clone()), || {
                let (host, level) = (host.clone(), level());
                move |_: &Progress| render(&host, level, focus)
            });
        } else {
            self.rendering = Derived::default();
        }
    }

    fn follow_level(&mut self, host: &Host, recipe: &Recipe, layer: MapLayer) {
        let size = Vec2::new(recipe.spec.preset.window.width_m, recipe.spec.preset.window.depth_m);
        let window = self.level().map_or(Rect::around(Vec2::ZERO, size), |level| level.window);
        let last = self.level().cloned();
        let work = || {
            let (recipe, workshop, host) =
                (recipe.clone(), Arc::clone(&self.workshop), host.clone());
            let sender;
            (sender, self.sketches) = mpsc::channel();
            move |progress: &Progress| {
                host.on_workers(|| {
                    if let Some(sketch) =
                        workshop.sketch(&recipe.spec, window, &Progress::default())?
                    {
                        // A send fails only when this work is stale, which `make` finds too.
                        let _ = sender.send(Plate::new(&sketch, layer, true));
                    }
                    make(&workshop, &recipe, last, progress)
                })
            }
        };
        self.levels += u64::from(self.made.follow(recipe, work));
        if let Some(sketch) = self.sketches.try_iter().last() {
            self.diorama.set_sheets(&sketch.sheets);
            self.diorama.set_billboards(&[]);
            self.sketch = Some(sketch);
        }
    }

    /// The full render, if it is of the level on show. With broken shaders, it is the last good one.
    pub fn rendered(&mut self) -> Option<&mut (World, Scenery)> {
        let level = self.level().cloned().filter(|_| self.sketch.is_none())?;
        self.rendering.value.as_mut().filter(|(world, _)| Arc::ptr_eq(world.skeleton(), &level))
    }

    pub fn draw(
        &mut self,
        view: Viewpoint,
        lens_deg: f32,
        seconds: f32,
        target: &wgpu::TextureView,
    ) {
        let time = self.time;
        let Some((world, scenery)) = self.rendered() else {
            return self.diorama.render(view, lens_deg, target);
        };
        let viewer =
            Viewer { position: view.eye.xz(), facing: view.forward().xz(), ..Viewer::default() };
        world.streamer_mut().update(&[viewer], seconds);
        (scenery.time, scenery.seconds) = (time, scenery.seconds + seconds.min(0.25));
        scenery.draw(world, view, viewer.position, target);
    }
}

/// `last` saves repeating the regenerations that it has already had.
fn make(
    workshop: &Workshop,
    recipe: &Recipe,
    last: Option<Arc<Skeleton>>,
    progress: &Progress,
) -> Result<Made> {
    let leads_on = |last: &Arc<Skeleton>| {
        *last.spec == recipe.spec && recipe.history.starts_with(&last.layout.history)
    };
    let level = match last.filter(leads_on) {
        Some(last) => Skeleton::clone(&last),
        None => workshop.generate(&recipe.spec, progress)?,
    };
    let done = level.layout.history.len();
    let (level, refusal) = retrace(level, &recipe.history[done..], progress)?;
    let refusal = refusal.map(|it| it.to_string());
    Ok(Made { level: Arc::new(level), stages: progress.stages(), refusal })
}

/// Shaders that do not fit the renderer are an error here, and not the end of the program.
fn render(host: &Host, level: Arc<Skeleton>, round: Vec2) -> Result<(World, Scenery)> {
    let mut world = World::new(level, &host.settings.stream, host.pool.clone())?;
    (0..30).for_each(|_| world.tick_when_ready(Input::default()));
    let scenery =
        host.gpu.checked(|| host.dress(world.streamer_mut(), round, TimeOfDay::default()))?;
    Ok((world, scenery))
}
