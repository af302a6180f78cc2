// The grammar. A form is chosen by looking ahead, and once chosen it must be whole, so nothing is read twice.
#pragma once

#include "grammar/reader.hpp"

namespace hag::grammar::rules {

using peg::at, peg::not_at, peg::not_one, peg::one, peg::opt, peg::plus, peg::seq, peg::sor, peg::star;

// Space

struct comment {
  static bool match(Reader& in) {
    const std::uint32_t begin = in.offset();
    if (!read<one<'#'>, star<not_one<'\r', '\n'>>>(in)) return false;
    std::vector<Span>& comments = in.script.comments;
    if (comments.empty() || comments.back().begin < begin) comments.push_back({begin, in.offset()});
    return true;
  }
};

struct blanks : star<peg::blank> {};
struct line_break : one<'\r', '\n'> {};
struct line_goes_on : star<sor<peg::blank, line_break, comment>> {};

// Every operator tries this after every operand, so it is kept cheap.
struct gap {
  static bool match(Reader& in) {
    const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
    while (!in.empty() && is_space(in.peek_char())) in.bump();
    return in.mode != Mode::brackets || read<line_goes_on>(in);
  }
};

struct space : seq<at<sor<peg::blank, line_break, one<'#'>>>, gap> {};
struct end_of_line : seq<blanks, at<sor<one<'\r', '\n', '#', '}'>, peg::eof>>> {};
struct comma : seq<gap, one<','>, line_goes_on> {};
struct open_brace : seq<not_at<in_mode<Mode::head>>, at<one<'{'>>> {};

// Words

template <class... Rules>
struct kept : node<Tag::word, Rules...> {};

struct identifier : seq<not_at<word_that<is_reserved>>, any_word> {};
struct name : kept<identifier> {};
struct a_name : seq<gap, need<name, "a name">> {};

// Literals

struct expression;
struct an_expression : need<expression, "a value"> {};

struct digits : plus<peg::digit> {};
struct decimal : seq<digits, opt<one<'.'>, digits>> {};
struct duration : node<Tag::duration, decimal, word<"ms", "s", "m", "h">> {};
struct number : node<Tag::number, decimal, opt<one<'e', 'E'>, opt<one<'+', '-'>>, digits>,
                     need<not_at<any_word>, "a unit (ms, s, m or h) or the end of the number">> {};
struct constant : node<Tag::constant, word<"true", "false", "null">> {};

struct code_point : seq<symbol<"u{">, star<peg::xdigit>, one<'}'>> {};
struct escape : node<Tag::escape, one<'\\'>, opt<sor<code_point, not_one<'\r', '\n'>>>> {};
struct characters : node<Tag::characters, plus<not_at<symbol<"${">>, not_one<'"', '\\', '\r', '\n'>>> {};
struct insertion : enclosed<"${", Mode::lines, gap, an_expression, gap, need<one<'}'>, "`}`">> {};
struct quoted_text : node<Tag::text, one<'"'>, star<sor<characters, escape, insertion>>,
                          need<one<'"'>, "the closing `\"`">> {};
struct raw_text
    : node<Tag::raw_text, one<'\''>, star<not_one<'\'', '\r', '\n'>>, need<one<'\''>, "the closing `'`">> {};
struct long_text_end : seq<symbol<"\"\"\"">, not_at<one<'"'>>> {};
struct long_text : node<Tag::long_text, enclosed<"\"\"\"", Mode::lines, star<not_at<long_text_end>, peg::any>,
                                                 need<long_text_end, "the closing `\"\"\"`">>> {};
struct text : seq<at<one<'"', '\''>>, sor<long_text, quoted_text, raw_text>> {};

struct pattern_escape : seq<one<'\\'>, not_one<'\r', '\n'>> {};
struct pattern_class : seq<one<'['>, star<sor<pattern_escape, not_one<']', '\r', '\n'>>>, opt<one<']'>>> {};
struct pattern_body : seq<one<'/'>, plus<sor<pattern_escape, pattern_class, not_one<'/', '\r', '\n'>>>> {};
struct pattern : node<Tag::pattern, pattern_body, need<one<'/'>, "the closing `/`">, opt<any_word>> {};

template <class Item>
struct items : seq<gap, opt<Item, star<comma, Item>, opt<comma>>, gap> {};

struct key : sor<kept<any_word>, text> {};
struct field : seq<key, gap, need<one<':'>, "`:`">, gap, an_expression> {};
struct list
    : node<Tag::list, enclosed<"[", Mode::brackets, items<expression>, need<one<']'>, "`,` or `]`">>> {};
struct object : node<Tag::object, enclosed<"{", Mode::brackets, items<field>, need<one<'}'>, "`,` or `}`">>> {
};

// Terms

struct arguments : enclosed<"(", Mode::brackets, items<expression>, need<one<')'>, "`,` or `)`">> {};
struct callee : seq<identifier, opt<one<'.'>, any_word>> {};
struct call : node<Tag::call, at<callee, one<'('>>, kept<callee>, arguments> {};
struct variable : node<Tag::variable, remember<&Trail::variable, identifier>> {};
struct parenthesized : node<Tag::parenthesized,
                            enclosed<"(", Mode::brackets, gap, an_expression, gap, need<one<')'>, "`)`">>> {};
struct dot_field : node<Tag::field, one<'.'>, need<kept<any_word>, "a field's name">> {};
struct index
    : node<Tag::index, enclosed<"[", Mode::brackets, gap, an_expression, gap, need<one<']'>, "`]`">>> {};

template <class Start>
struct accessed : chain<Tag::postfix, Start, star<sor<dot_field, index>>> {};

struct term : accessed<sor<text, duration, number, pattern, list, parenthesized, constant, call, variable>> {
};
struct a_term : need<term, "a literal, a variable, a call or `(…)`"> {};

// A word starts a step, a locator or a read only when a space and an operand follow.
struct pattern_start : seq<not_at<one<'/'>, peg::blank>, pattern_body, one<'/'>> {};
struct any_term_start
    : sor<one<'"', '\'', '(', '['>, peg::digit, pattern_start,
          seq<not_at<word_that<is_joining_word>>, sor<identifier, word<"true", "false", "null">>>> {};
// These words are names too. They join only before what cannot follow a name, which a `/` or a `-` can.
struct term_start;
struct negated_operator : seq<word<"not">, space, word<"contains", "matches">, space, nested<term_start>> {};
struct joining_name : seq<word<"where", "map", "having", "being", "by">, space, not_at<one<'/'>>,
                          not_at<negated_operator>, sor<word<"not">, nested<term_start>>> {};
struct term_start : seq<not_at<joining_name>, any_term_start> {};
struct value_start : sor<term_start, one<'{', '-'>, word<"not">> {};
struct word_then_space : at<any_word, space> {};
struct then_term : seq<space, at<term_start>> {};
struct then_value : seq<space, at<value_start>> {};

// Locators

template <class Operator, class Operand>
struct infix : seq<gap, kept<Operator>, line_goes_on, need<Operand, "a value">> {};

struct selector
    : node<Tag::selector, kept<word<"css", "xpath", "text", "label", "placeholder", "alt", "testid">>,
           then_term, a_term> {};
// After a variable of this name, a `/` divides.
struct column : node<Tag::selector, kept<word<"column">>, then_term, not_at<one<'/'>>, a_term> {};
// A variable of this name keeps whatever can follow it.
struct title : node<Tag::selector, kept<word<"title">>, then_term,
                    not_at<word<"where", "map", "having", "by">>, a_term> {};
struct map_to_object : seq<word<"map">, space, brace_is_free, open_brace> {};
struct role_name : kept<any_word, star<one<'-'>, any_word>> {};
struct role : node<Tag::role, word<"role">, then_term, need<role_name, "a role">,
                   opt<then_term, not_at<map_to_object>, a_term>> {};
struct named_role : node<Tag::role, at<any_word, space, sor<one<'"', '\''>, pattern_start>>,
                         kept<word_that<is_aria_role>>, space, a_term> {};
struct primary : sor<seq<word_then_space, sor<selector, column, title, named_role, role>>, term,
                     seq<open_brace, accessed<object>>> {};

template <class Operator>
struct or_not : seq<opt<word<"not">, blanks>, Operator> {};

struct own_state : word<"checked", "selected", "expanded", "pressed", "enabled", "disabled", "focused"> {};
struct level : seq<word<"level">, blanks,
                   need<seq<peg::range<'1', '9'>, not_at<peg::identifier_other>>, "a level from 1 to 9">> {};
struct being : seq<kept<or_not<word<"being">>>, line_goes_on,
                   need<kept<sor<own_state, level>>,
                        "checked, selected, expanded, pressed, enabled, disabled, focused or a level">> {};
struct refinement : seq<gap, sor<infix<sor<or_not<word<"containing">>, word<"nth">>, term>,
                                 kept<word<"first", "last">>, being>> {};
struct refined : chain<Tag::operators, primary, star<refinement>> {};
struct having : chain<Tag::operators, refined, star<infix<or_not<word<"having">>, refined>>> {};
struct inside : chain<Tag::operators, having, opt<infix<word<"in">, nested<inside>>>> {};
struct locator : chain<Tag::operators, inside, star<infix<seq<one<'|'>, not_at<one<'|'>>>, inside>>> {};
struct a_locator : need<locator, "a locator"> {};

// Types

struct type;
struct a_type : need<type, "a type"> {};

struct type_field : node<Tag::type_field, key, opt<kept<one<'?'>>>, gap, need<one<':'>, "`:` and a type">,
                         line_goes_on, a_type, opt<gap, text>> {};
struct type_field_end : sor<comma, end_of_line, at<one<')'>>> {};
struct type_fields
    : seq<line_goes_on, star<type_field, gap, need<type_field_end, "`,` or a new line">, line_goes_on>> {};
struct object_type
    : node<Tag::object_type, enclosed<"{", Mode::lines, type_fields, need<one<'}'>, "a field or `}`">>> {};
struct list_type
    : node<Tag::list_type, enclosed<"[", Mode::brackets, gap, a_type, gap, need<one<']'>, "`]`">>> {};
struct choice_type : node<Tag::choice_type, text, star<gap, one<'|'>, line_goes_on, need<text, "text">>> {};
struct file_type : node<Tag::file_type, word<"file">, space, text> {};
struct type : sor<object_type, list_type, choice_type, file_type, node<Tag::named_type, identifier>> {};

// Reads and AI steps

struct block;
struct a_block : seq<gap, need<block, "`{`">> {};
struct options
    : seq<gap, node<Tag::options, word<"using">, gap, need<sor<object, term>, "options, as in `{…}`">>> {};

struct read_of
    : node<Tag::read, kept<word<"text", "value", "html", "count">>, space, word<"of">, gap, a_locator> {};
struct attribute
    : node<Tag::read, kept<word<"attr">>, then_term, a_term, gap, need<word<"of">, "`of`">, gap, a_locator> {
};
struct all : node<Tag::read, kept<word<"all">>, then_term, a_locator> {};
struct javascript : node<Tag::javascript, word<"js">, then_term, a_term, opt<options>> {};
struct each : node<Tag::each, word<"each">, then_term, before_brace<a_locator>, gap,
                   need<seq<open_brace, object>, "the fields of `each`">> {};
struct every_page
    : node<Tag::every_page, word<"every">, space, word<"page">, gap, need<word<"of">, "`of`">, gap, a_locator,
           gap, need<word<"by">, "`by` and the control that leads to the next page">, line_goes_on, a_locator,
           opt<options>> {};
struct download : node<Tag::awaited, word<"download">, space, open_brace, block> {};
struct response : node<Tag::awaited, word<"response">, then_term, a_term, a_block> {};

struct head : seq<gap, with_mode<Mode::head, an_expression>> {};
struct parallel_for : node<Tag::parallel_for, word<"parallel">, blanks, word<"for">, a_name, gap,
                           need<word<"in">, "`in`">, head, opt<options>, a_block> {};

struct within_before_body
    : seq<gap, node<Tag::within, word<"within">, gap, sor<duration, variable>, at<gap, open_brace>>> {};
struct ai_ending : seq<opt<options>, opt<within_before_body>, opt<gap, open_brace, block>> {};
struct ai : node<Tag::ai_step, kept<word<"ai">>, then_term, a_term,
                 opt<gap, word<"as">, gap, node<Tag::type, a_type>>, ai_ending> {};
struct perform_or_ask : node<Tag::ai_step, kept<word<"perform", "ask">>, then_term, a_term, ai_ending> {};
struct extract : node<Tag::ai_step, kept<word<"extract">>, space, sor<at<any_term_start>, open_brace>,
                      node<Tag::type, a_type>, opt<then_term, a_term>,
                      opt<gap, word<"in">, gap, node<Tag::scope, before_brace<a_locator>>>, ai_ending> {};

struct reading : sor<seq<word_then_space, sor<read_of, attribute, all, javascript, each, every_page,
                                              parallel_for, download, response, ai, perform_or_ask, extract>>,
                     locator> {};

// Operators, tightest first

template <class Operator, class Operand>
struct prefix : node<Tag::unary, kept<Operator>, line_goes_on, need<nested<Operand>, "a value">> {};

struct signed_value : sor<prefix<one<'-'>, signed_value>, reading> {};
struct product : chain<Tag::operators, signed_value, star<infix<one<'*', '/', '%'>, signed_value>>> {};
struct sum : chain<Tag::operators, product, star<infix<one<'+', '-'>, product>>> {};

struct comparator : sor<symbol<"==", "!=", "<=", ">=", "<", ">">, or_not<word<"contains", "matches">>> {};
struct state : node<Tag::state, word<"is">, line_goes_on, opt<kept<word<"not">>, line_goes_on>,
                    need<sor<kept<sor<word<"visible", "hidden", "present">, own_state>>,
                             seq<word<"in">, blanks, need<kept<word<"viewport">>, "`viewport`">>>,
                         "visible, hidden, present, enabled, disabled, checked, selected, expanded, pressed, "
                         "focused or "
                         "`in viewport`">> {};
struct comparison : chain<Tag::operators, sum, opt<sor<infix<comparator, sum>, seq<gap, state>>>> {};

struct negation : sor<prefix<word<"not">, negation>, comparison> {};
struct conjunction : chain<Tag::operators, negation, star<infix<word<"and">, negation>>> {};
struct disjunction : chain<Tag::operators, conjunction, star<infix<word<"or">, conjunction>>> {};
struct expression : chain<Tag::operators, disjunction, star<infix<word<"where", "map">, disjunction>>> {};

// Steps, whose forms are in the table of vocabulary.cpp

struct within : seq<gap, node<Tag::within, word<"within">, gap, need<expression, "a duration">>> {};
struct ending : sor<seq<within, opt<options>>, seq<options, opt<within>>, peg::success> {};

struct step {
  static bool match(Reader& in) {
    const std::uint32_t begin = in.offset();
    const size_t first = in.matches.size();
    for (const StepForm* form : step_forms_starting(in.next_word())) {
      if (!verb(in, *form)) continue;
      for (const Slot& slot : form->slots) operand(in, *form, slot);
      read<ending>(in);
      fold(in, Tag::step, begin, first);
      in.matches.back().step = form;
      return true;
    }
    return false;
  }

