#include "tables/Inputs.h"

#include <iostream>

#include "Attachments.h"
#include "Messages.h"
#include "filtering/Headers.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail::cli {

Image ReadInput(const std::string& path, const ReadOptions& options) {
  return InContext("cannot read " + path, [&] { return OpenImage(path, WarningOf(path, options)).Read(); });
}

Image ReadCompanion(const std::string& pattern, const std::string& input, ReadOptions options) {
  options.series.clear();
  return ReadInput(PathFor(pattern, input), options);
}

Chain::Options OptionsOf(const TableRequest& request) {
  return {ResolveBackend(request.backend), ApplicationThreads(), {}};
}

PairedImage PairedOf(const Image& image, const std::string& unit) {
  return AsPaired(image, ToSeries(ViewOf(image), ApplicationThreads()), unit);
}

int ForEachInput(const std::vector<std::string>& inputs,
                 const std::function<void(const std::string&)>& print) {
  int status = 0;
  for (const std::string& input : inputs) {
    try {
      print(input);
    } catch (const Error& error) {
      Complain(error.what());
      status = kFailed;
    }
    if (!std::cout.flush()) {
      break;
    }
  }
  return status;
}

} // namespace voxa::detail::cli
