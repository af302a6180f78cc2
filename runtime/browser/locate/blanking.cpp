#include "runtime/browser/locate/blanking.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/browser/locate/observers.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::browser {
namespace {

constexpr int deepest_blanked_frame = 10;
constexpr Duration time_for_a_frame = std::chrono::seconds(2);

class Blanker {
 public:
  Blanker(Context& context, const Blanking& blanking, const Deadline& deadline)
      : context_(context),
        blanking_(blanking),
        deadline_(deadline),
        blank_(blanking.also_blank.begin(), blanking.also_blank.end()) {}

  Result<void> survey() {
    const Value top = HAG_TRY(observe_top(context_, "snapshot", request(), deadline_));
    title_ = top["title"].text_or_empty();
    return survey(top, 0);
  }

  Result<void> dress() {
    // Inner frames come first, so that one which cannot be dressed is blanked by the frame around it.
    for (const std::string& frame : frames_) {
      if (!in_frame(frame, "dress", outfit(), deadline_)) blank_.emplace_back(frame);
    }
    Value whole = outfit();
    if (blanking_.is_for_print && has_secret(title_))
      whole.edit_object().emplace_back("title", context_.options().secrets.mask(title_));
    HAG_TRY(observe_top(context_, "dress", whole, deadline_));
    return {};
  }

  Result<void> undress() {
    const Deadline deadline = deadline_.at_least(time_for_a_frame);
    HAG_TRY(observe_top(context_, "dress", Value::Object{}, deadline));
    // A frame that has gone has nothing to undo.
    for (const std::string& frame : frames_)
      std::ignore = in_frame(frame, "dress", Value::Object{}, deadline);
    return {};
  }

 private:
  Value request() const { return Value::Object{{"verbatim", true}, {"withHidden", blanking_.is_for_print}}; }
  Value outfit() const {
    return Value::Object{{"blank", blank_}, {"mark", mark_}, {"isForPrint", blanking_.is_for_print}};
  }

  Result<Value> in_frame(const std::string& ref, std::string_view observer, const Value& argument,
                         const Deadline& deadline) {
    return observe_inside(context_, referenced(ref), observer, argument, deadline.at_most(time_for_a_frame));
  }

  bool has_secret(const std::string& text) const { return context_.options().secrets.mask(text) != text; }

  bool shows_secret(const Value& line) const {
    bool is_dotted = false;
    for (const Value& detail : line["details"].list_or_empty()) {
      const Value& key = detail.as_list().front();
      const std::string& text = detail.as_list().back().text_or_empty();
      if (key == "type") {
        is_dotted = text == "password";
      } else if ((key != "url" || blanking_.is_for_print) && has_secret(text)) {
        return true;
      }
    }
    // A "Show password" button has left the field in plain view.
    const bool is_revealed =
        !is_dotted && std::ranges::count(line["states"].list_or_empty(), Value("filled")) > 0;
    return is_revealed || has_secret(line["name"].text_or_empty());
  }

  Result<void> survey(const Value& document, int depth) {
    std::string ref;  // An option has none, and shows inside the list before it.
    for (const Value& line : document["lines"].list_or_empty()) {
      if (line["ref"].is(Value::Type::text)) ref = line["ref"].as_text();
      if (line["isControl"].is_true() && blanking_.marks_controls) mark_.emplace_back(ref);
      // There is no telling what a frame that cannot be read shows.
      const bool is_unknown = line["role"] == "frame" && !HAG_TRY(survey_frame(ref, depth));
      if (is_unknown || shows_secret(line)) blank_.emplace_back(ref);
    }
    return {};
  }

  Result<bool> survey_frame(const std::string& ref, int depth) {
    if (depth == deepest_blanked_frame) return false;
    const Result<Value> inside = in_frame(ref, "snapshot", request(), deadline_);
    if (!inside && inside.error().kind == ErrorKind::failure) return false;
    if (!inside) return tl::unexpected(inside.error());
    HAG_TRY(survey(*inside, depth + 1));
    frames_.push_back(ref);
    return true;
  }

  Context& context_;
  const Blanking& blanking_;
  Deadline deadline_;
  std::string title_;
  Value::List blank_;
  Value::List mark_;
  std::vector<std::string> frames_;
};

}  // namespace

Result<std::string> capture_blanked(Context& context, const Blanking& blanking, const Deadline& deadline,
                                    const std::function<Result<std::string>()>& capture) {
  if (!blanking.marks_controls && !has_anything_to_hide(context.options().secrets)) return capture();
  Blanker blanker(context, blanking, deadline);
  HAG_TRY(blanker.survey());
  Result<std::string> bytes = blanker.dress().and_then(capture);
  HAG_TRY(blanker.undress());
  return bytes;
}

}  // namespace hag::browser
