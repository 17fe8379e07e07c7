#include "src/cli/phases.hpp"

#include <unistd.h>

#include <iostream>

namespace symplan::cli {

Phases::Phases(Report& report) : report_(&report), has_terminal_(isatty(STDERR_FILENO) != 0) {}

Phases::~Phases() { show(""); }

void Phases::start(const std::string& name) {
  start_unseen(name);
  show(name + "...");
}

void Phases::start_unseen(const std::string& name) {
  stop();
  name_ = name;
  started_ = Clock::now();
}

void Phases::show_progress(double share) {
  constexpr std::chrono::milliseconds kLong(200);
  if (has_terminal_ && Clock::now() - started_ > kLong)
    show(name_ + "... " + std::to_string(static_cast<int>(100 * share)) + "%");
}

void Phases::stop() {
  if (name_.empty()) return;
  report_->add_time(name_, std::chrono::duration<double>(Clock::now() - started_).count());
  name_.clear();
  show("");
}

void Phases::show(const std::string& text) {
  constexpr const char* kEraseLine = "\r\x1b[K";
  if (!has_terminal_ || text == shown_) return;
  std::cerr << kEraseLine << text;
  shown_ = text;
}

}  // namespace symplan::cli
