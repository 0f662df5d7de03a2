"""Headless Chromium on local files, driven through a pipe with real key presses."""

import json
import os
import subprocess
from contextlib import contextmanager
from itertools import count

from tools import need

FLAGS = "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking --remote-debugging-pipe"
KEYS = {"ArrowRight": 39, "ArrowLeft": 37, "End": 35, "Home": 36, "a": 65, "t": 84}


class Tab:
    def __init__(self, orders, replies):
        self.orders, self.replies, self.pending, self.ids = orders, replies, b"", count(1)
        self.events, self.session = [], {}
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.send(f"{domain}.enable")

    def _next(self):
        while b"\0" not in self.pending:
            more = os.read(self.replies, 1 << 16)
            assert more, "Chromium has gone"
            self.pending += more
        message, _, self.pending = self.pending.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def send(self, method, **params):
        order = {"id": next(self.ids), "method": method, "params": params, **self.session}
        os.write(self.orders, json.dumps(order).encode() + b"\0")
        while (reply := self._next()).get("id") != order["id"]:
            pass
        return reply["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        while not self.heard("Page.loadEventFired"):
            self._next()

    def value(self, expression):
        reply = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, expression):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {expression})")

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEYS[key])

    def slide(self, place, value):
        slider = f"document.querySelectorAll('input')[{place}]"
        self.value(f"{slider}.value = {value}; {slider}.dispatchEvent(new Event('input'))")


@contextmanager
def chromium(folder):
    """It reads orders from descriptor 3, writes to 4, and can resolve no host."""
    (their_orders, orders), (replies, their_replies) = os.pipe(), os.pipe()
    program = [need("chromium"), *FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}"]
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *program]
    process = subprocess.Popen(command, stdin=their_orders, stdout=their_replies, stderr=subprocess.DEVNULL)
    os.close(their_orders)
    os.close(their_replies)
    try:
        yield Tab(orders, replies)
    finally:
        process.terminate()
        process.wait()
        os.close(orders)
        os.close(replies)
