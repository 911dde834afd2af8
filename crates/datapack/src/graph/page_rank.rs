//! PageRank by power iteration. Each sum has a fixed order, so the threads do not change the result.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use dumpmill_task::{IoContext, Result, Task};
use rayon::prelude::*;

use super::for_each_edges;
use crate::store::Column;

pub const BYTES_PER_ENTITY: usize = 32;

const DAMPING: f64 = 0.85;
/// The ranks sum to 1. The iteration stops when their changes sum to less than this.
const TOLERANCE: f64 = 1e-7;
/// The change shrinks by [`DAMPING`] at least, so this many rounds always reach the tolerance.
const MOST_ROUNDS: usize = 110;
const ENTITIES_PER_JOB: usize = 4096;
const LEAST_PASS_BYTES: usize = 8 << 20;

pub fn compute(task: &Task, in_degrees: Vec<u32>, out_degrees: &[u32], budget: usize) -> Result<Vec<f64>> {
    let count = in_degrees.len();
    let mut starts = Vec::with_capacity(count + 1);
    starts.push(0);
    starts.extend(in_degrees.into_iter().scan(0, |end, degree| {
        *end += degree as usize;
        Some(*end)
    }));
    let path = write_sources(task, &starts, budget.max(LEAST_PASS_BYTES) / size_of::<u32>())?;
    let ranks = iterate(task, &starts, &Column::open(&path)?, out_degrees)?;
    fs::remove_file(&path).in_file(&path)?;
    Ok(ranks)
}

/// Writes the sources of each entity's edges. Each pass over the edges fills in as many as fit in memory.
fn write_sources(task: &Task, starts: &[usize], capacity: usize) -> Result<PathBuf> {
    let mut output = task.create("sources")?;
    let (count, mut first) = (starts.len() - 1, 0);
    while first < count {
        let end = (starts.partition_point(|&start| start <= starts[first] + capacity) - 1).max(first + 1);
        let mut sources = vec![0u32; starts[end] - starts[first]];
        let mut places: Vec<usize> = starts[first..end].iter().map(|start| start - starts[first]).collect();
        for_each_edges(task, |edges| {
            for edge in edges.iter().filter(|edge| (edge.source as usize) < count) {
                if let Some(place) = places.get_mut((edge.target as usize).wrapping_sub(first)) {
                    sources[*place] = edge.source;
                    *place += 1;
                }
            }
            Ok(())
        })?;
        output.write_all(bytemuck::cast_slice(&sources))?;
        first = end;
    }
    let path = output.path().to_owned();
    output.finish().map(|()| path)
}

fn iterate(task: &Task, starts: &[usize], sources: &[u32], out_degrees: &[u32]) -> Result<Vec<f64>> {
    let even = 1.0 / out_degrees.len() as f64;
    let (mut ranks, mut shares) = (vec![even; out_degrees.len()], vec![0.0; out_degrees.len()]);
    for _ in 0..MOST_ROUNDS {
        task.check()?;
        // An entity that links to none hands its rank to all.
        let unspent = update(&mut shares, |entity, share| match out_degrees[entity] {
            0 => ranks[entity],
            degree => {
                *share = ranks[entity] / f64::from(degree);
                0.0
            }
        });
        let base = (1.0 - DAMPING + DAMPING * unspent) * even;
        let change = update(&mut ranks, |entity, rank| {
            let own = &sources[starts[entity]..starts[entity + 1]];
            let new = base + DAMPING * own.iter().map(|&source| shares[source as usize]).sum::<f64>();
            (std::mem::replace(rank, new) - new).abs()
        });
        if change < TOLERANCE {
            break;
        }
    }
    Ok(ranks)
}

/// Changes each entity's value on the pool, and sums what `change` gives.
fn update(values: &mut [f64], change: impl Fn(usize, &mut f64) -> f64 + Sync) -> f64 {
    let jobs = values.par_chunks_mut(ENTITIES_PER_JOB).enumerate();
    let sum = |(job, own): (usize, &mut [f64])| {
        own.iter_mut().zip(job * ENTITIES_PER_JOB..).map(|(value, entity)| change(entity, value)).sum()
    };
    jobs.map(sum).collect::<Vec<f64>>().into_iter().sum()
}
