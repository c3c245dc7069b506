#!/usr/bin/env python3
"""Times dealpinn: speed.py BUILD OUTPUT_DIRECTORY [PART]...

The parts are features, start, steps, ranks, multigrid, accuracy, race, reference and custom. With none it runs all, one job at a
time. Each prints the rows of a table of doc/speed.md. `steps`, `race` and `reference` run the scripts in peers/ too, with the
Python of the environments that PEER_NETWORKS (pytorch-cpu, jax, optax) and PEER_FENICSX (fenics-dolfinx) name.
"""

import csv
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

HERE = Path(__file__).resolve().parent
BUILD, OUTPUT_DIRECTORY = (Path(word).resolve() for word in sys.argv[1:3])
PROGRAM, OUTPUT = BUILD / "dealpinn", OUTPUT_DIRECTORY / "run"
ACCURACY = {"T": 0.1, "ux": 0.2, "uy": 0.4, "p": 0.3}  # RMS over range in percent, for the race
Words = list[str | Path]


@dataclass
class Cost:
    seconds: float
    gigabytes: float  # of the largest process
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.gigabytes:.2g} GB"


def measure(command: Words) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed:\n{printed[-2000:]}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9, printed)


def case_file(case: str) -> Path:
    return HERE.parents[1] / "parameter_files" / f"{case}.prm"


def run(case: str, changes: list[str], *options: str, n_ranks: int = 0) -> Cost:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    changes = ["Reference/Tolerance=", *changes]  # each time is that of a stated mesh
    launcher: Words = ["mpiexec", "-n", str(n_ranks)] if n_ranks else []
    return measure([*launcher, PROGRAM, case_file(case), "--output", OUTPUT, *options, *(f"--set={change}" for change in changes)])


def results() -> dict[str, Any]:
    return json.loads((OUTPUT / "results.json").read_text())


def peer(environment: str, script: str, *arguments: str | Path) -> Words:
    return [Path(os.environ[environment]) / "bin" / "python3", HERE / "peers" / script, *arguments]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def compare_sizes(name: str, interfaces: list[Callable[[int], Cost]]) -> None:
    costs = [[interface(size) for size in (0, 1)] for interface in interfaces]
    usual, large = costs[0]
    others = [f"{small.seconds:.3g} s, {big.seconds:.3g} s" for small, big in costs[1:]]
    row(name, usual, large, f"{large.seconds / usual.seconds:.1f}, {large.gigabytes / usual.gigabytes:.1f}", *(others + ["", ""])[:2])


def compare_runs(name: str, case: str, changes: list[str], entry: str, values: tuple[object, object]) -> None:
    def sized(size: int) -> list[str]:
        return [*changes, f"{entry}={values[size]}"]

    compare_sizes(name, [
        lambda size: run(case, sized(size)),
        lambda size: measure([BUILD / "tests" / "api_benchmark", OUTPUT, case_file(case), *sized(size)]),
        lambda size: run(case, sized(size), n_ranks=2),
    ])


def write_readings(count: int) -> Path:
    """In the second calender."""
    file, numbers = OUTPUT_DIRECTORY / f"readings_{count}.csv", random.Random(1)
    rows = (f"{numbers.uniform(-0.05, 0.007)},{numbers.uniform(-6e-4, 6e-4)},{numbers.gauss(380, 2)}\n" for _ in range(count))
    with open(file, "w") as out:
        out.write("x,y,T\n")
        out.writelines(rows)
    return file


def few_steps(count: int) -> list[str]:
    return ["Geometry/Calender/Cells=60,10", "Sensors/Layout=random", f"PINN/Maximum steps={count}", "PINN/Tolerance=1e9"]


