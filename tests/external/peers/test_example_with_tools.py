"""The example in which a model has an MCP server and an action."""

import shutil

from codegen.targets.common import TargetTest, program
from support import ROOT
from support.customer import RETURNING
from support.standin import Call, StandIn


def clerk(request):
    if "shade bent" not in request.text:
        return [Call("inbox_read_text_file", {"path": "complaint.txt"}), Call("may_return", {"days_since_delivery": 12})]
    return [Call("run", {"code": 'let item = "Brass desk lamp"' + RETURNING}), Call("done", {"answer": "The return is requested."})]


class Complaints(TargetTest):
    def test_the_item_in_the_complaint_is_returned(self):
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        # With these beside it, npx finds the pinned server and fetches nothing.
        (self.folder / "node_modules").symlink_to(ROOT / "tests/external/peers/node_modules")
        with StandIn("anthropic", clerk) as model:
            done = self.hag("run", "examples/complaints/handle.hag", env=model.env() | {"HAG_SECRET_PASSWORD": "open-sesame"})
        self.assertEqual(done.stdout, "Return requested for Brass desk lamp: Damaged\n")
        self.assertNotIn("inbox_write_file", model.requests[0].tools)

    def test_so_it_is_as_cpp(self):
        shutil.copytree(ROOT / "examples/complaints/inbox", self.folder / "inbox")
        (self.folder / "node_modules").symlink_to(ROOT / "tests/external/peers/node_modules")
        self.serve(ROOT / "examples/shop")
        with StandIn("anthropic", clerk) as model:
            done = self.execute(*program("complaints/handle"), env=model.env() | {"HAG_SECRET_PASSWORD": "open-sesame", "HAG_BASE_URL": self.site.url})
        self.assertEqual(done.stdout, "Return requested for Brass desk lamp: Damaged\n")
