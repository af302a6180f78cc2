"""Runs a job on `hag serve`, with a client made by:

    openapi-python-client generate --url http://127.0.0.1:3000/openapi.json --meta none

usage, where that was run: HAG_SERVER_TOKEN=... PYTHONPATH=. python3 examples/client.py SERVER_URL SITE_URL
"""

import os
import sys

from hag_client import AuthenticatedClient
from hag_client.api.jobs import get_job, get_result, get_script, submit_job
from hag_client.models import ScriptOrder

server, site = sys.argv[1:]
with AuthenticatedClient(server, token=os.environ["HAG_SERVER_TOKEN"]) as client:
    job = submit_job.sync(client=client, body=ScriptOrder(script='open "/"\noutput page.title', base_url=site))
    while not job.ended_at:
        job = get_job.sync(job.id, client=client, wait=30)
    print(get_result.sync(job.id, client=client).value)
    print(get_script.sync(job.id, client=client).source)
