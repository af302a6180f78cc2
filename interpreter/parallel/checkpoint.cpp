#include "interpreter/parallel/checkpoint.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include "runtime/core/confinement.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/working_folder.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

namespace fs = std::filesystem;
using stdlib::shown_path;

std::string first_line() {
  return dump_value(Value::Object{{"hag_checkpoint", checkpoint_version}}) + "\n";
}

Value with_sorted_fields(Value value) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = with_sorted_fields(std::move(item));
  }
  if (!value.is(Value::Type::object)) return value;
  Value::Object fields = value.as_object();
  for (auto& field : fields) field.second = with_sorted_fields(std::move(field.second));
  std::ranges::sort(fields, {}, &Value::Object::value_type::first);
  return fields;
}

// Equal items have one key, whatever the order of their fields.
std::string key_of_item(const Value& item) {
  return digest_of(dump_value(with_sorted_fields(item)));
}

Value digests_of(const LoopBasis& basis) {
  Value::Object variables;
  for (const auto& [name, value] : basis.variables)
    variables.emplace_back(name, digest_of(dump_value(value)));
  return Value::Object{{"code", digest_of(basis.code)},
                       {"base_url", digest_of(basis.base_url)},
                       {"variables", std::move(variables)}};
}

// Empty if there is none.
std::string change_between(const Value& before, const Value& now) {
  if (before["code"] != now["code"]) return "the loop's code";
  if (before["base_url"] != now["base_url"]) return "the base URL";
  for (const auto& [name, digest] : now["variables"].as_object()) {
    if (before["variables"][name] != digest) return fmt::format("the value of `{}`", name);
  }
  return "";
}

}  // namespace

// Compares a file with what the checkpoint says was added to it.
class FileAudit {
 public:
  explicit FileAudit(fs::path path) : path_(std::move(path)) {
    std::error_code is_absent;
    size_ = fs::file_size(path_, is_absent);
    if (is_absent) size_ = 0;
  }

  // False unless the file has the text there, or ends before all of it.
  bool agrees(std::uint64_t offset, const std::string& text, size_t line) {
    if (!missing_.empty()) {
      missing_ += text;
      return offset == std::exchange(end_, offset + text.size());
    }
    if (offset > size_) return false;
    end_ = offset + text.size();
    std::string found(std::min(end_, size_) - offset, '\0');
    std::ifstream(path_, std::ios::binary)
        .seekg(static_cast<std::streamoff>(offset))
        .read(found.data(), std::ssize(found));
    missing_ = text.substr(found.size());
    line_ = line;
    return text.starts_with(found);
  }

  bool is_empty() const { return size_ == 0; }
  bool has_more() const { return size_ > end_; }
  const std::string& missing() const { return missing_; }
  size_t first_line_missed() const { return line_; }

 private:
  fs::path path_;
  std::uint64_t size_ = 0;
  std::uint64_t end_ = 0;  // Of the last addition.
  std::string missing_;    // What belongs at its end.
  size_t line_ = 0;
};

// Changes nothing until all has been read and found in order.
class Checkpoint::Reader {
 public:
  explicit Reader(Checkpoint& checkpoint) : checkpoint_(checkpoint), name_(checkpoint.file_.path()) {}

  Result<void> read() {
    std::ifstream in(in_working_folder(name_), std::ios::binary);
    for (std::string line; std::getline(in, line);) {
      is_torn_ = in.eof();
      if (is_torn_ && (lines_ > 0 || first_line().starts_with(line))) break;
      const Value entry = parse_value(line).value_or(Value());
      HAG_TRY(++lines_ == 1 ? check_version(is_torn_ ? Value() : entry) : take(entry));
      whole_bytes_ += line.size() + 1;
    }
    return {};
  }

  Result<void> check_basis(const Value& now) const {
    const std::string change = checkpoint_.done_.empty() ? "" : change_between(basis_, now);
    if (change.empty()) return {};
    return refusal(fmt::format("{} has changed since the items in {} were done", change, name_),
                   "to keep those and do the rest, add `allow_changes: true` to the loop's options");
  }

  Result<void> check_files(bool allows_changes) const {
    for (const auto& [path, audit] : audits_) {
      // A killed run can have left only its last item's rows unwritten.
      if (!allows_changes && audit.is_empty() && audit.first_line_missed() < lines_)
        return lost_rows(path, audit);
      if (is_torn_ && audit.has_more()) {
        return refusal(fmt::format("{} ends in the middle of a line, and {} has rows that it does not list",
                                   name_, shown_path(path)),
                       "to go on, remove the rows of the last item from that file");
      }
    }
    return {};
  }

  Result<void> repair(const Value& basis) const {
    const GrowingFile& file = checkpoint_.file_;
    if (is_torn_) HAG_TRY(file.cut_to(whole_bytes_));
    if (lines_ == 0) HAG_TRY(file.append(first_line()));
    for (const auto& [path, audit] : audits_) {
      if (audit.missing().empty()) continue;
      HAG_TRY(HAG_TRY(GrowingFile::open(path)).append(audit.missing()));
      checkpoint_.completed_files_.push_back(shown_path(path));
    }
    if (basis != basis_) HAG_TRY(file.append(dump_value(Value::Object{{"basis", basis}}) + "\n"));
    return {};
  }

 private:
  fs::path file_named(const Value& name) const {
    return (checkpoint_.folder_ / name.text_or_empty()).lexically_normal();
  }

