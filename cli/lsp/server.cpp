#include "cli/lsp/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/lsp/connection.hpp"
#include "cli/lsp/features.hpp"
#include "cli/lsp/positions.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::lsp {
namespace {

enum class Code {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  not_initialized = -32002,
  request_failed = -32803,
};

struct Refusal {
  Code code;
  std::string message;
};

using Answer = tl::expected<Value, Refusal>;

tl::unexpected<Refusal> refusal(Code code, std::string message) {
  return tl::unexpected(Refusal{code, std::move(message)});
}

struct Feature {
  std::string_view method;
  Value (*answer)(const Question& question);
  bool has_position = true;
};

constexpr auto features = std::to_array<Feature>({
    {"textDocument/completion", completion},
    {"textDocument/hover", hover},
    {"textDocument/definition", definition},
    {"textDocument/formatting", formatting, false},
});

Value introduction() {
  constexpr int whole_text = 1;
  const Value::Object capabilities{
      {"textDocumentSync", Value::Object{{"openClose", true}, {"change", whole_text}, {"save", true}}},
      {"completionProvider", Value::Object{{"triggerCharacters", Value::List{".", "\"", "/"}}}},
      {"hoverProvider", true},
      {"definitionProvider", true},
      {"documentFormattingProvider", true}};
  return Value::Object{{"capabilities", capabilities},
                       {"serverInfo", Value::Object{{"name", "hag"}, {"version", HAG_VERSION}}}};
}

// A run changes locks behind the editor's back, and git changes anything.
Value::Object request_to_watch() {
  Value::List watchers;
  for (const char* pattern : {"**/*.hag", "**/*.hag.lock", "**/*.json"})
    watchers.emplace_back(Value::Object{{"globPattern", pattern}});
  const Value registration = Value::Object{{"id", "files"},
                                           {"method", "workspace/didChangeWatchedFiles"},
                                           {"registerOptions", Value::Object{{"watchers", watchers}}}};
  return {{"id", "watch"},
          {"method", "client/registerCapability"},
          {"params", Value::Object{{"registrations", Value::List(1, registration)}}}};
}

class Server {
 public:
  explicit Server(const Arguments& arguments) : arguments_(arguments), connection_(arguments.interruption) {}

  Result<void> run() {
    while (true) {
      // Fast typing is checked once, when it pauses.
      if (stage_ == Stage::serving && !connection_.has_input()) HAG_TRY(publish_what_changed());
      const Result<Value> message = connection_.receive();
      if (message && (*message)["method"] == "exit") break;
      if (message) {
        HAG_TRY(take(*message));
      } else if (message.error().kind == ErrorKind::unavailable) {
        break;
      } else {
        HAG_TRY(lose_message(message.error()));
      }
    }
    if (stage_ != Stage::shut_down) return failure("the editor left without asking for `shutdown`");
    return {};
  }

 private:
  enum class Stage { starting, serving, shut_down };

  struct Buffer {
    Value version;
    bool needs_check = true;
    bool may_be_behind = false;  // A change may have been lost, so an edit could destroy text.
    std::set<std::filesystem::path> imports;
  };

  Result<void> notify(std::string_view method, Value::Object params) const {
    return connection_.send({{"method", method}, {"params", std::move(params)}});
  }

  Result<void> reply(const Value& id, const Answer& answer) const {
    if (answer) return connection_.send({{"id", id}, {"result", *answer}});
    const Value::Object error{{"code", static_cast<int>(answer.error().code)},
                              {"message", answer.error().message}};
    return connection_.send({{"id", id}, {"error", error}});
  }

  // It may have been a change to any buffer.
  Result<void> tell_of_loss(const std::string& why) {
    for (auto& [uri, buffer] : buffers_) buffer.may_be_behind = true;
    return notify("window/showMessage", {{"type", 1}, {"message", "hag: " + why}});
  }

  Result<void> lose_message(const Error& error) {
    if (error.kind == ErrorKind::interrupted) return tl::unexpected(error);
    HAG_TRY(reply(nullptr, refusal(Code::parse_error, error.message)));
    if (error.kind != ErrorKind::failure) return tl::unexpected(error);
    return tell_of_loss(error.message);
  }

