"""Accuracy against speed, for the head of the README."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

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

Curve = dict[float, tuple[float, float]]  # by --max-loss: words a second, and LAS


def plot(curves: dict[str, Curve], peers: dict[tuple[str, str], float], path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, (kind, curve) in zip(figure.subplots(1, 2), curves.items(), strict=True):
        axes.plot(*zip(*curve.values(), strict=True), "o-", color=_OURS)
        # The points between lie too close together for labels.
        for loss, name in ((min(curve), "pydfs, --max-loss "), (max(curve), "--max-loss ")):
            label = f"{name}{loss:g}"
            axes.annotate(label, curve[loss], (-8, -4), textcoords="offset points", ha="right")
        for (source, name), rate in peers.items():
            if source != kind or (source, name) not in _PUBLISHED:
                continue
            las, caveat = _PUBLISHED[source, name]
            axes.plot(rate, las, "s", color=_THEIRS, fillstyle="none" if caveat else "full")
            side = {"va": "top", "xytext": (0, -8)} if name.endswith("beam") else {"xytext": (0, 8)}
            axes.annotate(
                name + caveat, (rate, las), textcoords="offset points", ha="center", **side
            )
        if kind == "txt":
            axes.axhline(_STANZA, color=_THEIRS, linestyle=":")
            axes.text(
                0.02, _STANZA + 0.15, "Stanza, not timed", transform=axes.get_yaxis_transform()
            )
        axes.set(title=_TITLES[kind], xscale="log", xlabel="Words a second, one core")
        axes.set_ylabel("LAS on English EWT test")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
        axes.margins(0.2, 0.2)
        axes.grid(alpha=0.3)
    figure.supxlabel("Speeds are from one run. The peers' accuracy is as published.", size=9)
    figure.savefig(path, dpi=100)
