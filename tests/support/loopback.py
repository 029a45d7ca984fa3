"""A server that gives every request the same answer."""

from http.server import BaseHTTPRequestHandler, HTTPServer


class Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = []
        self.serve(b"")

    def serve(self, body):
        self.answer = (200 if body else 404, body, len(body))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, body, announced = self.server.answer
        self.send_response(status)
        self.send_header("Content-Length", str(announced))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
