//! What `frisk prove` and `frisk verify` ask of a host program.

use std::string::ToString;
use std::vec;
use std::vec::Vec;

use frisk_prover::{Group, Identity, Prover};
use frisk_verifier::Verifier;
use frisk_verifier::field::BaseField;
use frisk_verifier::statement::{Context, Digest, Instance};
use frisk_workload::Failure;

use crate::Legs;
use crate::prepare::Numbers;

impl<I: Instance> Legs<I> {
    /// A request is the config's numbers, a command and its arguments:
    ///
    /// | Command | Arguments | Answer |
    /// |---|---|---|
    /// | `key` | | the verifying key |
    /// | `prove` | seed, randomness, commitments, scope, signal | the proof |
    /// | `verify` | context, proof | the nullifier, or nothing and the rejection |
    pub fn answer(&self, request: &[&[u8]]) -> Result<Vec<Vec<u8>>, Failure> {
        let [numbers, command, arguments @ ..] = request else { return Err("no request".into()) };
        let Numbers { params, rejecting, .. } = Numbers::parse(numbers)?;
        let verifier = Verifier::new(params, self.tuned)?.rejecting(rejecting);
        Ok(match (*command, arguments) {
            (b"key", []) => vec![verifier.key()],
            (b"prove", &[seed, randomness, commitments, scope, signal]) => {
                let prover = Prover::new(params, self.prover)?;
                let statement = prover.statement();
                let members = commitments.chunks(params.digest_width * I::Field::BYTES);
                let members = members.map(Digest::from_bytes).collect::<Option<_>>();
                let group = Group::new(&statement, members.ok_or("a commitment is malformed")?)?;
                let identity = Identity::from_seed(&statement, seed.try_into()?);
                vec![prover.prove(&identity, &group, scope, signal, randomness.try_into()?)?]
            }
            (b"verify", &[context, proof]) => {
                let context = Context::from_bytes(context).ok_or("the context is malformed")?;
                let scratch = &mut vec![0; verifier.scratch_words()];
                match verifier.verify(&verifier.key(), &context, proof, scratch) {
                    Ok(nullifier) => vec![nullifier.to_bytes()],
                    Err(rejection) => vec![Vec::new(), rejection.to_string().into()],
                }
            }
            _ => return Err("an unknown request".into()),
        })
    }
}
