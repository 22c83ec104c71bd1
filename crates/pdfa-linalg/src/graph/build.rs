//! Finding the nodes of a [`Graph`].

use std::collections::VecDeque;

use foldhash::HashMap;
use pdfa_core::{CancelToken, Edge, Pdfa, RowId, StateId, SymbolId};

use super::{Both, Graph, Node, Step};
use crate::Error;

/// The most steps for which back-off is written out.
const WRITTEN_OUT: usize = 1 << 18;
/// A row with a larger back-off weight is written out, since it would magnify rounding.
const LARGEST_WEIGHT: f64 = 16.0;
/// The peak memory of a comparison, as measured.
const BYTES_PER_NODE: usize = 400;
const BYTES_PER_STEP: usize = 72;
/// The most pairs of states that are looked up in a table: 16 MB, and far faster than hashing.
const TABLE_CELLS: usize = 1 << 22;

impl Graph {
    /// The graph of one automaton. Its first nodes are the states, reachable or not, in order.
    pub(crate) fn of(pdfa: &Pdfa) -> Self {
        let roots = pdfa.states().map(|state| [state; 2]);
        Self::build([pdfa; 2], roots, usize::MAX, &CancelToken::new())
            .expect("an automaton has under 2^32 edges")
    }

    /// The pairs reachable from the start, which is node 0. Symbols must have the same ids in both.
    pub(crate) fn of_both(
        automata: Both<&Pdfa>,
        memory_limit: usize,
        cancel: &CancelToken,
    ) -> Result<Self, Error> {
        Self::build(automata, std::iter::once(automata.map(Pdfa::start)), memory_limit, cancel)
    }

    fn build(
        automata: Both<&Pdfa>,
        roots: impl Iterator<Item = Both<StateId>> + Clone,
        memory_limit: usize,
        cancel: &CancelToken,
    ) -> Result<Self, Error> {
        let depths = automata.map(depths);
        let attempt = |use_relays, step_limit| {
            let mut builder = Builder {
                automata,
                depths: &depths,
                use_relays,
                is_single: false,
                graph: Graph { cancel: cancel.clone(), ..Graph::default() },
                known: Known::new(automata),
                queue: VecDeque::new(),
                unused: HashMap::default(),
                explored_below: 0,
                targets: Vec::new(),
            };
            for states in roots.clone() {
                let root = builder.find(states.map(RowId::from), false);
                builder.reach(root as usize);
            }
            builder.is_single = std::ptr::eq(automata[0], automata[1])
                && builder.graph.len() == automata[0].state_count();
            builder.explore(step_limit, memory_limit)
        };
        let with_relays = || attempt(true, u32::MAX as usize / 2);
        if depths.iter().flatten().all(|&depth| depth == 0) {
            return with_relays();
        }
        attempt(false, WRITTEN_OUT).or_else(|_| with_relays())
    }
}

/// For each row, the back-off steps that follow it; 0 for a row that must be written out.
fn depths(pdfa: &Pdfa) -> Vec<u8> {
    let next = |&row: &RowId| {
        let backoff = pdfa.row(row).backoff?;
        (backoff.weight > 0.0 && backoff.weight <= LARGEST_WEIGHT).then_some(backoff.row)
    };
    let depth = |row| std::iter::successors(Some(RowId::new(row)), next).count() as u8 - 1;
    (0..pdfa.row_count()).map(depth).collect()
}

struct Builder<'a> {
    automata: Both<&'a Pdfa>,
    depths: &'a Both<Vec<u8>>,
    use_relays: bool,
    /// Whether each state's node has the state's number, which saves looking it up.
    is_single: bool,
    graph: Graph,
    known: Known,
    /// The pairs that have been reached and await their steps.
    queue: VecDeque<u32>,
    /// For each relay, the steps that all its heirs so far have shadowed.
    unused: HashMap<usize, Vec<Step>>,
    /// Every node before this one is explored, which saves a cache miss for most steps.
    explored_below: usize,
    /// Scratch for [`Self::reach_targets`].
    targets: Vec<usize>,
}

