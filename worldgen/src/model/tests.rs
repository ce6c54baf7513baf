use glam::vec3;
use serde_json::{Value, json};

use super::*;
use crate::{
    Catalogued, LevelSpec, Preset, Seed,
    extremes::{cases::share_that_works, draw::pick, spoil::spoilt},
    figure::Gait,
    seed::Dice,
    species::Recipe,
};

/// A textured triangle 2 units tall, far from its origin, whose top a clip pulls 1 unit along x.
fn document() -> Value {
    let accessor = |view: usize, count: usize, shape: &str, kind: u32| json!({ "bufferView": view, "count": count, "type": shape, "componentType": kind });
    let view = |offset: usize, length: usize| json!({ "buffer": 0, "byteOffset": offset, "byteLength": length });
    let mut document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1, 3] }],
        "nodes": [
            { "name": "sail", "mesh": 0, "skin": 0 },
            { "name": "root", "translation": [10, -5, 0], "children": [2] },
            { "name": "tip" },
            { "name": "spare", "mesh": 0, "scale": [-9, 9, 9] },
        ],
        "skins": [{ "joints": [1, 2] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "my%20skin.png" }],
        "animations": [{ "name": "Idle_A", "samplers": [{ "input": 4, "output": 5 }], "channels": [{ "sampler": 0, "target": { "node": 2, "path": "translation" } }] }],
        "accessors": [accessor(0, 3, "VEC3", 5126), accessor(1, 3, "VEC2", 5126), accessor(2, 3, "VEC4", 5121), accessor(3, 3, "VEC4", 5126), accessor(4, 2, "SCALAR", 5126), accessor(5, 2, "VEC3", 5126)],
        "bufferViews": [view(0, 36), view(36, 24), view(140, 12), view(60, 48), view(108, 8), view(116, 24)],
        "buffers": [{ "uri": "sail.bin", "byteLength": 152 }],
    });
    (document["accessors"][0]["min"], document["accessors"][0]["max"]) =
        (json!([0, 0, 0]), json!([1, 2, 0]));
    document
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let floats: [&[f32]; 5] = [
            &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0],
            &[0.25, 0.5, 0.25, 0.5, 0.75, 0.5],
            &[1.0, 0.0, 0.0, 0.0].repeat(3),
            &[0.0, 2.0],
            &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        ];
        let joints = [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0];
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("sail.bin", [bytemuck::cast_slice(&floats.concat()), &joints[..]].concat());
        let picture = image::RgbImage::from_fn(2, 2, |x, _| {
            image::Rgb([[255, 0, 0], [0, 0, 255]][x as usize])
        });
        picture.save(folder.0.path().join("my skin.png")).unwrap();
        folder.write("sail.gltf", format!("\u{feff}{}", document()));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self) -> Result<Model, ConfigError> {
        let file = self.0.path().join("sail.gltf").display().to_string();
        Model::read(&Source { file, hide: vec!["spare".into()] })
    }
}

#[test]
fn a_model_is_measured_where_its_nodes_put_it_and_keeps_its_picture() {
    let model = Folder::new().read().unwrap();
    assert_eq!(model.bounds(), Bounds { min: vec3(10.0, -5.0, 0.0), max: vec3(11.0, -3.0, 0.0) });
    assert_eq!((model.triangles(), model.clips().collect::<Vec<_>>()), (1, vec!["Idle_A"]));
    let baked = model.baked(model.bounds().stood(4.0));
    assert_eq!(baked.vertices[2].position, vec3(1.0, 4.0, 0.0));
    let colours = [0, 2].map(|i| baked.vertices[i].paint.albedo());
    assert!(
        colours[0].abs_diff_eq(Vec3::X * 0.6, 0.01) && colours[1].abs_diff_eq(Vec3::Z * 0.6, 0.01)
    );
}