def features() -> None:
    cells, points, case = "Geometry/Calender/Cells", ("PINN/Collocation/Points", (1200, 12000)), "second_calender"
    compare_runs("Reference of a flow, 4,608 cells", case, ["Steps=reference"], cells, ("144,32", "480,96"))
    compare_runs("Reference of conduction, 8,192 cells", "plate", ["Steps=reference"], "Geometry/Plate/Cells", ("128,64", "320,256"))
    compare_runs("Finite element fit, 1,280 cells", "plant", ["Steps=reference,sensors,fit"], cells, ("80,16", "320,40"))
    compare_runs("`forward`, 12 steps on 1,200 points", case, few_steps(12) + ["PINN/Task=forward"], *points)
    compare_runs("`reconstruct`, the same", case, few_steps(12), *points)
    compare_runs("`identify`, the same", "plant", few_steps(12) + ["Steps=reference,sensors,pinn"], *points)
    compare_runs("Adam, 200 steps", case, few_steps(200) + ["PINN/Optimiser=Adam"], *points)
    compare_runs("L-BFGS, 200 steps", case, few_steps(200) + ["PINN/Optimiser=L-BFGS"], *points)
    compare_runs("Surrogate, 80 × 80 nodes", "plate_profiles", [], "Surrogate/Plate size", (80, 253))
    compare_runs("12 steps on 500 noisy sensors", case, few_steps(12) + [f"{cells}=120,20", "Sensors/Noise level=0.01"], "Sensors/Count", (500, 5000))

    files, model = [write_readings(count) for count in (100_000, 1_000_000)], OUTPUT / "model.pt"
    compare_sizes("`predict`, 100,000 points", [
        lambda size: measure([PROGRAM, "predict", model, files[size], "--output", OUTPUT_DIRECTORY / "predicted.csv"]),
        lambda size: measure([BUILD / "tests" / "api_benchmark", model, files[size]]),
    ])
    compare_sizes("Reading 100,000 measurements", [lambda size: run(case, ["Sensors/Layout=file", f"Sensors/File name={files[size]}"], "--validate")])


def start() -> None:
    commands: dict[str, Words] = {
        "Loading the libraries": [BUILD / "tests" / "api_benchmark"],
        "`--help`": [PROGRAM, "--help"],
        "`--validate`": [PROGRAM, case_file("second_calender"), "--validate"],
    }
    rounds = [[measure(command).seconds for command in commands.values()] for _ in range(9)]
    seconds = [statistics.median(column) for column in zip(*rounds)]
    for name, own in zip(commands, seconds):
        row(name, own, own / seconds[0])


def steps() -> None:
    report = json.loads(measure([BUILD / "tests" / "step_benchmarks", "--benchmark_format=json"]).printed)
    for entry in report["benchmarks"]:
        row(f"{entry['name']} {entry.get('label', '')}", f"{entry['FLOP'] / 1e9:.0f} GFLOP/s" if "FLOP" in entry else f"{entry['real_time']:.3g} ms")
    for name in ("jax-taylor", "torch"):
        row(name, f"{1000 * float(measure(peer('PEER_NETWORKS', 'adam_step.py', name)).printed):.3g} ms")
    for n_points in (1200, 12000):  # Gauss-Newton starts with half of the entry
        cost = run("second_calender", few_steps(12) + [f"PINN/Collocation/Points={2 * n_points}"])
        times = [float(line["seconds"]) for line in csv.DictReader((OUTPUT / "training.csv").read_text().splitlines())]
        seconds, size = statistics.median(b - a for a, b in zip(times, times[1:])), results()["pinn"]["weights"]
        row(f"Gauss-Newton step, {n_points} points", f"{1000 * seconds:.3g} ms", f"{(5 * n_points + size / 3) * size**2 / seconds / 1e9:.0f} GFLOP/s", cost)


def ranks() -> None:
    for name, case, changes, step in (
        ("Reference in 2D", "second_calender", ["Steps=reference", "Geometry/Calender/Cells=320,64"], "reference"),
        ("Reference in 3D", "pipe", ["Steps=reference"], "reference"),
        ("Gauss-Newton", "second_calender", few_steps(60), "pinn"),
        ("Gauss-Newton, 12,000 points", "second_calender", few_steps(15) + ["PINN/Collocation/Points=12000"], "pinn"),
        ("Adam of the paper", "second_calender", few_steps(60) + ["PINN/Method=paper"], "pinn"),
        ("Study of four runs", "second_calender", few_steps(20) + ["Study/Seeds=1,2,3,4"], ""),
    ):
        seconds = []
        for n_ranks in (1, 2):
            cost = run(case, changes, "--threads=1", n_ranks=n_ranks)
            seconds.append(results()[step]["seconds"] if step else cost.seconds)
        row(name, *seconds, seconds[0] / seconds[1])


