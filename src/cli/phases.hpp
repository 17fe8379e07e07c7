// Times the phases of a command, and shows the current one if standard error is a terminal.
#pragma once

#include <chrono>
#include <string>

#include "src/cli/report.hpp"

namespace symplan::cli {

class Phases {
 public:
  explicit Phases(Report& report);
  Phases(const Phases&) = delete;
  Phases& operator=(const Phases&) = delete;
  ~Phases();

  /// Stops the current phase, and starts the next.
  void start(const std::string& name);
  /// The same without showing it, for a phase whose own output may go to the terminal.
  void start_unseen(const std::string& name);
  /// Shows the finished share, from 0 to 1, of a phase that has proved to be long.
  void show_progress(double share);
  /// Reports the current phase's time, and clears the terminal's line.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;

  void show(const std::string& text);

  Report* report_;
  bool has_terminal_;
  std::string name_;
  std::string shown_;
  Clock::time_point started_;
};

}  // namespace symplan::cli