#[test]
fn a_puppet_is_1_8_m_tall_on_the_players_feet_and_follows_its_clip() {
    let model = Folder::new().read().unwrap();
    let mut puppet = Puppet::new(model.clone(), &Character::default()).unwrap();
    let placement = puppet.step(&Gait { feet: Vec3::Y * 7.0, ..Gait::default() }, 1.0);
    let [foot, top] =
        [0, 2].map(|i| placement.transform_point3(puppet.parts()[0].mesh.vertices[i].position));
    assert!(
        foot.abs_diff_eq(vec3(0.45, 7.0, 0.0), 1e-4) && top.abs_diff_eq(vec3(0.0, 8.8, 0.0), 1e-4),
        "{foot} {top}"
    );
    let character =
        Character { file: "sail.gltf".into(), run: "Idle_B".into(), ..Character::default() };
    let message = Puppet::new(model, &character).unwrap_err().to_string();
    assert_eq!(message, "sail.gltf: there is no clip `Idle_B`; did you mean `Idle_A`?");
}

#[test]
fn what_is_missing_or_broken_is_named() {
    let message = |spoil: fn(&Folder)| {
        let folder = Folder::new();
        spoil(&folder);
        folder.read().unwrap_err().to_string().replace(&folder.0.path().display().to_string(), "")
            [1..]
            .replace('\\', "/")
    };
    let gone = message(|it| std::fs::remove_file(it.0.path().join("my skin.png")).unwrap());
    assert!(gone.starts_with("sail.gltf: its texture /my%20skin.png cannot be read"), "{gone}");
    assert!(
        message(|it| it.write("my skin.png", "no"))
            .contains("its texture /my%20skin.png cannot be read")
    );
    assert_eq!(
        message(|it| it.write("sail.bin", [0; 40])),
        "sail.gltf: its buffer /sail.bin is cut off"
    );
    assert!(
        message(|it| it.write("sail.gltf", document().to_string().replace("sail.bin", "%FF%")))
            .starts_with("sail.gltf: its buffer /%FF% cannot be read")
    );
    assert!(
        message(|it| it.write("sail.gltf", b"glTF\x02\0\0\0\x04\0\0\0"))
            .ends_with("its own header")
    );
    assert!(
        message(|it| it.write(
            "sail.gltf",
            document().to_string().replace(r#""joints":[1,2]"#, r#""joints":[]"#)
        ))
        .ends_with("one of its skins has no joints")
    );
    assert!(
        message(|it| it.write("sail.gltf", "glTF")).starts_with("sail.gltf: is not a glTF file")
    );
    assert!(
        message(|it| it.write("sail.bin", [255; 152])).contains("has a vertex at no finite place")
    );
    assert!(
        message(|it| it.write("sail.gltf", document().to_string().replace("spare", "spar")))
            .contains("did you mean `spar`?")
    );
}

fn glb(document: &Value, data: &[u8]) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |length: usize| (length as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(28 + text.len() + data.len()), word(text.len()), *b"JSON"];
    [head.as_flattened(), &text, &word(data.len()), b"BIN\0", data].concat()
}

/// The sail with indices, normals, colours and binds, and all its data in one buffer.
fn packed_sail() -> (Value, Vec<u8>) {
    let (folder, mut document) = (Folder::new(), document());
    let read = |name| std::fs::read(folder.0.path().join(name)).unwrap();
    let mut data = [read("sail.bin"), vec![0, 1, 2, 0], read("my skin.png")].concat();
    data.resize(data.len().next_multiple_of(4), 0);
    let mut push = |array: &str, item| document[array].as_array_mut().unwrap().push(item);
    push("bufferViews", json!({ "buffer": 0, "byteOffset": 152, "byteLength": 3 }));
    push("bufferViews", json!({ "buffer": 0, "byteOffset": 156, "byteLength": data.len() - 156 }));
    push("bufferViews", json!({ "buffer": 0, "byteLength": 152, "byteStride": 64 }));
    push(
        "accessors",
        json!({ "bufferView": 6, "count": 3, "type": "SCALAR", "componentType": 5121 }),
    );
    push(
        "accessors",
        json!({ "bufferView": 8, "byteOffset": 0, "count": 2, "type": "MAT4", "componentType": 5126 }),
    );
    let primitive = &mut document["meshes"][0]["primitives"][0];
    (primitive["indices"], primitive["mode"]) = (6.into(), 4.into());
    (primitive["attributes"]["NORMAL"], primitive["attributes"]["COLOR_0"]) = (0.into(), 3.into());
    document["skins"][0]["inverseBindMatrices"] = 7.into();
    document["images"][0] = json!({ "bufferView": 7, "mimeType": "image/png" });
    document["buffers"][0] = json!({ "byteLength": data.len() });
    (document, data)
}

