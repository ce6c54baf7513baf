//! Input past each limit in `docs/formats.md` is refused with its cause, in 1 GB of address space.

use std::{fs::File, process::Command};

use serde_json::{Value, json};

use crate::support::Sandbox;

struct Capped(Sandbox);

impl Capped {
    fn refuses(&self, words: &str, cause: &str) {
        let program = self.0.command(words);
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 1000000 && exec "$0" "$@""#]);
        shell.arg(program.get_program()).args(program.get_args()).current_dir(self.0.path(""));
        shell.envs(program.get_envs().filter_map(|(key, value)| Some((key, value?))));
        // The C library would set 64 MB of address space aside for each thread.
        let output = shell.env("MALLOC_ARENA_MAX", "1").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let is_refused = matches!(output.status.code(), Some(1 | 2)) && said.contains(cause);
        assert!(is_refused, "talweg {words}: {}: {said}", output.status);
    }

    /// A file that begins with these bytes, and takes no room on the disk for the rest of its length.
    fn sparse(&self, name: &str, head: &str, length: u64) {
        self.0.write(name, head);
        File::options().write(true).open(self.0.path(name)).unwrap().set_len(length).unwrap();
    }

    fn refuses_file(&self, command: &str, name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
        self.0.write(name, bytes);
        self.refuses(&format!("{command} {name}"), cause);
    }
}

#[test]
fn text_past_a_limit_is_refused() {
    let it = Capped(Sandbox::new());
    it.sparse("huge.ron", "(", 8 << 30);
    for command in
        ["preset", "palette", "species", "kit", "settings --settings", "bench erosion --compare"]
    {
        it.refuses(&format!("{command} huge.ron"), "is larger than the limit of 1 MiB");
    }
    it.refuses("info --load huge.ron", "is larger than the limit of 64 MiB");
    it.refuses("replay --json huge.ron", "is larger than the limit of 512 MiB");

    let nested = "[".repeat(200_000) + &"]".repeat(200_000);
    it.refuses_file("preset", "a.ron", format!("(cover: (water: {nested}))"), "cover.water");
    it.refuses_file("info --load", "a.ron", format!("(spec: {nested})"), "a damaged save");
    it.0.write("export.json", &nested);
    it.refuses_file("inspect", "a.raw", [0; 8], "recursion limit");

    (0..17).for_each(|i| it.0.write(&format!("{i}.ron"), format!("(base: \"{}.ron\")", i + 1)));
    it.0.write("17.ron", "()");
    it.refuses("preset 0.ron", "more than 16 deep");
    let doubling = r#"(growth: (axiom: "A", rules: ["A -> FAA"], generations: 64))"#;
    it.refuses_file("species", "a.ron", doubling, "at most 40000 commands");
    let creeks = "(region: (cells: 8192, cell_size_m: 64), water: (source_ha: 5))";
    it.refuses_file("info --preset", "a.ron", creeks, "it must be at least 7080");

    let replay = include_str!("../fixtures/replay-1.ron");
    let endless = replay.replacen("Ticks(", "Ticks(40000000", 1);
    it.refuses_file("replay --json", "a.ron", endless, "the limit of 1,000 hours");
}

#[test]
fn flags_past_a_limit_are_refused() {
    let it = Capped(Sandbox::new());
    it.refuses("check --seeds 0..1000001", "from 1 to 1000000 seeds");
    it.refuses("export --to geotiff --resolution 0.01 --out a", "the limit is 4294967296");
    it.refuses("export --to gltf --resolution 0.05 --out a", "the format ends at 4.3 GB");
}

/// One strip of doubles that has eight bytes, with these tags too as number, type, count and value.
fn tiff(side: u32, compression: u32, more: &[[u32; 4]]) -> Vec<u8> {
    let numbers = [
        (256, side),
        (257, side),
        (258, 64),
        (259, compression),
        (262, 1),
        (273, 8),
        (278, side),
        (279, 8),
        (339, 3),
    ];
    let entries =
        numbers.iter().map(|&(tag, value)| [tag, 4, 1, value]).chain(more.iter().copied());
    let words = entries.flat_map(|[tag, kind, count, value]| [kind << 16 | tag, count, value]);
    let head = [&b"II*\0\x08\0\0\0"[..], &[9 + more.len() as u8, 0]].concat();
    head.into_iter().chain(words.chain([0]).flat_map(u32::to_le_bytes)).collect()
}

/// A PNG of 16-bit RGBA, with next to no pixels.
fn png(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
    file
}

