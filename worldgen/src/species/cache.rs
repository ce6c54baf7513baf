//! Keeps the models that were used last, within a budget of bytes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Model, Recipe};

type Models = LruCache<[u8; 32], Arc<Model>>;

/// Models by the hash of their whole recipe. One that is in use outlives its eviction.
pub(crate) struct ModelCache {
    budget_bytes: usize,
    /// With the bytes that they take.
    models: Mutex<(Models, usize)>,
}

/// Numbers count by their bits, but for the sign of zero.
fn hash_into(hasher: &mut Sha256, value: &Value) {
    match value {
        Value::Number(number) => {
            hasher.update((number.as_f64().unwrap_or_default() + 0.0).to_le_bytes())
        }
        Value::Array(items) => items.iter().for_each(|item| hash_into(hasher, item)),
        Value::Object(fields) => fields.values().for_each(|field| hash_into(hasher, field)),
        other => hasher.update(other.to_string()),
    }
    hasher.update([b';']);
}

fn bytes(model: &Model) -> usize {
    model.lods.iter().map(|mesh| size_of_val(&*mesh.vertices) + size_of_val(&*mesh.indices)).sum()
}

impl ModelCache {
    /// An empty one.
    pub fn new(budget_bytes: usize) -> Self {
        Self { budget_bytes, models: Mutex::new((LruCache::unbounded(), 0)) }
    }

    /// The model of a recipe, made now if it is not here. Other threads do not wait for that.
    pub fn get(&self, recipe: &Recipe<'_>) -> Arc<Model> {
        // A file can change under its name.
        if recipe.species.source().is_some() {
            return Arc::new(recipe.model());
        }
        let mut hasher = Sha256::new();
        hash_into(&mut hasher, &serde_json::json!(recipe));
        let key = hasher.finalize().into();
        if let Some(model) = self.lock().0.get(&key) {
            return Arc::clone(model);
        }
        let model = Arc::new(recipe.model());
        let mut guard = self.lock();
        let (models, held) = &mut *guard;
        *held += bytes(&model);
        *held -= models.put(key, Arc::clone(&model)).map_or(0, |twin| bytes(&twin));
        while *held > self.budget_bytes
            && let Some((_, oldest)) = models.pop_lru()
        {
            *held -= bytes(&oldest);
        }
        model
    }

    fn lock(&self) -> MutexGuard<'_, (Models, usize)> {
        self.models.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The bytes of the meshes that it holds.
    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.lock().1
    }
}
