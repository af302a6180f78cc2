#include "interpreter/report/snapshot_masker.hpp"

#include <algorithm>
#include <hag/json.hpp>

#include "runtime/core/text.hpp"
#include "runtime/net/credentials.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::report {
namespace {

// The parts of a node's record.
enum RecordPart : size_t { id_part, tag_part, attributes_part, children_part, state_part };

constexpr int deepest_read_node = 1000;
// Enough for the shortest part by which a long secret is known, however it is spaced.
constexpr size_t context_of_text = 128;
constexpr size_t most_remembered_texts = 100'000;

const Value& part_of(const Value& record, RecordPart part) {
  static const Value none;
  const Value::List& parts = record.list_or_empty();
  return part < parts.size() ? parts[part] : none;
}

// Such as the hidden field of a CSRF token.
bool is_credential_field(const Value::List& attributes) {
  bool is_hidden = false;
  bool is_named = false;
  for (size_t at = 0; at + 1 < attributes.size(); at += 2) {
    const std::string& value = attributes[at + 1].text_or_empty();
    if (attributes[at] == "type") is_hidden = value == "hidden";
    if (attributes[at] == "name" || attributes[at] == "id")
      is_named = is_named || net::names_credential(value);
  }
  return is_hidden && is_named;
}

bool is_address_attribute(const Value& name) {
  return name == "href" || name == "src" || name == "action" || name == "formaction" || name == "srcset";
}

}  // namespace

struct SnapshotMasker::Piece {
  size_t begin = 0;
  size_t end = 0;
  double node = 0;
  bool is_field = false;
  bool is_new = false;
};

// All of a document's texts and values in a row, in which a secret may run through several elements.
struct SnapshotMasker::Prose {
  std::string text;
  std::vector<Piece> pieces;
};

SnapshotMasker::SnapshotMasker(Secrets secrets)
    : secrets_(std::move(secrets)), has_secrets_(has_anything_to_hide(secrets_)) {}

void SnapshotMasker::read(Tree& tree, double node, int depth, Prose& prose) {
  const auto found = tree.nodes.find(node);
  if (found == tree.nodes.end() || depth > deepest_read_node || part_of(found->second, tag_part) == "style")
    return;
  const auto add = [&](const std::string& text, bool is_field) {
    if (text.empty()) return;
    const size_t hash = std::hash<std::string>()(text) * 31 + static_cast<size_t>(node);
    const bool is_new = !trimmed(text).empty() && tree.searched.insert(hash).second;
    prose.pieces.push_back({prose.text.size(), prose.text.size() + text.size(), node, is_field, is_new});
    prose.text += text;
  };
  const Value& state = part_of(found->second, state_part);
  add(state["value"].text_or_empty(), true);
  if (const Value* shadow = state.find("shadow")) read(tree, shadow->number_or(0), depth + 1, prose);
  for (const Value& child : part_of(found->second, children_part).list_or_empty()) {
    add(child.text_or_empty(), false);
    if (child.is(Value::Type::number)) read(tree, child.as_number(), depth + 1, prose);
  }
}

void SnapshotMasker::search(const Prose& prose, size_t begin, size_t end, Findings& findings) {
  for (const auto& [from, to] :
       places_of_secrets(secrets_, std::string_view(prose.text).substr(begin, end - begin))) {
    findings.has_secret = true;
    for (auto piece = std::ranges::upper_bound(prose.pieces, begin + from, {}, &Piece::end);
         piece != prose.pieces.end() && piece->begin < begin + to; ++piece) {
      const std::string text = prose.text.substr(piece->begin, piece->end - piece->begin);
      const bool holds_all = piece->begin <= begin + from && piece->end >= begin + to;
      if (piece->is_field) findings.fields.insert(piece->node);
      if (!trimmed(text).empty() && (!holds_all || masked_text(text) == text))
        findings.texts.emplace(piece->node, text);
    }
  }
}

