//! Writes a level for another tool: its ground, splat weights, water, plants, nodes and trails.

mod dialog;
mod encode;
mod features;
mod gltf;
mod manifest;
mod overlap;
mod plan;
mod plants;
mod rasters;
mod sampling;

use std::{fs, io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use talweg_worldgen::Skeleton;

use crate::output;
pub use manifest::{MANIFEST, Manifest, Scales};
pub use plan::{Plan, Plants, Target};

/// Refuses a folder in which the export would replace anything, unless that is allowed.
pub fn check_folder(folder: &Path, plan: &Plan, may_replace: bool) -> Result<()> {
    ensure!(!folder.exists() || folder.is_dir(), "{}: is not a folder", folder.display());
    for path in plan.files().iter().map(|name| folder.join(name)) {
        ensure!(!path.is_dir(), "{}: is a folder, where a file must go", path.display());
        let is_free = may_replace || path.symlink_metadata().is_err();
        ensure!(is_free, "{}: exists already; give --force to replace it", path.display());
    }
    Ok(())
}

/// Writes all the files or none: they are made in a hidden folder, and moved when the last is whole.
pub fn write(level: &Skeleton, plan: &Plan, folder: &Path) -> Result<Manifest> {
    let is_new = !folder.exists();
    let attempt = || {
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().prefix(".unfinished-").tempdir_in(folder)?;
        let manifest = write_files(level, plan, draft.path())?;
        for name in &manifest.files {
            fs::rename(draft.path().join(name), folder.join(name))?;
        }
        anyhow::Ok(manifest)
    };
    let written = attempt().with_context(|| format!("{}: the export failed", folder.display()));
    if written.is_err() && is_new {
        let _ = fs::remove_dir(folder);
    }
    written
}

fn write_files(level: &Skeleton, plan: &Plan, folder: &Path) -> Result<Manifest> {
    // Each pass over the ground counts its samples.
    let passes = 2 + u64::from(plan.target.has_levels());
    let bar = output::bar("exporting", passes * plan.samples_in_tiles());
    let (heights_m, plants) = if plan.target == Target::Gltf {
        gltf::write(level, plan, folder, &bar)?
    } else {
        let heights_m = rasters::write(level, plan, folder, &bar)?;
        (heights_m, plants::write(level, plan, folder, &bar, |_| Ok(()))?)
    };
    features::write(level, &plan.area(), folder)?;
    let manifest = Manifest::new(level, plan, heights_m, plants);
    output::write_file(&folder.join(MANIFEST), |file| {
        serde_json::to_writer_pretty(&mut *file, &manifest)?;
        Ok(writeln!(file)?)
    })?;
    bar.finish_and_clear();
    Ok(manifest)
}
