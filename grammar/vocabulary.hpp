// The words of the language: steps, roles, and those that cannot stand just anywhere.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hag::grammar {

struct Slot {
  std::string_view lead;  // What is written before the operand: nothing, a word or a comma.
  bool optional = false;
};

struct StepForm {
  std::string_view verb;  // One word or two.
  std::vector<Slot> slots;
  std::string_view usage;  // For messages and editors.
  std::string_view summary;
  // It checks or writes out any value, so a `using` at its end belongs to a `js` or an AI step in that value.
  bool is_about_a_value = false;
};

std::span<const StepForm> step_forms();

// The forms whose verb starts with `word`, those of two words first.
std::span<const StepForm* const> step_forms_starting(std::string_view word);

// How to write the steps that start with `word`, for someone who went on with `next`.
std::vector<std::string> usage_hints(std::string_view word, std::string_view next = "");

// The roles of ARIA 1.2 that an element can have.
std::span<const std::string_view> aria_roles();
bool is_aria_role(std::string_view word);

// Whether the word can never be a name.
bool is_reserved(std::string_view word);

// Whether the word continues what is before it, and so never starts an operand.
bool is_joining_word(std::string_view word);

}  // namespace hag::grammar
