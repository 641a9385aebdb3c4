//! The two layouts of a trace, and their periodic columns.
//!
//! Rows of one class have the same periodic values. So each periodic column is a sum over the
//! classes, of its value there times the class's weight. On a row, that row's class weighs 1 and
//! the others 0. Outside the trace, a class weighs the sum of its rows' Lagrange polynomials.

use p3_field::Algebra;

/// How a call of the permutation lies in the trace. Both prove the same statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// A call is one row.
    Wide,
    /// A call is five rows, of about a quarter of the width.
    Narrow,
}

/// The first classes are the rows of a call, in order. These three rows are taken out of them.
const START: usize = 5;
const NULLIFIER: usize = 6;
const ROOT: usize = 7;
pub(crate) const CLASSES: usize = 8;

pub(crate) type Weights<T> = [T; CLASSES];

/// The row of a narrow call that holds the partial rounds. The others hold two full rounds each.
pub(super) const PARTIAL_ROW: usize = 2;

/// A periodic column that is 1 on some rows and 0 on the rest, in the order of the columns.
#[derive(Clone, Copy)]
pub(super) enum Selector {
    /// The last row of the nullifier's call.
    Nullifier,
    /// The last row of each call whose output is a child.
    Path,
    /// The last row of the root's call.
    Root,
    /// The first row of the nullifier's call.
    Start,
    /// Rows with two full rounds.
    Full,
    /// Those of them whose result is the state of the next row.
    Linked,
    Partial,
}

/// A narrow trace's round constants follow its selectors: a row's first round, then its second.
pub(super) const SELECTORS: usize = Selector::Partial as usize + 1;

impl Selector {
    pub fn column(self, layout: Layout) -> usize {
        match (self, layout) {
            (Self::Start, Layout::Wide) => Self::Nullifier as usize,
            _ => self as usize,
        }
    }
}

impl Layout {
    /// Rows of one call.
    pub const fn rows(self) -> usize {
        match self {
            Self::Wide => 1,
            Self::Narrow => 5,
        }
    }

    /// The highest degree of a constraint. A narrow trace's rounds are switched by selectors.
    pub const fn degree(self) -> usize {
        match self {
            Self::Wide => 3,
            Self::Narrow => 4,
        }
    }

    pub(crate) const fn block_rows(self, tree_depth: usize) -> usize {
        ((tree_depth + 2) * self.rows()).next_power_of_two()
    }

    pub(crate) const fn periodic_columns(self, lanes: usize) -> usize {
        match self {
            Self::Wide => Selector::Start as usize,
            Self::Narrow => SELECTORS + 2 * lanes,
        }
    }

    /// No class that reads the next row holds a block's last row, so nothing wraps around.
    pub(super) fn class(self, row: usize, root_call: usize) -> Option<usize> {
        let (call, step) = (row / self.rows(), row % self.rows());
        let is_last = step + 1 == self.rows();
        match call {
            0 if is_last => Some(NULLIFIER),
            0 if step == 0 => Some(START),
            _ if call == root_call && is_last => Some(ROOT),
            _ => (call <= root_call).then_some(step),
        }
    }

    pub(super) fn schedule<F: Copy, T: Algebra<F> + Copy>(
        self,
        weights: &Weights<T>,
        constants: [&[F]; 8],
        mut put: impl FnMut(T),
    ) {
        let path = weights[self.rows() - 1];
        [weights[NULLIFIER], path, weights[ROOT]].into_iter().for_each(&mut put);
        if self == Self::Wide {
            return;
        }
        let (first, last) =
            (weights[0] + weights[START], path + weights[NULLIFIER] + weights[ROOT]);
        let linked = first + weights[1] + weights[3];
        [weights[START], linked + last, linked, weights[PARTIAL_ROW]]
            .into_iter()
            .for_each(&mut put);
        let [c0, c1, c2, c3, c4, c5, c6, c7] = constants;
        for [a, b, c, d] in [[c0, c2, c4, c6], [c1, c3, c5, c7]] {
            for ((&a, &b), (&c, &d)) in a.iter().zip(b).zip(c.iter().zip(d)) {
                put(first * a + weights[1] * b + weights[3] * c + last * d);
            }
        }
    }
}