 private:
  static bool verb(Reader& in, const StepForm& form) {
    auto rewind = in.mark<peg::rewind_mode::required>();
    read<any_word>(in);
    const size_t second = form.verb.find(' ');
    const bool has_two_words = second != std::string_view::npos;
    if (has_two_words && !lead(in, form.verb.substr(second + 1))) return rewind(false);
    if (!form.slots.empty() && !form.slots[0].optional) return rewind(read<at<then_value>>(in));
    return rewind(has_two_words || read<at<sor<end_of_line, seq<space, word<"within", "using">>>>>(in));
  }

  static bool lead(Reader& in, std::string_view wanted) {
    if (wanted == ",") return read<comma>(in);
    auto rewind = in.mark<peg::rewind_mode::required>();
    return rewind(read<blanks>(in) && in.next_word() == wanted && in.skip(wanted.size()));
  }

  static void operand(Reader& in, const StepForm& form, const Slot& slot) {
    if (slot.lead.empty() ? read<then_value>(in) : lead(in, slot.lead)) {
      read<gap, an_expression>(in);
    } else if (slot.optional) {
      fold(in, Tag::absent, in.offset(), in.matches.size());
    } else {
      read<blanks>(in);
      throw missing_operand(in.trail, in.offset(), form, slot);
    }
  }
};

struct optional_step : node<Tag::optional_step, word<"optional">, blanks, step> {};

// Statements

struct equals : seq<gap, one<'='>, not_at<one<'='>>, line_goes_on> {};

struct let : node<Tag::let, word<"let">, a_name, gap, need<equals, "`=`">, an_expression, ending> {};
struct assignment : node<Tag::assignment, at<identifier, equals>, name, equals, an_expression, ending> {};
struct otherwise : seq<line_goes_on, word<"else">, gap> {};
struct if_ : node<Tag::if_, word<"if">, head, a_block, star<otherwise, word<"if">, head, a_block>,
                  opt<otherwise, a_block>> {};
struct for_ : node<Tag::for_, word<"for">, a_name, gap, need<word<"in">, "`in`">, head, a_block> {};
struct while_ : node<Tag::while_, word<"while">, head, a_block> {};
struct break_ : node<Tag::break_, word<"break">> {};
struct continue_ : node<Tag::continue_, word<"continue">> {};
struct return_ : node<Tag::return_, word<"return">, opt<not_at<end_of_line>, gap, an_expression, ending>> {};
struct retry : node<Tag::retry, word<"retry">, then_term, head, a_block> {};
struct catch_ : node<Tag::catch_, word<"catch">, opt<gap, name>, a_block> {};
struct finally : node<Tag::finally, word<"finally">, gap, block> {};
struct try_ : node<Tag::try_, word<"try">, a_block, line_goes_on,
                   need<sor<seq<catch_, opt<line_goes_on, finally>>, finally>, "`catch` or `finally {`">> {};
struct task : node<Tag::task, word<"task">, then_term, a_term, a_block> {};
struct session : node<Tag::session, word<"session">, then_term, a_term, a_block> {};
struct context : node<Tag::context, word<"context">, then_term, a_term, a_block> {};
struct clean_up : node<Tag::clean_up, word<"clean">, space, word<"up">, a_block> {};
struct rows : node<Tag::rows, word<"for">, a_name, gap, need<word<"in">, "`in`">, head> {};
struct test
    : node<Tag::test, word<"test">, then_term, a_term, opt<gap, rows>, before_brace<ending>, a_block> {};
struct before : seq<word<"before">, space, at<word<"each", "all">>,
                    need<kept<word<"each">>, "`each` (the top level is what runs before all tests)">> {};
struct after : seq<word<"after">, space, kept<word<"each", "all">>> {};
struct hook : node<Tag::hook, sor<before, after>, a_block> {};
// In a block, these words may be a locator.
struct tests_in_order : node<Tag::tests_in_order, at_top_level, word<"tests">, space, word<"in">, space,
                             word<"order">, at<end_of_line>> {};

// `param to` declares a name, though `param contains "x"` does not.
template <Spelling Keyword>
struct declares
    : seq<word<Keyword>, space,
          at<sor<seq<not_at<word_that<is_joining_word>>, any_word>, seq<any_word, sor<end_of_line, equals>>>>,
          a_name> {};

struct param : node<Tag::param, declares<"param">, opt<equals, an_expression>> {};
struct secret : node<Tag::secret, declares<"secret">> {};
struct import_ : node<Tag::import_, word<"import">, then_term, need<text, "a path in quotes">> {};
struct schema : node<Tag::schema, declares<"schema">, gap, need<object_type, "`{`">> {};
struct mcp : node<Tag::mcp, declares<"mcp">, gap, need<object, "`{`">> {};
struct parameter : node<Tag::param, name, opt<equals, an_expression>> {};
struct parameters : enclosed<"(", Mode::brackets, items<parameter>, need<one<')'>, "a name or `)`">> {};
struct typed_parameters : enclosed<"(", Mode::lines, type_fields, need<one<')'>, "a name or `)`">> {};
struct function : node<Tag::function, word<"fn">, a_name, gap, need<parameters, "`(`">, a_block> {};
struct action
    : node<Tag::action, declares<"action">, gap, need<typed_parameters, "`(`">, opt<gap, text>, a_block> {};

// Only the `=` shows that a field or an item is to be changed, and not read.
struct part_or_value
    : seq<at<identifier, one<'.', '['>>, expression, opt<node<Tag::assignment, equals, an_expression>>> {};
struct expression_statement : node<Tag::expression_statement, sor<part_or_value, expression>, ending> {};
struct statement : seq<remember<&Trail::statement, peg::success>,
                       sor<step, optional_step, let, if_, for_, while_, break_, continue_, return_, retry,
                           try_, task, session, context, clean_up, test, hook, tests_in_order, param, secret,
                           import_, schema, function, action, mcp, assignment, expression_statement>,
                       blanks, need<end_of_line, "the end of the line">> {};

struct line : seq<skippable<statement>, line_goes_on> {};
struct block
    : node<Tag::block,
           enclosed<"{", Mode::lines, line_goes_on, star<line>, need<one<'}'>, "a statement or `}`">>> {};

struct script_start : seq<opt<symbol<"\xEF\xBB\xBF">>, line_goes_on> {};
struct script_end : need<peg::eof, "a statement"> {};

}  // namespace hag::grammar::rules
