"""Draws colour and 16-bit depth PNGs with pyrender on OSMesa, for `benches/compare views`.

It takes a model, a `transforms.json` and a folder, and prints the milliseconds from its first view
to its last file. Start-up and loading are not in that, and other threads encode while it draws.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import numpy.typing as npt
import pyrender
import trimesh


def save(stem: Path, color: npt.NDArray[np.uint8], depth: npt.NDArray[np.float32]) -> None:
    # With no level given, OpenCV takes its quickest settings.
    cv2.imwrite(f"{stem}-color.png", cv2.cvtColor(color, cv2.COLOR_RGB2BGR))
    cv2.imwrite(f"{stem}-depth16.png", np.rint(depth * 1000).astype(np.uint16))


def main() -> None:
    model, cameras_file, folder = map(Path, sys.argv[1:])
    cameras = json.loads(cameras_file.read_text())
    scene = pyrender.Scene(ambient_light=[0.17] * 3)
    scene.add(pyrender.Mesh.from_trimesh(trimesh.load_mesh(model)))
    for direction in ([-0.52, 0.58, 0.63], [0.85, -0.05, 0.52], [0.55, 0.45, -0.70]):
        pose = np.eye(4)
        pose[:3, :3] = np.linalg.qr(np.column_stack([direction, [0, 1, 0], [1, 0, 0]]))[0][:, ::-1]
        scene.add(pyrender.DirectionalLight(intensity=1.5), pose=pose)
    lens = (cameras[key] for key in ("fl_x", "fl_y", "cx", "cy"))
    camera = scene.add(pyrender.IntrinsicsCamera(*lens, znear=0.05, zfar=5))
    renderer = pyrender.OffscreenRenderer(cameras["w"], cameras["h"])
    # The bunny has holes, through which Graver shows the backs of faces.
    flags = pyrender.RenderFlags.SKIP_CULL_FACES
    renderer.render(scene, flags)

    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        for index, frame in enumerate(cameras["frames"]):
            scene.set_pose(camera, np.array(frame["transform_matrix"]))
            pool.submit(save, folder / f"{index:04}", *renderer.render(scene, flags))
    print(1000 * (time.perf_counter() - start))


if __name__ == "__main__":
    main()
