"""Gemini's generateContent wire format."""

import re

from .standin_checks import add_tool, image, nonblank, only, schema_in_prompt, subschemas
from .standin_neutral import Raw, Request, Tool, require

DETAIL = "type.googleapis.com/google.rpc."
DAILY_QUOTA = {"@type": DETAIL + "QuotaFailure",
               "violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}
MINUTE_QUOTA = {"@type": DETAIL + "QuotaFailure",
                "violations": [{"quotaId": "GenerateRequestsPerMinutePerProjectPerModel"}]}


def checked(schema):
    for node, _ in subschemas(schema):
        require("$ref" not in node or all(key.startswith("$") for key in node), "Invalid schema: $ref has siblings")
    return schema


class Gemini:
    key_variable = "GEMINI_API_KEY"
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    base_path = ""
    faults = {
        "bad_key": (400, "API key not valid: {key}. Please pass a valid API key.", "INVALID_ARGUMENT",
                    {"@type": DETAIL + "ErrorInfo", "reason": "API_KEY_INVALID"}),
        "no_credit": (429, "You exceeded your current quota.", "RESOURCE_EXHAUSTED", DAILY_QUOTA),
        "rate_limit": (429, "You exceeded your current quota, limit: 10.", "RESOURCE_EXHAUSTED", MINUTE_QUOTA),
        "overloaded": (503, "The model is overloaded. Please try again later.", "UNAVAILABLE"),
        "server_error": (500, "An internal error has occurred.", "INTERNAL"),
        "too_long": (400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
                     "INVALID_ARGUMENT"),
        "no_model": (404, "The model is not found for API version v1.", "NOT_FOUND"),
    }

    def key(self, headers):
        return headers.get("x-goog-api-key", "")

    def error(self, status, message, kind="INVALID_ARGUMENT", *details):
        return Raw(status, {"error": {"code": status, "message": message, "status": kind, "details": list(details)}})

    def ask_to_wait(self, response, seconds):
        response.body["error"]["details"].append({"@type": DETAIL + "RetryInfo", "retryDelay": f"{seconds}s"})

    def read(self, path, _headers, body):
        route = re.fullmatch(r"/v1(?:beta)?/models/([\w.-]+):generateContent", path)
        require(route, "Not found", 404)
        only(body, "systemInstruction tools generationConfig", "body", "contents")
        config = only(body.get("generationConfig", {}), "maxOutputTokens responseMimeType responseJsonSchema",
                      "generationConfig")
        request = Request(route[1], max_output_tokens=config.get("maxOutputTokens"))
        if "systemInstruction" in body:
            parts = only(body["systemInstruction"], "role", "systemInstruction", "parts")["parts"]
            request.system = "".join(self.read_part(part) for part in parts)
        for turn in body["contents"]:
            require(only(turn, "", "contents", "role parts")["role"] == "user", "Prefill is not supported")
            request.parts += [self.read_part(part) for part in turn["parts"]]
        require(request.parts, "contents.parts must not be empty")
        request.cache_marks = list(range(len(request.parts) + 1))  # The service caches by itself.
        for group in body.get("tools", []):
            for tool in only(group, "", "tools", "functionDeclarations")["functionDeclarations"]:
                only(tool, "description", "functionDeclarations", "name parametersJsonSchema")
                add_tool(request, tool["name"], Tool(tool.get("description", ""), tool["parametersJsonSchema"]))
        request.reply_schema = schema_in_prompt(request.system)
        if "responseJsonSchema" in config:
            require(config.get("responseMimeType") == "application/json", "A response schema needs the JSON MIME type")
            request.reply_schema, request.strict = checked(config["responseJsonSchema"]), True
        return request

    def read_part(self, part):
        if "inlineData" in part:
            data = only(part["inlineData"], "", "inlineData", "mimeType data")
            return image(data["mimeType"], data["data"])
        return nonblank(only(part, "", "parts", "text")["text"], "A part")

    def write(self, reply, request, usage):
        # Arguments travel as an object, so a broken call shows as a finish reason.
        is_broken = any(isinstance(call.arguments, str) for call in reply.calls)
        stop = "malformed" if is_broken else reply.stop
        candidate = {"index": 0, "finishReason": {"done": "STOP", "cut_off": "MAX_TOKENS", "refused": "SAFETY",
                                                  "malformed": "MALFORMED_FUNCTION_CALL"}.get(stop, stop)}
        if stop == "refused":
            candidate["finishMessage"] = reply.text
        elif stop != "malformed":
            parts = [{"text": "Let me think.", "thought": True}] + [{"text": reply.text}] * bool(reply.text)
            parts += [{"functionCall": {"name": call.name} | ({"args": call.arguments} if call.arguments else {})}
                      for call in reply.calls]
            candidate["content"] = {"role": "model", "parts": parts}
        return {"candidates": [candidate], "modelVersion": request.model, "responseId": "1",
                "usageMetadata": {"promptTokenCount": usage.input, "cachedContentTokenCount": usage.cached,
                                  "candidatesTokenCount": usage.output - usage.thinking,
                                  "thoughtsTokenCount": usage.thinking, "totalTokenCount": usage.input + usage.output}}