  tl::unexpected<Error> refusal(std::string message, std::string remedy) const {
    return usage_error(
        std::move(message),
        {std::move(remedy),
         fmt::format("to start again, delete {} and the files that the loop appends to", name_)});
  }

  tl::unexpected<Error> lost_rows(const fs::path& path, const FileAudit& audit) const {
    return refusal(
        fmt::format("{} has been {} since the items in {} were done", shown_path(path),
                    audit.is_empty() ? "deleted or emptied" : "edited", name_),
        audit.is_empty()
            ? "to go on, put it back; or give it just its header, or add `allow_changes: true`, and hag "
              "rebuilds it"
            : "to go on, put it back as it was; or cut it to its header or first line, and hag rebuilds it");
  }

  tl::unexpected<Error> damaged() const {
    return refusal(fmt::format("line {} of the checkpoint {} is damaged", lines_, name_),
                   "to go on, put it back as it was");
  }

  Result<void> check_version(const Value& entry) const {
    const double version = entry["hag_checkpoint"].number_or(0);
    if (version == checkpoint_version) return {};
    if (version > checkpoint_version)
      return usage_error(fmt::format("{} was written by a newer hag", name_),
                         {"upgrade hag to go on with it"});
    if (entry.find("hag_playwright_checkpoint") != nullptr)
      return usage_error(
          fmt::format("{} is a checkpoint of a Playwright test, which hag cannot go on with", name_),
          {"finish the job with that test, or give hag a checkpoint and outputs of its own"});
    return usage_error(fmt::format("{} is not a checkpoint", name_),
                       {"give the checkpoint a file of its own"});
  }

  Result<void> take(const Value& entry) {
    if (entry["basis"].is(Value::Type::object)) {
      basis_ = entry["basis"];
      return {};
    }
    if (!entry["item"].is(Value::Type::text)) return damaged();
    const Value* result = entry.find("result");
    DoneItem done{result != nullptr ? ItemResult(*result) : std::nullopt};
    for (const Value& name : entry["replaced"].list_or_empty()) done.replaced.insert(file_named(name));
    checkpoint_.done_[entry["item"].as_text()].push_back(std::move(done));
    for (const Value& added : entry["added"].list_or_empty()) HAG_TRY(audit(added));
    return {};
  }

  Result<void> audit(const Value& added) {
    const double offset = added["offset"].number_or(-1);
    if (offset < 0 || offset > 0x1p53 || added["file"].text_or_empty().empty()) return damaged();
    const fs::path path = file_named(added["file"]);
    if (!audits_.contains(path)) HAG_TRY(require_access(path));
    FileAudit& file = audits_.try_emplace(path, path).first->second;
    checkpoint_.listed_.note(path, static_cast<std::uint64_t>(offset), added["text"].text_or_empty());
    if (file.agrees(static_cast<std::uint64_t>(offset), added["text"].text_or_empty(), lines_)) return {};
    return lost_rows(path, file);
  }

  Checkpoint& checkpoint_;
  std::string name_;
  size_t lines_ = 0;
  std::uint64_t whole_bytes_ = 0;
  bool is_torn_ = false;  // Its last line has no end, and does not count.
  Value basis_;
  std::map<fs::path, FileAudit> audits_;
};

std::string digest_of(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(digest.size() / 2), ""));
}

Checkpoint::Checkpoint(GrowingFile file)
    : file_(std::move(file)), folder_(real_path(file_.path()).parent_path()) {}

Result<Checkpoint> Checkpoint::open(const fs::path& path, const LoopBasis& basis, bool allows_changes) {
  Checkpoint checkpoint(HAG_TRY(GrowingFile::open(path)));
  if (!checkpoint.file_.try_lock()) {
    return usage_error(fmt::format("another run is using the checkpoint {}", path.string()),
                       {"wait for it to end, or give each run a checkpoint of its own"});
  }
  const Value digests = digests_of(basis);
  Reader reader(checkpoint);
  HAG_TRY(reader.read());
  if (!allows_changes) HAG_TRY(reader.check_basis(digests));
  HAG_TRY(reader.check_files(allows_changes));
  HAG_TRY(reader.repair(digests));
  for (auto& entry : checkpoint.done_) std::ranges::reverse(entry.second);
  return checkpoint;
}

std::optional<DoneItem> Checkpoint::take_done(const Value& item) {
  const auto found = done_.find(key_of_item(item));
  if (found == done_.end()) return std::nullopt;
  DoneItem done = std::move(found->second.back());
  found->second.pop_back();
  if (found->second.empty()) done_.erase(found);
  return done;
}

Result<void> Checkpoint::note_done(const Value& item, const DoneItem& done,
                                   std::span<const stdlib::Addition> additions) const {
  Value::Object entry{{"item", key_of_item(item)}};
  if (done.result) entry.emplace_back("result", *done.result);
  Value::List replaced;
  for (const fs::path& file : done.replaced) replaced.emplace_back(file.lexically_relative(folder_).string());
  if (!replaced.empty()) entry.emplace_back("replaced", std::move(replaced));
  Value::List added;
  for (const stdlib::Addition& one : additions) {
    added.emplace_back(Value::Object{
        {"file", one.file.lexically_relative(folder_).string()}, {"offset", one.offset}, {"text", one.text}});
  }
  if (!added.empty()) entry.emplace_back("added", std::move(added));
  HAG_TRY(file_.append(dump_value(entry) + "\n"));
  // Even a machine that loses power must not be left with rows that no line accounts for.
  return additions.empty() ? Result<void>() : file_.sync();
}

}  // namespace hag::interpreter
