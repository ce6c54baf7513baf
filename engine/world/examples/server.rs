//! A server with no screen: two players far apart, each with a crate that drops beside them.

use std::sync::Arc;

use talweg_world::{
    Arena, Input, StreamSettings, Viewer,
    glam::{Vec3, Vec3Swizzles},
    rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder},
    rayon::ThreadPoolBuilder,
};
use talweg_worldgen::{Catalogued, ChunkEvent, LevelSpec, Preset, Progress, Seed, Skeleton};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(2).build()?);
    let spec = LevelSpec::new(Preset::find("valley")?, Seed(7))?;
    let level = Arc::new(pool.install(|| Skeleton::generate(&spec, &Progress::default()))?);
    let mut arena = Arena::new(Arc::clone(&level), &StreamSettings::default(), Some(pool))?;

    // They start at the western and the eastern end of the trails.
    let mut places: Vec<_> = level.layout.trails().flatten().collect();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let starts = [*places[0], *places[places.len() - 1]];
    let mut players = starts.map(|start| arena.player_at(start.xz()));
    let crates = starts.map(|start| {
        let body = RigidBodyBuilder::dynamic().translation(start + Vec3::Y * 6.0);
        arena.rapier_mut().insert(body, ColliderBuilder::cuboid(0.4, 0.4, 0.4)).0
    });

    let mut chunks = 0;
    for _ in 0..240 {
        let viewers = players.map(|it| Viewer { position: it.feet.xz(), ..Viewer::default() });
        arena.tick_when_ready(&viewers);
        for player in &mut players {
            let direction = (level.spawn - player.feet).xz();
            arena.walk(player, Input { direction, ..Input::default() });
        }
        for event in arena.streamer_mut().drain_events() {
            match event {
                ChunkEvent::Arrived(_) => chunks += 1,
                ChunkEvent::Left(_) => chunks -= 1,
                _ => {}
            }
        }
    }

    println!("{:.0} m apart, with {chunks} chunks", players[0].feet.distance(players[1].feet));
    for (player, body) in players.iter().zip(crates) {
        let at = arena.rapier().bodies[body].translation();
        let above_m = at.y - level.ground.height_at(at.xz());
        println!("one walked {:.1} m; their crate lies {above_m:.2} m up", player.walked_m);
        assert!(player.walked_m > 1.0 && (0.3..2.0).contains(&above_m));
    }
    Ok(())
}
