#include "browser.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

namespace rubble::cli {

bool has_audience() {
  const auto is_set = [](const char* name) {
    const char* value = std::getenv(name);
    return value && *value;
  };
  return isatty(STDOUT_FILENO) && (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"));
}

Result<void> open_in_browser(const std::filesystem::path& page) {
  // An absolute path cannot be taken for an option or an address.
  std::string program = "xdg-open", path = std::filesystem::absolute(page).string();
  const std::array<char*, 3> arguments{program.data(), path.data(), nullptr};

  // The browser must neither write to the terminal nor end with it.
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  const int problem =
      posix_spawnp(nullptr, program.c_str(), &streams, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (problem) return Error{"cannot open a browser: " + program + ": " + std::strerror(problem)};
  return {};
}

}  // namespace rubble::cli
