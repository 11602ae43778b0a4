"""Results as tables and plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from aspectlex.base.errors import UserError
from aspectlex.base.replacing import replacing
from aspectlex.base.terminal import printable

_PLOT_FORMATS = ("svg", "png", "pdf")


@dataclass
class Table:
    title: str
    rows: list[dict[str, Any]]

    def __str__(self) -> str:
        columns = list(dict.fromkeys(name for row in self.rows for name in row))
        cells = [[_cell(row.get(name)) for name in columns] for row in self.rows]
        return f"{self.title}\n{tabulate(cells, columns, tablefmt='plain', disable_numparse=True)}\n"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < value < 0.001 else f"{value:.3f}"
    return "-" if value is None else printable(str(value))


def share(part: float | np.integer, whole: float | np.integer) -> float | None:
    return float(part / whole) if whole else None


def precision_recall(precision: float | None, recall: float | None) -> dict[str, float | None]:
    measure = None if precision is None or recall is None else share(2 * precision * recall, precision + recall) or 0.0
    return {"precision": precision, "recall": recall, "F-measure": measure}


def plot_format(path: str) -> str:
    if (suffix := Path(path).suffix.lower()[1:]) not in _PLOT_FORMATS:
        raise UserError(f"cannot tell the format of {path}: its name must end in .{', .'.join(_PLOT_FORMATS)}")
    return suffix


def plot_lines(
    path: str,
    lines: Mapping[str, tuple[Sequence[float], Sequence[Any]]],
    x_label: str,
    y_label: str,
    log_x: bool = False,
) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, (x, y) in lines.items():
        axes.plot(x, y, label=name.replace("$", r"\$"), marker="o" if len(x) < 20 else None)
    axes.set(xlabel=x_label, ylabel=y_label, xscale="log" if log_x else "linear")
    axes.grid(alpha=0.3)
    axes.legend()
    with replacing(path) as scratch:
        figure.savefig(scratch, format=plot_format(path))
