"""A client that was generated from openapi.json here still works."""

import json

from compat.common import HERE
from support.server import ServerTest

PROSE = {"description", "summary", "examples", "tags", "info"}
BOUNDS = {"maximum": float.__le__, "maxItems": float.__le__, "maxLength": float.__le__, "minimum": float.__ge__, "minLength": float.__ge__}


def breaks(old, new, way=""):
    """The places where `new` takes back something of `old`. It may add, and loosen bounds."""
    key = way.rpartition("/")[2]
    if isinstance(old, dict) and isinstance(new, dict):
        names = old.keys() if key == "properties" else old.keys() - PROSE
        return [place for name in names for place in breaks(old[name], new.get(name), f"{way}/{name}")]
    if isinstance(old, list) and isinstance(new, list) and key != "required":
        return [way for item in old if all(breaks(item, one, way + "/") for one in new)]
    if key in BOUNDS:
        return [] if new is None or BOUNDS[key](float(old), float(new)) else [way]
    return [] if old == new else [way]


class Routes(ServerTest):
    PROMISED = json.loads((HERE / "openapi.json").read_text())

    def test_the_document_takes_nothing_back(self):
        self.assertEqual(breaks(self.PROMISED, self.serve().call("GET", "/openapi.json")), [])
        self.assertEqual(len(breaks(self.PROMISED, self.PROMISED | {"paths": {}})), len(self.PROMISED["paths"]))

    def test_each_route_answers_as_promised(self):
        server = self.serve()
        waiting = server.submit("wait 10m")
        ended = server.submit('open "about:blank"')
        server.result(ended)
        bodies = {"/jobs": {"script": ""}, "/convert": {"recording": json.loads((HERE / "formats/recording.json").read_text())}}
        operations = [(path, method, operation) for path, methods in self.PROMISED["paths"].items() for method, operation in methods.items()]
        for path, method, operation in sorted(operations, key=lambda one: one[1] == "delete"):
            with self.subTest(f"{method} {path}"):
                status, promised = next(iter(operation["responses"].items()))
                answer = server.call(method.upper(), path.replace("/jobs/{id}", waiting if method == "post" else ended),
                                     bodies.get(path) if method == "post" else None, status=int(status))
                if reference := promised.get("content", {}).get("application/json", {}).get("schema", {}).get("$ref"):
                    self.assertLessEqual(set(self.PROMISED["components"]["schemas"][reference.split("/")[-1]]["required"]), set(answer))
        self.assertIn("/jobs", server.call("GET", "/doc", Authorization=None))
