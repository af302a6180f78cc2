"""Ollama's own chat API, after api/types.go and server/routes.go of Ollama 0.40."""

from .standin_checks import add_tool, image, only, schema_in_prompt
from .standin_neutral import Raw, Request, Tool, require


class Ollama:
    key_variable = "OLLAMA_API_KEY"
    url_variable = "OLLAMA_HOST"
    base_path = ""
    # The errors about keys and credit are a proxy's or its cloud's.
    faults = {
        "bad_key": (401, "unauthorized: {key}"),
        "no_credit": (402, "payment required"),
        "rate_limit": (429, "too many requests"),
        "overloaded": (503, "server busy, please try again.  maximum pending requests exceeded"),
        "server_error": (500, "an error was encountered while running the model"),
        "too_long": (400, "the prompt is longer than the context length currently available to the model"),
        "no_model": (404, "model 'stand-in' not found"),
    }

    def key(self, headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    def error(self, status, message):
        return Raw(status, {"error": message})

    def ask_to_wait(self, response, seconds):
        response.headers |= {"retry-after": seconds}

    def read(self, path, _headers, body):
        require(path == "/api/chat", "404 page not found", 404)
        only(body, "tools format", "body", "model messages stream truncate shift options")
        # Each is true unless it is given: the reply would come in pieces, or a part of the prompt would be dropped.
        require([body["stream"], body["truncate"], body["shift"]] == [False] * 3, "stream, truncate and shift must be false")
        options = only(body["options"], "num_predict", "options", "num_ctx")
        require(all(type(value) is int for value in options.values()), "option must be of type integer")
        request = Request(body["model"], max_output_tokens=options.get("num_predict"))
        for message in body["messages"]:
            require(isinstance(only(message, "images", "messages", "role content")["content"], str), "content must be a string")
            if message["role"] == "system":
                request.system = message["content"]
                continue
            request.parts += [image("image/png" if data.startswith("iVBOR") else "image/jpeg", data) for data in message.get("images", [])]
            request.parts += [message["content"]] if message["content"] else []
        request.cache_marks = list(range(len(request.parts) + 1))
        for tool in body.get("tools", []):
            function = only(only(tool, "", "tools", "type function")["function"], "description", "function", "name parameters")
            add_tool(request, function["name"], Tool(function.get("description", ""), function["parameters"]))
        request.reply_schema = body.get("format", schema_in_prompt(request.system))
        request.strict = "format" in body
        return request

    def write(self, reply, request, usage):
        message = {"role": "assistant", "content": reply.text, "thinking": "Let me think."}
        if reply.calls:
            message["tool_calls"] = [{"id": f"call_{number}", "function": {"index": number, "name": call.name, "arguments": call.arguments}}
                                     for number, call in enumerate(reply.calls)]
        reason = {"done": "stop", "refused": "stop", "cut_off": "length", "malformed": "unload"}.get(reply.stop, reply.stop)
        return {"model": request.model, "created_at": "2027-01-01T00:00:00Z", "message": message, "done": True, "done_reason": reason,
                "prompt_eval_count": usage.input, "prompt_eval_cached_count": usage.cached, "eval_count": usage.output}
