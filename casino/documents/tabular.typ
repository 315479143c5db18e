// A document of tables. Figures never wrap: the page turns, and then the type shrinks, to fit them.

#import "/documents/style.typ": *

#let padding = 0.5em
#let narrowest-text = 10em
// A cell with more bytes than this might not fit on one page.
#let longest-unbroken = 400
// A table of no more lines than this goes to the next page whole.
#let short-table = 12

#let widest(texts) = {
  let longest = texts.dedup().sorted(key: str.len).rev()
  let widths = longest
    .slice(0, calc.min(8, longest.len()))
    .map(words => measure(text(weight: "bold", words)).width)
  calc.max(0pt, ..widths) + (2 * padding + 0.1em).to-absolute()
}

// For each column, the least width that will do, and the width at which no cell wraps.
#let needs(section) = {
  for (place, column) in section.columns.enumerate() {
    let full = widest(section.lines.map(line => line.cells.at(place)) + column.heading.split())
    let least = if column.wraps { calc.min(full, narrowest-text.to-absolute()) } else { full }
    ((least: least, full: full),)
  }
}

#let least-width(columns) = columns.map(column => column.least).sum()

// Spare room goes first to the text that would wrap, and then to all columns alike.
#let share(columns, room) = {
  let spare = calc.max(0pt, room - least-width(columns))
  let widths = columns.map(column => column.least)
  let wanting = columns.map(column => column.full - column.least).enumerate()
  for (served, (place, want)) in wanting.sorted(key: array.last).enumerate() {
    let given = calc.min(want, spare / (columns.len() - served))
    widths.at(place) += given
    spare -= given
  }
  widths.map(width => (width + spare / columns.len()) / 1pt * 1fr)
}

#let line-cells(line, columns) = line.cells.zip(columns).map(((words, column)) => {
  let body = if column.wraps { wrapped(words) } else { words }
  if line.level == "row" {
    table.cell(breakable: words.len() > longest-unbroken, body)
  } else {
    let total = line.level == "total"
    table.cell(
      breakable: false,
      fill: if total { tint.darken(8%) } else { tint },
      stroke: (top: if total { 1.2pt + ink } else { rule }),
      text(weight: "bold", body),
    )
  }
})

#let section-table(section, columns, room) = {
  let across = table.cell.with(colspan: columns.len(), align: left)
  let shrink = calc.min(1, room / least-width(columns))
  set text(size: shrink * 1em)
  // A narrow table is not stretched so far that the eye loses its line.
  let width = calc.min(room, calc.max(room / 2, 2 * columns.map(column => column.full).sum()))
  let lines = section.lines
  let brief = lines.map(line => line.cells.map(str.len).sum() < longest-unbroken)
  let whole = lines.len() <= short-table and false not in brief
  // A total takes the line above with it, so that it never stands alone on a page.
  let tail = if lines.len() > 2 and lines.last().level == "total" and brief.at(-2) { 2 } else { 0 }
  let cells(some) = some.map(line => line-cells(line, section.columns)).flatten()
  block(above: 1.6em, width: width, breakable: not whole, table(
    columns: share(columns, width),
    align: section.columns.map(column => if column.figure { right } else { left }),
    inset: (x: padding, y: 0.55em),
    stroke: (bottom: hairline, rest: none),
    table.header(
      across(stroke: none, inset: (x: 0pt), heading(section.heading)),
      ..section.columns.map(column => table.cell(
        fill: ink,
        align: bottom + if column.figure { right } else { left },
        text(weight: "bold", fill: white, column.heading),
      )),
    ),
    ..if lines.all(line => line.level != "row") { (across(text(fill: muted)[None]),) },
    ..cells(lines.slice(0, lines.len() - tail)),
    ..if tail > 0 { (table.footer(repeat: false, ..cells(lines.slice(-tail))),) },
  ))
}

#set text(..typeface)
#context {
  let measured = data.sections.map(needs)
  let landscape = measured.any(columns => least-width(columns) > portrait-width)
  show: paper.with(
    title: data.title,
    subtitle: data.subtitle,
    mark: data.mark,
    created: data.created,
    landscape: landscape,
  )
  facts(data.facts, across: 4)
  for (section, columns) in data.sections.zip(measured) {
    section-table(section, columns, if landscape { landscape-width } else { portrait-width })
  }
  // The notes go with the signatures, so that nobody signs a page with nothing on it.
  for note in data.notes { block(sticky: true, text(fill: muted, wrapped(note))) }
  signatures(data.signatures)
}
