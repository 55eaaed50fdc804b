"""A scripted model server on loopback, for tests of logic and faults."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedServer:
    """Speaks the OpenAI API. `script[name]` is what that model says: a value, or a function of the body.

    A string is the reply's text and a dict its JSON. A function may also return a function, which is
    handed the request handler and writes the response itself. `pages` holds other paths' JSON.
    """

    def __init__(self):
        self.script = {}
        self.pages = {}
        self.prompts = []
        self.stopping = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self._http.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def model(self, name, says, **settings):
        """Add a model, and return its config entry."""
        self.script[name] = says
        return {"url": self.url, "name": name, **settings}

    def asked(self, name):
        return [last_message(body) for body in self.prompts if body.get("model") == name]

    def stop(self):
        self.stopping.set()
        self._http.shutdown()
        self._http.server_close()


def last_message(body):
    return body["messages"][-1]["content"]


def completion(text, finish="stop", read=2000, **message):
    return {
        "choices": [{"message": {"content": text, **message}, "finish_reason": finish}],
        "usage": {"prompt_tokens": read, "completion_tokens": 10},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner = self.server.owner
        listing = {"/v1/models": {"data": [{"id": name} for name in owner.script]}}
        page = owner.pages.get(self.path, listing.get(self.path))
        if callable(page):
            return page(self)
        return self.send_json(page or {"error": "not found"}, 200 if page else 404)

    def do_POST(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in body:
            return self.do_GET()
        owner.prompts.append(body)
        said = owner.script[body.get("model")]
        said = said(body) if callable(said) else said
        if callable(said):
            return said(self)
        text = said if isinstance(said, str) else json.dumps(said)
        if self.path == "/api/chat":
            return self.send_json({"message": {"content": text}})
        return self.send_json(completion(text, read=max(2000, len(json.dumps(body["messages"])) // 4)))

    def send_json(self, value, status=200, **headers):
        data = json.dumps(value).encode()
        self.send_response(status)
        for name, header in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, str(header))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
