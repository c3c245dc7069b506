"""The calender PINN trained by Levenberg-Marquardt in PyTorch (float64): a study of the method, and the peer to outrun.

Usage: python pinn_gauss_newton.py REFERENCE.npz [name=value ...]   (reference: calender_fenicsx.py, default material)
  task: forward (with flow_first=100) | reconstruct | identify (energy equation only) | identify-full (all equations)
  form: stress (deviatoric stress as two more outputs) | velocity (the paper's residuals)
  case: sensors 1 at random, 2 on two lines, 3 in the inlet zone
Needs: micromamba create -p ENV -c conda-forge pytorch-cpu
"""
import json
import sys
import time

import numpy as np
import torch

torch.set_default_dtype(torch.float64)
OPTIONS = dict(task="reconstruct", form="stress", case=2, mapped=1, scaled=1, width=20, depth=4, points=1200, seconds=120,
               noise=0.0, seed=0, data_weight=1.0, resample=1, geodesic=1, anneal=0, robust=0.3, every=50, flow_curve=1.0,
               gram32=0, stream=1, wall=50.0, mass=5.0, momentum=1.0, save="", slope=0.5, corner=0.5, flow_first=0, given_flow=1)
OPTIONS.update({k: type(OPTIONS[k])(v) for k, v in (a.split("=") for a in sys.argv[2:])})
o = type("Options", (), OPTIONS)
reference = np.load(sys.argv[1])
case = json.loads(str(reference["case"]))
XY, TRUE = reference["xy"], np.stack([reference[k] for k in ("ux", "uy", "p", "T")], 1)
R, H0, X0, X1 = case["radius"] * 100, case["gap"] * 50, case["x_in"] * 100, case["x_out"] * 100
INV_PE, BR_PE, STRESS = 0.004, 1e7 / 83.6e6, 0.05
rng = np.random.default_rng(o.seed)
identify = o.task.startswith("identify")
o.stream = o.stream and o.form == "stress" and o.task != "identify"
half_gap = lambda x: H0 + R - (R * R - x * x) ** 0.5
SIZES, SCALE = [3] + [o.width] * o.depth + [6], torch.tensor([1, 0.2, 1, 1, STRESS, STRESS])


def input_jets():
    """Value, d/dx, d/dy, d2/dx2, d2/dxdy, d2/dy2 of the network's three inputs at every node."""
    z = torch.tensor(XY, requires_grad=True)
    stretch = lambda x: torch.atan(torch.as_tensor(x) / (2 * R * H0) ** 0.5 / 2)
    unit = lambda f, x: 2 * (f(x) - f(X0)) / (f(X1) - f(X0)) - 1
    x, y = z.T
    inputs = [unit(lambda x: x, x)] + ([unit(stretch, x), y / half_gap(x)] if o.mapped else [y, 0 * y])
    d = lambda f: torch.autograd.grad((f + 0 * x * x * y * y).sum(), z, create_graph=True)[0].T
    return torch.stack([torch.stack([f, *d(f), *d(d(f)[0]), d(d(f)[1])[1]]) for f in inputs], 2).detach()


def from_stream_function(jets):
    """Output 0 is psi: put the velocity and its gradient in columns 0 and 1, and keep psi in a seventh."""
    psi, x, y, xx, xy, yy = jets[:, :, 0] * 0.1
    velocity = torch.stack([torch.stack([y, xy, yy, psi, psi, psi]), -torch.stack([x, xx, xy, psi, psi, psi])], 2)
    return torch.cat([velocity if o.stream else jets[:, :, :2], jets[:, :, 2:], jets[:, :, :1] * 0.1], 2)


def net(theta, a, tape=None):
    for fan_in, fan_out in zip(SIZES, SIZES[1:]):
        w, b, theta = theta.split([fan_in * fan_out, fan_out, len(theta) - (fan_in + 1) * fan_out])
        z = a @ w.view(fan_in, fan_out)
        if tape is not None:
            tape.append((a.detach(), z.requires_grad_()))
        z, zx, zy, zxx, zxy, zyy = z.unbind()
        if len(theta) == 3:
            return from_stream_function(torch.stack([z + b, zx, zy, zxx, zxy, zyy]) * SCALE)
        s = torch.tanh(z + b)
        s1 = 1 - s * s
        bx, by = -2 * s * s1 * zx, -2 * s * s1 * zy
        a = torch.stack([s, s1 * zx, s1 * zy, s1 * zxx + bx * zx, s1 * zxy + bx * zy, s1 * zyy + by * zy])


def on_flow_curve(z, c, n):
    """The stress s on the flow curve with s + c * rate(s) = z. Its slope lies in [0, 1] in plugs and shear layers alike."""
    size = (z.square().sum(0) + 1e-12).sqrt()
    m = torch.minimum(size, (size / c) ** n).detach()
    for _ in range(7):
        m = m.detach()
        m = m - (m + c * m ** (1 / n) - size) / (1 + c / n * m ** (1 / n - 1))
    return z * m / size


