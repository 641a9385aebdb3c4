// Draws the plots that `plots.rs` and `view/chart.rs` describe.

#import "axes.typ": *

#let bars(data) = {
  let (width, bar, gap) = (8cm, 9pt, 7pt)
  let values = known(data.series.map(own => own.values).flatten())
  let marks = ticks(calc.min(0, ..values), 1.12 * calc.max(0, ..values))
  let zero = along(marks, 0, width)
  let label-width = calc.min(7cm, calc.max(..data.labels.map(label => measure([#label]).width))) + 0.1pt
  let labels = data.labels.map(label => box(width: label-width, align(right, [#label])))
  let pitch = calc.max(data.series.len() * bar, ..labels.map(label => measure(label).height)) + gap
  let height = labels.len() * pitch
  let key = if data.series.len() > 1 or data.series.first().name != "" {
    legend(data.series, index => square(size: 6pt, fill: colours.at(index)))
  }
  pad(left: label-width + 6pt, right: 16pt, top: measure(key).height + 8pt, bottom: 27pt, box(width: width, height: height, {
    x-axis(marks, width, height, data.axis)
    put(width / 2, -6pt, top, key)
    for (row, label) in labels.enumerate() {
      put(-5pt, (row + 0.5) * pitch, left, label)
      for (index, own) in data.series.enumerate() {
        let value = own.values.at(row)
        let y = (row + 0.5) * pitch + (index - data.series.len() / 2) * bar
        let end = if value == none { zero } else { along(marks, value, width) }
        let body = rect(width: calc.abs(end - zero), height: bar - 0.8pt, fill: colours.at(index))
        place(top + left, dx: calc.min(zero, end), dy: y + 0.4pt, body)
        let shown = if value == none { "not measured" } else { fixed(value, data.decimals) }
        put(calc.max(zero, end) + 2pt, y + bar / 2, right, box(fill: white, outset: 1pt, text(size: 0.82em, shown)))
      }
    }
    segment((zero, 0pt), (zero, height), rule)
  }))
}

// Rings stay visible around squares when the two coincide.
#let marker(index, faint: false) = {
  let colour = colours.at(index).transparentize(if faint { 60% } else { 0% })
  let size = if faint { 0.65 } else { 1 }
  if calc.even(index) { circle(radius: 3pt * size, stroke: 1.1pt * size + colour) } else { square(size: 3.6pt * size, fill: colour) }
}

// Numbers beside marks. Near ones share a label, and each label takes the first corner that is free.
#let notes(spots, marks) = {
  let is-near(a, b) = calc.abs(a.at(0) - b.at(0)) < 7pt and calc.abs(a.at(1) - b.at(1)) < 7pt
  let groups = ()
  for (x, y, number) in spots {
    let at = groups.position(own => is-near(own, (x, y)))
    if at == none { groups.push((x, y, (number,))) } else { groups.at(at).at(2).push(number) }
  }
  let taken = marks.map(((x, y)) => (x - 3pt, y - 3pt, 6pt, 6pt))
  for (x, y, numbers) in groups {
    let label = text(size: 0.8em, numbers.dedup().sorted().map(str).join(","))
    let (width, height) = measure(label)
    let corners = ((-4.5pt - width, -3pt - height), (4.5pt, -3pt - height), (4.5pt, 3.5pt), (-4.5pt - width, 3.5pt))
    let boxes = corners.map(((dx, dy)) => (x + dx, y + dy, width, height))
    let overlap(a, b) = range(2).all(axis => a.at(axis) < b.at(axis) + b.at(axis + 2) + 1pt and b.at(axis) < a.at(axis) + a.at(axis + 2) + 1pt)
    let free = boxes.sorted(key: own => taken.filter(other => overlap(own, other)).len() + 2 * int(own.first() < 1pt)).first()
    taken.push(free)
    put(free.at(0), free.at(1), right + bottom, label)
  }
}

// Marks and lines, in one panel or in several side by side. A key names the numbered marks.
#let xy(data) = {
  let across = calc.min(3, data.panels.len())
  let (width, height) = ((10cm, 5cm), (6.4cm, 4.4cm), (4cm, 4cm)).at(across - 1)
  let panel(own) = {
    let all = own.series.map(series => series.marks + series.faint + series.line).join()
    let (x-marks, y-marks) = range(2).map(axis => {
      let values = all.map(mark => mark.at(axis))
      let (low, high) = (calc.min(..values), calc.max(..values))
      let margin = calc.max(0.5, (high - low) / 16)
      if data.log.at(axis) { log-ticks(low / (1, 1.1).at(axis), high * (1, 1.15).at(axis), base: (2, 10).at(axis)) }
      else if axis == 0 { ticks(calc.max(calc.min(0, low), low - margin), high + margin, about: (6, 6, 4).at(across - 1)) }
      else { ticks(calc.min(0, low), 1.1 * calc.max(0, high)) }
    })
    let at(mark) = (
      along(x-marks, mark.at(0), width, log: data.log.at(0)),
      height - along(y-marks, mark.at(1), height, log: data.log.at(1)),
    )
    let distance = 9pt + calc.max(..y-marks.map(mark => measure([#mark]).width))
    pad(left: distance + 9pt, right: 8pt, top: 4pt, bottom: 26pt, box(width: width, height: height, {
      y-axis(y-marks, width, height, own.y, distance, log: data.log.at(1))
      x-axis(x-marks, width, height, own.x, log: data.log.at(0))
      for (index, series) in own.series.enumerate() {
        if series.line.len() > 1 {
          let path = series.line.slice(1).map(mark => curve.line(at(mark)))
          place(top + left, curve(stroke: 0.8pt + colours.at(index), curve.move(at(series.line.first())), ..path))
        }
        for mark in series.faint { put(..at(mark), center, marker(index, faint: true)) }
        for mark in series.marks { put(..at(mark), center, marker(index)) }
      }
      let spots = own.series.map(series => series.notes).join().map(note => (..at(note), note.last()))
      if spots != () { notes(spots, all.map(at)) }
    }))
  }
  let key = data.key.enumerate().map(((row, label)) => [#(row + 1): #label])
  let columns = if data.key.all(label => label.len() < 24) { 3 } else { 2 }
  grid(
    align: center, row-gutter: 6pt,
    legend(data.panels.first().series, marker),
    grid(columns: across, row-gutter: 6pt, ..data.panels.map(panel)),
    if key != () { text(size: 0.85em, grid(columns: columns, align: left, gutter: 0.5em, column-gutter: 1.5em, ..key)) },
  )
}

// One scale of colour for all panels. Cells show their value if they have room.
#let heat-map(data) = {
  let values = known(data.panels.map(own => own.cells).flatten())
  let (low, high) = (calc.min(..values), calc.max(..values))
  let scale = gradient.linear(..color.map.viridis)
  let share(value) = if high == low { 0.5 } else { (value - low) / (high - low) }
  let across = if data.xs.len() > 8 { 1 } else { calc.min(2, data.panels.len()) }
  let widest(labels) = calc.max(..labels.map(label => measure([#label]).width))
  let cell-width = calc.min(calc.max(1.1cm, widest(data.xs) + 6pt), 13cm / across / data.xs.len())
  let cell-height = calc.min(0.55cm, 10cm / data.ys.len())
  let (width, height) = (cell-width * data.xs.len(), cell-height * data.ys.len())
  let has-room = measure(text(size: 0.85em, fixed(high, data.decimals))).width + 2pt < cell-width
  let every = calc.ceil((widest(data.xs) + 3pt) / cell-width)
  let panel(own) = pad(left: widest(data.ys) + 18pt, top: 13pt, bottom: 24pt, right: 6pt, box(width: width, height: height, {
    put(width / 2, -5pt, top, strong(own.title))
    for (row, cells) in own.cells.enumerate() {
      let y = height - (row + 1) * cell-height
      put(-4pt, y + cell-height / 2, left, [#data.ys.at(row)])
      for (column, value) in cells.enumerate() {
        let (fill, ink) = if value == none { (luma(240), black) } else {
          (scale.sample(share(value) * 100%), if share(value) < 0.55 { white } else { black })
        }
        let shown = if value == none { "–" } else if has-room { fixed(value, data.decimals) }
        let body = align(center + horizon, text(size: 0.85em, fill: ink, [#shown]))
        place(top + left, dx: column * cell-width, dy: y, rect(width: cell-width, height: cell-height, fill: fill, inset: 0pt, body))
      }
    }
    for (column, label) in data.xs.enumerate() {
      if calc.rem(column, every) == 0 { put((column + 0.5) * cell-width, height + 4pt, bottom, [#label]) }
    }
    put(width / 2, height + 15pt, bottom, [#data.x])
    put(-widest(data.ys) - 9pt, height / 2, left, rotate(-90deg, reflow: true, [#data.y]))
  }))
  let bar = rect(width: 3cm, height: 7pt, fill: scale)
  let key = grid(columns: 4, column-gutter: 0.5em, align: horizon, [#data.axis:], fixed(low, data.decimals), bar, fixed(high, data.decimals))
  grid(align: center, row-gutter: 6pt, grid(columns: across, gutter: 8pt, ..data.panels.map(panel)), key)
}

// A panel per point, two to a row, with a bar per term and the point's advice below.
#let terms(data) = {
  let (width, pitch, margin) = (5.2cm, 10pt, 70pt)
  let marks = ticks(0, 1.2 * calc.max(..data.panels.map(own => own.terms.map(term => term.last())).flatten()))
  let panel(own) = block(width: width + margin + 8pt, {
    let height = own.terms.len() * pitch + 4pt
    strong(own.title)
    block(above: 5pt, below: 0pt, pad(left: margin, bottom: 30pt, box(width: width, height: height, {
      x-axis(marks, width, height, data.axis)
      for (row, (term, bits)) in own.terms.enumerate() {
        let (y, length) = (2pt + (row + 0.5) * pitch, along(marks, bits, width))
        let fill = colours.at(int(term == own.binding))
        put(-4pt, y, left, [#term])
        place(top + left, dy: y - 3.8pt, rect(width: length, height: 7.6pt, fill: fill))
        put(length + 2pt, y, right, box(fill: white, outset: 1pt, text(size: 0.82em, fixed(bits, data.decimals))))
      }
      segment((0pt, 0pt), (0pt, height), rule)
    })))
    text(size: 0.88em, list(tight: true, body-indent: 0.3em, ..own.remarks))
  })
  let key = legend(((name: "Term"), (name: "Term that binds")), index => square(size: 6pt, fill: colours.at(index)))
  let columns = calc.min(2, data.panels.len())
  grid(columns: columns, gutter: 12pt, grid.cell(colspan: columns, align: center, key), ..data.panels.map(panel))
}

// Two to a row, each with its mean and 99th percentile marked.
#let histograms(data) = {
  let (width, height) = (6.4cm, 2.6cm)
  let strokes = ((paint: colours.at(1), thickness: 1pt), (paint: black, thickness: 0.7pt, dash: "dashed"))
  let panel(own) = block(width: width + 40pt, {
    let x-marks = ticks(0, own.bin_width * own.counts.len())
    let y-marks = ticks(0, calc.max(6, ..own.counts))
    strong(own.title)
    block(above: 8pt, pad(left: 30pt, bottom: 26pt, box(width: width, height: height, {
      y-axis(y-marks, width, height, "Cases", 20pt)
      x-axis(x-marks, width, height, data.axis)
      let step = along(x-marks, own.bin_width, width)
      for (bin, count) in own.counts.enumerate() {
        let length = along(y-marks, count, height)
        place(top + left, dx: bin * step, dy: height - length, rect(width: step * 0.9, height: length, fill: colours.at(0)))
      }
      for (value, stroke) in (own.mean, own.p99).zip(strokes) {
        let x = along(x-marks, value, width)
        segment((x, 0pt), (x, height), stroke)
      }
    })))
  })
  let key = legend(((name: "Mean"), (name: "99th percentile")), index => line(length: 12pt, stroke: strokes.at(index)))
  let columns = calc.min(2, data.histograms.len())
  grid(columns: columns, gutter: 10pt, grid.cell(colspan: columns, align: center, key), ..data.histograms.map(panel))
}

#let plot(data) = {
  set text(size: 8.5pt)
  set par(justify: false, leading: 0.35em)
  set align(left)
  let draw = (bars: bars, xy: xy, heat-map: heat-map, terms: terms, histograms: histograms).at(data.kind)
  context box(draw(data))
}
