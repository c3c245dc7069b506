#!/usr/bin/env python3
"""Checks what dealpinn says about its own answers: trust.py PROGRAM OUTPUT_DIRECTORY (verdicts | intervals | placement | kills).

Each check prints its runs and its figure. Runs go two at a time on one thread each, and finished ones are kept.
"""

import csv
import json
import math
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

Results = dict[str, Any]
Rows = list[dict[str, str]]
PARAMETER_FILES = Path(__file__).resolve().parents[2] / "parameter_files"
COARSE = "Geometry/Calender/Cells=60,10"
NO_RETRY = "PINN/Retries=0"


def command(name: str, case: str, changes: list[str]) -> list[str]:
    options = [word for change in changes for word in ("--set", change)]
    return [sys.argv[1], str(PARAMETER_FILES / f"{case}.prm"), "--threads", "1", "--output", str(get_run_directory(name)), *options]


def get_run_directory(name: str) -> Path:
    return Path(sys.argv[2]).resolve() / name


def read_results(name: str) -> Results:
    file = get_run_directory(name) / "results.json"
    return json.loads(file.read_text()) if file.exists() else {"status": "running"}


def run(name: str, case: str, changes: list[str]) -> Results:
    if read_results(name)["status"] == "running":
        subprocess.run(command(name, case, changes) + ["--resume"], stdout=subprocess.DEVNULL, check=False)
    return read_results(name)


def run_all(runs: dict[str, tuple[str, list[str]]]) -> dict[str, Results]:
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(runs, pool.map(lambda name: run(name, *runs[name]), runs)))


def read_rows(file: Path) -> Rows:
    return list(csv.DictReader(line for line in file.read_text().splitlines() if not line.startswith("#")))


def errors_against(name: str, truth: Path) -> dict[str, float]:
    """RMS over range at the points of a measurement file. The pressure is without its mean."""
    predicted = get_run_directory(name) / "predicted.csv"
    subprocess.run([sys.argv[1], "predict", str(get_run_directory(name) / "model.pt"), str(truth), "--output", str(predicted)], check=True)
    pairs = [pair for pair in zip(read_rows(predicted), read_rows(truth)) if pair[1]["kind"] == "sensor"]
    errors = {}
    for field in set(pairs[0][0]) - {"x", "y"}:
        true = [float(pair[1][field]) for pair in pairs]
        misses = [float(pair[0][field]) - value for pair, value in zip(pairs, true)]
        level = statistics.mean(misses) if field == "p" else 0
        errors[field] = math.sqrt(statistics.mean((miss - level) ** 2 for miss in misses)) / (max(true) - min(true))
    return errors


def verdicts() -> None:
    virtual = ["Steps=reference,sensors", "Sensors/Layout=random"]
    run_all({"truth": ("calender", virtual + ["Sensors/Count=5000", "Sensors/Fields=T,ux,uy,p"]), "data": ("calender", virtual)})
    rows = read_rows(get_run_directory("data") / "sensors.csv")
    for row in rows:  # each sensor is listed a sixth further from the nip than it is
        row["x"] = str(max(-0.07, 7 / 6 * float(row["x"]))) if row["kind"] == "sensor" and float(row["x"]) < 0 else row["x"]
    with open(get_run_directory("data") / "moved.csv", "w") as out:
        writer = csv.DictWriter(out, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)

    def from_file(name: str) -> list[str]:
        return ["Steps=pinn", "Sensors/Layout=file", f"Sensors/File name={get_run_directory('data') / name}", NO_RETRY]

    runs = {
        "few_steps": ("calender", ["PINN/Maximum steps=30"]),
        "more_steps": ("calender_forward", ["PINN/Maximum steps=90"]),
        "tiny": ("calender", ["PINN/Network/Width=4", "PINN/Network/Depth=2", NO_RETRY]),
        "tiny_die": ("die", ["PINN/Network/Width=5", "PINN/Network/Depth=2", NO_RETRY]),
        "tiny_holes": ("four_holes", ["PINN/Network/Width=2", "PINN/Network/Depth=1", NO_RETRY]),
        "alone_random": ("calender", ["PINN/Boundary knowledge=none", "Sensors/Layout=random", "PINN/Maximum steps=300"]),
        "alone_lines": ("calender", ["PINN/Boundary knowledge=none", "PINN/Maximum steps=300"]),
        "wrong_consistency": ("calender", from_file("sensors.csv") + ["Material/Power law/Consistency=3e5"]),
        "wrong_index": ("calender", from_file("sensors.csv") + ["Material/Power law/Index=0.3"]),
        "wrong_positions": ("calender", from_file("moved.csv")),
        "noisy": ("calender", ["Sensors/Noise level=0.1"]),
        "random": ("calender", ["Sensors/Layout=random"]),
        "zone": ("calender", ["Sensors/Layout=zone"]),
        "pipe": ("pipe", ["Steps=sensors,pinn"]),
    }
    for case in "calender calender_forward calender_identify second_calender real_rubber plant die die_from_data cavity four_holes plate".split():
        runs[case] = (case, [])

    runs = {name: (case, changes + ["Random seed=7"]) for name, (case, changes) in runs.items()}  # no limit was set on it

    n_good = n_refused = n_wrong = n_missed = 0
    for name, results in run_all(runs).items():
        pinn = results["pinn"]
        errors = {field: error["rms_over_range"] for field, error in pinn.get("errors", {}).items()}
        worst = max((errors or errors_against(name, get_run_directory("truth") / "sensors.csv")).values(), default=math.inf)
        is_accepted = pinn["verdict"]["result"] == "good"
        n_wrong += worst > 0.03
        n_missed += worst > 0.03 and is_accepted
        n_good += worst <= 0.03
        n_refused += worst <= 0.03 and not is_accepted
        print(f"{name:20} {pinn['verdict']['result']:13} worst field {100 * worst:.3g}%")
    print(f"{n_missed} of {n_wrong} wrong runs are called good; {n_refused} of {n_good} good ones are not")