#[test]
fn a_heightmap_past_a_limit_or_with_a_lying_header_is_refused() {
    let (it, too_wide) = (Capped(Sandbox::new()), "each side must be from 2 to 16384");
    let refuses = |name, bytes: &[u8], cause| it.refuses_file("inspect", name, bytes, cause);
    refuses("a.tif", &tiff(16_385, 8, &[]), too_wide);
    refuses("a.png", &png(16_385), too_wide);
    refuses("a.asc", b"ncols 16385 nrows 16385 1", too_wide);
    for name in ["a.raw", "N00E000.hgt"] {
        it.sparse(name, "", 2 * 16_385 * 16_385);
        it.refuses(&format!("inspect {name}"), too_wide);
    }
    refuses("a.tif", &tiff(16_384, 8, &[]), "there is not the memory for them");
    refuses("a.tif", &tiff(10_000, 8, &[]), "of 8 bytes cannot hold the 800000000");
    refuses("a.tif", &tiff(10_000, 5, &[]), "claims more than the file can hold");
    refuses("a.tif", &tiff(2, 8, &[[42_112, 12, 60_000_000, 8]]), "a strip or tile is damaged");
    refuses("a.png", &png(12_000), "the file is cut off");

    let grid = "ncols 2 nrows 2 cellsize 99 1 2 3 4 ";
    it.sparse("a.asc", grid, 8 << 30);
    it.refuses("inspect a.asc", "is larger than the limit of 1 MiB");
    it.sparse("a.prj", "", 8 << 30);
    refuses("a.asc", grid.as_bytes(), "a.prj: is larger than the limit of 1 MiB");
    it.sparse("export.json", "", 8 << 30);
    refuses("a.raw", &[0; 8], "export.json: is larger than the limit of 16 MiB");
}

#[test]
fn a_model_past_a_limit_is_refused() {
    let it = Capped(Sandbox::new());
    it.sparse("huge.glb", "glTF", 8 << 30);
    it.refuses("inspect huge.glb", "is larger than the limit of 512 MiB");
    it.sparse("zeros.bin", "", 1_200_000);
    it.0.write("wide.png", png(8193));

    // Each of `nodes` shows the one mesh, whose accessor 0 has 99,999 corners and whose accessor 1 has 3.
    let refuses = |nodes: usize, primitives: Value, changes: Value, cause| {
        let corners = |count| json!({ "bufferView": 0, "count": count, "type": "VEC3", "componentType": 5126, "min": [0, 0, 0], "max": [1, 1, 1] });
        let scalars = |count, kind| json!({ "bufferView": 0, "count": count, "type": "SCALAR", "componentType": kind });
        let mut document = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": Vec::from_iter(0..nodes) }],
            "nodes": vec![json!({ "mesh": 0 }); nodes],
            "meshes": [{ "primitives": primitives }],
            "accessors": [corners(99_999), corners(3), scalars(3, 5125), scalars(99_999, 5126)],
            "bufferViews": [{ "buffer": 0, "byteLength": 1_200_000 }],
            "buffers": [{ "uri": "zeros.bin", "byteLength": 1_200_000 }],
        });
        document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        it.refuses_file("inspect", "a.gltf", document.to_string(), cause);
    };
    let (small, none) = (json!({ "attributes": { "POSITION": 1 } }), || json!({}));
    refuses(61, json!([{ "attributes": { "POSITION": 0 } }]), none(), "2000000 triangles");
    refuses(
        61,
        json!([{ "attributes": { "POSITION": 0 }, "indices": 2 }]),
        none(),
        "6000000 vertices",
    );
    refuses(256, json!(vec![&small; 256]), none(), "65535 primitives");
    let skinned =
        json!({ "nodes": [{ "mesh": 0, "skin": 0 }], "skins": [{ "joints": vec![0; 65_536] }] });
    refuses(1, json!([small]), skinned, "65,535 bones");
    let channels = vec![json!({ "sampler": 0, "target": { "node": 0, "path": "scale" } }); 61];
    let clips = json!({ "animations": [{ "samplers": [{ "input": 3, "output": 0 }], "channels": channels }] });
    refuses(1, json!([small]), clips, "6000000 keys");

    let buffer = |uri, length: u64| json!({ "buffers": [{ "uri": uri, "byteLength": length }] });
    refuses(1, json!([small]), buffer("huge.glb", 1_200_000), "huge.glb is larger than the limit");
    refuses(1, json!([small]), buffer("zeros.bin", 1 << 30), "buffers of more than the limit");
    for (count, uri, cause) in [
        (1, "huge.glb", "limit of 512 MiB"),
        (1, "wide.png", "8192 pixels a side"),
        (65, "wide.png", "64 colour textures"),
    ] {
        let each = |item: &dyn Fn(usize) -> Value| (0..count).map(item).collect::<Value>();
        let pictures = json!({
            "materials": each(&|i| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": i } } })),
            "textures": each(&|i| json!({ "source": i })),
            "images": each(&|_| json!({ "uri": uri })),
        });
        refuses(
            1,
            each(&|i| json!({ "attributes": { "POSITION": 1 }, "material": i })),
            pictures,
            cause,
        );
    }
}
