// What all plots are drawn with. Typst's packages need the network, so none is used.

// From Okabe and Ito's palette, and of different lightness, so that they also work in grey.
#let colours = (rgb("#0072b2"), rgb("#e69f00"), rgb("#009e73"), rgb("#cc79a7"), rgb("#56b4e9"), rgb("#d55e00"), black, luma(150))
#let rule = 0.5pt
#let faint = 0.3pt + luma(210)

// Round values from at most `low` to at least `high`.
#let ticks(low, high, about: 6) = {
  let rough = calc.max(high - low, 1e-3) / about
  let power = calc.pow(10.0, calc.floor(calc.log(rough)))
  let step = power * (1, 2, 5, 10).find(factor => factor * power >= rough)
  let first = calc.floor(low / step)
  range(first, calc.max(calc.ceil(high / step), first + 1) + 1).map(n => calc.round(n * step, digits: 6))
}

// The same for a logarithmic axis. Powers of two suit a parameter, which is what such an x usually is.
#let log-ticks(low, high, base: 10) = {
  let (first, last) = (calc.floor(calc.log(low, base: base) + 1e-9), calc.ceil(calc.log(high, base: base) - 1e-9))
  let factors = if base == 10 and last - first <= 3 { (1, 2, 5) } else { (1,) }
  let all = range(first, last + 2).map(n => factors.map(own => calc.round(own * calc.pow(1.0 * base, n), digits: 9))).flatten()
  let from = all.filter(own => own <= low * 1.000001).len() - 1
  all.slice(from, calc.max(from + 2, all.position(own => own >= high / 1.000001) + 1))
}

#let along(ticks, value, length, log: false) = {
  let scale = if log { calc.ln } else { own => own }
  (scale(value) - scale(ticks.first())) / (scale(ticks.last()) - scale(ticks.first())) * length
}

#let fixed(value, decimals) = {
  let (whole, ..rest) = str(calc.round(value, digits: decimals)).split(".")
  let fraction = rest.at(0, default: "")
  if decimals == 0 { whole } else { whole + "." + fraction + "0" * (decimals - fraction.len()) }
}

// Puts `body` at (x, y), on the side of that spot that `side` names.
#let put(x, y, side, body) = place(top + left, dx: x, dy: y, box(width: 0pt, height: 0pt, context {
  let size = measure(body)
  let dx = if side.x == left { -size.width } else if side.x == right { 0pt } else { -size.width / 2 }
  let dy = if side.y == top { -size.height } else if side.y == bottom { 0pt } else { -size.height / 2 }
  place(top + left, dx: dx, dy: dy, box(width: size.width + 0.1pt, height: size.height, body))
}))

#let segment(from, to, stroke) = place(top + left, line(start: from, end: to, stroke: stroke))

#let x-axis(marks, width, height, title, log: false) = {
  for mark in marks {
    let x = along(marks, mark, width, log: log)
    segment((x, 0pt), (x, height), faint)
    segment((x, height), (x, height + 3pt), rule)
    put(x, height + 5pt, bottom, [#mark])
  }
  segment((0pt, height), (width, height), rule)
  put(width / 2, height + 17pt, bottom, [#title])
}

#let y-axis(marks, width, height, title, distance, log: false) = {
  for mark in marks {
    let y = height - along(marks, mark, height, log: log)
    segment((0pt, y), (width, y), faint)
    segment((-3pt, y), (0pt, y), rule)
    put(-5pt, y, left, [#mark])
  }
  segment((0pt, 0pt), (0pt, height), rule)
  put(-distance, height / 2, left, rotate(-90deg, reflow: true, box(width: height, align(center)[#title])))
}

#let legend(series, swatch) = {
  let columns = calc.min(series.len(), if series.any(own => own.name.len() > 24) { 2 } else { 4 })
  grid(
    columns: 2 * columns,
    column-gutter: (0.4em, 1.2em) * columns,
    row-gutter: 0.4em,
    align: (center + horizon, left + horizon),
    ..series.enumerate().map(((index, own)) => (swatch(index), [#own.name])).flatten(),
  )
}

#let known(values) = values.filter(value => value != none)
