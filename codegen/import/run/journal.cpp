#include "codegen/import/run/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "codegen/import/tidy.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/capture/run/track.hpp"
#include "runtime/core/fresh_name.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/lengths.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::codegen {
namespace {

using namespace recorder;
using namespace ir;

// Turns actions into statements that hold no secret.
class Transcriber {
 public:
  explicit Transcriber(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Comes for every track before any is transcribed, since a password may show before it is typed.
  void learn_secrets(const Secrets& secrets, const std::vector<Action>& actions) {
    for (const std::string& name : secret_names(secrets)) {
      if (std::ranges::count(names_, name) > 0) continue;
      named_.add(name, reveal(secrets, stand_in(name)).as_text());
      names_.push_back(name);
    }
    for (const Action& action : actions) {
      const auto* done = std::get_if<StepDone>(&action);
      if (done != nullptr && done->password.size() >= shortest_secret &&
          !holds_secret(named_, done->password))
        named_.add(name_for(done->password, "password"), done->password);
    }
  }

  void learn_sign_ins(const Track& track) {
    for (auto& [name, actions] : track.sign_ins()) {
      learn_secrets(track.secrets(), actions);
      sign_ins_[name] = std::move(actions);
    }
  }

  Flow flow_of(const Secrets& secrets, const std::vector<Action>& actions) {
    all_ = secrets;
    Flow flow;
    for (const Action& action : actions) {
      obstacle_.clear();
      Statement statement = std::visit([&](const auto& one) { return statement_of(one); }, action);
      const std::vector<Action>* sign_in = sign_in_for(statement);
      hide(statement);
      flow.push_back(obstacle_.empty() ? std::move(statement) : Statement{Fail{obstacle_}});
      if (auto* block = std::get_if<Block>(&flow.back().form); block != nullptr && sign_in != nullptr)
        block->flow = flow_of(secrets, *sign_in);
    }
    return in_contexts(std::move(flow));
  }

  std::vector<Input> inputs_of(const Flow& flow) const {
    const std::set<std::string> used = variables_in(flow);
    std::vector<Input> inputs;
    for (const std::string& name : names_) {
      if (used.contains(name)) inputs.push_back({name, true});
    }
    return inputs;
  }

  std::string masked(const std::string& text) const { return all_.mask(named_.mask(text)); }

 private:
  // Moves the statements after each empty `context` into it.
  static Flow in_contexts(Flow flat) {
    Flow flow;
    std::optional<Term> context;
    bool is_open = false;
    for (Statement& statement : flat) {
      const auto* mark = statement.as<Block>();
      if (mark != nullptr && mark->kind == Block::Kind::context && mark->flow.empty()) {
        context = constant_of(mark->head) == Value("") ? std::nullopt : std::optional(mark->head);
        is_open = false;
      } else if (!context || statement.as<Function>() != nullptr) {
        flow.push_back(std::move(statement));
        is_open = false;
      } else {
        if (!std::exchange(is_open, true)) flow.push_back({Block{Block::Kind::context, "", *context}});
        std::get<Block>(flow.back().form).flow.push_back(std::move(statement));
      }
    }
    return flow;
  }

  // Any test that uses a session may be the first to run, so each gets the steps that make it.
  const std::vector<Action>* sign_in_for(const Statement& statement) {
    const auto* block = statement.as<Block>();
    if (block == nullptr || block->kind != Block::Kind::session) return nullptr;
    return &sign_ins_[block->head.as<Value>()->as_text()];
  }

  const std::string& name_for(const std::string& value, const std::string& stem) {
    std::string& name = made_up_[value];
    if (name.empty()) name = new_name(stem);
    return name;
  }

  std::string new_name(const std::string& stem) {
    return names_.emplace_back(
        fresh_name(stem, [&](const std::string& name) { return std::ranges::count(names_, name) > 0; }));
  }

  Value seen_from_folder(const std::string& path) const {
    std::error_code ignored;
    return proximate(std::filesystem::path(path), absolute_path(folder_), ignored).string();
  }

  void make_relative(const std::string& verb, Value& operand) const {
    const std::optional<net::Url> url = net::parse_url(operand.text_or_empty());
    if (operand_index(verb, OperandRole::address) == 0 && url && url->scheme == "file") {
      operand = seen_from_folder(net::percent_decode(url->path)).as_text() + url->query + url->fragment;
    } else if (operand_index(verb, OperandRole::input_file) == 0 && operand.is(Value::Type::list)) {
      for (Value& path : operand.edit_list()) path = seen_from_folder(path.as_text());
    } else if (operand_index(verb, OperandRole::input_file) == 0) {
      operand = seen_from_folder(operand.as_text());
    }
  }

  Statement statement_of(const StepDone& done) {
    Step step = done.step;
    if (!step.operands.empty()) make_relative(step.verb, step.operands[0]);
    Act act = act_of(step);
    // A short password, such as one digit of a PIN, is in other texts and other fields only by chance.
    if (Term* text = operand_of(act, OperandRole::text);
        text != nullptr && !done.password.empty() && !holds_secret(named_, done.password))
      *text = {Variable{new_name("password")}};
    for (size_t at = 0; at < done.fingerprints.size(); ++at) {
      if (done.fingerprints[at].is_null()) continue;
      const Value blanked = blank_fingerprint(done.fingerprints[at], {}, named_);
      if (conceal_value(all_, blanked) != blanked) continue;  // It shows a secret that has no name.
      act.clues.resize(at + 1);
      act.clues[at].fingerprint = blanked;
    }
    return {std::move(act)};
  }

  static Statement statement_of(const Statement& statement) { return statement; }

  static Statement statement_of(const Query& query) {
    Read read{.kind = Query::Kind::script, .argument = {Term{Value(query.argument)}}};
    for (const auto& [name, value] : query.bindings) read.bindings.fields.push_back({name, term_of(value)});
    return {Let{.value = {std::move(read)}}};
  }

  static Statement statement_of(const CallDone& done) {
    CallTerm call{done.name};
    for (const Value& argument : done.arguments) call.arguments.push_back(term_of(argument));
    return {std::move(call)};
  }

  static bool is_bound(const LocatorTerm& locator) {
    return (locator.kind == Locator::Kind::element && !locator.role.empty()) ||
           std::ranges::any_of(locator.parts, is_bound);
  }

  void hide(Statement& statement) {
    for_each_term(statement, [&](Term& term) { hide(term); });
    for_each_flow(statement, [&](Flow& inner) {
      for (Statement& one : inner) hide(one);
    });
  }

  void hide(Term& term) {
    if (const auto* locator = term.as<LocatorTerm>(); locator != nullptr && is_bound(*locator))
      obstacle_ = "the element of this step could not be described";
    const auto* value = term.as<Value>();
    if (value == nullptr) return for_each_child(term, [&](Term& child) { hide(child); });
    if (value->is(Value::Type::pattern) && masked(value->as_pattern().source) != value->as_pattern().source)
      obstacle_ = "a pattern in this step would have to hold a secret";
    if (value->is(Value::Type::text)) {
      term = text_without_secrets(value->as_text(), value->is_secret());
    } else if (value->is(Value::Type::number)) {
      Term hidden = text_without_secrets(spelling_of(*value), value->is_secret());
      if (hidden.as<Value>() == nullptr) term = std::move(hidden);
    }
  }

  // What was computed from a secret, beyond joining it into text or an address, is a secret of its own.
  Term text_without_secrets(const std::string& text, bool is_secret) {
    const std::string concealed = conceal(named_, text);
    const bool has_others = holds_secret(all_, concealed);
    if (concealed == text && !has_others && !is_secret) return {Value(text)};
    const auto encode = [](std::string_view secret) { return net::percent_encode(secret); };
    const bool is_plain = reveal(named_, concealed).as_text() == text;
    if (concealed == text || has_others ||
        (!is_plain && reveal(named_, concealed, +encode).as_text() != text))
      return {Variable{name_for(text, "hidden")}};

    std::vector<Known> known;
    for (const std::string& name : secret_names(named_)) known.push_back({name, stand_in(name), true});
    Term term = term_of(concealed, known);
    if (is_plain) return term;
    const auto encoded = [](const Variable& secret) { return Term{CallTerm{"url_encode", {Term{secret}}}}; };
    if (const auto* whole = term.as<Variable>()) return encoded(*whole);
    for (auto& piece : std::get<Interpolation>(term.form).pieces) {
      if (const auto* secret = std::get_if<Variable>(&piece)) piece = encoded(*secret);
    }
    return term;
  }

  std::filesystem::path folder_;
  Secrets named_;  // Those that a variable stands for.
  Secrets all_;    // The page's, with or without a name.
  std::vector<std::string> names_;
  std::map<std::string, std::string> made_up_;  // Names, by value.
  std::map<std::string, std::vector<Action>> sign_ins_;
  std::string obstacle_;
};

}  // namespace

void Journal::follow(Page& page, const std::string& name) {
  const std::lock_guard lock(mutex_);
  auto found = std::ranges::find(tracks_, name, &decltype(tracks_)::value_type::first);
  if (found == tracks_.end())
    found = tracks_.emplace(found, name, std::make_shared<Track>(page.options().secrets));
  page.context().observer = found->second;
}

void Journal::add(const Statement& statement) {
  const std::lock_guard lock(mutex_);
  for (const auto& [owner, track] : tracks_) {
    if (owner.empty()) track->add(statement);
  }
}

void Journal::forget(const std::string& name) {
  const std::lock_guard lock(mutex_);
  for (const auto& [owner, track] : tracks_) {
    if (owner == name) track->clear();
  }
}

Recording Journal::recording(const std::string& description, const std::filesystem::path& folder) const {
  const std::lock_guard lock(mutex_);
  Transcriber transcriber(folder);
  std::vector<std::vector<Action>> actions;
  for (const auto& [name, track] : tracks_) {
    transcriber.learn_sign_ins(*track);
    transcriber.learn_secrets(track->secrets(), actions.emplace_back(track->actions()));
    transcriber.learn_secrets(track->secrets(), track->set_aside());
  }

  Recording whole;
  std::map<std::string, Statement> functions;  // Those of AI steps' bodies, which go to the top level.
  for (size_t at = 0; at < tracks_.size(); ++at) {
    const auto& [name, track] = tracks_[at];
    Flow flow = transcriber.flow_of(track->secrets(), actions[at]);
    std::erase_if(flow, [&](const Statement& statement) {
      const auto* function = statement.as<Function>();
      if (function != nullptr) functions.emplace(function->name, statement);
      return function != nullptr;
    });
    if (tracks_.size() == 1) {
      whole.flow = std::move(flow);
    } else {
      whole.flow.push_back(
          {Block{Block::Kind::test, "", {Value(transcriber.masked(name))}, std::move(flow)}});
    }
  }
  for (auto& [name, function] : functions) whole.flow.push_back(std::move(function));
  whole.description = transcriber.masked(description);
  whole.inputs = transcriber.inputs_of(whole.flow);
  tidy(whole);
  return whole;
}

}  // namespace hag::codegen
