"""Draws a model with F3D 4 on OSMesa, for `benches/compare render`.

It takes the flags of `graver render` that the benchmark uses. With `--turntable N` it then draws
the other frames of a turn, into memory, and prints the milliseconds that one took in the mean.
"""

import argparse
import time

import f3d


def numbers(text: str) -> tuple[float, float, float]:
    x, y, z = map(float, text.split(","))
    return x, y, z


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--output", required=True)
    parser.add_argument("--resolution", required=True)
    parser.add_argument("--environment")
    parser.add_argument("--camera-position", type=numbers)
    parser.add_argument("--camera-focal-point", type=numbers)
    parser.add_argument("--background", choices=["transparent"])
    parser.add_argument("--turntable", type=int, default=1)
    flags = parser.parse_args()

    f3d.Log.set_verbose_level(f3d.Log.VerboseLevel.ERROR, True)
    engine = f3d.Engine.create_osmesa()
    if flags.environment:
        engine.options["render.hdri.file"] = flags.environment
        engine.options["render.hdri.ambient"] = True
        engine.options["render.effect.tone_mapping"] = True
    width, height = map(int, flags.resolution.split(","))
    engine.window.size = width, height
    engine.scene.add(flags.model)
    camera = engine.window.camera
    if flags.camera_position:
        eye, target = flags.camera_position, flags.camera_focal_point
        camera.state = f3d.CameraState(eye, target, (0, 1, 0), 30)
    engine.window.render_to_image(flags.background is not None).save(flags.output)

    start = time.perf_counter()
    for _ in range(1, flags.turntable):
        camera.azimuth(-360 / flags.turntable)
        engine.window.render_to_image()
    if flags.turntable > 1:
        print(1000 * (time.perf_counter() - start) / (flags.turntable - 1))


if __name__ == "__main__":
    main()
