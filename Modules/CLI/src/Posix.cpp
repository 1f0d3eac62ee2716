#include "Posix.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "files/File.h"

namespace voxa::detail::cli {

void SurviveClosedStreams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // A new descriptor is the lowest that is free.
    formats::RequireSuccess(fcntl(stream, F_GETFD) >= 0 || open("/dev/null", O_RDWR) == stream);
  }
}

void OnInterrupt(void (*cleanUp)()) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction present {};
    if (sigaction(number, nullptr, &present) == 0 && present.sa_handler != SIG_IGN) { // As under nohup.
      sigaddset(&signals, number);
    }
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, cleanUp] {
    int number = 0;
    if (sigwait(&signals, &number) == 0) {
      cleanUp();
      std::signal(number, SIG_DFL);
      pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
      std::raise(number);
      std::_Exit(128 + number); // The first process of a container ignores its own signals.
    }
  }).detach();
}

bool ErrorsGoToTerminal() {
  return isatty(STDERR_FILENO) == 1;
}

} // namespace voxa::detail::cli
