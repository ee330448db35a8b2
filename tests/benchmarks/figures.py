from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    target: float | None  # the most that is allowed; None for a figure that is only reported
    unit: str = "x"
    note: str = ""

    @property
    def is_missed(self):
        return self.target is not None and self.value > self.target


def report(figures):
    for figure in figures:
        target = (
            "" if figure.target is None else f"{'MISSED' if figure.is_missed else 'within'} {figure.target:g}"
        )
        print(
            f"{figure.name:<58} {figure.value:>8.2f} {figure.unit:<4} {target:<12} {figure.note}", flush=True
        )
