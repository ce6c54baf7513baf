// Which materials lie at a point of the ground, from its shape and from what erosion left there.

struct Site {
    solid: Solid,
    distance_m: f32,
    normal: vec3f,
    // Below 0 on a ridge, and above in a gully.
    hollow: f32,
    // Each from 0 to 1.
    moisture: f32,
    sediment: f32,
    stony: f32,
    wooded: f32,
    trail: f32,
    shore: f32,
    // How far the ground must stand in for the trees on it.
    treeless: f32,
}

// `shape`, `left` and `marked` are a chunk's normals, cover and marks.
fn site_of(world: vec3f, dx: vec3f, dy: vec3f, distance_m: f32, shape: vec3f, left: vec4f, marked: vec2f, treeless: f32) -> Site {
    let normal = vec3f(shape.x, sqrt(saturate(1.0 - dot(shape.xy, shape.xy))), shape.y);
    return Site(Solid(world, dx, dy, facing_axes(normal)), distance_m, normal, shape.z, left.x, left.y, left.z, left.w, marked.x, marked.y, treeless);
}

struct Covered {
    surface: Surface,
    // The share that is grass, its colour, and how tall it grows, from 0 to 1.
    grass: f32,
    grass_albedo: vec3f,
    rankness: f32,
}

// The share of the sky's light that reaches the ground under trees.
fn under_canopy(wooded: f32) -> f32 {
    return 1.0 - 0.58 * smoothstep(0.1, 0.85, wooded);
}

// The materials laid so far, from the top down, and the share of the pixel that they leave.
struct Layers {
    albedo: vec3f,
    rise: vec3f,
    roughness: f32,
    left: f32,
}

// Patterns of a few metres show up to this far. Beyond it they are their mean.
const FINE_M = 140.0;

// How a pixel reads the fine patterns.
struct Grain {
    place: Footprint,
    // The ways in which the two coordinates of `place` grow.
    axes: mat2x3f,
    variant: f32,
    strength: f32,
}

// From above, but on a bank from the side, where they would be drawn out. `ragged` hides the seams.
fn grain_of(site: Site, ragged: f32, variant: f32) -> Grain {
    let facing = abs(site.normal);
    var axes = mat2x3f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    if max(facing.x, facing.z) > facing.y * (0.95 + 0.3 * ragged) {
        let is_east = facing.x > facing.z + 0.2 * ragged;
        axes = mat2x3f(select(axes[0], axes[1], is_east), vec3f(0.0, 1.0, 0.0));
    }
    return Grain(Footprint(site.solid.at * axes, site.solid.dx * axes, site.solid.dy * axes), axes, variant, ramp(FINE_M, 0.5 * FINE_M, site.distance_m));
}

// Lays a material under those so far. Where it covers a part, its brightest texels show first.
fn lay(layers: ptr<function, Layers>, layer: i32, albedo: vec3f, covers: f32, grain: Grain) {
    if covers <= 0.0 || (*layers).left < 0.004 {
        return;
    }
    let material = palette.materials[layer];
    var texel = vec4f(0.0);
    if grain.strength > 0.0 {
        texel = varied(layer, grain.place, material.period_m, grain.variant) * grain.strength;
    }
    let share = (*layers).left * smoothstep(0.0, 1.0, covers + 5.0 * covers * saturate(1.0 - covers) * texel.x);
    (*layers).albedo += share * coloured(albedo, material.spread, texel);
    (*layers).rise += share * (grain.axes * texel.zw);
    (*layers).roughness += share * (material.roughness - 0.2 * texel.x);
    (*layers).left -= share;
}

fn colour_of(layer: i32) -> vec3f {
    return palette.materials[layer].albedo;
}

