#pragma once

#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "voxa/detail/Steps.h"

/// What the command prints on the standard error stream. Each message is one line.
namespace voxa::detail::cli {

void Complain(const std::string& message);
void Warn(const std::filesystem::path& file, const std::string& message);

/// Draws a bar if that stream is a terminal. Any message, or an empty label, takes it away.
void ShowProgress(const std::string& label, double fraction = 0);

/// The exception's message, without the source lines and addresses that ITK adds.
std::string Cause(const std::exception& error);

std::string Join(const std::vector<std::string>& items, const std::string& separator);

/// Calls `call`, and puts `context` before the cause of what it throws.
template <typename Call>
decltype(auto) InContext(const std::string& context, const Call& call) {
  try {
    return call();
  } catch (const ArgumentError& error) {
    throw ArgumentError(context + ": " + error.what());
  } catch (const std::exception& error) {
    throw Error(context + ": " + Cause(error));
  }
}

} // namespace voxa::detail::cli
