"""Prints tables as Markdown, and compares the figures with their targets."""


class Report:
    def __init__(self) -> None:
        self._targets: list[tuple[str, str, bool]] = []

    @staticmethod
    def table(title: str, *columns: str) -> None:
        print(f"\n## {title}\n")
        Report.row(*columns)
        print("|" + "---|" * len(columns))

    @staticmethod
    def row(*cells: object) -> None:
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    def target(self, wanted: str, measured: object, met: bool) -> None:
        self._targets.append((wanted, str(measured), met))

    def add_targets_of(self, other: "Report") -> None:
        self._targets += other._targets

    def conclude(self) -> bool:
        self.table("Targets", "Target", "Measured", "")
        for wanted, measured, met in self._targets:
            self.row(wanted, measured, "met" if met else "**missed**")
        return all(met for _, _, met in self._targets)
