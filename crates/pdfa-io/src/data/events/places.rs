//! The file and line of each event.

/// Events on consecutive lines share an entry, so that most logs take one a file.
#[derive(Default)]
pub(super) struct Places {
    /// The first event of each run, and its place.
    runs: Vec<(usize, Place)>,
    /// The place that would go on with the last run.
    expected: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::data) struct Place {
    /// The file's position among those being read.
    pub(in crate::data) file: usize,
    pub(in crate::data) line: u64,
}

impl Places {
    /// Adds `count` events on consecutive lines, from `event` on.
    #[inline]
    pub(super) fn push(&mut self, event: usize, place: Place, count: u64) {
        if self.expected != Some(place) {
            self.runs.push((event, place));
        }
        self.expected = Some(Place { line: place.line.wrapping_add(count), ..place });
    }

    pub(super) fn has_several_files(&self) -> bool {
        self.runs.first().map(|run| run.1.file) != self.runs.last().map(|run| run.1.file)
    }

    #[inline]
    pub(super) fn of(&self, event: usize) -> Place {
        let (first, place) = self.runs[self.runs.partition_point(|run| run.0 <= event) - 1];
        Place { line: place.line + (event - first) as u64, ..place }
    }
}