impl Builder<'_> {
    fn explore(mut self, step_limit: usize, memory_limit: usize) -> Result<Graph, Error> {
        while let Some(pair) = self.queue.pop_front() {
            self.graph.cancel.check()?;
            self.expand(pair as usize);
            if !self.is_single {
                self.reach_targets(pair as usize);
            }
            let steps = self.graph.steps.len();
            let bytes = self.graph.len() * BYTES_PER_NODE + steps * BYTES_PER_STEP;
            if steps > step_limit || bytes > memory_limit {
                let pairs = self.graph.pairs().count();
                return Err(Error::TooManyPairs { pairs, limit: memory_limit });
            }
        }
        let mut relays = std::mem::take(&mut self.graph.relays);
        relays.sort_by_cached_key(|&relay| self.graph.chain(relay as usize).count());
        Ok(Graph { relays, ..self.graph })
    }

    fn reach(&mut self, pair: usize) {
        let node = &mut self.graph.nodes[pair];
        if !std::mem::replace(&mut node.is_explored, true) {
            node.stop = [0, 1].map(|side| self.automata[side].row(node.rows[side]).stop);
            self.queue.push_back(pair as u32);
        }
    }

    fn reach_targets(&mut self, pair: usize) {
        while self.graph.nodes.get(self.explored_below).is_some_and(|node| node.is_explored) {
            self.explored_below += 1;
        }
        let mut targets = std::mem::take(&mut self.targets);
        let own = self.graph.own(pair).iter().filter_map(Step::target);
        targets.extend(own.filter(|&target| target >= self.explored_below));
        for (relay, _) in self.graph.chain(pair).skip(1) {
            let unused = self.unused.entry(relay).or_insert_with(|| self.graph.own(relay).to_vec());
            let used = unused.extract_if(.., |step| !self.graph.shadows(pair, relay, step.symbol));
            targets.extend(used.filter_map(|step| step.target()));
        }
        targets.drain(..).for_each(|target| self.reach(target));
        self.targets = targets;
    }

    fn expand(&mut self, node: usize) {
        let rows = self.graph.nodes[node].rows;
        let depths = [0, 1].map(|side| self.depths[side][rows[side].index()]);
        let deepest = depths[0].max(depths[1]);
        let start = self.graph.steps.len() as u32;
        let own_end;
        if deepest == 0 || !self.use_relays {
            self.write_out(rows);
            own_end = self.graph.steps.len() as u32;
        } else {
            // Only the deeper row backs off, so that both reach their long last rows together.
            let (mut relay, mut weights, mut symbols) = (rows, [1.0; 2], Vec::new());
            for side in (0..2).filter(|&side| depths[side] == deepest) {
                let row = self.automata[side].row(rows[side]);
                let backoff = row.backoff.expect("a row of positive depth backs off");
                (relay[side], weights[side]) = (backoff.row, backoff.weight);
                symbols.extend(row.edges.iter().map(|edge| edge.symbol));
            }
            symbols.sort_unstable();
            symbols.dedup();
            symbols.iter().for_each(|&symbol| self.look_up(rows, symbol));
            own_end = self.graph.steps.len() as u32;
            symbols.iter().for_each(|&symbol| self.look_up(relay, symbol));
            self.graph.nodes[node].backoff = Some((self.find(relay, true), weights));
        }
        self.graph.nodes[node].bounds = [start, own_end, self.graph.steps.len() as u32];
        if let Some((relay, _)) = self.graph.nodes[node].backoff
            && !std::mem::replace(&mut self.graph.nodes[relay as usize].is_explored, true)
        {
            self.expand(relay as usize);
        }
    }

    fn write_out(&mut self, rows: Both<RowId>) {
        let first = self.automata[0].transitions(rows[0]);
        if self.is_single {
            return first.into_iter().for_each(|edge| self.push(edge.symbol, [Some(edge); 2]));
        }
        let mut second = self.automata[1].transitions(rows[1]).into_iter().peekable();
        for edge in first {
            while let Some(other) = second.next_if(|other| other.symbol < edge.symbol) {
                self.push(other.symbol, [None, Some(other)]);
            }
            self.push(
                edge.symbol,
                [Some(edge), second.next_if(|other| other.symbol == edge.symbol)],
            );
        }
        second.for_each(|other| self.push(other.symbol, [None, Some(other)]));
    }

    fn look_up(&mut self, rows: Both<RowId>, symbol: SymbolId) {
        let step = |side: usize| self.automata[side].step(rows[side], symbol);
        let first = step(0);
        self.push(symbol, [first, if self.is_single { first } else { step(1) }]);
    }

    fn push(&mut self, symbol: SymbolId, edges: Both<Option<Edge>>) {
        let target = match edges {
            [Some(a), Some(b)] if !self.is_single => {
                self.find([a.target.into(), b.target.into()], false)
            }
            [a, b] => a.or(b).map_or(0, |edge| edge.target.index() as u32),
        };
        let p = edges.map(|edge| edge.map_or(0.0, |edge| edge.probability));
        self.graph.steps.push(Step { symbol, target, p });
    }

    fn find(&mut self, rows: Both<RowId>, is_relay: bool) -> u32 {
        let number = self.known.entry(rows, is_relay);
        if *number == 0 {
            self.graph.relays.extend(is_relay.then_some(self.graph.len() as u32));
            self.graph.nodes.push(Node {
                rows,
                is_relay,
                is_explored: false,
                stop: [f64::from(!is_relay); 2],
                bounds: [0; 3],
                backoff: None,
            });
            *number = self.graph.len() as u32;
        }
        *number - 1
    }
}

/// For each pair of rows, one more than the number of its node, or zero if it has none yet.
struct Known {
    /// The pairs of states by first and then second state, or empty if they are too many.
    table: Vec<u32>,
    width: usize,
    others: HashMap<(Both<RowId>, bool), u32>,
}

impl Known {
    fn new(automata: Both<&Pdfa>) -> Self {
        let [height, width] = automata.map(Pdfa::state_count);
        let cells = height.checked_mul(width).filter(|&cells| cells <= TABLE_CELLS);
        Self { table: vec![0; cells.unwrap_or(0)], width, others: HashMap::default() }
    }

    fn entry(&mut self, rows: Both<RowId>, is_relay: bool) -> &mut u32 {
        if is_relay || self.table.is_empty() {
            self.others.entry((rows, is_relay)).or_default()
        } else {
            &mut self.table[rows[0].index() * self.width + rows[1].index()]
        }
    }
}
