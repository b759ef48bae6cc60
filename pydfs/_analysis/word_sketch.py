"""Draw a word sketch: a self-contained HTML page with a table of collocates for each relation."""

import html
import itertools
from collections.abc import Sequence

from pydfs._analysis.collocations import Collocation

_VISIBLE_ROWS = 12  # The rest of a table is folded away.
_MAX_LOGDICE = 14
_STYLE = """
body { font: 15px/1.4 sans-serif; color: #222; background: #fff; margin: 1.5em; }
h1 { font-size: 1.5em; margin-bottom: 0; }
h2 { font-size: 1.15em; margin-top: 1.5em; }
h3 { font-size: 1em; margin: 0 0 0.3em; color: #0072b2; }
p, th, summary { color: #666; }
main { display: grid; gap: 1em; grid-template-columns: repeat(auto-fill, minmax(17em, 1fr)); }
section { border: 1px solid #ddd; border-radius: 6px; padding: 0.7em 0.9em; }
table { border-collapse: collapse; table-layout: fixed; width: 100%; }
th, td { padding: 0.1em 0.3em; text-align: right; font-weight: normal; width: 4em; }
th:first-child, td:first-child { text-align: left; width: auto; overflow-wrap: anywhere; }
td:first-child { background: linear-gradient(to right, #d6eaf6 var(--bar), #fff var(--bar)); }
summary { cursor: pointer; }
"""
_HEADER = "<tr><th>Collocate</th><th>Count</th><th>logDice</th></tr>"


def word_sketch(headword: str, group_names: Sequence[str], found: Sequence[Collocation]) -> str:
    """``found`` must be in the order of `score_collocations`."""
    title = html.escape(headword)
    parts = [
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Word sketch: {title}</title><style>{_STYLE}</style></head>",
        f"<body><h1><bdi>{title}</bdi></h1>",
        f"<p>Under a relation such as <i>obj</i>, the collocates depend on <i>{title}</i>. Under "
        "one such as <i>obj-of</i>, they are its heads. The bars show logDice.</p>",
    ]
    for group, in_group in itertools.groupby(found, lambda one: one.group):
        if group_names:
            pairs = zip(group_names, group, strict=True)
            heading = ", ".join(f"{name} = {value or '(none)'}" for name, value in pairs)
            parts.append(f"<h2>{html.escape(heading)}</h2>")
        relations = itertools.groupby(in_group, lambda one: one.relation)
        parts += ["<main>", *(_section(name, list(rows)) for name, rows in relations), "</main>"]
    if not found:
        parts.append("<p>No collocates were found.</p>")
    return "\n".join([*parts, "</body></html>\n"])


def _section(relation: str, collocations: list[Collocation]) -> str:
    rows = list(map(_row, collocations))
    content = f"<table>{_HEADER}{''.join(rows[:_VISIBLE_ROWS])}</table>"
    if rest := rows[_VISIBLE_ROWS:]:
        content += (
            f"<details><summary>{len(rest):,} more</summary>"
            f"<table>{''.join(rest)}</table></details>"
        )
    return f"<section><h3>{html.escape(relation)}</h3>{content}</section>"


def _row(one: Collocation) -> str:
    share = min(max(one.logdice / _MAX_LOGDICE, 0), 1)
    return (
        f'\n<tr><td style="--bar: {share:.0%}"><bdi>{html.escape(one.lemma)}</bdi></td>'
        f"<td>{one.frequency:,}</td><td>{one.logdice:.1f}</td></tr>"
    )
