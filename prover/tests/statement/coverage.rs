//! Every edit of an honest trace breaks a constraint, or lies in the free region that
//! `docs/security.md` describes. And every group of constraints is needed for that.

use frisk_verifier::statement::*;
use p3_air::{AirBuilder, BaseAir, RowWindow};
use p3_field::{Field, PrimeCharacteristicRing};

use super::*;

/// Evaluates constraints on one row and the next.
struct RowCheck<'a, F> {
    rows: [&'a [F]; 2],
    none: RowWindow<'a, F>,
    public: &'a [F],
    periodic: &'a [F],
    broken: bool,
}

impl<'a, F: Field> AirBuilder for RowCheck<'a, F> {
    type F = F;
    type Expr = F;
    type Var = F;
    type PublicVar = F;
    type PeriodicVar = F;
    type MainWindow = RowWindow<'a, F>;
    type PreprocessedWindow = RowWindow<'a, F>;

    fn main(&self) -> RowWindow<'a, F> {
        RowWindow::from_two_rows(self.rows[0], self.rows[1])
    }

    fn preprocessed(&self) -> &RowWindow<'a, F> {
        &self.none
    }

    fn public_values(&self) -> &[F] {
        self.public
    }

    fn periodic_values(&self) -> &[F] {
        self.periodic
    }

    fn assert_zero<E: Into<F>>(&mut self, value: E) {
        self.broken |= !value.into().is_zero();
    }

    fn is_first_row(&self) -> F {
        unreachable!("the schedule is in the periodic columns")
    }

    fn is_last_row(&self) -> F {
        self.is_first_row()
    }

    fn is_transition(&self) -> F {
        self.is_first_row()
    }
}

/// An edit, and what the constraints made of it.
struct Finding {
    edit: String,
    is_free: bool,
    broken: Vec<Constraints>,
}

struct Subject<I: Instance> {
    vote: Vote<I>,
    honest: Vec<Vec<I::Field>>,
    schedule: Vec<Vec<I::Field>>,
    root_row: usize,
    findings: Vec<Finding>,
}

impl<I: Instance> Subject<I> {
    fn new(digest_width: usize, tree_depth: usize) -> Self {
        let vote = Vote::<I>::new(digest_width, tree_depth);
        let honest = vote.trace().rows;
        let schedule = (0..honest.len()).map(|row| vote.statement.periodic_values(row)).collect();
        Self { vote, honest, schedule, root_row: LEAF_ROW + tree_depth, findings: Vec::new() }
    }

    fn output(&self, row: &[I::Field]) -> Digest<I::Field> {
        self.vote.statement.digest(&row[I::COLUMNS - I::WIDTH..])
    }

    fn public(&self) -> Vec<I::Field> {
        self.vote.context.public_values(&self.vote.nullifier)
    }

    /// The public values that a forger would choose: the root and nullifier that `rows` reach.
    fn public_of(&self, rows: &[Vec<I::Field>]) -> Vec<I::Field> {
        let context = Context { root: self.output(&rows[self.root_row]), ..self.vote.context };
        context.public_values(&self.output(&rows[NULLIFIER_ROW]))
    }

    /// Records which groups break on the windows that start at the rows `at`.
    fn judge_at(
        &mut self,
        edit: String,
        is_free: bool,
        rows: &[Vec<I::Field>],
        public: &[I::Field],
        at: &[usize],
    ) {
        let breaks = |group: &Constraints| {
            at.iter().any(|&row| {
                let mut check = RowCheck {
                    rows: [&rows[row], &rows[(row + 1) % rows.len()]],
                    none: RowWindow::from_two_rows(&[], &[]),
                    public,
                    periodic: &self.schedule[row],
                    broken: false,
                };
                self.vote.statement.constrain(*group, &mut check);
                check.broken
            })
        };
        let broken = Constraints::ALL.iter().copied().filter(breaks).collect();
        self.findings.push(Finding { edit, is_free, broken });
    }

    fn judge(&mut self, edit: String, is_free: bool, rows: &[Vec<I::Field>], public: &[I::Field]) {
        self.judge_at(edit, is_free, rows, public, &(0..rows.len()).collect::<Vec<_>>());
    }

    /// Gives `row` another input, and hashes the path on from there, so that every permutation
    /// and every later link stays valid.
    fn rehash(&self, rows: &mut [Vec<I::Field>], row: usize, mut input: Vec<I::Field>) {
        let width = self.vote.statement.digest_width();
        for row in row.. {
            rows[row][..I::COLUMNS].copy_from_slice(&I::cells(&input));
            if !(LEAF_ROW..self.root_row).contains(&row) {
                return;
            }
            let child = if rows[row][I::COLUMNS].is_one() { width } else { 0 };
            input = rows[row + 1][..I::WIDTH].to_vec();
            input[child..][..width].copy_from_slice(&self.output(&rows[row]));
        }
    }

    fn change_each_cell(&mut self) {
        let (mut rows, public) = (self.honest.clone(), self.public());
        for row in 0..rows.len() {
            let windows = [(row + rows.len() - 1) % rows.len(), row];
            for (column, step) in
                (0..=I::COLUMNS).map(|column| (column, 1)).chain([(I::COLUMNS, 2)])
            {
                rows[row][column] += I::Field::from_u8(step);
                let idle_direction =
                    column == I::COLUMNS && !(LEAF_ROW..self.root_row).contains(&row);
                let edit = format!("row {row}, column {column} plus {step}");
                self.judge_at(edit, idle_direction && step == 1, &rows, &public, &windows);
                rows[row][column] = self.honest[row][column];
            }
        }
    }

