"""The log's timeline of a render call."""

import contextlib
import io
import os

from inside import RED, addon, render, replaced, tile

timeline = addon("sync.timeline")


def log_of_render(**variables):
    environment = {k: v for k, v in os.environ.items() if k != "KILN_TIMELINE"} | variables
    with replaced(os, "environ", environment), contextlib.redirect_stdout(io.StringIO()) as log:
        render()
    return log.getvalue()


def test_a_step_that_comes_again_adds_up(scene):
    recorded = timeline.Timeline("Export", timeline.Moment(10, 1))
    for name, clock, cpu in (("Send", 12, 2), ("Export", 13, 2), ("Send", 17, 5)):
        recorded.switch(name, timeline.Moment(clock, cpu))
    assert [line.split() for line in recorded.lines()[1:]] == [
        ["0.000", "6.000", "4.000", "Export"],
        ["2.000", "1.000", "0.000", "Send"],
        ["0.000", "7.000", "4.000", "Total"],
    ]


def test_the_log_has_a_timeline_only_on_request(scene):
    tile(RED)
    assert "timeline" not in log_of_render()
    log = log_of_render(KILN_TIMELINE="1")
    steps = (
        'frame 1, view layer "ViewLayer"',
        "Blender evaluates the scene",
        "Export: geometry and objects",
        "Handing over to the worker",
        "Worker: Building the BVH",
        "Delivering pixels",
        "Total",
    )
    places = [log.index(step) for step in steps]
    assert places == sorted(places), log
