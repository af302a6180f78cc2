// What the evaluator works out once and keeps on the syntax tree. Several threads may run one tree.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace hag::grammar {

// A small number for a name, the same in every script of the process. None is 0.
std::uint32_t number_of_name(std::string_view name);
std::string_view name_numbered(std::uint32_t number);

// The number of the name beside it, which is taken only if the code runs. A copy starts afresh.
class Symbol {
 public:
  Symbol() = default;
  Symbol(const Symbol& /*other*/) noexcept {}
  Symbol& operator=(const Symbol& /*other*/) noexcept {  // NOLINT(bugprone-unhandled-self-assignment)
    number_ = 0;
    return *this;
  }

  std::uint32_t of(const std::string& name) const {
    const std::uint32_t known = number_.load(std::memory_order_relaxed);
    return known != 0 ? known : number_ = number_of_name(name);
  }

 private:
  mutable std::atomic<std::uint32_t> number_ = 0;
};

// Holds one thing, whose type all who ask must agree on. It is not moved with its node.
class Memo {
 public:
  Memo() = default;
  Memo(Memo&& /*other*/) noexcept {}
  Memo& operator=(Memo&& /*other*/) noexcept {
    delete kept_.exchange(nullptr);
    return *this;
  }
  ~Memo() { delete kept_.load(); }

  template <class Make>
  const auto& get(const Make& make) const {
    const Kept* kept = kept_.load(std::memory_order_acquire);
    return static_cast<const Holder<decltype(make())>*>(kept != nullptr ? kept : fill(make))->thing;
  }

 private:
  struct Kept {
    virtual ~Kept() = default;
  };

  template <class Thing>
  struct Holder : Kept {
    explicit Holder(Thing made) : thing(std::move(made)) {}
    Thing thing;
  };

  template <class Make>
  [[gnu::noinline]] const Kept* fill(const Make& make) const {
    auto made = std::make_unique<Holder<decltype(make())>>(make());
    const Kept* earlier = nullptr;
    return kept_.compare_exchange_strong(earlier, made.get()) ? made.release() : earlier;
  }

  mutable std::atomic<const Kept*> kept_ = nullptr;
};

}  // namespace hag::grammar
