// How an executor holds its private state.
#pragma once

#include <memory>

#include <symplan/error.hpp>

namespace symplan::detail {

/// Like a unique_ptr, but the type need only be complete where the state is made, and use after a
/// move throws. So the holder needs no destructor or moves of its own.
template <class State>
class Owned {
 public:
  explicit Owned(std::unique_ptr<State> state)
      : state_(state.release(), [](State* owned) { delete owned; }) {}

  State* operator->() const { return &**this; }
  State& operator*() const {
    if (!state_) throw_moved();
    return *state_;
  }

 private:
  [[noreturn, gnu::noinline]] static void throw_moved() {
    throw Error("the object was moved away");
  }

  std::unique_ptr<State, void (*)(State*)> state_;
};

/// The same, and a copy has a copy of the state.
template <class State>
class Copyable : public Owned<State> {
 public:
  explicit Copyable(std::unique_ptr<State> state)
      : Owned<State>(std::move(state)),
        copy_([](const State& original) { return Copyable(std::make_unique<State>(original)); }) {}

  Copyable(const Copyable& other) : Copyable(other.copy_(*other)) {}
  Copyable(Copyable&&) noexcept = default;
  Copyable& operator=(const Copyable& other) {
    if (this != &other) *this = Copyable(other);
    return *this;
  }
  Copyable& operator=(Copyable&&) noexcept = default;

 private:
  Copyable (*copy_)(const State&);
};

}  // namespace symplan::detail
