#include "interpreter/eval/variables.hpp"

namespace hag::interpreter {

std::map<std::string_view, Value> Locals::visible(size_t floor) const {
  std::map<std::string_view, Value> all;
  for (size_t place = floor; place < size_; ++place) {
    if (entries_[place].name != 0) all[grammar::name_numbered(entries_[place].name)] = value_at(place);
  }
  return all;
}

void Locals::make_room() {
  entries_.resize(room_ = room_ * 2 + 16);
}

void Locals::make_room_for(NameNumber name) {
  latest_.resize(size_t{name} + 1);
}

const Globals::OfFile* Globals::of(const Module* file) const {
  const auto found = files_.find(file);
  return found != files_.end() ? &found->second : nullptr;
}

Slot* Globals::search(const Module* file, NameNumber name) {
  OfFile& variables = files_[file];
  const auto found = variables.find(grammar::name_numbered(name));
  if (found == variables.end()) return nullptr;
  if (name >= found_.size()) found_.resize(size_t{name} + 1);
  found_[name] = {file, &found->second};
  return &found->second;
}

}  // namespace hag::interpreter