    /// Another sibling is an honest proof for another group, so that is free too.
    fn change_each_input_lane(&mut self) {
        let width = self.vote.statement.digest_width();
        for row in 0..self.honest.len() {
            for lane in 0..I::WIDTH {
                let mut rows = self.honest.clone();
                let mut input = rows[row][..I::WIDTH].to_vec();
                input[lane] += I::Field::ONE;
                self.rehash(&mut rows, row, input);
                let public = self.public_of(&rows);
                let is_sibling = row > LEAF_ROW
                    && lane / width == usize::from(rows[row - 1][I::COLUMNS].is_zero());
                let edit = format!("row {row}, lane {lane} changed and rehashed");
                self.judge(edit, row > self.root_row || is_sibling, &rows, &public);
            }
        }
    }

    /// Free only if all that the statement reads is as it was.
    fn judge_rows(&mut self, edit: String, rows: &[Vec<I::Field>]) {
        let read = |row: usize| I::COLUMNS + usize::from((LEAF_ROW..self.root_row).contains(&row));
        let is_free =
            (0..=self.root_row).all(|row| rows[row][..read(row)] == self.honest[row][..read(row)]);
        self.judge(edit, is_free, rows, &self.public());
    }

    fn move_whole_rows(&mut self) {
        let (honest, len) = (self.honest.clone(), self.honest.len());
        for row in 0..len {
            for other in row + 1..len.min(self.root_row + 2) {
                let mut rows = honest.clone();
                rows.swap(row, other);
                self.judge_rows(format!("rows {row} and {other} swapped"), &rows);
            }
            self.judge_rows(
                format!("row {row} repeated"),
                &[&honest[..=row], &honest[row..len - 1]].concat(),
            );
            self.judge_rows(
                format!("row {row} skipped"),
                &[&honest[..row], &honest[row + 1..], &honest[len - 1..]].concat(),
            );
            self.judge_rows(format!("row {row} everywhere"), &vec![honest[row].clone(); len]);
        }
    }

    fn mix_in_an_outsider(&mut self) {
        let Vote { statement, path, context, .. } = &self.vote;
        let foreign = Trace::new(statement, &self.vote.outsider(), path, &context.scope).rows;
        for row in LEAF_ROW..=self.root_row {
            // The outsider's rows up to here, then the member's chain, which ends in the true root.
            let rows = [&foreign[..row], &self.honest[row..]].concat();
            self.judge(
                format!("another secret up to row {row}"),
                false,
                &rows,
                &self.public_of(&rows),
            );

            let mut rows = self.honest.clone();
            self.rehash(&mut rows, row, foreign[LEAF_ROW][..I::WIDTH].to_vec());
            self.judge(
                format!("the chain restarted in row {row}"),
                false,
                &rows,
                &self.public_of(&rows),
            );
        }
        // Its own trace, under the member's root and then under the member's nullifier.
        let nullifier = self.output(&foreign[NULLIFIER_ROW]);
        self.judge(
            "another root".into(),
            false,
            &foreign,
            &self.vote.context.public_values(&nullifier),
        );
        let context = Context { root: self.output(&foreign[self.root_row]), ..self.vote.context };
        self.judge(
            "another nullifier".into(),
            false,
            &foreign,
            &context.public_values(&self.vote.nullifier),
        );
    }
}

/// The edits that are not free and that no constraint outside `removed` objects to.
fn escapes(findings: &[Finding], removed: Option<Constraints>) -> Vec<&str> {
    let escapes = |finding: &&Finding| {
        !finding.is_free && finding.broken.iter().all(|&group| Some(group) == removed)
    };
    findings.iter().filter(escapes).map(|finding| finding.edit.as_str()).collect()
}

fn cover<I: Instance>(digest_width: usize, tree_depth: usize) {
    let mut subject = Subject::<I>::new(digest_width, tree_depth);
    subject.judge_rows("nothing".into(), &subject.honest.clone());
    subject.change_each_cell();
    subject.change_each_input_lane();
    subject.move_whole_rows();
    subject.mix_in_an_outsider();

    let case = format!("digest {digest_width}, depth {tree_depth}");
    assert_eq!(escapes(&subject.findings, None), [""; 0], "{case}");
    for finding in subject.findings.iter().filter(|finding| finding.is_free) {
        assert_eq!(finding.broken, [], "{case}: {} is not as free as documented", finding.edit);
    }
    for &group in Constraints::ALL {
        assert!(
            !escapes(&subject.findings, Some(group)).is_empty(),
            "{case}: nothing needs {group:?}"
        );
    }
}

#[test]
fn babybear_constraints_cover_every_edit() {
    cover::<BabyBearW16>(1, 1);
    cover::<BabyBearW16>(6, 10);
    cover::<BabyBearW24>(9, 14);
    cover::<BabyBearW32>(12, 3);
}

#[test]
fn koalabear_constraints_cover_every_edit() {
    cover::<KoalaBearW16>(4, 32);
    cover::<KoalaBearW24>(7, 2);
    cover::<KoalaBearW32>(10, 6);
}

#[test]
fn goldilocks_constraints_cover_every_edit() {
    cover::<GoldilocksW8>(3, 30);
    cover::<GoldilocksW12>(4, 10);
    cover::<GoldilocksW16>(5, 1);
}