// Ribs and chutes on a face, at the sizes that show from this distance.
fn crags(site: Site, wander: f32, crumple: f32) -> Relief {
    var solid = site.solid;
    // The beds dip and fold, which also hides the repeat.
    solid.at += vec3f(70.0, 0.0, 50.0) * wander + vec3f(0.0, 0.11 * solid.at.x + 30.0 * wander, 0.0);
    let far = smoothstep(250.0, 1100.0, site.distance_m);
    var relief = Relief();
    if far > 0.0 {
        let folded = Solid(solid.at + vec3f(0.0, 0.23 * solid.at.z + 45.0 * crumple, 0.0), solid.dx, solid.dy, solid.facing);
        relief = added(relief, carved(CRAG, folded, 430.0), sqrt(far));
    }
    if far < 1.0 {
        relief = added(relief, carved(CRAG, solid, 67.0), sqrt(1.0 - far));
    }
    // Close up, their few texels would show as shards.
    relief.rise *= mix(0.3, 1.0, ramp(15.0, 130.0, site.distance_m));
    return relief;
}

// The colour of grass. `broad` and `middle` are the mottle at two sizes.
fn grass_colour(moisture: f32, broad: vec4f, middle: vec4f, sward: vec4f) -> vec3f {
    let lush = smoothstep(-0.2, 0.85, min(moisture - 0.85 * palette.aridity, 0.58) + 0.4 * broad.x + 0.3 * middle.y + 0.25 * middle.x);
    let plain = mix(palette.heath, colour_of(GRASS), lush) * (1.0 + 0.2 * broad.y + vec3f(0.34, 0.2, 0.1) * middle.x);
    // Beds of dark herbs lie in it, and drifts that have gone to seed.
    let herbs = smoothstep(0.12, 0.34, 0.55 * sward.y - 0.5 * sward.x - middle.x + 0.35 * middle.z);
    let seeded = smoothstep(0.14, 0.5, 0.5 * sward.x - 0.4 * sward.y + 0.8 * middle.x - 0.5 * middle.y + 0.35 * middle.w);
    // Wet flats have fens of rusty sedge, and dry hills have heather.
    let fen = smoothstep(0.02, 0.3, 1.2 * broad.y - 0.9 * broad.x + 0.5 * broad.z + 0.12 * middle.y + 0.3 * sward.y - 0.06) * ramp(0.5, 0.75, moisture) * (1.0 - palette.aridity);
    let heather = smoothstep(0.2, 0.36, 0.7 * middle.y + 0.5 * middle.w + 0.6 * sward.y - 0.5 * broad.x) * ramp(0.5, 0.25, moisture);
    let pasture = mix(mix(plain, colour_of(GRASS) * vec3f(0.66, 0.76, 0.74), 0.7 * herbs), palette.heath * vec3f(1.3, 1.12, 1.2), 0.5 * seeded);
    return mix(mix(pasture, palette.heath * vec3f(1.1, 0.88, 0.8), 0.75 * fen), palette.heath * vec3f(0.5, 0.44, 0.6), 0.65 * heather);
}

// Beyond the last trees that are drawn, the ground shows them in their stead.
fn under_far_trees(ground: Surface, site: Site, place: Footprint, broad: vec4f, middle: vec4f, grassy: f32) -> Surface {
    // From afar, clumps of crowns look much as pebbles do.
    // The further off they begin, the larger they must be to show.
    let crowns = pattern(GRAVEL, place, clamp(130.0 + 0.22 * frame.tree_distance_m, 170.0, 700.0), vec2f(0.0));
    let towards_eye = normalize(frame.eye - site.solid.at);
    // Seen from the side, trees hide more ground than they stand on.
    let standing = site.wooded * (1.0 + 1.2 * middle.x + 0.8 * broad.x) * mix(1.5, 1.0, saturate(2.0 * dot(towards_eye, site.normal)));
    let share = site.treeless * ramp(0.3, 0.42, standing + crowns.x * (0.55 * grassy + 1.1 * min(standing, 0.35)));
    // Broad leaves keep to the low ground.
    let turning = palette.turning * ramp(600.0, 100.0, site.solid.at.y);
    let leaves = mix(palette.canopy, turned_leaves(palette.canopy, 0.3), saturate(turning * (1.0 + 4.0 * (crowns.y + middle.y))));
    // With the light behind the eye, crowns hide their own shadows.
    let unshaded = vec3f(0.95, 1.08, 0.85) * (0.74 + 0.24 * dot(towards_eye, day.towards_light));
    let albedo = unshaded * coloured(leaves, vec3f(0.5, 0.25, 0.0), vec4f(1.9 * crowns.x + 0.5 * middle.z + 0.4 * middle.x, 0.5 * crowns.y + middle.y + broad.x, 0.0, 0.0));
    let normal = bumped(ground.normal, share * (1.5 * vec3f(crowns.z, 0.0, crowns.w) + 0.6 * vec3f(middle.w, 0.0, middle.z)));
    return Surface(mix(ground.albedo, albedo, share), normal, mix(ground.roughness, 1.0, share), mix(ground.openness, 0.72 * saturate(1.0 - 0.9 * site.hollow), site.treeless * share), 0.0);
}

