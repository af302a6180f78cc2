// Takes the secrets out of an attempt's snapshots, whose form is in runtime/injected/travel/format.ts.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

namespace hag::report {

// Every snapshot is studied, in order, before any is masked: a later one may show that a text was part of a
// secret.
class SnapshotMasker {
 public:
  explicit SnapshotMasker(Secrets secrets);

  void study(const std::string& frame, const std::string& json);
  Value masked(Value snapshot);

 private:
  // What must go from all of a document's snapshots, though it is no secret by itself.
  struct Findings {
    std::set<std::pair<double, std::string>> texts;  // Each with the node that it is in.
    std::set<double> fields;
    bool has_secret = false;
  };

  // A document as the snapshots so far leave it.
  struct Tree {
    std::unordered_map<double, Value> nodes;
    std::unordered_set<size_t> searched;  // Hashes of texts, each with its node.
  };

  struct Piece;
  struct Prose;

  static void read(Tree& tree, double node, int depth, Prose& prose);
  void search(const Prose& prose, size_t begin, size_t end, Findings& findings);
  const std::string& masked_text(const std::string& text);
  std::string masked_value(const std::string& value, bool must_go);
  void mask_attributes(Value::List& attributes, bool hides_value);
  void mask_state(Value::Object& state, bool hides_value, const Findings& findings);
  void mask_node(Value::List& record, const Findings& findings);

  Secrets secrets_;
  bool has_secrets_;
  std::map<std::string, Tree> trees_;         // By frame.
  std::map<std::string, Findings> findings_;  // By document.
  std::unordered_map<std::string, std::string> masked_;
};

}  // namespace hag::report