def pde(jets, logs, nodes, n):
    (u, v, p, T, txx, txy, _), dx, dy, dxx, dxy, dyy = (c.unbind(1) for c in jets)
    h = HEIGHT[nodes] if o.scaled else 1.0
    inv_pe, br_pe = (logs[:, :2].exp() * torch.tensor([INV_PE, BR_PE]) * 3).T if identify else (INV_PE, BR_PE)
    kelvin = (393.15 + 83.6 * T).clamp(min=200)
    k = 50**-0.8 * torch.exp(7000 / 8.314462618 * (1 / kelvin - 1 / 393.15))
    shear = dy[0] + dx[1]
    if o.form == "velocity" or o.task == "identify":
        rate2 = 2 * dx[0] ** 2 + 2 * dy[1] ** 2 + shear**2
        eta = k * (rate2 + 1e-4) ** ((n - 1) / 2)
        slope = lambda ux, vy, s, t: eta * ((n - 1) * (2 * dx[0] * ux + 2 * dy[1] * vy + shear * s) / (rate2 + 1e-4)
                                            - 7000 / 8.314462618 * 83.6 * t / kelvin**2)
        ex, ey = slope(dxx[0], dxy[1], dxy[0] + dxx[1], dx[3]), slope(dxy[0], dyy[1], dyy[0] + dxy[1], dy[3])
        flow = [(2 * ex * dx[0] + ey * shear + eta * (2 * dxx[0] + dyy[0] + dxy[1]) - dx[2]) * h / STRESS,
                (ex * shear + 2 * ey * dy[1] + eta * (dxy[0] + dxx[1] + 2 * dyy[1]) - dy[2]) * h / STRESS]
        heating = eta * rate2
    else:
        stress, rate, c = torch.stack([txx, txy]) / k, torch.stack([dx[0] - dy[1], shear]), h * o.slope
        off_curve = (stress - on_flow_curve(stress + c * rate, c, n)) * o.flow_curve
        flow = [(dx[4] + dy[5] - dx[2]) * h / STRESS, (dx[5] - dy[4] - dy[2]) * h / STRESS, *off_curve]
        heating = txx * (dx[0] - dy[1]) + txy * shear
    rows = [(u * dx[3] + v * dy[3] - inv_pe * (dxx[3] + dyy[3]) - br_pe * heating) * (10 * h**0.5 if o.scaled else 1) * energy_weight]
    if o.task != "identify":
        rows += [f * o.momentum for f in flow[:2]] + flow[2:] + ([] if o.stream else [(dx[0] + dy[1]) * o.mass * h**0.5])
    r = torch.stack(rows) * CORNER_WEIGHTS[nodes]
    return (r / (1 + (r * r).sum(0) / o.robust**2) ** 0.25 if o.robust else r) / len(nodes) ** 0.5


def data(jets, logs, nodes, n):
    """Weighted linear conditions on the six fields, grad T, psi, the unknown flow rate and the heat carried in."""
    carried_in = jets[0, :, :1].clamp(min=0) * jets[0, :, 3:4]
    return ((torch.cat([jets[0, :, :6], jets[1:3, :, 3].T, jets[0, :, 6:], logs[:, 2:].expand(len(nodes), 1), carried_in], 1) * ROWS[:, 1:]).sum(1) - ROWS[:, 0])[None]


def residual(theta, groups, n):
    return torch.cat([f(net(theta, JETS[:, nodes]), theta[None, -3:], nodes, n).ravel() for f, nodes in groups])


def jacobian(theta, groups, n):
    blocks = []
    for f, nodes in groups:
        tape, logs = [], theta[-3:].repeat(len(nodes), 1).requires_grad_()
        for row in f(net(theta, JETS[:, nodes], tape), logs, nodes, n):
            *adjoints, by_logs = torch.autograd.grad(row.sum(), [z for _, z in tape] + [logs], retain_graph=True, materialize_grads=True)
            parts = [part for (a, _), g in zip(tape, adjoints) for part in (torch.einsum("cni,cno->nio", a, g).flatten(1), g[0])]
            blocks.append(torch.cat(parts + [by_logs], 1))
    return torch.cat(blocks)


def conditions(nodes, coefficients, targets, weight):
    rows = np.zeros((len(nodes), 12))
    rows[:, 0] = targets
    for column, value in coefficients.items():
        rows[:, 1 + column] = value
    return nodes, rows * CORNER_WEIGHTS[nodes, None].numpy() * weight / len(nodes) ** 0.5


