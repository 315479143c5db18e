// The look that every PDF shares. A template begins:
//
//   #import "/documents/style.typ": *
//   #show: paper.with(title: data.title)

#let data = json(bytes(sys.inputs.data))

#let ink = rgb("#1F3A34")
#let muted = rgb("#555F66")
#let tint = rgb("#EEF2F0")
#let alert = rgb("#A3261B")
#let hairline = 0.3pt + rgb("#C5CCC9")
#let rule = 0.6pt + ink

#let typeface = (font: ("Noto Sans", "Noto Sans CJK SC"), size: 8.5pt, number-width: "tabular")
#let side-margin = 12mm
#let portrait-width = 210mm - 2 * side-margin
#let landscape-width = 297mm - 2 * side-margin

// Text in which a word wider than its place breaks between letters, rather than overflow.
#let wrapped(words) = {
  let long-word = regex("[^\\s\\p{Han}]{9,}") // Chinese breaks anywhere
  if not words.contains(long-word) { return words }
  // Spaces of no width, since a box for each letter takes gigabytes.
  layout(place => words.replace(long-word, word => {
    let letters = word.text.clusters()
    if letters.len() < 200 and measure(word.text).width <= place.width { return word.text }
    letters.chunks(4).map(array.join).join("\u{200b}")
  }))
}

// Pairs of a name and its value, side by side.
#let facts(pairs, across: 3) = grid(
  columns: (1fr,) * across,
  gutter: 1.1em,
  ..pairs.map(((name, value)) => stack(
    spacing: 0.55em,
    text(0.85em, fill: muted, name),
    wrapped(value),
  )),
)

#let signatures(signers) = block(breakable: false, above: 2em, grid(
  columns: (1fr,) * 2,
  column-gutter: 4em,
  row-gutter: 1em,
  ..signers.map(signer => grid(
    columns: (1fr, 11em),
    column-gutter: 1em,
    inset: (y: 0.5em),
    grid.cell(colspan: 2, v(1.5em)),
    ..(wrapped(signer.name), signer.time).map(grid.cell.with(align: bottom, stroke: (bottom: rule))),
    ..(signer.role, "Date and time").map(text.with(fill: muted)),
  )),
))

// A4, with the title and any mark at the head of every page, and its number at the foot.
#let paper(title: "", subtitle: "", mark: "", created: "", landscape: false, body) = {
  let head = grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    align: bottom,
    inset: (bottom: 0.8em),
    {
      box(text(15pt, weight: "bold", fill: ink, wrapped(title)))
      h(1em, weak: true)
      box(text(10pt, fill: muted, wrapped(subtitle)))
    },
    if mark != "" {
      box(stroke: 0.9pt + alert, inset: 0.45em, text(weight: "bold", fill: alert, upper(mark)))
    },
    grid.hline(stroke: 1.2pt + ink),
  )
  let foot = context {
    set text(0.85em, fill: muted)
    if created != "" [Made #created]
    h(1fr)
    [Page #counter(page).display() of #counter(page).final().first()]
  }
  set document(title: title)
  set text(..typeface)
  show heading: set text(10.5pt, fill: ink)
  context {
    let width = if landscape { landscape-width } else { portrait-width }
    set page(
      paper: "a4",
      flipped: landscape,
      // A title may hold a name, and so run to several lines.
      margin: (x: side-margin, top: 17mm + measure(head, width: width).height, bottom: 16mm),
      header: head,
      header-ascent: 5mm,
      footer: foot,
    )
    body
  }
}
