#include "interpreter/report/late_secrets.hpp"

#include <hag/json.hpp>

#include "interpreter/report/evidence.hpp"
#include "interpreter/report/snapshot_masker.hpp"
#include "runtime/core/files.hpp"

namespace hag::report {
namespace {

class LateMasker {
 public:
  LateMasker(std::map<std::string, std::string>& files, const Secrets& secrets)
      : files_(files), secrets_(secrets) {}

  void mask(std::string& text) const { text = secrets_.mask(text); }

  template <class Item>
  void mask(std::optional<Item>& item) const {
    if (item) mask(*item);
  }

  template <class Item>
  void mask(std::vector<Item>& items) const {
    for (Item& item : items) mask(item);
  }

  void mask(Problem& problem) const { mask_all(problem.message, problem.hints, problem.text); }
  void mask(Heal& heal) const { mask_all(heal.before, heal.after, heal.element_before, heal.element_after); }
  void mask(Moment& moment) const { mask_all(moment.text, moment.error, moment.exchange); }
  void mask(Exchange& exchange) const { mask_all(exchange.prompt, exchange.reply); }
  void mask(Message& message) const { mask_all(message.text, message.url); }
  void mask(Request& request) const { mask_all(request.url, request.sent, request.received); }
  void mask(Payload& payload) const { mask_all(payload.headers, payload.body); }
  void mask(Pair& pair) const { mask_all(pair.name, pair.value); }
  void mask(Notice& notice) const { mask(notice.text); }

  void mask(Value& value) const {
    if (value.is(Value::Type::text)) value = secrets_.mask(value.as_text());
    if (value.is(Value::Type::list)) mask(value.edit_list());
    if (!value.is(Value::Type::object)) return;
    for (auto& field : value.edit_object()) mask(field.second);
  }

  void mask(Attempt& attempt) const {
    mask_all(attempt.problems, attempt.heals, attempt.timeline, attempt.console, attempt.network);
    const std::string outline = std::exchange(attempt.snapshot, masked_outline(attempt.snapshot, secrets_));
    const bool was_in_travel = attempt.travel && mask_travel(*attempt.travel);
    if (was_in_travel || outline != attempt.snapshot) drop_pictures(attempt);
  }

 private:
  void mask_all(auto&... parts) const { (mask(parts), ...); }

  // Whether a snapshot had a secret.
  bool mask_travel(Travel& travel) const {
    mask(travel.notices);
    for (Pair& resource : travel.resources) mask_resource(resource);
    SnapshotMasker masker(secrets_);
    for (const Snapshot& snapshot : travel.snapshots) masker.study(snapshot.frame, snapshot.json);
    bool had_secret = false;
    for (Snapshot& snapshot : travel.snapshots) {
      const Result<Value> parsed = parse_value(snapshot.json);
      if (!parsed) continue;
      const std::string before = std::exchange(snapshot.json, dump_value(masker.masked(*parsed)));
      had_secret = had_secret || before != snapshot.json;
    }
    return had_secret;
  }

  void mask_resource(Pair& resource) const {
    const std::string address = std::exchange(resource.name, secrets_.mask(resource.name));
    const auto file = files_.find(resource.value);
    if (file == files_.end()) return;
    if (file->second.starts_with("data:") && address != resource.name) {
      files_.erase(file);
    } else if (!file->second.starts_with("data:application/")) {
      mask(file->second);
    }
  }

  static void drop_pictures(Attempt& attempt) {
    attempt.image.clear();
    attempt.screenshot.clear();
    attempt.comparisons.clear();
    for (Heal& heal : attempt.heals) heal.image.clear();
    for (Moment& moment : attempt.timeline) moment.image.reset();
    attempt.left_out.emplace_back("pictures, since the page showed a secret of a later test");
  }

  std::map<std::string, std::string>& files_;
  const Secrets& secrets_;
};

}  // namespace

void mask_again(Test& test, std::map<std::string, std::string>& files, const Secrets& secrets) {
  const LateMasker masker(files, secrets);
  masker.mask(test.problems);
  masker.mask(test.attempts);
}

bool mask_failure_again(const std::filesystem::path& folder, const Secrets& secrets) {
  const std::string text = read_file(folder / "failure.txt").value_or("");
  std::string masked = masked_outline(text, secrets);
  if (masked == text) return false;
  std::error_code ignored;
  const bool had_picture = remove(folder / "failure.png", ignored);
  if (had_picture)
    masked += "\nThe screenshot was removed, since the page showed a secret of a later test.\n";
  if (!write_file(folder / "failure.txt", masked)) remove(folder / "failure.txt", ignored);
  return had_picture;
}

}  // namespace hag::report
