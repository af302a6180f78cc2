"""Anthropic's Messages wire format."""

from .standin_checks import add_tool, check_anthropic_strict, image, nonblank, only, schema_in_prompt
from .standin_neutral import Raw, Request, Tool, require


class Messages:
    key_variable = "ANTHROPIC_API_KEY"
    url_variable = "ANTHROPIC_BASE_URL"
    base_path = ""
    faults = {
        "bad_key": (401, "invalid x-api-key: {key}", "authentication_error"),
        "no_credit": (402, "Your credit balance is too low to access the API.", "billing_error"),
        "rate_limit": (429, "This request would exceed the rate limit for your organization.", "rate_limit_error"),
        "overloaded": (529, "Overloaded", "overloaded_error"),
        "server_error": (500, "Internal server error", "api_error"),
        "too_long": (400, "prompt is too long: 250000 tokens > 200000 maximum", "invalid_request_error"),
        "no_model": (404, "model: not found", "not_found_error"),
    }

    def key(self, headers):
        return headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")

    def error(self, status, message, kind="invalid_request_error"):
        return Raw(status, {"type": "error", "error": {"type": kind, "message": message}, "request_id": "req_1"})

    def ask_to_wait(self, response, seconds):
        response.headers["retry-after"] = seconds

    def read(self, path, headers, body):
        require(path == "/v1/messages", "Not found", 404)
        require(headers.get("anthropic-version") in ("2026-10-21", "2023-06-01"), "anthropic-version: not valid")
        only(body, "system tools output_config", "body", "model max_tokens messages")
        require(body["max_tokens"] >= 1, "max_tokens: must be at least 1")
        request = Request(body["model"], max_output_tokens=body["max_tokens"])
        for block in body.get("system", []):
            request.system += nonblank(only(block, "cache_control", "system", "type text")["text"], "system")
            request.cache_marks += [0] * ("cache_control" in block)
        for message in body["messages"]:
            require(only(message, "", "messages", "role content")["role"] == "user", "Prefill is not supported")
            require(message["content"], "messages: content must not be empty")
            for block in message["content"]:
                request.parts.append(self.read_block(block))
                request.cache_marks += [len(request.parts)] * ("cache_control" in block)
        require(len(request.cache_marks) <= 4, "A maximum of 4 blocks with cache_control may be provided")
        for tool in body.get("tools", []):
            only(tool, "description strict", "tools", "name input_schema")
            add_tool(request, tool["name"], Tool(tool.get("description", ""), tool["input_schema"], tool.get("strict")))
        strict = [tool.parameters for tool in request.tools.values() if tool.strict]
        request.reply_schema = schema_in_prompt(request.system)
        if form := only(body.get("output_config", {}), "effort format", "output_config").get("format"):
            request.reply_schema, request.strict = only(form, "", "format", "type schema")["schema"], True
            strict.append(request.reply_schema)
        check_anthropic_strict(strict)
        return request

    def read_block(self, block):
        if block["type"] == "image":
            source = only(only(block, "cache_control", "image", "type source")["source"], "", "source",
                          "type media_type data")
            return image(source["media_type"], source["data"])
        require(block["type"] == "text", f"Unknown block type {block['type']!r}")
        return nonblank(only(block, "cache_control", "text", "type text")["text"], "A text block")

    def write(self, reply, request, usage):
        # Arguments travel as an object, so a broken call shows as a stop reason.
        is_broken = any(isinstance(call.arguments, str) for call in reply.calls)
        stop = "malformed" if is_broken else reply.stop
        content = [{"type": "thinking", "thinking": "Let me think.", "signature": "opaque"}]
        if reply.text and stop != "refused":
            content.append({"type": "text", "text": reply.text, "citations": None})
        content += [{"type": "tool_use", "id": f"toolu_{number}", "name": call.name,
                     "input": {} if is_broken else call.arguments} for number, call in enumerate(reply.calls)]
        reason = {"done": "tool_use" if reply.calls else "end_turn", "cut_off": "max_tokens", "refused": "refusal",
                  "malformed": "schema_enforcement_failed"}.get(stop, stop)
        written = (usage.input - usage.cached) // 2
        return {"id": "msg_1", "type": "message", "role": "assistant", "model": request.model, "content": content,
                "stop_reason": reason, "stop_sequence": None,
                "stop_details": {"type": "refusal", "category": None, "explanation": reply.text}
                if stop == "refused" else None,
                "usage": {"input_tokens": usage.input - usage.cached - written, "cache_creation_input_tokens": written,
                          "cache_read_input_tokens": usage.cached, "output_tokens": usage.output}}
