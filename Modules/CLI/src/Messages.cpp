#include "Messages.h"

#include <algorithm>
#include <iostream>

#include "Posix.h"

namespace voxa::detail::cli {
namespace {

constexpr std::size_t kLongestLine = 4000;
std::string g_Bar;

} // namespace

/// Messages quote damaged files, whose bytes could break the line or upset a terminal.
void Complain(const std::string& message) {
  std::string line = message.substr(0, kLongestLine);
  std::replace(line.begin(), line.end(), '\n', ' ');
  ShowProgress("");
  std::cerr << "voxa: " + Escaped(line.substr(0, line.find_last_not_of(' ') + 1)) + "\n";
}

void Warn(const std::filesystem::path& file, const std::string& message) {
  Complain("warning: " + file.string() + ": " + message);
}

void ShowProgress(const std::string& label, double fraction) {
  constexpr int kWidth = 30;
  const auto done = static_cast<int>(fraction * kWidth);
  const std::string bar = label.empty()
                              ? ""
                              : "[" + std::string(done, '#') + std::string(kWidth - done, ' ') + "] " +
                                    std::to_string(static_cast<int>(fraction * 100)) + "% " + label;
  if (bar != g_Bar && ErrorsGoToTerminal()) {
    std::cerr << "\r" + bar + "\x1b[K";
    g_Bar = bar;
  }
}

} // namespace voxa::detail::cli
