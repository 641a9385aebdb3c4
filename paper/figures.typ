// Every figure that the paper and the Markdown files quote, worked out from the stored results.

#import "generated/results/baselines/frisk.typ" as baselines
#import "generated/results/calibration/frisk.typ" as calibration
#import "generated/results/headline/frisk.typ" as headline
#import "generated/results/layouts/frisk.typ" as layouts
#import "generated/results/menu/frisk.typ" as menu
#import "generated/results/phases/frisk.typ" as phases
#import "generated/results/prices/frisk.typ" as prices
#import "generated/results/two-cores/frisk.typ" as two-cores
#import headline: format

#let cores = ("m33", "hazard3")
#let millions(cycles, decimals: 1) = format(cycles / 1e6, decimals: decimals)
#let span(numbers, shown) = shown(calc.min(..numbers)) + " to " + shown(calc.max(..numbers))

#let ours(column, config, target: "m33", verifier: "tuned") = headline.number(column, variant: config, verifier: verifier, target: target)
#let theirs(column, target: "m33") = headline.number(column, publication: "zkmcu", target: target)
#let speedups = ("zkmcu-f", "pq128", "pq128-fast").map(config => cores.map(core => (
  ours("cycles", config, target: core, verifier: "stock") / ours("cycles", config, target: core)
))).flatten()

// In per cent of the published cycles, rounded up.
#let errors = calibration.rows(source: "published", calibration: "held-out").map(row => (
  calc.abs(calibration.number("cycles", point: row.point, target: row.target) / float(row.cycles) - 1) * 100
)).sorted()
#let up(percent) = format(calc.ceil(percent * 10) / 10, decimals: 1)
#let median-error = up((errors.at(calc.div-euclid(errors.len() - 1, 2)) + errors.at(calc.div-euclid(errors.len(), 2))) / 2)
#let worst-error = up(errors.last())

#let layout-span(core) = span(layouts.rows(target: core).map(row => float(row.cycles)), millions)
#let silicon-span(core) = span(calibration.rows(source: "published", point: "Winterfell TLSF", target: core).map(row => float(row.cycles)), millions)

// The rows of the table `rejections`, for one way of rejecting.
#let rejections(mode) = csv("generated/tables/rejections.csv", row-type: dictionary).filter(row => row.point == "rejection=" + mode)
#let rejection-cycles(row, core) = float(row.at(core + "_emulated_mcycles"))
#let rejecting(mode, part, core) = format(rejection-cycles(rejections(mode).find(row => row.corrupted == part), core), decimals: 2)
#let completion-spread = calc.max(..cores.map(core => {
  let cycles = rejections("run-to-completion").map(row => rejection-cycles(row, core))
  (calc.max(..cycles) / calc.min(..cycles) - 1) * 100
}))

#let on-both(figure) = cores.map(figure).join(" and ")
#let markdown = (
  error: median-error + " % in the median and " + worst-error + " % at worst",
  hot-code-tuned: format(ours("sram_code_bytes", "pq128") / 1e3),
  hot-code-stock: format(ours("sram_code_bytes", "pq128", verifier: "stock") / 1e3),
  prove-pq128: format(ours("prove_ms", "pq128", target: "host") / 1e3, decimals: 1),
  prove-pq128-fast: format(ours("prove_ms", "pq128-fast", target: "host") / 1e3, decimals: 1),
  zkmcu-bits: format(ours("conjectured_bits", "zkmcu-f"), decimals: 2),
  layouts-m33: layout-span("m33"),
  layouts-hazard3: layout-span("hazard3"),
  silicon-m33: silicon-span("m33"),
  silicon-hazard3: silicon-span("hazard3"),
  reject-public: on-both(core => rejecting("early", "public input", core)),
  reject-value: on-both(core => rejecting("early", "out-of-domain value", core)),
  reject-worst: on-both(core => rejecting("early", "worst of these", core)),
  reject-completion: on-both(core => rejecting("run-to-completion", "worst of these", core)),
  reject-spread: format(completion-spread, decimals: 2),
)
