"""Pipes and servers. The servers are the tests' own, on the loopback address."""

import contextlib
import http.server
import json
import os
import signal
import socket
import struct
import subprocess
import threading
from pathlib import Path

import pytest
from video_support import (
    AS_SEEN,
    PATTERN,
    ffmpeg,
    frame_count,
    labels_in,
    make_clip,
    wait_for,
)

SECRETS = "someone:hunter2@127.0.0.1:{}/live/streamkey/clip?token=opensesame"


def noisy(name, *options):
    """Far larger than FFmpeg's buffers."""
    noise = ("-vf", "noise=alls=60:allf=t", "-c:v", "libx264", "-preset", "ultrafast", "-crf", 15)
    ffmpeg(*PATTERN, "-frames:v", 60, *noise, "-pix_fmt", "yuv420p", *options, name)
    return Path(name).read_bytes()


@contextlib.contextmanager
def serving(answer):
    """Gives the port of a server that calls `answer` with each request's handler."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            with contextlib.suppress(OSError):
                answer(self)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def send(handler, body, length=None):
    handler.send_response(200)
    if length is not None:
        handler.send_header("Content-Length", str(length))
    handler.end_headers()
    handler.wfile.write(body)


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    os.close(connection.detach())


def catches(process, number):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) >> (number - 1) & 1


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.delenv("http_proxy", raising=False)


@pytest.mark.parametrize("options", [(), ("-movflags", "faststart"), ("-movflags", "empty_moov")])
def test_an_mp4_on_standard_input(felzen, options):
    content = noisy("clip.mp4", *options)
    expected = felzen("video", "clip.mp4", *AS_SEEN).stdout
    assert felzen("video", "-", *AS_SEEN, input=content).stdout == expected
    with open("clip.mp4", "rb") as file:
        assert felzen("video", "-", *AS_SEEN, stdin=file).stdout == expected


@pytest.mark.parametrize("name", ["clip.mp4", "clip.ts", "clip.h264"])
@pytest.mark.parametrize("with_length", [True, False])
def test_a_download_without_ranges_loses_no_frame(felzen, name, with_length):
    content = noisy(name)
    with serving(lambda to: send(to, content, len(content) if with_length else None)) as port:
        report = felzen.json("video", f"http://127.0.0.1:{port}/{name}", "--sigma", 100)
    assert (report["frames"], report["drops"]) == (60, 0)


def test_a_playlist_is_read_whole_or_fails(felzen):
    noisy("list.m3u8", "-g", 15, "-hls_time", 0.5, "-hls_list_size", 0)

    def answer(handler):
        path = Path(handler.path.split("?")[0][1:])
        if path.exists():
            send(handler, path.read_bytes(), path.stat().st_size)
        else:
            handler.send_error(404)

    with serving(answer) as port:
        url = f"http://someone:hunter2@127.0.0.1:{port}/list.m3u8"
        assert felzen.json("video", url)["frames"] == 60
        os.remove("list2.ts")
        assert "hunter2" not in felzen.error("video", url, "--json")


def test_a_live_stream_drops_stale_frames_and_counts_them(felzen):
    stream = ffmpeg(*PATTERN, "-frames:v", 200, "-f", "mpegts", "-c:v", "libx264", "-")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        # A wide blur makes frames far slower to segment than to decode.
        arguments = ("video", url, "--labels", "l", "--sigma", 500, "--device", "cpu", "--json")
        process = felzen.start(*arguments, stdout=subprocess.PIPE)
        server.settimeout(120)
        with server.accept()[0] as connection:
            connection.sendall(stream)
    report = json.loads(process.communicate()[0])
    assert report["drops"] > 0
    assert report["frames"] + report["drops"] == 200
    assert len(os.listdir("l")) == report["frames"]
    assert Path("l/000199.tif").exists()


def test_no_live_takes_every_frame_of_a_stream(felzen):
    content = noisy("clip.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        arguments = ("video", url, "--no-live", "--sigma", 100, "--json")
        process = felzen.start(*arguments, stdout=subprocess.PIPE)
        server.settimeout(120)
        with server.accept()[0] as connection:
            connection.sendall(content)
    assert json.loads(process.communicate()[0])["frames"] == 60


def test_a_reset_connection_is_an_error_that_keeps_its_frames(felzen):
    content = noisy("clip.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        arguments = ("video", url, "-o", "out.mp4", "--labels", "l")
        process = felzen.start(*arguments, stderr=subprocess.PIPE)
        server.settimeout(120)
        connection = server.accept()[0]
        connection.sendall(content)
        wait_for(lambda: labels_in("l"), process)
        reset(connection)
    assert b"reset" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert frame_count("out.mp4") == len(labels_in("l"))


@pytest.mark.parametrize("fault", ["short", "reset", "stall", "silence", "refusal", "junk"])
def test_a_failing_server_is_an_error_without_secrets(felzen, fault):
    content = noisy("clip.ts")

    def answer(handler):
        if fault == "refusal":
            handler.send_error(403)
        elif fault == "junk":
            send(handler, b"no video", 8)
        elif fault != "silence":
            send(handler, content[:200_000], len(content) if fault == "short" else None)
        if fault == "reset":
            reset(handler.connection)
        elif fault in ("stall", "silence"):
            handler.rfile.read()

    with serving(answer) as port:
        url = "http://" + SECRETS.format(port)
        waiting = ("--timeout", 0.5) if fault in ("stall", "silence") else ()
        message = felzen.error("video", url, "--json", *waiting)
    assert f"http://127.0.0.1:{port}" in message
    assert ("--timeout" in message) == bool(waiting)
    assert not any(word in message for word in ("someone", "hunter2", "streamkey", "opensesame"))


def test_usage_errors_hide_secrets(felzen):
    # The scheme is unknown, so nothing is contacted.
    url = "none://" + SECRETS.format(1)
    for arguments in [
        ("video", url, "--json"),
        ("video", url.replace("hunter2", "hunter2/@?"), "--json"),
        ("video", url + ".mp4", "--size", "8x8", "--json"),
        ("video", "clip.mp4", url, "--json"),
        ("video", "clip.mp4", f"--output={url}"),
        ("segment", url, "-o", "out.npy"),
    ]:
        message = felzen.error(*arguments)
        assert "none://" in message
        assert not any(word in message for word in ("someone", "hunter2", "streamkey", "sesame"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("source", ["-", "unopened", "opened", "http", "rtsp"])
def test_a_signal_ends_the_wait_for_a_silent_source(felzen, source, number):
    with socket.create_server(("127.0.0.1", 0)) as server, contextlib.ExitStack() as stack:
        name = source
        if source.endswith("opened"):
            os.mkfifo(source)
        elif source != "-":
            name = f"{source}://127.0.0.1:{server.getsockname()[1]}/clip"
        process = felzen.start("video", name, "-o", "out.mp4", stdin=subprocess.PIPE)
        stack.enter_context(process)
        stack.callback(process.kill)
        if source == "opened":
            stack.enter_context(open(source, "wb"))
        elif "://" in name:
            server.settimeout(120)
            stack.enter_context(server.accept()[0])
        wait_for(lambda: catches(process, signal.SIGTERM), process)
        process.send_signal(number)
        assert process.wait(15) == 130
    assert not Path("out.mp4").exists()


def test_a_silent_pipe_times_out_if_asked(felzen):
    os.mkfifo("pipe")
    assert "no data came" in felzen.error("video", "pipe", "--json", "--timeout", 0.2)


def test_a_signal_ends_the_wait_for_a_stuck_reader(felzen):
    arguments = ("video", make_clip(), "-o", "-", "-o", "out.mp4", "--labels", "l")
    with felzen.start(*arguments, stdout=subprocess.PIPE) as process:
        wait_for(lambda: len(labels_in("l")) > 1, process)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert frame_count("out.mp4") > 1
