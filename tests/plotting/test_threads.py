from concurrent.futures import ThreadPoolExecutor

import matplotlib

from reportgen.plotting.canvas import Canvas
from reportgen.plotting.export import export


def test_drawing_from_threads_gives_the_same_bytes_and_leaves_the_callers_settings():
    canvas = Canvas(100)
    for step in range(20):
        canvas.text(5, 10 * step, f"line {step}")
        canvas.dot(50, 10 * step, "#000000")
    alone = export(canvas, "svg")
    with matplotlib.rc_context({"font.size": 31, "svg.fonttype": "none"}):
        before = matplotlib.rcParams.copy()
        with ThreadPoolExecutor(4) as threads:
            drawn = threads.map(export, [canvas] * 12, ["svg"] * 12)
            matplotlib.rcParams["axes.grid"] = before["axes.grid"] = True
        assert set(drawn) == {alone}
        assert matplotlib.rcParams.copy() == before
