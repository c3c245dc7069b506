"""Reads a .vtu file with meshio, checks its cells and vectors, and prints a summary as JSON."""
import json
import sys

import meshio
import numpy as np

# In VTK's node order: the neighbours of node 0 that span a right-handed frame, and the edges of the further nodes.
FRAME_NODES = {"line": [1], "quad": [1, 3], "hexahedron": [1, 3, 4], "triangle6": [1, 2], "tetra10": [1, 2, 3]}
EDGES = {"triangle6": [(0, 1), (1, 2), (2, 0)], "tetra10": [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3), (2, 3)]}

mesh = meshio.read(sys.argv[1])
(block,) = mesh.cells
dim = len(FRAME_NODES[block.type])
nodes = mesh.points[block.data][:, :, :dim]
assert len(np.unique(block.data)) == len(mesh.points), "unused points"  # a hanging node may share its position
assert np.all(np.linalg.det(nodes[:, FRAME_NODES[block.type]] - nodes[:, :1]) > 0), "inverted cells"
for index, (first, second) in enumerate(EDGES.get(block.type, []), dim + 1):
    offsets = np.linalg.norm(nodes[:, index] - (nodes[:, first] + nodes[:, second]) / 2, axis=1)
    assert np.all(offsets < 0.2 * np.linalg.norm(nodes[:, first] - nodes[:, second], axis=1)), f"node {index} is off its edge"
for name, vectors in mesh.point_data.items():
    if name.startswith("velocity"):
        components = [mesh.point_data.get(name.replace("velocity", axis), 0 * vectors[:, 0]) for axis in ("ux", "uy", "uz")]
        assert np.array_equal(vectors, np.column_stack(components)), f"{name} differs from its components"
print(json.dumps({"cell_type": block.type, "cell_count": len(block.data), "point_count": len(mesh.points),
                  "maxima": {name: float(values.max()) for name, values in mesh.point_data.items()}}))
