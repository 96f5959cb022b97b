// Everything that people wrote arrives as JSON strings, which Typst shows and never evaluates.
#let data = json(bytes(sys.inputs.document))

#let ink = rgb("#1c2127")
#let muted = rgb("#5c6670")
#let accent = rgb("#1f4e6b")
#let hairline = 0.5pt + rgb("#cdd4da")
#let wash = rgb("#f3f5f7")

// An empty box lets a line break inside a very long word without adding a character to it.
#let pieces(parts) = if parts.len() == 1 { parts.first() } else { parts.map(part => [#part]).join(box()) }
#let prose(spans) = for span in spans {
  if span.link != "" { link(span.link, text(fill: accent, pieces(span.pieces))) } else { pieces(span.pieces) }
}
// In a box of its own, "#3" keeps its order among Hebrew or Arabic.
#let mark(label, in-rtl: false) = if label != "" {
  set text(size: 7.5pt, baseline: -2.8pt, fill: muted, style: "normal", font: "Libertinus Serif")
  if in-rtl { "\u{a0}" + box(text(dir: ltr, label)) } else { "\u{a0}" + label }
}
#let right-to-left(body) = {
  set text(dir: rtl)
  body
}
#let passage(part) = {
  let label = if part.at("label", default: "") != "" { text(weight: "semibold", part.label) }
  let body = [#label#prose(part.text)#mark(part.mark, in-rtl: part.rtl)]
  if part.rtl { text(dir: rtl, body) } else { body }
}
#let shorten(words, most) = {
  let letters = words.clusters()
  if letters.len() > most { letters.slice(0, most).join() + "…" } else { words }
}

#set document(title: data.title, author: data.team, date: none)
#set text(font: "Libertinus Serif", size: if data.compact { 10.5pt } else { 11pt }, fill: ink, lang: "en", hyphenate: false)
#set par(leading: 0.62em, spacing: 1.05em, linebreaks: "simple")
#set page(
  width: data.paper.first() * 1mm,
  height: data.paper.last() * 1mm,
  margin: if data.compact { (x: 22mm, top: 17mm, bottom: 20mm) } else if data.tabular { (x: 20mm, top: 21mm, bottom: 24mm) } else { (x: 27mm, top: 25mm, bottom: 27mm) },
  footer: context {
    set text(size: 8.5pt, fill: muted)
    grid(
      columns: (1fr, auto),
      column-gutter: 2em,
      shorten(data.running_title, 95),
      [#if data.volume != "" [#data.volume, page ]#here().page()],
    )
  },
)
#set list(indent: 0.4em, body-indent: 0.65em, spacing: 0.88em, marker: ([•], [–]).map(text.with(fill: accent)))
#set enum(indent: 0.2em, body-indent: 0.55em, spacing: 0.88em, numbering: "1.a.i.")

#show heading: it => {
  let (size, fill, above) = (
    (16pt, accent, 24pt), (12.5pt, ink, 18pt), (11pt, accent, 15pt), (11pt, muted, 13pt),
  ).at(it.level - 1)
  if data.compact { (size, above) = (calc.min(size, 14pt), 0.7 * above) }
  block(width: 100%, above: above, below: 9pt, sticky: true, text(size: size, fill: fill, weight: "semibold", it.body))
}
#set outline.entry(fill: text(fill: muted, size: 8pt, repeat(gap: 0.35em)[.]))
#show outline.entry.where(level: 1): set block(above: 0.85em)
#show outline.entry.where(level: 2): set text(size: 10pt)
#show outline.entry.where(level: 3): set text(size: 10pt, fill: muted)

#let item-list(part) = {
  let items = part.items.map(item => passage(item) + item.children.map(item-list).join())
  if part.ordered { enum(tight: false, start: part.start, ..items) } else { list(tight: false, ..items) }
}