/// Leaves one part of a document out, or gives it another value. Returns that in words.
fn misstate(value: &mut Value, dice: &mut Dice) -> String {
    let parts: Vec<(String, &mut Value)> = match value {
        Value::Array(items) => {
            items.iter_mut().enumerate().map(|(i, it)| (i.to_string(), it)).collect()
        }
        Value::Object(fields) => fields.iter_mut().map(|(name, it)| (name.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let place = (dice.unit() * parts.len() as f32) as usize;
    let Some((name, part)) = parts.into_iter().nth(place) else {
        let numbers = json!([0, 1, 2, 3, 5, 6, 150, 5120, 5123, 5125, 1u64 << 31, u64::MAX]);
        let texts =
            json!(["", "%FF", "data:", "VEC2", "MAT4", "rotation", "weights", "CUBICSPLINE"]);
        *value = pick(if value.is_string() { &texts } else { &numbers }.as_array().unwrap(), dice)
            .clone();
        return format!(" is {value}");
    };
    if dice.unit() > 0.1 {
        return format!(" {name}{}", misstate(part, dice));
    }
    match value {
        Value::Array(items) => drop(items.remove(place)),
        other => drop(other.as_object_mut().unwrap().remove(&name)),
    }
    format!(" {name} is left out")
}

#[test]
fn no_damaged_model_panics() {
    let (packed, data) = packed_sail();
    let draw = |seed: Seed| {
        let (mut document, dice) = (packed.clone(), &mut Dice::new(seed));
        if seed.0 % 3 == 0 {
            let whole = glb(&document, &data);
            return spoilt(&whole, *pick(&[0, whole.len() - data.len()], dice)..whole.len(), seed);
        }
        let story = (0..seed.0 % 3).map(|_| misstate(&mut document, dice)).collect();
        (glb(&document, &data), story)
    };
    let can_be_used = |bytes: &Vec<u8>| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let Ok(model) = Model::read(&Source::whole(&file.path().to_string_lossy())) else {
            return false;
        };
        let bounds = model.measures().bounds;
        assert!(!model.baked(bounds.stood(1.0)).indices.is_empty());
        Puppet::new(model, &Character::default()).unwrap().step(&Gait::default(), 0.5).is_finite()
    };
    let share = share_that_works(0..600, draw, can_be_used);
    assert!((0.1..0.7).contains(&share), "{share}");
}

#[test]
fn a_spec_keeps_the_measures_of_its_plants_props_and_kits_when_their_files_have_gone() {
    let folder = Folder::new();
    folder.write("tree.ron", r#"(model: "sail.gltf", height_m: (5, 5))"#);
    folder.write("kit.ron", r#"(tiles: [(model: "sail.gltf", role: prop, hide: ["spare"])])"#);
    let text = r#"(vegetation: (canopy: (mix: [(species: "tree.ron")])), places: (town: (kit: "kit.ron")),
        models: (props: [(kind: bench, file: "sail.gltf")]))"#;
    folder.write("mine.ron", text);
    let spec =
        LevelSpec::new(Preset::find(folder.0.path().join("mine.ron")).unwrap(), Seed(1)).unwrap();
    let species = spec.species.values().find(|it| it.source().is_some()).unwrap();
    let tree = Recipe { species, variant: 0, height_m: 5.0 }.mesh(0);
    assert_eq!((tree.indices.len(), Bounds::of([&tree]).max.y), (6, 5.0));

    drop(folder);
    let back: LevelSpec = ron::from_str(&ron::to_string(&spec).unwrap()).unwrap();
    assert_eq!((back.check(), back.models.len(), back.kits.len()), (Ok(()), 2, 1));
    assert_eq!(back, spec);
}
