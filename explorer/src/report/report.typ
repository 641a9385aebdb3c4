// The layout of report.pdf. Everything that varies comes from data.json and bare/.

#import "plot.typ": plot

#let data = json("data.json")
#let text-width = 17cm

#set document(title: data.name)
#set page(paper: "a4", margin: (x: 2cm, y: 2cm), numbering: "1")
#set text(size: 10pt)
#set par(justify: true)
#show figure: set block(above: 1.7em, below: 1.7em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(sticky: it.kind == table, text(size: 9pt, align(left, it)))
#show table: set par(justify: false)

// A wide table is set smaller until it fits.
#let fitted(body) = context {
  let natural = measure(text(size: 9pt, body)).width
  text(size: calc.min(0.99 * text-width / natural, 1) * 9pt, body)
}

#text(size: 17pt, weight: "bold", data.name)

#if data.semaphore [
  A Semaphore point is a STARK for one statement: the prover knows a secret whose commitment is in a group's
  Merkle tree, and the nullifier is the hash of that secret and the scope. A point whose witness is
  _revealed_ has no zero knowledge: its proofs give the secret away, and it is shown only for comparison.
]
#if data.emulated [
  Our Cortex-M33 and Hazard3 figures are *emulated*: real RP2350 firmware measured itself under a timing
  model, gave the right answers and rejected what it had to.
  #if data.board [Only what is marked _board_ was measured on one.] else [No board was used.]
]

#for own in data.tables {
  show figure: set block(breakable: own.rows > 20)
  let body = include "bare/" + own.name + ".typ"
  // Reasons are sentences, which can wrap.
  figure(kind: table, caption: own.caption, if own.name == "failures" { text(size: 9pt, body) } else { fitted(body) })
}

#for own in data.plots {
  figure(kind: image, caption: own.caption, plot(own.data))
}

#heading(level: 2)[Provenance]

#for line in data.provenance [#line. ]
The compiler flags and the hashes of each proof and ELF file are in `provenance.json`, and the raw samples in `samples.csv`.
