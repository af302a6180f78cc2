#include "grammar/walk.hpp"

namespace hag::grammar {
namespace {

class Walker {
 public:
  explicit Walker(const Visitor& visitor) : visitor_(visitor) {}

  void visit(const Statement& statement) {
    if (visitor_.statement && !visitor_.statement(statement)) return;
    std::visit([&](const auto& form) { enter(form); }, statement.form);
    visit(statement.within);
  }

  void visit(const Expression& expression) {
    if (visitor_.expression && !visitor_.expression(expression)) return;
    std::visit([&](const auto& form) { enter(form); }, expression.form);
  }

 private:
  template <class Node>
  void visit(const std::unique_ptr<Node>& node) {
    if (node) visit(*node);
  }

  template <class Node>
  void visit(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) visit(node);
  }

  void visit(const Block& block) {
    if (!visitor_.block || visitor_.block(block)) visit(block.statements);
  }

  void visit(const If::Branch& branch) { parts(branch.condition, branch.block); }
  void visit(const ObjectLiteral::Field& field) { visit(field.value); }
  void visit(const TypeField& parameter) { visit(parameter.fallback); }
  void parts(const auto&... nodes) { (visit(nodes), ...); }

  void enter(const Interpolation& text) { parts(text.values); }
  void enter(const ListLiteral& list) { parts(list.items); }
  void enter(const ObjectLiteral& object) { parts(object.fields); }
  void enter(const FieldAccess& access) { parts(access.object); }
  void enter(const IndexAccess& access) { parts(access.object, access.index); }
  void enter(const Call& call) { parts(call.arguments); }
  void enter(const Parenthesized& group) { parts(group.inner); }
  void enter(const Unary& unary) { parts(unary.operand); }
  void enter(const Binary& binary) { parts(binary.left, binary.right); }
  void enter(const EndOf& end) { parts(end.locator); }
  void enter(const Selector& selector) { parts(selector.operand); }
  void enter(const StateTest& test) { parts(test.locator); }
  void enter(const Read& read) { parts(read.attribute, read.locator); }
  void enter(const JavaScript& script) { parts(script.code, script.bindings); }
  void enter(const Each& each) { parts(each.locator, each.fields.fields); }
  void enter(const ListOperation& operation) { parts(operation.items, operation.rule); }
  void enter(const EveryPage& pages) { parts(pages.items, pages.control, pages.options); }
  void enter(const ParallelFor& loop) { parts(loop.items, loop.options, loop.block); }
  void enter(const Awaited& awaited) { parts(awaited.url, awaited.block); }
  void enter(const AiStep& step) {
    parts(step.instruction, step.scope, step.options, step.within, step.body);
  }

  void enter(const StepStatement& step) { parts(step.operands, step.options); }
  void enter(const ExpressionStatement& statement) { parts(statement.expression); }
  void enter(const Let& let) { parts(let.value); }
  void enter(const Assignment& assignment) { parts(assignment.part, assignment.value); }
  void enter(const If& choice) { parts(choice.branches); }
  void enter(const For& loop) { parts(loop.items, loop.block); }
  void enter(const While& loop) { parts(loop.condition, loop.block); }
  void enter(const Return& statement) { parts(statement.value); }
  void enter(const Retry& retry) { parts(retry.attempts, retry.block); }
  void enter(const Try& attempt) {
    parts(attempt.block);
    if (attempt.catches) parts(attempt.handler);
    parts(attempt.finally);
  }
  void enter(const Task& task) { parts(task.name, task.block); }
  void enter(const Session& session) { parts(session.name, session.block); }
  void enter(const Context& context) { parts(context.name, context.block); }
  void enter(const CleanUp& clean_up) { parts(clean_up.block); }
  void enter(const Test& test) { parts(test.name, test.rows, test.options, test.within, test.block); }
  void enter(const Hook& hook) { parts(hook.block); }
  void enter(const Param& param) { parts(param.fallback); }
  void enter(const Function& function) { parts(function.parameters, function.block); }
  void enter(const McpServer& server) { parts(server.settings); }

  // The forms without parts are listed, so that a new form does not compile until it has a place here.
  template <class Form, class... Leaves>
  static constexpr bool is_among = (std::is_same_v<Form, Leaves> || ...);

  template <class Form>
  requires is_among<Form, NullLiteral, BooleanLiteral, NumberLiteral, DurationLiteral, TextLiteral,
                    PatternLiteral, Variable, Break, Continue, TestsInOrder, Secret, Import, Schema>
  void enter(const Form& /*leaf*/) {}

  const Visitor& visitor_;
};

}  // namespace

void walk(const Statement& statement, const Visitor& visitor) {
  Walker(visitor).visit(statement);
}

void walk(const Expression& expression, const Visitor& visitor) {
  Walker(visitor).visit(expression);
}

}  // namespace hag::grammar