  Result<void> take(const Value& message) {
    const std::string& method = message["method"].text_or_empty();
    const Value& id = message["id"];
    const bool is_request = id.is(Value::Type::number) || id.is(Value::Type::text);
    // A reply is never answered, or two programs could go on for ever.
    if (method.empty() && (message.find("result") != nullptr || message.find("error") != nullptr)) return {};
    if (method.empty() || (!is_request && !id.is_null())) {
      return reply(
          is_request ? id : nullptr,
          refusal(Code::invalid_request, "a message needs a `method`, and its `id` is a number or text"));
    }
    if (is_request) return reply(id, answer(method, message["params"]));
    if (stage_ != Stage::serving) return {};
    if (method == "initialized" && std::exchange(can_watch_files_, false))
      return connection_.send(request_to_watch());
    const Result<void> noted = note(method, message["params"]);
    return noted ? noted : tell_of_loss(fmt::format("{}: {}", method, noted.error().message));
  }

  Answer answer(const std::string& method, const Value& params) {
    if (stage_ == Stage::starting) {
      if (method != "initialize") return refusal(Code::not_initialized, "`initialize` must come first");
      stage_ = Stage::serving;
      can_watch_files_ =
          params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"].is_true();
      return introduction();
    }
    if (stage_ == Stage::shut_down)
      return refusal(Code::invalid_request, "only `exit` can follow `shutdown`");
    if (method == "initialize") return refusal(Code::invalid_request, "`initialize` can come only once");
    if (method == "shutdown") {
      stage_ = Stage::shut_down;
      return nullptr;
    }
    const auto* const feature = std::ranges::find(features, method, &Feature::method);
    if (feature == features.end())
      return refusal(Code::method_not_found, "there is no method " + quote(method));
    const std::string& uri = params["textDocument"]["uri"].text_or_empty();
    Question question{workspace_, arguments_, workspace_.find(uri)};
    if (!question.document) return refusal(Code::invalid_params, quote(uri) + " is not open");
    if (feature->has_position) {
      const Result<std::uint32_t> offset = offset_at(*question.document->source, params["position"]);
      if (!offset) return refusal(Code::invalid_params, offset.error().message);
      question.offset = *offset;
    } else if (buffers_.at(uri).may_be_behind) {
      return refusal(Code::request_failed,
                     "a change to this file may have been lost; edit it, and try again");
    }
    return feature->answer(question);
  }

  Result<void> note(const std::string& method, const Value& params) {
    const Value& document = params["textDocument"];
    const std::string& uri = document["uri"].text_or_empty();
    if (method == "textDocument/didOpen") return put(document, document);
    if (method == "textDocument/didChange") {
      const Value::List& changes = params["contentChanges"].list_or_empty();
      return changes.empty() ? Result<void>() : put(document, changes.back());
    }
    if (method == "textDocument/didClose" && buffers_.erase(uri) > 0) {
      recheck_importers_of(uri);
      workspace_.remove(uri);
      return notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Value::List()}});
    }
    if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      for (auto& entry : buffers_) entry.second.needs_check = true;
    }
    return {};
  }

  Result<void> put(const Value& document, const Value& content) {
    const std::string& uri = document["uri"].text_or_empty();
    if (uri.empty() || !content["text"].is(Value::Type::text) || !content["range"].is_null())
      return usage_error("it needs a `uri` and the whole `text`");
    workspace_.put(uri, content["text"].as_text());
    buffers_[uri] = {document["version"]};
    recheck_importers_of(uri);
    return {};
  }

  void recheck_importers_of(const std::string& uri) {
    const SharedDocument changed = workspace_.find(uri);
    for (auto& entry : buffers_) entry.second.needs_check |= entry.second.imports.contains(changed->identity);
  }

  Result<void> publish_what_changed() {
    for (auto& [uri, buffer] : buffers_) {
      if (!std::exchange(buffer.needs_check, false)) continue;
      Findings findings = diagnostics({workspace_, arguments_, workspace_.find(uri)});
      buffer.imports = std::move(findings.imports);
      Value::Object params{{"uri", uri}, {"diagnostics", std::move(findings.diagnostics)}};
      if (!buffer.version.is_null()) params.emplace_back("version", buffer.version);
      HAG_TRY(notify("textDocument/publishDiagnostics", std::move(params)));
    }
    return {};
  }

  const Arguments& arguments_;
  Connection connection_;
  Stage stage_ = Stage::starting;
  bool can_watch_files_ = false;
  Workspace workspace_;
  std::map<std::string, Buffer> buffers_;  // By URI.
};

}  // namespace

Result<void> serve(const Arguments& arguments) {
  return Server(arguments).run();
}

}  // namespace hag::cli::lsp
