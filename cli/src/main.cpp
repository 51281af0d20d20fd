#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <rubble/fracture.hpp>

#include "arguments.hpp"
#include "commands.hpp"
#include "heap.hpp"
#include "terminal.hpp"

namespace rubble::cli {
namespace {

ExitCode fail(const std::string& message) {
  std::fprintf(stderr, "rubble: %s\n", message.c_str());
  return kBadInput;
}

ExitCode run(const Arguments& arguments) {
  if (arguments.command == Command::Fracture) prepare_heap_for_fracture();
  Display display;
  const JobContext context{
      .executor = make_executor(arguments.threads),
      .simd = arguments.simd,
      .cache_folder = arguments.no_cache ? "" : default_fracture_cache_folder(),
      .progress =
          [&](std::string_view stage, float fraction) {
            display.update(stage, fraction);
            return !interrupted();
          },
      .warnings = display.warnings(),
      .cache_limit = arguments.cache_limit};

  catch_interrupts();
  const Result<Outcome> result = run_command(arguments, context);
  display.flush();
  if (result && !interrupted())
    for (const std::string& error : result->errors) fail(error);
  if (result && (std::fputs(result->text.c_str(), stdout) < 0 || std::fflush(stdout) != 0))
    return fail(std::string("cannot write to standard output: ") + std::strerror(errno));
  if (interrupted()) {
    if (!result || !result->errors.empty()) fail("interrupted");
    exit_interrupted();
  }
  if (!result) return fail(result.error().message);
  return result->errors.empty() ? kSuccess : kBadInput;
}

}  // namespace
}  // namespace rubble::cli

int main(int argc, char** argv) {
  using namespace rubble::cli;
  try {
    const std::variant<Arguments, ExitCode> parsed = parse_arguments(argc, argv);
    if (const ExitCode* code = std::get_if<ExitCode>(&parsed)) return *code;
    return run(std::get<Arguments>(parsed));
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}
