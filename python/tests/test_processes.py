"""Threads, forks and the memory that stays behind."""

import multiprocessing
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import felzen
from felzen import _placement

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


def in_fork(function):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function()), daemon=True)
    child.start()
    assert receiver.poll(60)
    result = receiver.recv()
    child.join(60)
    assert child.exitcode == 0
    return result


def test_threads_may_share_a_segmenter(make_image):
    images = [make_image(seed, 100 + seed, 150) for seed in range(32)]
    expected = felzen.segment(images)
    with ThreadPoolExecutor(4) as pool:
        for function in (felzen.segment, felzen.Segmenter()):
            for labels, right in zip(pool.map(function, images), expected, strict=True):
                assert_array_equal(labels, right)


def test_the_gil_is_released(make_image):
    image, segmenter = make_image(0, 600, 800), felzen.Segmenter(device="cpu", threads=1)
    segmenter(image)
    started, seen = threading.Event(), threading.Event()

    def watch():
        started.wait()
        seen.set()

    watcher = threading.Thread(target=watch)
    interval = sys.getswitchinterval()
    # The watcher can then run only while this thread gives up the GIL of its own accord.
    sys.setswitchinterval(1000)
    try:
        watcher.start()
        started.set()
        released = any(segmenter(image) is not None and seen.is_set() for _ in range(50))
    finally:
        sys.setswitchinterval(interval)
        watcher.join()
    assert released


def test_a_strided_image_is_not_copied(make_image):
    view = (make_image(0, 400, 600) / 255)[::-1, ::2]
    tracemalloc.start()
    labels = felzen.segment(view)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert labels.nbytes <= peak < labels.nbytes + view.size


def test_warm_workspaces_work_after_a_fork(make_image):
    image = make_image(0, 300, 400)
    segmenter = felzen.Segmenter(threads=4)
    expected = segmenter(image)
    felzen.segment(image, threads=4)
    for labels in in_fork(lambda: [segmenter(image), felzen.segment(image, threads=4)]):
        assert_array_equal(labels, expected)


def test_a_running_video_refuses_a_forked_child_and_does_not_hang_it(image):
    videos = [felzen.VideoSegmenter(device="cpu")]
    videos[0].submit(image)

    def collect():
        try:
            return videos.pop().collect()
        except felzen.Error as error:
            return str(error)

    assert "fork" in in_fork(collect)
    assert_array_equal(videos[0].collect().labels, felzen.segment(image))


def test_auto_takes_a_gpu_only_in_the_main_process(monkeypatch):
    monkeypatch.setattr(_placement._core, "best_device", lambda *_: "cuda:0")
    job = (0, None, 1920 * 1080, "fh")
    assert _placement.choose_device("auto", *job) == "cuda:0"
    assert in_fork(lambda: _placement.choose_device("auto", *job)) == "cpu"
    assert _placement.choose_device("cuda", 0, 1, 1, "fh") == "cuda:1"


def resident_mebibytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256


def test_a_huge_image_leaves_no_workspace_behind():
    # Each pixel of this pattern is a segment, which is the most that a workspace has to hold.
    pattern = np.array([[0, 80], [160, 240]], np.uint8)
    huge = np.tile(pattern, (1500, 1500))
    options = {"k": 0, "sigma": 0, "min_size": 1, "connectivity": 4, "device": "cpu"}
    felzen.release_memory()
    before = resident_mebibytes()
    felzen.segment(huge, **options)
    after_huge = resident_mebibytes()
    felzen.segment(huge[:1500], **options)
    kept = resident_mebibytes()
    felzen.release_memory()
    assert after_huge < before + 40 < kept - 40
    assert resident_mebibytes() < before + 40
