#include "codegen/import/selenium/scopes.hpp"

#include <algorithm>
#include <utility>

#include "codegen/import/shorthand.hpp"

namespace hag::codegen::selenium {
namespace {

using namespace ir;
using Names = std::set<std::string>;

// A test or a function.
struct Unit {
  Flow* flow;
  bool is_function = false;
  Names assigned;
  Names unbound;  // Read where no `let` in a block around has set them.
};

// Makes the first assignment in each block a `let`, except to the variables in `outer`.
class Declarer {
 public:
  Declarer(Unit& unit, Names outer, Importer& importer)
      : unit_(unit), outer_(std::move(outer)), importer_(importer) {}

  void walk(Flow& flow, const std::string& loop_variable = "") {
    std::vector<std::string> declared;
    const auto declare = [&](const std::string& name) {
      unit_.assigned.insert(name);
      const bool is_new = !outer_.contains(name) && visible_.insert(name).second;
      if (is_new) declared.push_back(name);
      return is_new;
    };
    if (!loop_variable.empty()) declare(loop_variable);
    for (Statement& statement : flow) {
      for_each_term(std::as_const(statement), [&](const Term& term) {
        for (const std::string& name : variables_in({{Let{"", term}}})) {
          if (!visible_.contains(name)) unit_.unbound.insert(name);
        }
      });
      auto* let = std::get_if<Let>(&statement.form);
      auto* loop = std::get_if<Block>(&statement.form);
      if (let != nullptr && !let->name.empty()) let->declares = declare(let->name);
      if (loop != nullptr && !loop->name.empty()) {
        // The item must outlast the loop.
        if (outer_.contains(loop->name) || visible_.contains(loop->name)) {
          const std::string item = importer_.fresh_name("item");
          loop->flow.insert(loop->flow.begin(),
                            Statement{Let{std::exchange(loop->name, item), variable(item), false}});
        }
        walk(loop->flow, loop->name);
      } else if (statement.as<Function>() == nullptr) {
        for_each_flow(statement, [&](Flow& inner) { walk(inner); });
      }
    }
    for (const std::string& name : declared) visible_.erase(name);
  }

 private:
  Unit& unit_;
  Names outer_;
  Names visible_;
  Importer& importer_;
};

void prepend_lets(Flow& flow, const Names& names) {
  Flow lets;
  for (const std::string& name : names) lets.push_back({Let{name, literal(nullptr)}});
  flow.insert(flow.begin(), lets.begin(), lets.end());
}

std::vector<Unit> units_of(Flow& flow) {
  std::vector<Unit> units;
  bool has_tests = false;
  for (Statement& statement : flow) {
    if (auto* function = std::get_if<Function>(&statement.form)) units.push_back({&function->flow, true});
    if (auto* test = std::get_if<Block>(&statement.form);
        test != nullptr && test->kind == Block::Kind::test) {
      units.push_back({&test->flow});
      has_tests = true;
    }
  }
  // It comes last, since adding to it moves the functions.
  if (!has_tests) units.push_back({&flow});
  return units;
}

// What a function has in common with any other unit is a variable of the whole file.
Names shared_names(const std::vector<Unit>& units) {
  std::map<std::string, int> users;
  Names assigned;
  Names in_functions;
  for (const Unit& unit : units) {
    Names used = unit.assigned;
    used.insert(unit.unbound.begin(), unit.unbound.end());
    for (const std::string& name : used)
      users[name] += unit.is_function && unit.unbound.contains(name) ? 2 : 1;
    assigned.insert(unit.assigned.begin(), unit.assigned.end());
    if (unit.is_function) in_functions.merge(used);
  }
  std::erase_if(in_functions,
                [&](const std::string& name) { return users[name] < 2 || !assigned.contains(name); });
  return in_functions;
}

}  // namespace

void declare_variables(Flow& flow, Importer& importer) {
  std::vector<Unit> units = units_of(flow);
  for (Unit& unit : units) Declarer(unit, {}, importer).walk(*unit.flow);
  const Names shared = shared_names(units);
  Names missing;
  for (Unit& unit : units) {
    Names early;
    for (const std::string& name : unit.unbound) {
      if (!shared.contains(name)) (unit.assigned.contains(name) ? early : missing).insert(name);
    }
    Names outer = early;
    std::ranges::copy_if(unit.assigned, std::inserter(outer, outer.end()),
                         [&](const std::string& name) { return shared.contains(name); });
    Declarer(unit, std::move(outer), importer).walk(*unit.flow);
    prepend_lets(*unit.flow, early);
  }
  prepend_lets(flow, shared);
  for (const std::string& name : missing) {
    if (importer.has_input(name)) continue;
    importer.declare_input({name, mentions_secret(name)});
    importer.note("", "nothing sets the variable `" + name + "`, so the script must be given it");
  }
}

}  // namespace hag::codegen::selenium
