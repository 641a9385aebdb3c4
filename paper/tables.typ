// The tables that join several sources, and how all tables are set.

#import "figures.typ": *

#let captions = json("generated/captions.json")

// A wide table is set smaller until it fits.
#let fitted(body) = layout(page => {
  let natural = measure(text(size: 9pt, body)).width
  text(size: calc.min(0.99 * page.width / natural, 1) * 9pt, body)
})

#let generated(name, caption: auto, placement: none) = figure(
  kind: table,
  placement: placement,
  caption: if caption == auto { captions.tables.at(name) } else { caption },
  fitted(include "generated/tables/" + name + ".typ"),
)

// `groups` are pairs of a shared heading and the headings under it. The first `labels` columns are text.
#let ruled(labels, groups, rows) = {
  let count = groups.map(group => group.last().len()).sum()
  let (start, rules) = (0, ())
  for (title, columns) in groups {
    if title != none { rules.push(table.hline(start: start, end: start + columns.len(), stroke: 0.4pt)) }
    start += columns.len()
  }
  fitted(table(
    columns: count, align: (column, _) => if column < labels { left } else { right },
    stroke: none, inset: (x: 0em, y: 0.35em), column-gutter: 1em,
    table.header(
      table.hline(stroke: 0.8pt),
      ..groups.map(((title, columns)) => table.cell(colspan: columns.len(), align: center, [#title])),
      ..rules,
      ..groups.map(array.last).flatten(),
      table.hline(stroke: 0.5pt),
    ),
    ..rows.flatten(),
    table.hline(stroke: 0.8pt),
  ))
}

#let zkmcu = toml("zkmcu.toml").phase
#let published(column, phase, core) = phases.number(column, run: phase.run.replace("CORE", if core == "m33" { core } else { "rv32" }))

#let phase-cycles = ruled(
  2,
  (
    (none, ([Phase], [Change])),
    ([Cortex-M33 (M cycles)], ([Published], [Ours])),
    ([Hazard3 (M cycles)], ([Published], [Ours])),
    ([Bits], ([Claimed], [Legacy], [Conjectured], [Proven])),
  ),
  zkmcu.map(phase => (
    phase.name,
    phase.change,
    cores.map(core => (published("cycles", phase, core), phases.number("cycles", point: phase.point, target: core)).map(millions)),
    str(phase.claimed_bits),
    ("legacy", "conjectured", "proven").map(model => phases.value(model + "_bits", point: phase.point, decimals: 2)),
  )),
)

#let phase-predictions = ruled(
  2,
  ((none, ([Phase], [Measured against])), ([Time on the Cortex-M33], ([Predicted], [Published])), (none, ([Verdict],))),
  zkmcu.filter(phase => "predicted" in phase).map(phase => {
    let (from, to, unit, ..rest) = phase.predicted
    let (measured, over) = (published("ms", phase, "m33"), rest.at("over", default: none))
    if over != none {
      let base = published("ms", zkmcu.find(own => own.name == over), "m33")
      measured = if unit == "%" { (measured / base - 1) * 100 } else { measured - base }
    }
    let sign = if over == none { "" } else { "+" }
    (
      phase.name,
      if over == none [–] else [phase #over],
      [#sign#format(from) to #format(to) #unit],
      [#sign#format(measured, decimals: if unit == "%" and measured < 0.1 { 3 } else { 1 }) #unit],
      if measured < from [below] else if measured > to [above] else [inside],
    )
  }),
)

#let configs = ruled(
  2,
  (
    (none, ([Config], [Legs])),
    ([FRI], ([Queries], [Blowup], [Arity], [Final length])),
    ([Grinding (bits)], ([Query], [Commit], [Batch])),
    ([Bits], ([Conjectured], [Proven], [Quantum])),
  ),
  (("pq128", "pq128"), ("pq128-fast", "Blake3 and SHA-256"), ("pq128-proven", "proven")).map(((name, point)) => {
    let row = prices.rows(point: point).first()
    let keys = ("legs", "queries", "blowup", "folding_arity", "final_poly_len", "grinding.query", "grinding.commit", "grinding.batch")
    (name, keys.map(key => row.at(key)), ("conjectured", "proven", "quantum").map(model => prices.value(model + "_bits", point: point, decimals: 2)))
  }),
)

#let rejection-costs = ruled(
  2,
  (
    (none, ([Corrupted], [Rejected by])),
    ([Early (M cycles)], ([Cortex-M33], [Hazard3])),
    ([To completion (M cycles)], ([Cortex-M33], [Hazard3])),
  ),
  rejections("early").filter(row => row.corrupted != "worst of these").map(row => (
    row.corrupted,
    if row.rejected_by == "" [–] else { row.rejected_by },
    ("early", "run-to-completion").map(mode => cores.map(core => rejecting(mode, row.corrupted, core))),
  )),
)

// Of several published figures, the fastest.
#let fastest(point, ..conditions) = {
  let cycles = baselines.rows(point: point, ..conditions).map(row => float(row.cycles))
  if cycles == () [–] else { millions(calc.min(..cycles), decimals: 2) }
}

#let baseline-costs = ruled(
  1,
  (
    (none, ([Workload],)),
    ([Emulated (M cycles)], ([Cortex-M33], [Hazard3])),
    ([Emulated Cortex-M33], ([RAM (KB)], [Flash (KB)], [Energy (mJ)])),
    ([Published (M cycles)], ([zkmcu, M33], [pqm4, M4])),
  ),
  baselines.rows(target: "m33").map(row => (
    row.point,
    cores.map(core => baselines.value("cycles", point: row.point, target: core, unit: 1e6, decimals: 2)),
    (row.ram_bytes, row.flash_bytes).map(bytes => format(float(bytes) / 1e3)),
    format(float(row.energy_estimate_mj), decimals: 2),
    fastest(row.point, publication: "zkmcu", target: "m33"),
    fastest(row.point, publication: "pqm4"),
  )),
)