pick = lambda mask, count: rng.choice(np.flatnonzero(mask), min(count, mask.sum()), replace=False)
x, JETS, HEIGHT = XY[:, 0], input_jets(), torch.tensor(half_gap(XY[:, 0]))
rolls, inlet, outlet = np.isclose(abs(XY[:, 1]), half_gap(x)), np.isclose(x, X0), np.isclose(x, X1)
to_corner = np.hypot(np.minimum(x - X0, X1 - x) / half_gap(x), 1 - abs(XY[:, 1]) / half_gap(x)) + 1e-3
CORNER_WEIGHTS, energy_weight = torch.tensor(to_corner / (to_corner + o.corner)), 1.0
line = lambda at: np.isclose(x, x[abs(x - at).argmin()])
sensors = pick({1: x < 9, 2: line(-6.5) | line(0.4), 3: x < -4}[o.case], 500)
fit = lambda nodes, k, w, noise=0: conditions(nodes, {k: 1}, TRUE[nodes, k] + noise * TRUE[nodes, k].std() * rng.normal(size=len(nodes)), w)
on_rolls, ends, into = pick(rolls, 300), np.flatnonzero(inlet | outlet), np.flatnonzero(inlet)
normal = np.stack([-x[on_rolls] / R, np.sign(XY[on_rolls, 1]) * np.sqrt(R * R - x[on_rolls] ** 2) / R])
known = [fit(on_rolls, 0, 5), fit(on_rolls, 1, 20), conditions(ends, {4: 1, 2: -1}, 0, 5), conditions(ends, {5: 1}, 0, 2),
         conditions(on_rolls, {6: normal[0], 7: normal[1]}, 0, 0.3)]
if identify:
    terms = [fit(sensors, k, w * o.data_weight, o.noise) for k, w in ((0, 3), (1, 10), (3, 10))] + (known if o.task == "identify-full" else [])
elif o.task == "reconstruct":
    edge = np.concatenate([on_rolls, ends])
    terms = [fit(sensors, 3, 5 * o.data_weight, o.noise), fit(on_rolls, 3, 5), fit(edge, 0, 5), fit(edge, 1, 10)]
else:
    terms = known + [conditions(np.flatnonzero(outlet), {6: 1}, 0, 0.1), conditions(into, {10: 1, 6: -INV_PE}, 0, 5)]
if o.stream and o.task != "identify":
    terms.append(conditions(on_rolls, {8: 1, 9: -np.sign(XY[on_rolls, 1])}, 0, o.wall))
if o.given_flow and o.task == "reconstruct":  # the boundary velocity is data here, so its integral is too
    across = np.flatnonzero(outlet)[XY[outlet, 1].argsort()]
    terms.append(conditions(across[[len(across) // 2]], {9: 1}, np.trapezoid(TRUE[across, 0], XY[across, 1]) / 2, o.wall))
DATA_NODES, ROWS = np.concatenate([t[0] for t in terms]), torch.tensor(np.concatenate([t[1] for t in terms]))
theta = torch.tensor(np.concatenate([part for a, b in zip(SIZES, SIZES[1:]) for part in (
    rng.normal(size=a * b) / a**0.5 * (0.1 if b == 6 else 1), rng.normal(size=b) * 0.3 * (b != 6))] + [np.zeros(3)]))


def report():
    """Its own time does not count."""
    global clock
    seconds = time.time() - clock
    error = net(theta, JETS)[0, :, :4].numpy() - TRUE
    error[:, 2] -= error[:, 2].mean()
    percent = 100 * np.sqrt((error**2).mean(0)) / np.ptp(TRUE, axis=0)
    found = " 1/Pe %+.3f%% Br/Pe %+.3f%%" % tuple(100 * (3 * theta[-3:-1].exp() - 1)) if identify else ""
    print(f"{step:4d} {seconds:.2f}s loss {loss:.2e} damping {damping:.0e}  RMS/range % ux {percent[0]:.3f} uy {percent[1]:.3f} "
          f"p {percent[2]:.3f} T {percent[3]:.3f}{found}", flush=True)
    clock = time.time() - seconds


damping, clock, step = 1.0, time.time(), 0
while time.time() - clock < o.seconds:
    n = 0.2 ** min(1, (step + 1) / o.anneal) if o.anneal else 0.2
    energy_weight = min(1, 1e-3 ** (2 - 2 * step / o.flow_first), 1e-3 if 2 * step < o.flow_first else 1) if o.flow_first else 1
    if step == 0 or (o.resample and step % o.resample == 0):
        groups = ((pde, pick(~(inlet | outlet), o.points)), (data, DATA_NODES))
    r, J = residual(theta, groups, n), jacobian(theta, groups, n)
    rounded = (J.float() if o.gram32 else J).numpy()
    gram, loss = torch.from_numpy(rounded.T @ rounded).double(), r @ r
    for _ in range(12):
        factor, failed = torch.linalg.cholesky_ex(gram + damping * torch.eye(len(gram)))
        solve = lambda b: -torch.cholesky_solve((b @ J)[:, None], factor)[:, 0]
        change = solve(r)
        if o.geodesic:
            bend = solve(20 * (10 * (residual(theta + 0.1 * change, groups, n) - r) - J @ change))
            change = change + 0.5 * bend if bend.norm() < 1.5 * change.norm() else change
        if not failed and residual(theta + change, groups, n).square().sum() < loss:
            theta, damping = theta + change, max(damping / 2, 1e-12)
            break
        damping *= 3
    step += 1
    if step % o.every == 0:
        report()
report()
if o.save:
    fields = net(theta, JETS)[0].numpy()
    np.savez(o.save, xy=XY, case=json.dumps(case), residual=pde(net(theta, JETS), theta[None, -3:], np.arange(len(XY)), 0.2) * len(XY) ** 0.5,
             **dict(zip(("ux", "uy", "p", "T", "txx", "txy", "psi"), fields.T)))
