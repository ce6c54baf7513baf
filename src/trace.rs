//! `--trace`: a timeline of the crates' spans and the GPU's passes, in the JSON that Perfetto opens.

use std::{
    path::Path,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Instant,
};

use anyhow::Result;
use serde_json::{Map, Value, json};
use tracing::{Event, Metadata, Subscriber, field::Field, span};
use tracing_subscriber::{Layer, layer::Context, prelude::*, registry::LookupSpan};

use crate::output;

/// Later events are left out, which bounds the memory.
const MOST_EVENTS: usize = 1_000_000;
/// The row of the GPU. Threads take the numbers after it.
const GPU: u32 = 0;

#[derive(Clone)]
pub struct Trace {
    start: Instant,
    /// Each as JSON.
    events: Arc<Mutex<Vec<String>>>,
}

/// A span's fields, and when it was last entered.
struct Open(Map<String, Value>, f64);

impl Trace {
    /// Records from now on.
    pub fn start() -> Result<Self> {
        let trace = Self { start: Instant::now(), events: Arc::default() };
        trace.name_row(GPU, "GPU");
        tracing::subscriber::set_global_default(
            tracing_subscriber::registry().with(trace.clone()),
        )?;
        Ok(trace)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let events = self.events.lock().unwrap_or_else(PoisonError::into_inner).join(",\n");
        output::write_file(path, |file| {
            Ok(std::io::Write::write_all(file, format!("[{events}]\n").as_bytes())?)
        })
    }

    fn microseconds(&self) -> f64 {
        1e6 * self.start.elapsed().as_secs_f64()
    }

    fn add(&self, event: &Value) {
        let (text, mut events) =
            (event.to_string(), self.events.lock().unwrap_or_else(PoisonError::into_inner));
        if events.len() < MOST_EVENTS {
            events.push(text);
        }
    }

    fn name_row(&self, row: u32, name: &str) {
        self.add(&json!({ "ph": "M", "name": "thread_name", "pid": 1, "tid": row, "args": { "name": name } }));
    }

    /// A field called `name` stands in for the span's own.
    fn add_bar(
        &self,
        name: &str,
        row: u32,
        [start, length]: [f64; 2],
        fields: &Map<String, Value>,
    ) {
        let name = fields.get("name").and_then(Value::as_str).unwrap_or(name);
        self.add(&json!({ "ph": "X", "name": name, "pid": 1, "tid": row, "ts": start, "dur": length, "args": fields }));
    }

    fn row(&self) -> u32 {
        static ROWS: AtomicU32 = AtomicU32::new(GPU + 1);
        thread_local!(static ROW: std::cell::OnceCell<u32> = const { std::cell::OnceCell::new() });
        ROW.with(|row| {
            *row.get_or_init(|| {
                let (row, worker) = (
                    ROWS.fetch_add(1, Relaxed),
                    rayon::current_thread_index().map(|it| format!("worker {it}")),
                );
                self.name_row(
                    row,
                    worker.as_deref().or(std::thread::current().name()).unwrap_or("job"),
                );
                row
            })
        })
    }
}

fn fields(record: impl FnOnce(&mut dyn tracing::field::Visit)) -> Map<String, Value> {
    let mut fields = Map::new();
    record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
        let text = format!("{value:?}");
        fields.insert(field.name().into(), serde_json::from_str(&text).unwrap_or(text.into()));
    });
    fields
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Trace {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.target().starts_with("talweg")
    }

    fn on_new_span(
        &self,
        attributes: &span::Attributes<'_>,
        id: &span::Id,
        context: Context<'_, S>,
    ) {
        let open = Open(fields(|visitor| attributes.record(visitor)), 0.0);
        context
            .span(id)
            .into_iter()
            .zip([open])
            .for_each(|(span, open)| span.extensions_mut().insert(open));
    }

    fn on_enter(&self, id: &span::Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        span.extensions_mut()
            .get_mut::<Open>()
            .into_iter()
            .for_each(|open| open.1 = self.microseconds());
    }

    fn on_exit(&self, id: &span::Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        if let Some(Open(fields, start)) = span.extensions().get() {
            self.add_bar(span.name(), self.row(), [*start, self.microseconds() - start], fields);
        }
    }

    /// The renderer tells of each pass once it has ended, with how long ago it began.
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let fields = fields(|visitor| event.record(visitor));
        if let [Some(ago_ms), Some(ms)] = ["ago_ms", "ms"].map(|name| fields.get(name)?.as_f64()) {
            self.add_bar("pass", GPU, [self.microseconds() - 1e3 * ago_ms, 1e3 * ms], &fields);
        }
    }
}
