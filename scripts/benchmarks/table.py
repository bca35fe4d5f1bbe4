"""A row of results, and the Markdown that docs/performance.md holds."""

from dataclasses import asdict, dataclass


@dataclass
class Row:
    """Without a baseline, a plain figure. bench-sim prints these fields as JSON."""

    workload: str
    unit: str
    ours: float
    baseline_name: str | None = None
    baseline: float | None = None
    target: float | None = None  # The least that the ratio should be.
    same: bool | None = None  # Whether the answers agreed, where there are any.
    note: str = ""

    @property
    def ratio(self) -> float | None:
        return None if self.baseline is None else self.baseline / self.ours

    @property
    def met(self) -> bool | None:
        return None if self.ratio is None or self.target is None else self.ratio >= self.target

    def as_json(self) -> dict[str, object]:
        return {**asdict(self), "ratio": self.ratio, "met": self.met}


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def verdict(value: bool | None) -> str:
    return "" if value is None else "yes" if value else "NO"


def comparison_cells(row: Row) -> list[str]:
    assert row.baseline is not None and row.ratio is not None and row.target is not None
    if row.target >= 1:
        ratio, target = f"{number(row.ratio)}× less", f"{number(row.target)}× less"
    else:
        ratio, target = f"{number(1 / row.ratio)}× as much", f"at most {number(1 / row.target)}×"
    baseline = f"{row.baseline_name}: {number(row.baseline)}"
    ours = f"{number(row.ours)} {row.unit}"
    return [row.workload, ours, baseline, ratio, target, verdict(row.met), verdict(row.same)]


def figure_cells(row: Row) -> list[str]:
    return [row.workload, f"{number(row.ours)} {row.unit}", row.note, verdict(row.same)]


def grid(headings: list[str], body: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *body)]
    lines = [headings, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def markdown(rows: list[Row]) -> str:
    comparisons = [comparison_cells(row) for row in rows if row.baseline is not None]
    figures = [figure_cells(row) for row in rows if row.baseline is None]
    tables = [
        (["Workload", "Orrery", "Baseline", "Ratio", "Target", "Met", "Same answer"], comparisons),
        (["Figure", "Orrery", "Note", "Same answer"], figures),
    ]
    return "\n\n".join(grid(headings, body) for headings, body in tables if body)