def estimates(runs: dict[str, Results], method: str, parameter: str) -> list[Results]:
    return [results[method]["parameters"][parameter] for results in runs.values() if "parameters" in results.get(method, {})]


def scatter(found: list[Results]) -> float:
    return math.sqrt(statistics.mean(estimate["relative_error"] ** 2 for estimate in found))


def intervals() -> None:
    case = [COARSE, "Sensors/Layout=random", "Sensors/Count=30", "PINN/Unknown parameters=Thermal conductivity=15"]
    for method, n_runs in (("fit", 40), ("pinn", 20)):
        changes = case + [f"Steps=reference,sensors,{method}", "PINN/Least gain=0.15"]
        runs = run_all({f"{method}_{seed}": ("plant", changes + [f"Random seed={seed}"]) for seed in range(1, n_runs + 1)})
        found = estimates(runs, method, "Thermal conductivity")
        n_held = sum(abs(estimate["value"] - estimate["true_value"]) < 1.96 * estimate["standard_error"] for estimate in found)
        width = statistics.mean(estimate["standard_error"] / estimate["true_value"] for estimate in found)
        print(f"{method}: {n_held} of {n_runs} intervals hold the truth; they are {width / scatter(found):.2f} times the scatter of {scatter(found):.3g}")


def placement() -> None:
    def repeats(name: str, layout: list[str]) -> list[float]:
        runs = run_all({f"{name}_{seed}": ("sensor_placement", [COARSE, f"Random seed={seed}"] + layout) for seed in range(1, 31)})
        return [scatter(estimates(runs, "fit", parameter)) for parameter in ("Thermal conductivity", "Consistency")]

    def expected(results: Results) -> float:
        return math.hypot(*(entry["standard_error"] / entry["value"] for entry in results["placement"]["compared"]["parameters"].values()))

    print("optimal: scatter", repeats("optimal", []))
    seeds = sorted(range(1, 31), key=lambda seed: expected(read_results(f"optimal_{seed}")))
    run("median", "sensor_placement", [COARSE, "Sensors/Layout=random", f"Random seed={seeds[15]}", "Steps=reference,sensors"])
    points = ";".join(f"{row['x']},{row['y']}" for row in read_rows(get_run_directory("median") / "sensors.csv") if row["kind"] == "sensor")
    print("median of 30 random layouts: scatter", repeats("median", ["Sensors/Layout=points", f"Sensors/Points={points}"]))


def kills() -> None:
    changes = [COARSE, "PINN/Maximum steps=60", "PINN/Network/Width=10", "PINN/Collocation/Points=400", "Checkpoint interval=0.1"]
    start = time.monotonic()
    whole = run("unbroken", "calender_identify", changes)["pinn"]
    seconds = time.monotonic() - start
    moments = random.Random(1)
    n_same = 0
    for index in range(20):
        with subprocess.Popen(command(f"killed_{index}", "calender_identify", changes), stdout=subprocess.DEVNULL) as process:
            time.sleep(moments.uniform(0, seconds))
            process.kill()
        resumed = run(f"killed_{index}", "calender_identify", changes)["pinn"]
        n_same += all(resumed[key] == whole[key] for key in ("loss", "errors", "parameters"))
    print(f"{n_same} of 20 killed runs resume to the same result")


if __name__ == "__main__":
    checks: dict[str, Callable[[], None]] = {check.__name__: check for check in (verdicts, intervals, placement, kills)}
    checks[sys.argv[3]]()