def multigrid() -> None:
    for n_refinements in (2, 3, 4):
        cost = run("screw_channel", [f"Geometry/Generator/Refinements={n_refinements}"], n_ranks=2)
        found = results()["reference"]
        row(f"{found['dofs']:,}", found["linear_iterations"], f"{found['flow_rate']:.5g}", cost)


def accuracy() -> None:
    errors = []
    for seed in range(1, 6):
        cost = run("calender_accurate", [f"Random seed={seed}"])
        errors.append([100 * results()["pinn"]["errors"][field]["rms_over_range"] for field in ACCURACY])
        row(seed, *errors[-1], cost)
    row("median", *map(statistics.median, zip(*errors)), "")


def seconds_to_accuracy(command: Words) -> float:
    """From lines such as `120 9.5s ux 0.2 uy 0.3 p 0.3 T 0.1`."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            if all(float(re.search(rf" {field} (\S+)", line)[1]) <= bound for field, bound in ACCURACY.items()):
                process.terminate()
                return float(re.search(r"([\d.]+)s ", line)[1])
    return float("inf")


def race() -> None:
    truth = OUTPUT_DIRECTORY / "calender.npz"
    if not truth.exists():
        measure(peer("PEER_FENICSX", "calender_fenicsx.py", truth, "nx=240", "ny=40"))
    for seed in (1, 2, 3):
        own = seconds_to_accuracy([BUILD / "tests" / "accuracy_benchmark", case_file("calender"), f"Random seed={seed}"])
        other = seconds_to_accuracy(peer("PEER_NETWORKS", "pinn_gauss_newton.py", truth, f"seed={seed}", "every=5", "seconds=120"))
        row(seed, own, other, other / own)


def reference() -> None:
    own = run("calender", ["Steps=reference", "Geometry/Calender/Cells=504,80"])
    row("dealpinn", own, results()["reference"]["nodes"], f"{results()['reference']['dissipated_power']:.1f}")
    other = measure(peer("PEER_FENICSX", "calender_fenicsx.py", OUTPUT_DIRECTORY / "large.npz", "nx=504", "ny=80"))
    found = json.loads(other.printed)
    row("FEniCSx", other, found["nodes"], f"{found['dissipated_power']:.1f}")


def custom() -> None:
    """Laplace's equation as a custom one and as heat conduction: the least time of three runs."""
    harmonic = "exp(x) * sin(y)"
    sides = [f"Boundary conditions/{side}" for side in ("left", "right", "bottom", "top")]
    cases = {
        "custom_diffusion": ["Fields/u/Flux=-u_x; -u_y", "Fields/u/Source=0", f"Exact solution/u={harmonic}"]
        + [f"{side}/u/{entry}" for side in sides for entry in ("Type=value", f"Value={harmonic}")],
        "plate": ["Geometry/Plate/Width=1", "Geometry/Plate/Height=1"] + [f"{side}/Temperature={harmonic}" for side in sides],
    }

    def time_reference(case: str, cell_count: int) -> float:
        run(case, [*cases[case], "Steps=reference", f"Geometry/Plate/Cells={cell_count},{cell_count}"])
        return results()["reference"]["seconds"]

    def time_step(case: str, cell_count: int) -> float:
        run(case, [*cases[case], "Steps=pinn", f"Geometry/Plate/Cells={cell_count},{cell_count}", "PINN/Maximum steps=50"])
        with (OUTPUT / "training.csv").open() as history:
            seconds = [float(record["seconds"]) for record in csv.DictReader(history)]
        return (seconds[-1] - seconds[20]) / (len(seconds) - 21)

    for get_seconds, cell_count in ((time_reference, 64), (time_reference, 256), (time_step, 64)):
        pairs = [[get_seconds(case, cell_count) for case in cases] for _ in range(3)]
        own, built_in = (min(times) for times in zip(*pairs))
        row(get_seconds.__name__, cell_count, own, built_in, own / built_in)
    cost = run("custom_diffusion", [])
    row("custom_diffusion.prm", cost, results()["pinn"]["errors"]["u"]["relative_l2"])


if __name__ == "__main__":
    OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    parts = {part.__name__: part for part in (features, start, steps, ranks, multigrid, accuracy, race, reference, custom)}
    for name in sys.argv[3:] or parts:
        print(f"\n{name}")
        parts[name]()
