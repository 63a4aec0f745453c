#!/usr/bin/env python3
"""Projects a solve's time on many cores from the log that HINDSOLVE_SEGMENT_TIMES names.

Each step's segments go, in order, to the rank that is free first, and a step ends with its last segment. A rank's
threads are taken to share its segments perfectly, and the file system to keep up.
"""

import argparse
import csv
import heapq
from collections import defaultdict


def read_steps(log: str) -> list[list[float]]:
    """Each step's CPU seconds, a segment at a time."""
    steps: dict[str, dict[str, float]] = defaultdict(dict)
    with open(log, newline="", encoding="utf-8") as lines:
        for step, file, cpu_seconds, _, _ in csv.reader(lines):
            steps[step][file] = float(cpu_seconds)
    return [[segments[file] for file in sorted(segments)] for segments in steps.values()]


def enlarged(segments: list[float], work: float, split: int) -> list[float]:
    """A step with more work, in more segments that are as uneven as the measured ones."""
    return [seconds * work / split for seconds in segments for _ in range(split)]


def step_seconds(segments: list[float], ranks: int) -> float:
    """The time of one step on ranks of one thread."""
    free_at = [0.0] * ranks
    for seconds in segments:
        heapq.heapreplace(free_at, free_at[0] + seconds)
    return max(free_at)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log")
    parser.add_argument("shapes", nargs="+", metavar="RANKSxTHREADS")
    parser.add_argument("--barrier", type=float, default=0.05, help="seconds lost at the end of each step")
    parser.add_argument("--work", type=float, default=1.0, help="for a larger game: so many times the work")
    parser.add_argument("--split", type=int, default=1, help="for a larger game: so many times the segments")
    arguments = parser.parse_args()
    steps = [enlarged(segments, arguments.work, arguments.split) for segments in read_steps(arguments.log)]
    total = sum(map(sum, steps))
    print(f"{len(steps)} steps, {sum(map(len, steps))} segments, {total:.1f} CPU seconds")
    for shape in arguments.shapes:
        ranks, threads = map(int, shape.split("x"))
        seconds = sum(step_seconds(segments, ranks) / threads + arguments.barrier for segments in steps)
        print(f"{shape:>8} {seconds:10.1f} s {total / seconds:8.1f} times one core")


if __name__ == "__main__":
    main()
