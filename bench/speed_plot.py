"""Accuracy against speed, for the head of the README."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

# By input and peer: LAS as its makers publish it, and how that differs from what is timed.
# They are for UDPipe's UD 2.5 models. spaCy publishes none for this treebank.
_PUBLISHED = {
    ("conllu", "UDPipe, beam"): (86.2, ""),
    ("conllu", "UDPipe, greedy"): (86.2, "\n(LAS of the beam)"),
    ("txt", "UDPipe, beam"): (77.0, ""),
    ("txt", "UDPipe, greedy"): (77.0, "\n(LAS of the beam)"),
}
_STANZA = 86.8  # from raw text
_TITLES = {"conllu": "From gold tags", "txt": "From raw text"}
_OURS, _THEIRS = "#0072b2", "#666666"

# By the options of `parse`, from the slowest to the fastest: words a second, and LAS.
Curve = dict[str, tuple[float, float]]


def _draw_curve(axes: Axes, curve: Curve) -> None:
    axes.plot(*zip(*curve.values(), strict=True), "o-", color=_OURS)
    *others, fastest = curve
    style: dict[str, Any] = {"textcoords": "offset points", "color": _OURS}
    # The points between the default and the fastest lie too close together for labels.
    for flags in others[: others.index("") + 1]:
        axes.annotate(flags or "pydfs", curve[flags], (2, 7), **style)
    axes.annotate(fastest, curve[fastest], (0, -15), ha="center", **style)


def _draw_peer(axes: Axes, kind: str, name: str, rate: float) -> None:
    if (kind, name) not in _PUBLISHED:
        axes.axvline(rate, color=_THEIRS, linestyle=":")
        note = f" {name}, no LAS\n published"
        axes.text(rate, 0.38, note, transform=axes.get_xaxis_transform())
        return
    las, caveat = _PUBLISHED[kind, name]
    axes.plot(rate, las, "s", color=_THEIRS, fillstyle="none" if caveat else "full")
    side = {"xytext": (0, 8)} if caveat else {"va": "top", "xytext": (0, -8)}
    axes.annotate(name + caveat, (rate, las), textcoords="offset points", ha="center", **side)


def plot(curves: dict[str, Curve], peers: dict[tuple[str, str], float], path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    panels = figure.subplots(1, 2, width_ratios=(2, 3))
    for axes, (kind, curve) in zip(panels, curves.items(), strict=True):
        _draw_curve(axes, curve)
        for (source, name), rate in peers.items():
            if source == kind:
                _draw_peer(axes, kind, name, rate)
        if kind == "txt":
            axes.axhline(_STANZA, color=_THEIRS, linestyle=":")
            axes.text(
                0.02, _STANZA + 0.15, "Stanza, not timed", transform=axes.get_yaxis_transform()
            )
        axes.set(title=_TITLES[kind], xscale="log", xlabel="Words a second, one core")
        axes.set_ylabel("LAS on English EWT test")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.margins(0.3, 0.2)
        axes.grid(alpha=0.3)
    figure.supxlabel("Speeds are from one run. The peers' accuracy is as published.", size=9)
    figure.savefig(path, dpi=100)
