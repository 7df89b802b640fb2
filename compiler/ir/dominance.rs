//! Which blocks of a region run before which, by the algorithm of Cooper, Harvey and Kennedy.

use super::RegionRef;

/// Blocks are named by their position in the region.
pub(crate) struct Dominance {
    /// The blocks that can be reached, each after all that dominate it.
    pub order: Vec<usize>,
    /// Each block's subtree of the dominator tree, as an interval of a preorder walk.
    subtrees: Vec<Option<(usize, usize)>>,
}

impl Dominance {
    pub fn new(region: RegionRef<'_>) -> Self {
        let successors: Vec<Vec<usize>> = region
            .blocks()
            .map(|block| block.last_op().iter().flat_map(|op| op.successors()).map(|to| to.number()).collect())
            .collect();
        let order = reverse_postorder(&successors);
        let parents = immediate_dominators(&order, &successors);

        let mut sizes = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            sizes[parents[rank]] += sizes[rank];
        }
        let (mut next_child, mut subtrees) = (vec![1; order.len()], vec![None; successors.len()]);
        for (rank, &block) in order.iter().enumerate() {
            let mut start = 0;
            if rank > 0 {
                start = next_child[parents[rank]];
                next_child[parents[rank]] += sizes[rank];
            }
            next_child[rank] = start + 1;
            subtrees[block] = Some((start, start + sizes[rank]));
        }
        Self { order, subtrees }
    }

    pub fn is_reachable(&self, block: usize) -> bool {
        self.subtrees[block].is_some()
    }

    /// Whether every path to `later` passes `earlier`, which holds if there is no such path.
    pub fn dominates(&self, earlier: usize, later: usize) -> bool {
        let Some((position, _)) = self.subtrees[later] else { return true };
        self.subtrees[earlier].is_some_and(|(start, end)| (start..end).contains(&position))
    }
}

fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; successors.len()]);
    let mut stack = Vec::from_iter(successors.first().map(|first| (0, first.iter().rev())));
    while let Some((block, rest)) = stack.last_mut() {
        seen[*block] = true;
        match rest.find(|&&next| !seen[next]) {
            Some(&next) => stack.push((next, successors[next].iter().rev())),
            None => order.extend(stack.pop().map(|(block, _)| block)),
        }
    }
    order.reverse();
    order
}

/// The position in `order` of the immediate dominator of each block in `order`.
fn immediate_dominators(order: &[usize], successors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut ranks = vec![UNKNOWN; successors.len()];
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
    }
    let mut predecessors = vec![Vec::new(); order.len()];
    for (rank, &block) in order.iter().enumerate().rev() {
        successors[block].iter().for_each(|&next| predecessors[ranks[next]].push(rank));
    }
    let mut parents: Vec<usize> = (0..order.len()).map(|rank| if rank == 0 { 0 } else { UNKNOWN }).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for rank in 1..order.len() {
            let known = predecessors[rank].iter().copied().filter(|&from| parents[from] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            let parent = common.unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[rank], parent) != parent;
        }
    }
    parents
}
