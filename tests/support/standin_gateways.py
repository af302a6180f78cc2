"""Services that speak OpenAI's wire formats at addresses of their own."""

from .standin_neutral import require
from .standin_openai import Chat, Responses


class AzureResponses(Responses):
    """Azure's v1 API, which takes a bearer key and no `api-version`."""

    path = "/openai/v1/responses"


class AzureChat(Chat):
    path = "/openai/v1/chat/completions"


class OpenRouter(Chat):
    path = "/api/v1/chat/completions"

    def read(self, path, headers, body):
        require("/" in body["model"], f"{body['model']} is not a valid model ID")
        return super().read(path, headers, body)
