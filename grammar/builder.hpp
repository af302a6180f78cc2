// Turns what the rules matched into the typed syntax tree.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "grammar/match.hpp"
#include "grammar/parse.hpp"

namespace hag::grammar {

class Builder {
 public:
  explicit Builder(const Source& source) : source_(source) {}

  Statement statement(const Match& match);

 private:
  using StatementForm = decltype(Statement::form);

  std::string_view spelt(const Match& match) const { return source_.slice(match.span); }

  template <class Enumeration>
  Enumeration among(std::span<const std::string_view> words, const Match& match) const {
    return static_cast<Enumeration>(std::ranges::find(words, spelt(match)) - words.begin());
  }

  template <class Form>
  static Child make(Span span, Form form) {
    auto built = std::make_unique<Expression>();
    built->span = span;
    built->form.emplace<Form>(std::move(form));
    return built;
  }

  // build_statements.cpp
  static const Match* part_tagged(const Match& match, Tag tag);
  Child wrapped(const Match& match, Tag clause);
  Child optional_part(const Match& match, size_t index);
  Name name(const Match& match);
  Block block(const Match& match);
  StatementForm statement_form(const Match& match);
  Assignment part_assignment(const Match& place, const Match& change);
  StepStatement step(const Match& match);
  Statement optional_step(const Match& match);
  void attach_options(Statement& built, const Match& options);
  void claim_options(StepStatement& step) const;
  Try attempt(const Match& match);
  Hook hook(const Match& match);
  Test test(const Match& match);
  If branches(const Match& match);
  Function function(const Match& match);
  TypeField type_field(const Match& match);
  std::unique_ptr<Type> type(const Match& match);

  // build_expressions.cpp
  Child expression(const Match& match);
  std::vector<Child> expressions(std::span<const Match> matches);
  Child quoted_text(const Match& match);
  ObjectLiteral object(const Match& match);
  Child chain(const Match& match);
  std::string phrase(const Match& match) const;
  Child binary(Span span, Child left, const Match& link, const Match& right);
  Child javascript(const Match& match);
  Child ai_step(const Match& match);

  const Source& source_;
  std::ptrdiff_t depth_ = 0;
  Child* last_with_options_ = nullptr;  // The options of this statement's last `js` or AI step.
  JavaScript* last_script_ = nullptr;   // This statement's last `js`.
};

}  // namespace hag::grammar
