//! A second opinion: the proven bounds as ethereum/soundcalc states them, written from its formulas.
//!
//! With k committed rows, rate ρ and n = k/ρ points, each function gives one error probability.
//! `docs/security.md` lists where they part from Plonky3's.

use crate::{Bits, System, Term, Terms};

/// How far from the code a word may be and still be decoded.
#[derive(Clone, Copy)]
pub(crate) enum Radius {
    Unique,
    Johnson,
}

pub(crate) struct Regime<'a> {
    system: &'a System,
    radius: Radius,
    /// |F|, unrounded.
    field: f64,
    rate: f64,
    rows: f64,
}

fn bits(error: f64, grinding: usize) -> Bits {
    Bits::new(grinding as f64 - error.log2())
}

impl<'a> Regime<'a> {
    pub fn new(system: &'a System, radius: Radius) -> Self {
        let protocol = system.protocol();
        Self {
            system,
            radius,
            field: protocol.field.bits(protocol.extension_degree).exp2(),
            rate: 1.0 / protocol.blowup.get() as f64,
            rows: system.committed_rows().get() as f64,
        }
    }

    /// η, the distance kept from the Johnson bound. A large field can afford a small one.
    pub fn gap(&self) -> f64 {
        let small = self.rate.sqrt() / 100.0;
        if self.field > 150_f64.exp2() { small } else { small.max(self.rate / 20.0) }
    }

    /// θ: (1 - ρ)/2, or 1 - √ρ - η.
    fn distance(&self) -> f64 {
        match self.radius {
            Radius::Unique => (1.0 - self.rate) / 2.0,
            Radius::Johnson => 1.0 - self.rate.sqrt() - self.gap(),
        }
    }

    /// L: 1, or 1/(2η√ρ).
    fn list_size(&self) -> f64 {
        match self.radius {
            Radius::Unique => 1.0,
            Radius::Johnson => 1.0 / (2.0 * self.gap() * self.rate.sqrt()),
        }
    }

    /// m = max(⌈√ρ / 2η⌉, 3).
    ///
    /// The quotient is often a whole number, where rounding decides the ceiling. Taking η back out
    /// of θ rounds as soundcalc does; the m that is one too large only understates security.
    fn multiplicity(&self) -> f64 {
        let root = self.rate.sqrt();
        (root / (2.0 * (1.0 - root - self.distance()))).ceil().max(3.0)
    }

    /// The chance that a random point on the line through two words is close to a code of this
    /// dimension although they are not. Within the Johnson radius this is BCHKS25's Theorem 4.2.
    fn line_error(&self, dimension: f64) -> f64 {
        let (points, root) = (dimension / self.rate, self.rate.sqrt());
        let exceptional = match self.radius {
            Radius::Unique => self.distance() * points + 1.0,
            Radius::Johnson => {
                let m = self.multiplicity() + 0.5;
                let per_point = (2.0 * m.powi(5) + 3.0 * m * self.distance() * self.rate)
                    / (3.0 * self.rate * root);
                per_point * points + m / root
            }
        };
        exceptional / self.field
    }

    /// L · constraints / |F|
    fn ali(&self) -> Bits {
        bits(self.list_size() * self.system.air().constraints as f64 / self.field, 0)
    }

    /// L · (degree · (k + points - 1) + k - 1) / (|F| - k - n)
    fn deep(&self) -> Bits {
        let air = self.system.air();
        let degree =
            air.degree as f64 * (self.rows + air.opening_points as f64 - 1.0) + self.rows - 1.0;
        let outside = self.field - self.rows - self.rows / self.rate;
        bits(self.list_size() * degree / outside, self.system.protocol().grinding.ood)
    }

    /// Powers of one challenge trace a curve of degree openings - 1.
    fn batching(&self) -> Bits {
        let curve = (self.system.batched_openings() - 1) as f64;
        bits(curve * self.line_error(self.rows), self.system.protocol().grinding.batch)
    }

    /// Per FRI round, a curve of degree arity - 1 over the code after the fold.
    pub fn folds(&self) -> Vec<Bits> {
        let mut dimension = self.rows;
        let fold = |log_arity: usize| {
            let arity = (log_arity as f64).exp2();
            dimension /= arity;
            bits((arity - 1.0) * self.line_error(dimension), self.system.protocol().grinding.commit)
        };
        self.system.log_fold_arities().map(fold).collect()
    }

    /// (1 - θ)^queries, provided that k + points < (1 - θ)·n. Otherwise the analysis says nothing.
    fn query(&self) -> Bits {
        let (agreement, protocol) = (1.0 - self.distance(), self.system.protocol());
        if self.rows + self.system.air().opening_points as f64 >= agreement * self.rows / self.rate
        {
            return Bits::ZERO;
        }
        Bits::new(protocol.grinding.query as f64 - protocol.queries as f64 * agreement.log2())
    }

    pub fn terms(&self) -> Terms {
        let mut terms = Terms::from([
            (Term::Ali, self.ali()),
            (Term::Deep, self.deep()),
            (Term::Batching, self.batching()),
            (Term::Query, self.query()),
        ]);
        terms.extend(self.folds().into_iter().min().map(|bits| (Term::Commit, bits)));
        terms
    }
}