fn ground_cover(site: Site) -> Covered {
    let world = site.solid.at;
    let place = Footprint(world.xz, site.solid.dx.xz, site.solid.dy.xz);
    let broad = pattern(MOTTLE, place, 830.0, vec2f(0.0007, 0.0004) * world.y);
    // Waves hide its repeat. A texture would push it in steps, which show underfoot.
    let middle = pattern(MOTTLE, place, 113.0, 0.4 * sin(world.zx * vec2f(0.0093, 0.0077) + 2.3 * sin(world.xz * vec2f(0.0037, 0.0049))));
    var sward = vec4f(0.0);
    if site.distance_m < 900.0 {
        sward = varied(SWARD, place, 19.0, 5.0 * middle.y) * ramp(900.0, 500.0, site.distance_m);
    }
    let grain = grain_of(site, sward.x, 3.0 * sward.y + 6.0 * middle.y);

    // Slopes that face the north are colder, and damp ones stay green higher up.
    let steepness = length(site.normal.xz);
    let felt_m = world.y + 230.0 * broad.y + 90.0 * broad.x + 30.0 * middle.y - 170.0 * site.normal.z;
    let alpine = smoothstep(-420.0, 260.0, felt_m - palette.grass_line_m - 380.0 * site.moisture + 500.0 * (steepness - 0.42));
    let worn = steepness + 0.09 * middle.x + 0.07 * broad.x + 0.08 * sward.x;

    var layers = Layers(vec3f(0.0), vec3f(0.0), 0.0, 1.0);
    var face = Relief();
    // High up, frost bares the bedrock even where it is level.
    let scoured = alpine * alpine * ramp(0.05, 0.4, middle.y + 0.6 * middle.x + 0.4 * broad.x) * ramp(0.6, 0.3, steepness);
    let craggy = worn + 0.13 * alpine + 0.42 * scoured + 0.1 * palette.aridity + 0.12 * (site.stony - 0.5) - 0.07 * site.sediment - 0.3 * max(site.hollow, -0.15) - 0.2 * site.shore;
    if craggy > 0.56 {
        face = added(face, crags(site, broad.y, broad.x), ramp(0.56, 0.66, craggy));
    }
    let rocky = ramp(0.685, 0.735, craggy + 0.13 * face.shade.x) * (1.0 - site.trail);

    let cold = (felt_m - palette.snow_line_m) / 600.0;
    let holds_snow = 0.69 + 0.13 * min(cold, 1.3) + 0.14 * (middle.y + broad.x) - length(site.normal.xz - 0.3 * face.rise.xz) - 0.1 * face.shade.x + 0.12 * site.hollow + 1.2 * min(site.hollow, 0.0) - 0.8 * scoured;
    let snowy = ramp(0.0, 0.07, min(cold + 0.35 * site.hollow + 0.7 * site.moisture + 0.3 * (middle.x - face.shade.x) - 0.1, holds_snow));
    lay(&layers, SNOW, colour_of(SNOW), snowy * (1.0 - 0.7 * site.trail), grain);

    if rocky > 0.0 && layers.left > 0.004 {
        if site.distance_m < 2.0 * FINE_M {
            face = added(face, carved(ROCK, site.solid, palette.materials[ROCK].period_m), ramp(2.0 * FINE_M, FINE_M, site.distance_m));
        }
        let share = layers.left * smoothstep(0.0, 1.0, rocky + 3.0 * rocky * (1.0 - rocky) * face.shade.x);
        let texel = vec4f(0.85 * face.shade.x + 0.4 * broad.x + 0.3 * broad.y - 0.6 * max(site.hollow, -0.25), face.shade.y + broad.y, 0.0, 0.0);
        let rock = palette.materials[ROCK];
        layers = Layers(layers.albedo + share * coloured(rock.albedo, rock.spread, texel), layers.rise + 1.2 * share * face.rise, layers.roughness + share * rock.roughness, layers.left - share);
    }

    let ragged = 0.5 * sward.x + 0.3 * sward.y + 0.2 * middle.x;
    let fade = 1.0 + 0.22 * middle.x + 0.25 * sward.x;
    let wet = ramp(0.55, 1.0, site.shore);
    let beach = ramp(0.1, 0.3, middle.y + 0.5 * sward.y + 0.3 - 3.0 * steepness);
    let shore = ramp(0.3, 0.75, site.shore * (1.0 + min(1.12 - site.shore, 0.7) * (7.0 * ragged + 3.0 * middle.y + 1.2 * sward.z - 0.6)));
    let damp = fade * (1.0 - 0.25 * wet - 0.25 * site.shore);
    lay(&layers, GRAVEL, colour_of(GRAVEL) * damp, shore * (1.0 - beach) * ramp(0.8, 0.5, steepness - 0.5 * ragged) * ramp(0.3, 0.05, sward.y - sward.x), grain);
    // Far off, a trail is thinner than a texel and takes its share of the colour.
    // Its edges fray, but nothing grows in the middle of a wide one, such as a street.
    let frayed = max(ramp(0.25, 0.8, site.trail * (1.0 + 1.7 * ragged)), ramp(0.94, 1.0, site.trail));
    let trodden = mix(site.trail, frayed, ramp(500.0, 150.0, site.distance_m));
    lay(&layers, TRAIL, colour_of(TRAIL) * (fade - 0.2 * (1.0 - site.trail)), trodden, grain);

    // Rubble lies under cliffs and in their chutes, and wherever it is too cold for grass.
    let shed = ramp(0.5, 0.66, worn) * (0.25 + 1.6 * max(site.hollow, 0.0) + 0.3 * site.sediment);
    // Stones also break through the turf on the shoulders of hills.
    let thin = 0.55 * ramp(0.15, 0.45, steepness - 1.5 * site.hollow) * ramp(0.0, 0.3, middle.z + 0.5 * broad.x) * (1.0 - site.wooded) * (1.0 - alpine);
    let rubble = ramp(0.62, 0.9, alpine + shed + thin + 0.42 * site.stony + 0.45 * middle.x + 0.5 * sward.x + 0.2 * broad.x + palette.aridity * (0.25 * site.stony + 0.3 + 0.5 * middle.y));
    lay(&layers, SCREE, colour_of(SCREE) * (1.0 - 0.75 * thin) * (fade + 0.35 * broad.x + 0.4 * sward.x + 0.3 * face.shade.x + 0.5 * clamp(site.hollow, -0.4, 0.4)), rubble * ramp(0.25, 0.0, site.shore), grain);

    let moisture = site.moisture + 0.15 * site.sediment + 0.5 * site.hollow - 0.3 * alpine;
    let parched = ramp(0.0, 0.25, 1.7 * palette.aridity - 0.6 - moisture - site.shore + 0.6 * ragged - 0.4 * site.wooded);
    lay(&layers, SAND, colour_of(SAND) * damp, max(shore * beach, parched * ramp(0.2, 0.02, worn + 0.2 * site.stony + 0.55 * middle.y + 0.2 * sward.y + 0.25 * broad.x)), grain);
    let bared = max(ramp(0.6, 0.74, worn + 0.25 * sward.y - 0.12 * site.moisture), 0.8 * ramp(0.0, 0.5, site.trail * (1.0 + 2.0 * ragged)));
    lay(&layers, SOIL, colour_of(SOIL) * damp, max(max(0.75 * bared, shore), parched), grain);
    // Moss and thin grass lie in patches among the litter.
    let mossy = ramp(-0.05, 0.3, 0.8 * sward.y - sward.x + 0.6 * middle.x) * (1.0 - palette.aridity) * (1.0 - 0.6 * palette.autumn);
    lay(&layers, FOREST_FLOOR, colour_of(FOREST_FLOOR) * fade, (0.92 - 0.62 * mossy) * ramp(0.4, 0.8, site.wooded + 1.5 * ragged + 0.5 * middle.y) * ramp(0.0, 0.3, site.wooded), grain);
    let grass = coloured(grass_colour(moisture, broad, middle, sward), palette.materials[GRASS].spread, vec4f(0.7, 0.25, 0.0, 0.0) * sward);
    let grassy = layers.left;
    // Where blades stand thick, the ground between them lies in their shade.
    lay(&layers, GRASS, grass * (1.0 - 0.45 * ramp(0.5 * frame.grass_distance_m + 0.1, 0.0, site.distance_m)), 1.0, grain);

    let lumps = (0.5 * sward.zw * (1.0 - 0.7 * trodden) + (0.5 + 0.4 * site.stony + 0.4 * alpine) * middle.zw * ramp(40.0, 220.0, site.distance_m) + 0.55 * alpine * broad.zw * ramp(400.0, 1500.0, site.distance_m)) * (1.0 - 0.6 * snowy);
    let normal = bumped(site.normal, layers.rise + vec3f(lumps.x, 0.0, lumps.y));
    let openness = saturate(1.0 - 0.9 * site.hollow + 0.3 * rocky * face.shade.x);
    var surface = Surface(layers.albedo, normal, layers.roughness - 0.4 * wet, openness * under_canopy(site.wooded), 0.0);
    let tufted = max(parched * (1.0 - rocky) * (1.0 - trodden), grassy) * ramp(30.0, 75.0, site.distance_m) * ramp(1500.0, 900.0, site.distance_m);
    if tufted > 0.0 {
        // Where shrubs and tussocks end, the ground is dotted in their stead.
        let dots = pattern(GRAVEL, place, 31.0, 0.03 * middle.zw + 0.012 * sward.zw);
        let share = tufted * ramp(0.2, 0.42 - 0.1 * parched, dots.x + 0.5 * sward.x + mix(0.9 * middle.z - 0.7 * middle.x, 0.5 * middle.x - 0.1 + 0.45 * moisture, parched));
        surface.albedo = mix(surface.albedo, mix(grass * vec3f(0.5, 0.58, 0.6), palette.heath * vec3f(0.36, 0.47, 0.58), parched), (0.75 + 0.15 * parched) * share);
        // The largest dots on thin turf are boulders.
        surface.albedo = mix(surface.albedo, colour_of(SCREE), tufted * grassy * ramp(0.42, 0.55, dots.x + 0.5 * dots.y + 0.5 * thin + 0.3 * site.stony - 0.25));
        surface.normal = bumped(normal, (0.2 * tufted * grassy + 0.6 * share) * vec3f(dots.z, 0.0, dots.w));
    }
    if site.treeless > 0.0 {
        surface = under_far_trees(surface, site, place, broad, middle, grassy);
    }
    return Covered(surface, grassy, grass, saturate(0.3 + 0.6 * moisture + 0.9 * sward.x + 0.7 * middle.y) * (1.0 - 0.7 * alpine));
}
