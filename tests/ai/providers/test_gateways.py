"""The settings that the manual gives for Azure and each gateway work against a stand-in for that service."""

import re
from urllib.parse import urlsplit

from support import ROOT, HagTest
from support.standin import Call, StandIn
from support.standin_gateways import AzureChat, AzureResponses, OpenRouter

# For each heading: the provider, the service's wire format if it has its own, and the model's name as it must arrive.
SERVICES = {
    "Azure OpenAI": [("openai", AzureResponses, "DEPLOYMENT"), ("compatible", AzureChat, "DEPLOYMENT")],
    "OpenRouter": [("compatible", OpenRouter, "VENDOR/MODEL")],
    "LiteLLM": [("compatible", None, "MODEL")],
    "vLLM": [("compatible", None, "MODEL")],
    "llama.cpp": [("compatible", None, "MODEL")],
    "Ollama": [("ollama", None, "MODEL")],
}
SCRIPT = 'open "data:text/html,<h1>Lamps</h1>"\nprint ai "say hello"\nprint ask "is it about lamps?"'


def documented(heading):
    """The variables of each shell block under the heading."""
    page = (ROOT / "docs/reference/models.md").read_text(encoding="utf-8")
    section = re.search(rf"(?ms)^#+ {re.escape(heading)}\n(.*?)^#", page)[1]
    return [dict(re.findall(r"export (\w+)=(\S+)", block)) for block in re.findall(r"(?s)```sh\n(.*?)```", section)]


def pointed_at(service, variables):
    """The same variables, with the stand-in's origin and key."""
    address = urlsplit(variables[service.wire.url_variable])
    given = {service.wire.url_variable: address._replace(scheme="http", netloc=urlsplit(service.url).netloc).geturl()}
    if service.wire.key_variable in variables:
        given[service.wire.key_variable] = service.key
    else:
        service.key = ""
    return variables | given


def answer(request):
    return Call("done", {"answer": "hello"}) if request.tools else {"reason": "it says so", "answer": True}


class Gateways(HagTest):
    def test_the_documented_settings_reach_each_service(self):
        for heading, services in SERVICES.items():
            for variables, (provider, wire, name) in zip(documented(heading), services, strict=True):
                with self.subTest(heading, provider=provider), StandIn(provider, answer, wire=wire) as service:
                    (self.folder / "script.hag.lock").unlink(missing_ok=True)
                    done = self.run_script(SCRIPT, env=pointed_at(service, variables))
                    self.assertEqual(done.stdout, "hello\ntrue\n")
                    self.assertEqual({request.model for request in service.requests}, {name})
