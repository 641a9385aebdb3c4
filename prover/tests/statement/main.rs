//! Prover and verifier together. One test program, because each leg type is slow to compile.

mod cost;
mod coverage;
mod fields;
mod format;
mod privacy;
mod soundness;

use frisk_prover::{Group, Identity, Prover, Step, Trace};
use frisk_verifier::field::{BabyBear, BabyBear4};
use frisk_verifier::leg::{Blake3, Hiding, Poseidon2, Stock, Tuned};
use frisk_verifier::statement::{BabyBearW16, Context, Digest, Instance, Statement};
use frisk_verifier::{Grinding, Leg, Params, Rejection, Verifier};

type F = BabyBear;
type I = BabyBearW16;
type First<K> = Hiding<BabyBear4, Poseidon2<F, K>>;
type Second<K> = Hiding<BabyBear4, Blake3<F, K>>;

const PARAMS: Params = Params {
    digest_width: 6,
    tree_depth: 3,
    queries: 6,
    log_blowup: 2,
    log_folding_arity: 2,
    log_final_poly_len: 1,
    grinding: Grinding { query: 4, commit: 2, batch: 3, ood: 1 },
};
const PROVER: &[frisk_prover::Leg<I>] =
    &[frisk_prover::Leg::new::<First<Stock>>(), frisk_prover::Leg::new::<Second<Stock>>()];
const STOCK: &[Leg<I>] = &[Leg::new::<First<Stock>>(), Leg::new::<Second<Stock>>()];
const TUNED: &[Leg<I>] = &[Leg::new::<First<Tuned>>(), Leg::new::<Second<Tuned>>()];

/// A member of a small group about to vote.
struct Vote<I: Instance> {
    statement: Statement<I>,
    identity: Identity<I::Field>,
    group: Group<I::Field>,
    path: Vec<Step<I::Field>>,
    context: Context<I::Field>,
    nullifier: Digest<I::Field>,
}

impl<I: Instance> Vote<I> {
    fn new(digest_width: usize, tree_depth: usize) -> Self {
        let statement = Statement::new(digest_width, tree_depth).unwrap();
        let member = |seed| Identity::from_seed(&statement, &[seed; 32]);
        let members =
            (0..6).take(1 << tree_depth.min(3)).map(|seed| member(seed).commitment(&statement));
        let group = Group::new(&statement, members.collect()).unwrap();
        let identity = member(1);
        let path = group.path(&identity.commitment(&statement)).unwrap();
        let context = Context::new(group.root(), b"scope", b"signal");
        let nullifier = identity.nullifier(&statement, &context.scope);
        Self { statement, identity, group, path, context, nullifier }
    }

    fn trace(&self) -> Trace<I::Field> {
        Trace::new(&self.statement, &self.identity, &self.path, &self.context.scope)
    }

    fn prove(&self, params: Params, legs: &[frisk_prover::Leg<I>], randomness: u8) -> Vec<u8> {
        let prover = Prover::new(params, legs).unwrap();
        prover.prove(&self.identity, &self.group, b"scope", b"signal", &[randomness; 32]).unwrap()
    }

    fn outsider(&self) -> Identity<I::Field> {
        Identity::from_seed(&self.statement, &[99; 32])
    }
}

fn vote() -> Vote<I> {
    Vote::new(PARAMS.digest_width, PARAMS.tree_depth)
}

/// The verdict of both verifiers, which must agree.
fn verify_with(params: Params, context: &Context<F>, proof: &[u8]) -> Result<Digest<F>, Rejection> {
    let [stock, tuned] =
        [STOCK, TUNED].map(|legs| Verifier::new(params, legs).unwrap().verify(context, proof));
    assert_eq!(stock, tuned);
    stock
}

fn verify(context: &Context<F>, proof: &[u8]) -> Result<Digest<F>, Rejection> {
    verify_with(PARAMS, context, proof)
}
