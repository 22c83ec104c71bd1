//! Maps a line's shape to its template.

use foldhash::HashMap;

use super::mine::mine;
use super::shape::ShapeWriter;
use super::words::{ANY, Token, VARIABLE, tokens};

/// The most branches of the tree that one shape is tried against.
const MOST_TRIES: usize = 10_000;

/// The places in a log's messages where any word may stand.
///
/// Each pattern is a shape with `<_>` in such places. A shape that fits none is its own template.
#[derive(Clone, Debug, Default)]
pub struct Templates {
    patterns: Vec<String>,
    /// A tree of the patterns' tokens, whose root is node 0.
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    /// By a token's punctuation and word, end to end.
    children: HashMap<String, usize>,
    /// The template of the pattern that ends here.
    name: Option<String>,
}

impl Templates {
    /// Finds the patterns in distinct `shapes`, each with its number of lines. Their order does not matter.
    pub fn mine<'a>(shapes: impl IntoIterator<Item = (&'a str, u64)>) -> Self {
        Self::from_patterns(mine(shapes))
    }

    /// The templates that [`Self::patterns`] described.
    pub fn from_patterns(patterns: Vec<String>) -> Self {
        let (mut nodes, mut writer) = (vec![Node::default()], ShapeWriter::default());
        for pattern in &patterns {
            let mut node = 0;
            writer.clear();
            for Token { before, word } in tokens(pattern) {
                let next = nodes.len();
                node = *nodes[node].children.entry([before, word].concat()).or_insert(next);
                nodes.resize_with(next.max(node + 1), Node::default);
                match word {
                    VARIABLE | ANY => writer.variable(before),
                    _ => writer.word(before, word),
                }
            }
            nodes[node].name = Some(writer.finish().to_owned());
        }
        Self { patterns, nodes }
    }

    /// The patterns, as a model stores them.
    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    /// The text of the template of `shape`. Of the patterns that fit, the one that keeps the earliest
    /// words is taken.
    pub fn name<'a>(&'a self, shape: &'a str) -> &'a str {
        if self.patterns.is_empty() {
            return shape;
        }
        let tokens: Vec<_> = tokens(shape).collect();
        let (mut pending, mut key) = (vec![(0, 0)], String::new());
        for _ in 0..MOST_TRIES {
            let Some((node, depth)) = pending.pop() else { break };
            let node: &Node = &self.nodes[node];
            let Some(token) = tokens.get(depth) else {
                match &node.name {
                    Some(name) => return name,
                    None => continue,
                }
            };
            for word in [ANY, token.word].into_iter().skip(usize::from(token.word.is_empty())) {
                key.clear();
                key.extend([token.before, word]);
                pending.extend(node.children.get(&key).map(|&child| (child, depth + 1)));
            }
        }
        shape
    }
}

impl PartialEq for Templates {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl Eq for Templates {}
