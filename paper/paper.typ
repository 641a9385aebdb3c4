#import "tables.typ": *

#let title = [What a post-quantum membership proof costs on a microcontroller]
#set document(title: title, author: "The frisk project")
#set page(paper: "a4", margin: (x: 2.4cm, y: 2.4cm), numbering: "1")
#set text(size: 10.5pt)
#set par(justify: true, spacing: 0.9em)
#set heading(numbering: "1")
#show heading: set text(size: 12pt)
#show heading: set block(above: 1.5em, below: 0.8em)
#show figure: set block(above: 1.5em, below: 1.5em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => text(size: 9pt, align(left, it))
#show table: set par(justify: false)
#show raw: set text(size: 1.08em)
#show link: set text(fill: rgb("#005a8c"))
#show regex("\\d (%|ms|KB|MHz|M\\b)"): it => it.text.replace(" ", "\u{a0}")

#metadata(markdown) <markdown>

#let ms(config) = format(ours("ms", config))
#let times(ratio) = format(ratio, decimals: 1)
#let price(point) = format(prices.number("cycles", point: point, target: "m33") / prices.number("cycles", point: "pq128", target: "m33"), decimals: 2)
#let final = zkmcu.last()

#align(center)[
  #par(justify: false, text(size: 17pt, weight: "bold", hyphenate: false, box(width: 11cm, title)))

  #v(0.4em)
  The frisk project
]

#pad(x: 1.2cm, y: 0.5em, text(size: 9.8pt)[
  *Abstract.* We measure a STARK verifier for anonymous group membership on both architectures of the RP2350.
  With zero knowledge and #format(ours("conjectured_bits", "pq128")) conjectured bits, counting every term, a proof
  of #format(ours("proof_bytes", "pq128-fast") / 1e3) KB verifies in #ms("pq128-fast") ms and
  #format(ours("ram_bytes", "pq128-fast") / 1e3) KB of RAM on the Cortex-M33. With a Poseidon2 leg it takes
  #ms("pq128") ms. The best published verifier, zkmcu, takes #format(theirs("ms")) ms for parameters in which we count
  #format(ours("conjectured_bits", "zkmcu-f")) bits. Our device figures are emulated; where we could check the
  emulator against silicon, it was off by #markdown.error.
])

= Statement and method

The statement follows Semaphore. The prover knows a secret whose commitment is a leaf under a public Merkle root, here
at depth #headline.value("tree_depth"), and publishes a nullifier: the hash of that secret and a scope. The transcript
binds a signal. The tree and the nullifier use Poseidon2, with a domain for each use, and the verifier fixes which row of
the trace does what.

A proof has one or more _legs_. Each is a whole Plonky3 STARK~@plonky3 with its own commitment hash, and all must
verify. A cheat can attack them one after the other, so the system has the bits of its best leg, and not their sum. The
gain is that one leg remains if the other's hash falls. That does not cover the tree, which is Poseidon2 in every leg.

We count security round by round with Plonky3's formulas and take the minimum, with both hashes as terms of their own.
_Conjectured_ bits assume that no word fools FRI better than a random one. _Proven_ bits hold within the Johnson or
the unique-decoding radius. _Legacy_ bits use the older formula, whose conjectures have been refuted. _Quantum_ bits
are an estimate: half of each round, and a third of each digest.

Firmware measures itself from proof bytes to verdict, parsing included, and a figure counts only if the same firmware
rejects a corrupted proof. We had no board. It runs in an emulator under a timing model (@limits). Every measurement in this
paper is read from the stored results when the paper is built.

= Configs with 128 bits

@configs gives three configs, all over the quintic extension of BabyBear and all hiding. A quartic extension is too
small for this level whatever the number of queries. There are two verifiers: _stock_ is Plonky3's,
and _tuned_ is ours, which reads the proof once and has no heap.

#figure(kind: table, caption: [The configs. Bits are rounded down.], configs) <configs>

On the same proofs, tuned is #span(speedups, times) times faster than stock (@headline, @time). Beside the RAM in the
table, it keeps #markdown.hot-code-tuned KB of code and constants in SRAM. With a leg on each core, `pq128-fast` takes
#two-cores.value("ms", variant: "pq128-fast", target: "m33", decimals: 0, ..("build.cores": 2)) ms on the Cortex-M33.

#generated("headline") <headline>

#figure(caption: captions.plots.headline, image("generated/plots/headline.svg")) <time>

= The price of each property

@prices changes one thing in `pq128` at a time. On the Cortex-M33, giving up zero knowledge leaves #price("not hiding") of
the cycles, and gives away the secret. A Blake3 leg alone takes #price("Blake3 alone") of them, so a second leg is dear if it
is Poseidon2. It is cheap if it is SHA-256, which the chip has in hardware: both byte hashes together take
#price("Blake3 and SHA-256"). Making the bits proven ones takes #price("proven") times the cycles.

#generated("prices") <prices>

= Field and legs: a menu of four

@menu holds the FRI parameters fixed, and crosses two fields with one leg or two. Goldilocks takes
#times(menu.number("cycles", field: "goldilocks", legs: "poseidon2", target: "m33") / menu.number("cycles", field: "babybear", legs: "poseidon2", target: "m33"))
times the cycles of BabyBear on the Cortex-M33. Part of that is its 64-bit arithmetic on a 32-bit core, and part is ours: only the 31-bit
fields have Poseidon2 in assembly. BabyBear's bits are bound by its digest.

