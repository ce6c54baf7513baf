//! Overlaps the making of an export's data with the writing of it.

use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow};

/// What a writer is fed, in order. It ends early if the making or another writer fails.
pub type Feed<T> = mpsc::IntoIter<Arc<T>>;

/// Hands each item to every writer. Those have a thread each, and write one while the next is made.
pub fn feed<T: Send + Sync>(
    items: impl Iterator<Item = Result<T>>,
    writers: impl IntoIterator<Item = impl FnOnce(Feed<T>) -> Result<()> + Send>,
) -> Result<()> {
    std::thread::scope(|scope| {
        let (mut senders, mut threads) = (Vec::new(), Vec::new());
        for writer in writers {
            let (sender, receiver) = mpsc::sync_channel(0);
            senders.push(sender);
            threads.push(scope.spawn(move || writer(receiver.into_iter())));
        }
        for item in items {
            let item = Arc::new(item?);
            if let Some(failed) = senders.iter().position(|it| it.send(Arc::clone(&item)).is_err())
            {
                // Its error comes first, since the others only run out of items.
                threads.swap(0, failed);
                break;
            }
        }
        drop(senders);
        let ended = threads.into_iter().map(|thread| thread.join());
        let results: Vec<_> =
            ended.map(|it| it.unwrap_or(Err(anyhow!("a writer gave up")))).collect();
        results.into_iter().collect()
    })
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    #[test]
    fn the_error_is_that_of_whoever_failed_first() {
        let outcome = |made: u32, room: u32| {
            let item = |i| if i < made { Ok(i) } else { Err(anyhow!("not made")) };
            let writer = |room: u32| {
                move |items: Feed<u32>| {
                    let mut count = 0;
                    for item in items {
                        ensure!(*item < room, "full");
                        count += u32::from(*item == count);
                    }
                    ensure!(count == 9, "ended early");
                    Ok(())
                }
            };
            feed((0..9).map(item), [9, room].map(writer)).map_err(|error| error.to_string())
        };
        let expected = [Ok(()), Err("full".into()), Err("not made".into())];
        assert_eq!([outcome(9, 9), outcome(9, 3), outcome(3, 9)], expected);
    }
}