#let data-table(part) = block(above: 1.2em, below: 1.4em, {
  set text(size: 9.5pt)
  set par(leading: 0.52em)
  set table.cell(breakable: part.tall)
  table(
    columns: part.shares.map(share => share * 1fr),
    inset: (x: 6pt, y: if data.compact { 4.5pt } else { 6pt }),
    stroke: (_, y) => (bottom: if y == 0 { 0.8pt + accent } else { hairline }, top: if y == 1 { 0.8pt + accent }),
    fill: (_, y) => if y == 0 { wash },
    table.header(..part.columns.map(name => text(weight: "semibold", fill: accent, [#prose(name)]))),
    ..part.rows.map(row => {
      let cells = row.cells.map(cell => [#prose(cell)])
      cells.last() += mark(row.mark, in-rtl: part.rtl)
      cells
    }).flatten(),
  )
})

#let setters = (
  heading: part => heading(level: part.level, outlined: part.listed, bookmarked: true, [#prose(part.text)]),
  // A sentence that ends in a colon stays on the page of what it introduces.
  paragraph: part => {
    let leads-in = part.text.len() > 0 and part.text.last().pieces.last().ends-with(":")
    let body = par(passage(part))
    // Without a block of its own for each paragraph, a long document takes far more memory.
    block(width: 100%, sticky: leads-in, body)
  },
  list: item-list,
  table: data-table,
  quote: part => block(
    inset: (left: 12pt, y: 3pt), stroke: (left: 2pt + rgb("#cdd4da")), text(style: "italic", passage(part)),
  ),
  code: part => block(width: 100%, fill: wash, inset: 9pt, radius: 2pt, {
    set text(font: "DejaVu Sans Mono", size: 8.5pt, ligatures: false)
    part.lines.map(line => [#pieces(line)]).join(linebreak())
    mark(part.mark)
  }),
  gap: part => block(
    width: 100%, inset: 8pt, radius: 2pt, stroke: (paint: rgb("#a9b2ba"), thickness: 0.5pt, dash: "dashed"),
    text(size: 10pt, fill: muted)[#text(weight: "semibold")[#data.words.gap.] #prose(part.text)],
  ),
)

// Title block
#if data.team != "" or data.logo.len() > 0 {
  block(below: if data.has_contents { 22mm } else { 9mm }, grid(
    columns: (1fr, auto),
    align: horizon,
    column-gutter: 2em,
    text(size: 12pt, weight: "semibold", fill: accent, data.team),
    if data.logo.len() > 0 {
      context {
        let logo = image.with(bytes(data.logo), alt: "Logo")
        if measure(logo(height: 13mm)).width > 48mm { logo(width: 48mm) } else { logo(height: 13mm) }
      }
    },
  ))
} else if data.has_contents { v(18mm) }
#block(below: 14pt, width: 100%, {
  set par(leading: 0.4em)
  set text(dir: if data.title_rtl { rtl } else { ltr })
  text(size: if data.has_contents { 30pt } else { 21pt }, weight: "semibold", [#prose(data.shown_title)])
})
#block(below: 20pt, width: 100%, inset: (bottom: 10pt), stroke: (bottom: 1.2pt + accent), {
  set text(fill: muted)
  (data.subtitle, data.volume, data.date).filter(part => part != "").map(part => [#part]).join(h(1fr))
})

#if data.caution != "" { block(below: 16pt, strong(data.caution)) }

#if data.drawing != "" {
  block(below: 14pt, image(bytes(data.drawing), format: "svg", width: 100%, alt: data.drawing_alt))
}

#if data.has_contents {
  outline(title: [Contents], indent: 1.2em)
  // A short list of contents would leave the first page nearly blank.
  if data.blocks.filter(part => part.at("listed", default: false)).len() > 12 { pagebreak(weak: true) } else { v(6pt) }
}

#for part in data.blocks {
  let body = setters.at(part.kind)(part)
  if part.at("rtl", default: false) { right-to-left(block(width: 100%, sticky: part.kind == "heading", body)) } else { body }
}

// End matter
#set text(size: 9pt)
#set par(leading: 0.5em, spacing: 0.8em)
#show heading: it => block(
  above: if data.compact { 10pt } else { 16pt }, below: 7pt, sticky: true,
  text(size: 10.5pt, fill: accent, weight: "semibold", it.body),
)
#block(above: if data.compact { 12pt } else { 22pt }, below: 0pt, sticky: true, line(length: 100%, stroke: hairline))

#if data.sources.len() > 0 {
  heading(outlined: data.has_contents, bookmarked: true, data.words.sources)
  block(sticky: true, text(fill: muted, data.words.introduction))
  for source in data.sources {
    block(above: 5pt, below: 5pt, sticky: true, text(fill: muted, source.credit))
    let lines = source.lines.map(((name, label)) => par(hanging-indent: 1em)[#prose(name) #h(0.3em) #text(fill: muted, label)])
    // Down the first column, and then down the second.
    let rows = calc.ceil(lines.len() / source.columns)
    let cells = range(rows).map(row => range(source.columns).map(at => lines.at(row + at * rows, default: [])))
    set text(size: 8pt)
    grid(columns: (1fr,) * source.columns, column-gutter: 1.2em, row-gutter: 0.5em, ..cells.flatten())
  }
}

#block(breakable: false, above: if data.compact { 10pt } else { 16pt }, {
  heading(outlined: false, bookmarked: true, data.words.lineage)
  let facts = data.lineage.map(((name, value)) => (text(fill: muted, name), [#prose(value)]))
  if data.compact {
    par(facts.map(fact => fact.join[~]).join(text(fill: muted)[~#h(0.25em)·#h(0.25em) ]))
  } else {
    grid(columns: (auto, 1fr), column-gutter: 1.6em, row-gutter: 0.6em, ..facts.flatten())
  }
})
#if data.notice != "" { block(above: 10pt, text(fill: muted, data.notice)) }