#generated("menu") <menu>

= zkmcu's phases

zkmcu~@zkmcu, by Niek Kamer, put this kind of verifier on an RP2350 before us, and published its runs and serial logs, with
predictions made beforehand. Our timing model is checked against that record. @phases repeats its phases with their
parameters on our statement, and @predictions sets its predictions against its own measurements.

#figure(
  kind: table,
  caption: [
    zkmcu's cycles on silicon, ours in the emulator, and its claimed bits against our count. All of these proofs reveal
    the witness. Its phases 0, A, B and D leave parsing out of the window; ours never do. In 0 and A, the digest bounds the bits.
  ],
  phase-cycles,
) <phases>

#figure(kind: table, caption: [zkmcu's predictions and its published results.], phase-predictions) <predictions>

The two systems differ in more than speed. At the commit that we cite:

- Its row selectors are witness columns, so a trace of padding rows is accepted for any public input. Ours are fixed by
  the verifier.
- Its commitments are not hiding and the identity is a constant column, so each proof contains the secret.
- Its #final.claimed_bits bits add both kinds of grinding to the queries' bits. Commit grinding protects another round, and
  #phases.value("queries") queries at a blowup of #phases.value("blowup") give at most one bit each. We count
  #phases.value("conjectured_bits", point: "F") conjectured and #phases.value("proven_bits", point: "F") proven bits.
- Its scope is a private witness, and its hashes share one domain.
- It ran an older Plonky3 from flash, optimised for size, and without Hazard3's bit manipulation. Stock Plonky3 in our
  build already takes #millions(ours("cycles", "zkmcu-f", verifier: "stock")) M cycles for phase F's parameters, against its
  #millions(theirs("cycles")) M, so much of the gap is not our verifier's doing.

= The cost of rejecting

A device that anyone may talk to also pays for bad proofs. @rejections corrupts one word in each part of a proof, such
that it still parses. Rejecting early, the worst case costs about what an honest proof does. Running to completion, all
cases lie within about #markdown.reject-spread % of each other. That is not constant time: a proof that states other query positions takes
another time, and a malformed one is refused at once.

#figure(
  kind: table,
  caption: [Emulated cycles to reject a proof of `pq128-fast`, with grinding added at every site so that each can be corrupted.],
  rejection-costs,
) <rejections>

= Baselines

@baselines measures other primitives in the same way, from maintained Rust crates that we have not tuned. On the Cortex-M33,
verifying Semaphore's Groth16 proof, which is not post-quantum, takes
#times(baselines.number("cycles", point: "Groth16 BN254 Semaphore", target: "m33") / baselines.number("cycles", point: "Semaphore pq128", target: "m33"))
times the cycles of `pq128`, for a proof of #baselines.value("proof_bytes", point: "Groth16 BN254 Semaphore") bytes. zkmcu's
build of it, which leaves parsing out, takes #fastest("Groth16 BN254 Semaphore", publication: "zkmcu", target: "m33") M cycles. ML-DSA's signing
time depends on the message: at level 44 its coefficient of variation is
#baselines.value("cycles_cv", point: "ML-DSA-44 sign", target: "m33", unit: 0.01, decimals: 0) %, and its 99th percentile
#baselines.value("cycles_p99", point: "ML-DSA-44 sign", target: "m33", unit: 1e6, decimals: 0) M cycles.

#figure(
  kind: table,
  placement: top,
  caption: [
    Baselines. Signing is a mean over messages, and energy is an estimate from time and the datasheet's power. Of several
    published figures the fastest is shown: zkmcu's are other builds on a Pico~2~W, and pqm4's~@pqm4 are C or assembly
    on a Cortex-M4. Proofs of zkmcu-f reveal the witness.
  ],
  baseline-costs,
) <baselines>

= Calibration and limits <limits>

The timing model takes its costs from the RP2350's datasheet, and has no factor per workload. We built stock crates as zkmcu
did, chose one parameter on Groth16 over BN254, and held the other #errors.len() runs out (@calibration). Their error is
#markdown.error. That parameter, how far a core fetches ahead, was added after we had seen the held-out errors without it.

#generated("calibration", placement: top, caption: [Emulated cycles against zkmcu's runs of the same builds on silicon.]) <calibration>

The large errors are all Winterfell's, whose code outgrows the flash cache. Linking one build in
#layouts.rows(target: "m33").len() orders of its functions gives #layout-span("m33") M cycles on the Cortex-M33 and
#layout-span("hazard3") M on Hazard3, where silicon has #silicon-span("m33") M and #silicon-span("hazard3") M. Layout can
thus account for the error, though something else may add to it.

- All of those runs are of code in flash on one core. No silicon run checks what our headline figures use: code in SRAM,
  bit manipulation and the SHA-256 block. Contention for SRAM is not modelled.
- Proving times are from one shared host, and include one proof's luck in grinding.
- The constraints, the verifier and the accounting were written and reviewed by language models. Nobody independent has
  audited them.

#bibliography("references.yml", title: [References])