void SnapshotMasker::study(const std::string& frame, const std::string& json) {
  if (!has_secrets_) return;
  const Value snapshot = parse_value(json).value_or(Value());
  if (snapshot["nodes"].list_or_empty().empty()) return;
  Tree& tree = trees_[frame];
  Findings& findings = findings_[snapshot["document"].text_or_empty()];
  if (snapshot["isWhole"].is_true()) tree = {};
  for (const Value& record : snapshot["nodes"].as_list()) {
    tree.nodes[part_of(record, id_part).number_or(0)] = record;
    findings.has_secret = findings.has_secret || part_of(record, state_part)["isSecret"].is_true();
  }
  Prose prose;
  read(tree, 1, 0, prose);
  // Only what is around the new texts is searched.
  size_t begin = 0;
  size_t end = 0;
  for (const Piece& piece : prose.pieces) {
    if (!piece.is_new) continue;
    if (piece.begin > end + context_of_text) {
      search(prose, begin, end, findings);
      begin = piece.begin - context_of_text;
    }
    end = std::min(prose.text.size(), piece.end + context_of_text);
  }
  search(prose, begin, end, findings);
}

const std::string& SnapshotMasker::masked_text(const std::string& text) {
  if (!has_secrets_) return text;
  if (masked_.size() > most_remembered_texts) masked_.clear();
  const auto [entry, is_new] = masked_.try_emplace(text);
  if (is_new) entry->second = secrets_.mask(text);
  return entry->second;
}

std::string SnapshotMasker::masked_value(const std::string& value, bool must_go) {
  return must_go && !value.empty() ? "***" : masked_text(value);
}

void SnapshotMasker::mask_attributes(Value::List& attributes, bool hides_value) {
  for (size_t at = 0; at + 1 < attributes.size(); at += 2) {
    Value& name = attributes[at];
    const std::string& said = name.text_or_empty();
    const bool must_go = name == "value"
                             ? hides_value
                             : said == "nonce" || (said.starts_with("data-") && said != "data-key" &&
                                                   net::names_credential(said));
    const std::string value = masked_value(attributes[at + 1].text_or_empty(), must_go);
    attributes[at + 1] =
        is_address_attribute(name) && !value.starts_with("data:") ? net::mask_address(value) : value;
    name = masked_text(said);
  }
}

void SnapshotMasker::mask_state(Value::Object& state, bool hides_value, const Findings& findings) {
  for (auto& [name, field] : state) {
    if (name == "value") field = masked_value(field.text_or_empty(), hides_value);
    if (name == "url") field = net::mask_address(masked_text(field.text_or_empty()));
    // There is no telling what a document that has a secret draws.
    if (name == "pixels" && findings.has_secret) field = "";
  }
}

void SnapshotMasker::mask_node(Value::List& record, const Findings& findings) {
  if (record.size() <= children_part) return;
  const double node = record[id_part].number_or(0);
  const bool hides_value =
      findings.fields.contains(node) ||
      (record[tag_part] == "input" && is_credential_field(record[attributes_part].as_list()));
  mask_attributes(record[attributes_part].edit_list(), hides_value);
  if (record.size() > state_part) mask_state(record[state_part].edit_object(), hides_value, findings);
  if (!has_secrets_) return;
  record[tag_part] = masked_text(record[tag_part].text_or_empty());
  for (Value& child : record[children_part].edit_list()) {
    if (child.is(Value::Type::text))
      child = masked_value(child.as_text(), hides_value || findings.texts.contains({node, child.as_text()}));
  }
}

Value SnapshotMasker::masked(Value snapshot) {
  const Findings& findings = findings_[snapshot["document"].text_or_empty()];
  for (auto& [name, field] : snapshot.edit_object()) {
    if (name == "url" || name == "base") field = net::mask_address(masked_text(field.text_or_empty()));
    if (name == "notices") {
      for (Value& notice : field.edit_list()) notice = masked_text(notice.text_or_empty());
    } else if (name == "nodes") {
      for (Value& record : field.edit_list()) mask_node(record.edit_list(), findings);
    }
  }
  return snapshot;
}

}  // namespace hag::report
