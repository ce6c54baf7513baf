use glam::vec3;
use serde_json::{Value, json};

use super::*;
use crate::{Catalogued, LevelSpec, Preset, Seed, figure::Gait, seed::Dice, species::Recipe};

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

#[test]
fn no_wrong_number_in_a_file_panics() {
    fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
            Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, found)),
            number => found.extend(number.is_number().then_some(number)),
        }
    }
    let (folder, mut dice, mut refused) = (Folder::new(), Dice::new(Seed(1)), 0);
    for round in 0..600 {
        let (mut document, mut pick) =
            (document(), |count: usize| (dice.unit() * count as f32) as usize);
        let mut found = Vec::new();
        numbers(&mut document, &mut found);
        let place = round % found.len();
        *found[place] = [0u64, 1, 2, 3, 5, 150, 5121, 5125, 1 << 31, u64::MAX][pick(10)].into();
        folder.write("sail.gltf", document.to_string());
        match folder.read() {
            Ok(model) => {
                _ = Puppet::new(model, &Character::default()).unwrap().step(&Gait::default(), 0.5)
            }
            Err(_) => refused += 1,
        }
    }
    assert!((200..550).contains(&refused), "{refused}");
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
