"""OpenAI's two wire formats: Responses, and Chat Completions with its DeepSeek dialect."""

import json

from .standin_checks import add_tool, check_openai_strict, check_root, image_from_url, only, schema_in_prompt
from .standin_neutral import Raw, Request, Tool, require


def arguments_text(call):
    return call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)


def check_named_schema(schema, strict):
    (check_openai_strict if strict else check_root)(schema)
    return schema


class OpenAI:
    key_variable = "OPENAI_API_KEY"
    url_variable = "OPENAI_BASE_URL"
    base_path = "/v1"
    faults = {
        "bad_key": (401, "Incorrect API key provided: {key}.", "invalid_request_error", "invalid_api_key"),
        "no_credit": (429, "You exceeded your current quota.", "insufficient_quota", "insufficient_quota"),
        "rate_limit": (429, "Rate limit reached for requests.", "requests", "rate_limit_exceeded"),
        "overloaded": (503, "The engine is currently overloaded.", "server_error", None),
        "server_error": (500, "The server had an error while processing your request.", "server_error", None),
        "too_long": (400, "Your input exceeds the context window of this model.", "invalid_request_error",
                     "context_length_exceeded"),
        "no_model": (404, "The model does not exist.", "invalid_request_error", "model_not_found"),
    }

    def key(self, headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    def error(self, status, message, kind="invalid_request_error", code=None):
        return Raw(status, {"error": {"message": message, "type": kind, "param": None, "code": code}})

    def ask_to_wait(self, response, seconds):
        response.headers |= {"retry-after-ms": round(seconds * 1000), "retry-after": round(seconds)}


class Responses(OpenAI):
    path = "/v1/responses"

    def read(self, path, _headers, body):
        require(path == self.path, f"Invalid URL (POST {path})", 404)
        only(body, "instructions store max_output_tokens reasoning tools text prompt_cache_key", "body", "model input")
        require(body.get("max_output_tokens", 16) >= 16, "Invalid 'max_output_tokens': the minimum is 16")
        request = Request(body["model"], body.get("instructions", ""), max_output_tokens=body.get("max_output_tokens"))
        for turn in body["input"]:
            require(only(turn, "type", "input", "role content")["role"] == "user", "Prefill is not supported")
            for part in turn["content"]:
                self.read_part(part, request)
        require(request.parts, "Input must not be empty")
        for tool in body.get("tools", []):
            only(tool, "description", "tools", "type name parameters strict")
            schema = check_named_schema(tool["parameters"], tool["strict"])
            add_tool(request, tool["name"], Tool(tool.get("description", ""), schema, tool["strict"]))
        if "text" in body:
            form = only(body["text"]["format"], "strict description", "text.format", "type name schema")
            request.strict = form.get("strict", False)
            request.reply_schema = check_named_schema(form["schema"], request.strict)
        return request

    def read_part(self, part, request):
        if part["type"] == "input_image":
            request.parts.append(image_from_url(only(part, "", "content", "type image_url detail")["image_url"]))
            return
        require(part["type"] == "input_text", f"Invalid value: {part['type']!r}")
        request.parts.append(only(part, "prompt_cache_breakpoint", "content", "type text")["text"])
        if "prompt_cache_breakpoint" in part:
            require(not request.model.startswith("gpt-5.5"), "prompt_cache_breakpoint is not supported on this model")
            require(part["prompt_cache_breakpoint"].get("mode") == "explicit", "Invalid breakpoint mode")
            request.cache_marks.append(len(request.parts))

    def write(self, reply, request, usage):
        def message(phase, part):
            return {"type": "message", "id": f"msg_{phase}", "role": "assistant", "status": "completed", "phase": phase,
                    "content": [part]}

        def text(words):
            return {"type": "output_text", "text": words, "annotations": []}

        output = [{"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "opaque"}]
        if reply.stop == "refused":
            output.append(message("final_answer", {"type": "refusal", "refusal": reply.text}))
        elif reply.text:
            output.append(message("final_answer", text(reply.text)))
        else:
            output.append(message("commentary", text("Let me think.")))
        output += [{"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", "name": call.name,
                    "arguments": arguments_text(call), "status": "completed"}
                   for number, call in enumerate(reply.calls)]
        reason = {"done": None, "refused": None, "cut_off": "max_output_tokens", "malformed": "steered"}.get(
            reply.stop, reply.stop)
        return {"id": "resp_1", "object": "response", "created_at": 1, "model": request.model, "error": None,
                "status": "incomplete" if reason else "completed", "incomplete_details": reason and {"reason": reason},
                "output": output,
                "usage": {"input_tokens": usage.input, "input_tokens_details": {"cached_tokens": usage.cached},
                          "output_tokens": usage.output, "output_tokens_details": {"reasoning_tokens": usage.thinking},
                          "total_tokens": usage.input + usage.output}}


class Chat(OpenAI):
    path = "/v1/chat/completions"
    faults = OpenAI.faults | {
        "too_long": (400, "the request exceeds the available context size", "exceed_context_size_error", 400)}

    def read(self, path, _headers, body):
        require(path == self.path, f"Invalid URL (POST {path})", 404)
        only(body, "max_tokens tools response_format", "body", "model messages")
        require(not ("tools" in body and "response_format" in body), "Tools cannot be combined with a reply format")
        require(body.get("tools") != [], "'tools' must not be empty")
        request = Request(body["model"], max_output_tokens=body.get("max_tokens"))
        roles = [only(message, "", "messages", "role content")["role"] for message in body["messages"]]
        require(roles in (["user"], ["system", "user"]), f"Unexpected roles: {roles}")
        if roles[0] == "system":
            request.system = body["messages"][0]["content"]
        content = body["messages"][-1]["content"]
        request.parts = [content] if isinstance(content, str) else [self.read_part(part) for part in content]
        require(isinstance(content, str) or request.images, "Content must be a string")
        request.cache_marks = list(range(len(request.parts) + 1))  # These servers cache by themselves.
        for tool in body.get("tools", []):
            function = only(only(tool, "", "tools", "type function")["function"], "description", "function",
                            "name parameters")
            add_tool(request, function["name"], Tool(function.get("description", ""), function["parameters"]))
        request.reply_schema = schema_in_prompt(request.system)
        if "response_format" in body:
            self.read_format(body["response_format"], request)
        return request

    def read_part(self, part):
        if part["type"] == "image_url":
            return image_from_url(only(part, "", "content", "type image_url")["image_url"]["url"])
        require(part["type"] == "text", f"Invalid value: {part['type']!r}")
        return only(part, "", "content", "type text")["text"]

    def read_format(self, form, request):
        named = only(only(form, "", "response_format", "type json_schema")["json_schema"], "strict", "json_schema",
                     "name schema")
        request.strict = named.get("strict", False)
        request.reply_schema = check_named_schema(named["schema"], request.strict)

    def write(self, reply, request, usage):
        is_refusal = reply.stop == "refused"
        message = {"role": "assistant", "content": None if is_refusal else reply.text or None,
                   "refusal": reply.text if is_refusal else None, "reasoning_content": "Let me think."}
        if reply.calls:
            message["tool_calls"] = [{"id": f"call_{number}", "type": "function",
                                      "function": {"name": call.name, "arguments": arguments_text(call)}}
                                     for number, call in enumerate(reply.calls)]
        reason = {"done": "tool_calls" if reply.calls else "stop", "refused": "stop", "cut_off": "length",
                  "malformed": "error"}.get(reply.stop, reply.stop)
        return {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": request.model,
                "choices": [{"index": 0, "message": message, "finish_reason": reason, "logprobs": None}],
                "usage": {"prompt_tokens": usage.input, "completion_tokens": usage.output,
                          "total_tokens": usage.input + usage.output} | self.cache_usage(usage)}

    def cache_usage(self, usage):
        return {"prompt_tokens_details": {"cached_tokens": usage.cached}}


class DeepSeek(Chat):
    key_variable = "DEEPSEEK_API_KEY"
    url_variable = "DEEPSEEK_BASE_URL"
    base_path = ""
    path = "/chat/completions"
    faults = Chat.faults | {
        "no_credit": (402, "Insufficient Balance", "unknown_error", "invalid_request_error"),
        "too_long": (400, "This model's maximum context length is 131072 tokens.", "invalid_request_error", None)}

    def read_format(self, form, request):
        require(form == {"type": "json_object"}, "This response_format type is unavailable now")
        require("json" in (request.system + request.text).lower(), "Prompt must contain the word 'json'")

    def cache_usage(self, usage):
        return {"prompt_cache_hit_tokens": usage.cached, "prompt_cache_miss_tokens": usage.input - usage.cached}
