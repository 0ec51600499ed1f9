"""The benchmark `commits`: every kind of query beside the same one of another commit. scripts/bench runs it.

usage: commits.py WORKLOADS OUR_QUERY_TIMES THEIR_QUERY_TIMES
"""
import statistics
import subprocess
import sys

# The radius of the swept shapes in each workload.
RADII = {"model": 0.0025, "teapots": 0.25, "rocks": 0.25, "crowd": 0.25, "line": 0.25}
TURNS = 9


class Contestant:
    """A running query_times."""

    def __init__(self, program: str, workload: str, radius: float) -> None:
        self.process = subprocess.Popen([program, workload, str(radius)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.queries = self.answer().split(",")[:-1]

    def answer(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            sys.exit(f"hitlab: {self.process.args!r} ended with code {self.process.wait()}")
        return line

    def run(self, query: str) -> tuple[float, int]:
        """Returns the seconds of one query, and the hits of all."""
        print(query, file=self.process.stdin, flush=True)
        seconds, hits = self.answer().split()
        return float(seconds), int(hits)


def speed_of(query: str, ours: Contestant, theirs: Contestant) -> str:
    if query not in theirs.queries:
        return "new"
    ratios = []
    for _ in range(TURNS):
        (our_seconds, our_hits), (their_seconds, their_hits) = ours.run(query), theirs.run(query)
        if abs(our_hits - their_hits) > 0.001 * our_hits:
            sys.exit(f"hitlab: {query} has {our_hits} hits, but {their_hits} in the other commit")
        ratios.append(their_seconds / our_seconds)
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main(workloads: str, *programs: str) -> None:
    rows: dict[str, list[str]] = {}
    for workload, radius in RADII.items():
        ours, theirs = (Contestant(program, f"{workloads}/{workload}", radius) for program in programs)
        for query in ours.queries:
            rows.setdefault(query, []).append(speed_of(query, ours, theirs))
        for each in (ours, theirs):
            each.process.communicate()
    print("\n## commits\n\n| Speed relative to the commit's | " + " | ".join(RADII) + " |\n|---" + "|--:" * len(RADII) + "|")
    for query, cells in rows.items():
        print(f"| {query} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main(*sys.argv[1:])
