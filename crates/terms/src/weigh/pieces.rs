use bytemuck::cast_slice;

use crate::options::{MatrixFormat, Weighting};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Matrix {
    Counts,
    Tfidf,
}

impl Matrix {
    pub fn name(self) -> &'static str {
        ["counts", "tfidf"][self as usize]
    }

    /// The matrix whose pieces say where this one's entries are.
    pub fn pattern(self, has_zero_idf: bool) -> Self {
        if has_zero_idf { self } else { Self::Counts }
    }
}

/// What one of a weighing task's files holds of a matrix.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Each row's number of entries, as `u32`.
    Lengths,
    /// Each entry's column, as `u32`.
    Columns,
    /// Each entry's count as `u32`, or its weight as `f64`.
    Values,
    /// The lines of a text format.
    Lines,
}

impl Part {
    pub fn file(self, matrix: Matrix) -> String {
        format!("{}.{}", matrix.name(), ["lengths", "columns", "values", "lines"][self as usize])
    }
}

/// The files that a weighing task writes.
pub(super) fn list(format: MatrixFormat, has_zero_idf: bool) -> Vec<(Matrix, Part)> {
    let parts = |matrix: Matrix| match format {
        MatrixFormat::Mtx | MatrixFormat::Libsvm => &[Part::Lines][..],
        _ if matrix.pattern(has_zero_idf) == matrix => &[Part::Lengths, Part::Columns, Part::Values],
        _ => &[Part::Values],
    };
    let pieces = |matrix| parts(matrix).iter().map(move |&part| (matrix, part));
    [Matrix::Counts, Matrix::Tfidf].into_iter().flat_map(pieces).collect()
}

/// Some rows of a matrix.
pub(super) struct Sparse<T> {
    pub lengths: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<T>,
    lines: Vec<u8>,
}

impl<T: bytemuck::Pod> Sparse<T> {
    pub fn with_capacity(entries: usize) -> Self {
        let (columns, values) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
        Self { lengths: Vec::new(), columns, values, lines: Vec::new() }
    }

    fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (u32, T)>> {
        let mut end = 0;
        self.lengths.iter().map(move |&length| {
            let row = end..end + length as usize;
            end = row.end;
            self.columns[row.clone()].iter().copied().zip(self.values[row].iter().copied())
        })
    }

    fn bytes(&self, part: Part) -> &[u8] {
        match part {
            Part::Lengths => cast_slice(&self.lengths),
            Part::Columns => cast_slice(&self.columns),
            Part::Values => cast_slice(&self.values),
            Part::Lines => &self.lines,
        }
    }

    /// Both text formats count rows and columns from 1.
    fn render(&mut self, format: MatrixFormat, first_row: u64, write_value: impl Fn(&mut Vec<u8>, T)) {
        let mut lines = Vec::new();
        for (number, row) in (first_row + 1..).zip(self.rows()) {
            let (start, between, end, before_row, after_row) = match format {
                MatrixFormat::Mtx => (format!("{number} "), b' ', "\n", "", ""),
                MatrixFormat::Libsvm => (" ".to_owned(), b':', "", "0", "\n"),
                MatrixFormat::Npz | MatrixFormat::Parquet => return,
            };
            lines.extend(before_row.bytes());
            for (column, value) in row {
                lines.extend_from_slice(start.as_bytes());
                lines.extend_from_slice(itoa::Buffer::new().format(column + 1).as_bytes());
                lines.push(between);
                write_value(&mut lines, value);
                lines.extend(end.bytes());
            }
            lines.extend(after_row.bytes());
        }
        self.lines = lines;
    }
}

/// The same rows of both matrices.
pub(super) struct Stretch {
    counts: Sparse<u32>,
    weights: Sparse<f64>,
}

impl Stretch {
    /// An entry that weighs nothing is left out of the weights.
    pub fn weigh(counts: Sparse<u32>, idf: &[f64], weighting: Weighting) -> Self {
        let mut weights = Sparse::with_capacity(counts.values.len());
        for row in counts.rows() {
            let (start, mut squares) = (weights.values.len(), 0.0);
            for (column, count) in row {
                let weight = f64::from(count) * idf[column as usize];
                if weight != 0.0 {
                    squares += weight * weight;
                    weights.columns.push(column);
                    weights.values.push(weight);
                }
            }
            weights.lengths.push((weights.values.len() - start) as u32);
            if weighting.normalizes() {
                let norm = f64::sqrt(squares);
                weights.values[start..].iter_mut().for_each(|weight| *weight /= norm);
            }
        }
        Self { counts, weights }
    }

    /// Writes the lines, if the format has any.
    pub fn render(&mut self, format: MatrixFormat, first_row: u64) {
        self.counts.render(format, first_row, |lines, count| {
            lines.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
        });
        self.weights.render(format, first_row, |lines, weight| {
            lines.extend_from_slice(zmij::Buffer::new().format(weight).as_bytes());
        });
    }

    pub fn entries(&self) -> [usize; 2] {
        [self.counts.values.len(), self.weights.values.len()]
    }

    pub fn bytes(&self, matrix: Matrix, part: Part) -> &[u8] {
        match matrix {
            Matrix::Counts => self.counts.bytes(part),
            Matrix::Tfidf => self.weights.bytes(part),
        }
    }
}
